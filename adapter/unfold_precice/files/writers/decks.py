"""What the load includes of all solvers share."""

from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ..mesh_file import MeshFile
from ..model import Labels
from ..outputs import SIGNATURE
from ..results import Result


def heading(comment: str, results: Sequence[Result]) -> list[str]:
    """Names are quoted and cut, so that none can start a line or pass a solver's line length."""
    return [f"{comment} {SIGNATURE}"] + [
        f"{comment} {result.load}: {ascii(result.name)[:50]}" for result in results
    ]


def node_labels(target: MeshFile) -> Labels:
    labels = target.node_labels
    distinct = set(labels.text()) if labels.instances is not None else np.unique(labels.numbers)
    if labels.numbers.min() < 1 or len(distinct) < len(labels.numbers):
        raise InputError(
            f"The node numbers of {target.path} repeat or are below 1, so they are not a solver's. "
            "Give the solver's own deck as the solid."
        )
    return labels


def element_labels(target: MeshFile, solver: str) -> Labels:
    """Of the element behind each face."""
    if target.model.solver != solver or target.model.cell_labels is None:
        raise InputError(
            f"Pressures for {solver.title()} need its element numbers, which {target.path} lacks. "
            "Give the solver's own deck as the solid, or use --load forces."
        )
    return target.model.cell_labels.take(np.concatenate([faces.elements for faces in target.faces]))
