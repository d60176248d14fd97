"""A sparse matrix that is stored, and applied by several threads, in spatial order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices
from ..compiled import kernel, routine_in_order
from ..threads import in_parallel, thread_count

_WORTH_A_THREAD = 200_000  # multiplications
_Arrays = tuple[Indices, Indices, Indices, Floats]  # an operator's first four fields


@dataclass(frozen=True)
class Operator:
    """Row i of the compressed rows gives result `rows[i]`.

    `columns_in_order` lists all columns as they follow space, for the transpose.
    """

    rows: Indices
    starts: Indices
    columns: Indices
    weights: Floats
    columns_in_order: Indices

    @classmethod
    def of(cls, matrix: csr_array, rows: Indices, columns_in_order: Indices) -> "Operator":
        # Unsigned indices spare the kernels a test for negative ones.
        starts = matrix.indptr.astype(np.uint64)
        columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
        return cls(rows.astype(np.uint32), starts, columns, matrix.data, columns_in_order)

    def _stored(self) -> csr_array:
        starts = self.starts.astype(np.int32 if len(self.columns) < 2**31 else np.int64)
        arrays = (self.weights, self.columns.view(np.int32), starts)
        return csr_array(arrays, shape=(len(self.rows), len(self.columns_in_order)))

    def check(self, row_count: int, column_count: int) -> None:
        """The kernel trusts its indices, so those from a file are tested first."""
        self._stored().check_format()
        for order, count in ((self.rows, row_count), (self.columns_in_order, column_count)):
            if not np.array_equal(np.sort(order), np.arange(count)):
                raise ValueError("an operator does not fit the meshes")

    def matrix(self) -> csr_array:
        return self._stored()[np.argsort(self.rows)]

    @cached_property
    def transposed(self) -> "Operator":
        flipped = csr_array(self._stored().T)[self.columns_in_order]
        flipped.indices = self.rows.view(np.int32)[flipped.indices]
        return Operator.of(flipped, self.columns_in_order, self.rows)

    def __call__(self, values: Floats) -> Floats:
        """(columns, c) to (rows, c)."""
        count, width = len(self.rows), values.shape[1]
        result = np.empty((count, width))
        share = _WORTH_A_THREAD * count // (len(self.weights) * min(width, 2) + 1)
        in_parallel(
            _multiply,
            count,
            (self.rows, self.starts, self.columns, self.weights),
            values.ravel(),
            np.uint64(width),
            result.ravel(),
            grain=max(share, count // (2 * thread_count()), 1),
        )
        return result


@kernel
def _multiply(
    start: int, stop: int, matrix: _Arrays, values: Floats, width: int, result: Floats
) -> None:
    """The usual widths are spelt out, so that each is compiled as a constant."""
    if width == 1:
        _multiply_rows(start, stop, matrix, values, np.uint64(1), result)
    elif width == 3:
        _multiply_rows(start, stop, matrix, values, np.uint64(3), result)
    else:
        _multiply_rows(start, stop, matrix, values, width, result)


@routine_in_order
def _multiply_rows(
    start: int, stop: int, matrix: _Arrays, values: Floats, width: int, result: Floats
) -> None:
    """Three components at a time while there are that many, which reads each weight once."""
    rows, starts, columns, weights = matrix
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)
    for index in range(start, stop):
        component, out = np.uint64(0), rows[index] * width
        while component + three <= width:
            x = y = z = 0.0
            for entry in range(starts[index], starts[index + 1]):
                weight, at = weights[entry], columns[entry] * width + component
                x += weight * values[at]
                y += weight * values[at + one]
                z += weight * values[at + two]
            result[out + component], result[out + component + one] = x, y
            result[out + component + two] = z
            component += three
        while component < width:
            x = 0.0
            for entry in range(starts[index], starts[index + 1]):
                x += weights[entry] * values[columns[entry] * width + component]
            result[out + component] = x
            component += one
