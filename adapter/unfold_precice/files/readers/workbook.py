"""The table on the open sheet of an Excel workbook."""

import csv
import io
from contextlib import closing
from pathlib import Path

from ...optional import require
from ..model import Model
from .table import parse


def read(path: Path) -> Model:
    openpyxl, text = require("openpyxl", "formats"), io.StringIO()
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as workbook:
        csv.writer(text, lineterminator="\n").writerows(workbook.active.values)
    return parse(text.getvalue())
