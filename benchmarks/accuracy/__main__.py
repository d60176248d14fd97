"""Print the accuracy tables of docs/benchmarks.md: python -m benchmarks.accuracy [FOLDER]."""

from argparse import ArgumentParser
from fnmatch import fnmatch
from pathlib import Path

from . import real
from .cases import FACE_CASES, FIELD_CASES, Cases
from .faces import report_faces
from .fields import report_fields

_TABLES = {
    "fields": (report_fields, FIELD_CASES, real.field_cases),
    "faces": (report_faces, FACE_CASES, real.face_cases),
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="real cases, one folder each")
    parser.add_argument("--cases", nargs="+", default=["*"], help="names or patterns: 'blade*'")
    parser.add_argument("--tables", nargs="+", default=list(_TABLES), choices=_TABLES)
    parser.add_argument("--store", type=Path, help="keep preCICE's results here, and reuse them")
    arguments = parser.parse_args()
    if arguments.folder and not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    known: Cases = {}
    found = False
    for report, generated, from_folder in map(_TABLES.__getitem__, arguments.tables):
        cases = generated | (from_folder(arguments.folder) if arguments.folder else {})
        known |= cases
        chosen = {
            name: build
            for name, build in cases.items()
            if any(fnmatch(name, pattern) for pattern in arguments.cases)
        }
        if chosen:
            found = True
            report(chosen, arguments.store)
    if not found:
        parser.error(f"no case matches. Choose from: {', '.join(known)}")


if __name__ == "__main__":
    main()
