"""Print the accuracy tables of docs/benchmarks.md."""

from ..selection import case_parser, matching
from . import real
from .cases import FACE_CASES, FIELD_CASES, LOAD_CASES
from .faces import report_faces
from .fields import report_fields
from .loads import report_loads

_TABLES = {
    "fields": (report_fields, FIELD_CASES, real.field_cases),
    "faces": (report_faces, FACE_CASES, real.face_cases),
    "loads": (report_loads, LOAD_CASES, real.load_cases),
}


def main() -> None:
    arguments = case_parser("accuracy", __doc__, list(_TABLES)).parse_args()
    tables = [_TABLES[name] for name in arguments.tables]
    groups = [
        generated | (from_folder(arguments.folder) if arguments.folder else {})
        for _, generated, from_folder in tables
    ]
    for (report, _, _), cases in zip(tables, matching(groups, arguments.cases), strict=True):
        if cases:
            report(cases, arguments.store)


if __name__ == "__main__":
    main()
