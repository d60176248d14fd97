"""Named columns of numbers as points with fields."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..model import Model
from ..names import coordinate_axis, listed, split_unit


def coordinate_columns(names: Sequence[str]) -> list[int]:
    """Where x, y and perhaps z are, or nothing. The first of each counts: Fluent repeats them."""
    axes = [coordinate_axis(name) for name in names]
    if 0 not in axes or 1 not in axes:
        return []
    return [axes.index(axis) for axis in range(3) if axis in axes]


def point_model(columns: Mapping[str, Floats]) -> Model:
    names = list(columns)
    axes = [names[column] for column in coordinate_columns(names)]
    if not axes:
        raise InputError(f"none of its columns are x and y. It has: {listed(names)}")
    if len({split_unit(name)[1].lower() for name in axes} - {""}) > 1:
        raise InputError(f"its coordinates {listed(axes)} are in different units")
    fields = {name: values for name, values in columns.items() if name not in axes}
    return Model(np.column_stack([columns[name] for name in axes]), point_data=fields)
