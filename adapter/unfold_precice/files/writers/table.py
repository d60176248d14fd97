"""Results as CSV, a row for each node of the target."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..mesh_file import MeshFile
from ..results import Result

_STARTS_A_FORMULA = tuple("=+-@\t\r")


def write(path: Path, target: MeshFile, results: Sequence[Result]) -> None:
    names = ["node_id", *"xyz"[: target.mesh.dimension]]
    for name, values, *_ in results:
        if values.ndim == 1:
            names.append(name)
        else:
            count = values.shape[1]
            names += [f"{name}_{axis}" for axis in ("xyz"[:count] if count <= 3 else range(count))]
    labels = target.node_labels.text()
    if target.node_labels.instances is not None:
        labels = list(map(_as_text, labels))
    columns = np.column_stack([target.mesh.points, *(result.values for result in results)]).T
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_as_text, names))
        writer.writerows(zip(labels, *columns.tolist(), strict=True))


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(_STARTS_A_FORMULA) else name
