"""Dense algebra on the leading part of scratch arrays, too small for LAPACK's call to pay."""

from math import sqrt

from .arrays import Floats
from .compiled import routine


@routine
def inner(first: Floats, i: int, second: Floats, j: int, size: int) -> float:
    """Row i of `first` times row j of `second`."""
    total = 0.0
    for k in range(size):
        total += first[i, k] * second[j, k]
    return total


@routine
def add_row(target: Floats, i: int, factor: float, source: Floats, j: int, size: int) -> None:
    for k in range(size):
        target[i, k] += factor * source[j, k]


@routine
def gram(matrix: Floats, first: Floats, second: Floats, count: int, size: int) -> None:
    """The lower triangle of the products of two sets of `count` rows."""
    for i in range(count):
        for j in range(i + 1):
            matrix[i, j] = inner(first, i, second, j, size)


@routine
def cholesky(matrix: Floats, size: int, tolerance: float) -> None:
    """Factor the lower triangle in place, with reciprocals on the diagonal.

    An unknown whose pivot falls under `tolerance` times its diagonal depends on those before it;
    it gets a 0 there, and solves to 0.
    """
    for i in range(size):
        for j in range(i):
            matrix[i, j] = (matrix[i, j] - inner(matrix, i, matrix, j, j)) * matrix[j, j]
        pivot = matrix[i, i] - inner(matrix, i, matrix, i, i)
        matrix[i, i] = 1 / sqrt(pivot) if pivot > tolerance * matrix[i, i] and pivot > 0 else 0.0


@routine
def forward(factor: Floats, size: int, values: Floats, which: int) -> None:
    """Solve with the Cholesky factor, in place on row `which` of `values`."""
    for i in range(size):
        values[which, i] = (values[which, i] - inner(factor, i, values, which, i)) * factor[i, i]


@routine
def backward(factor: Floats, size: int, values: Floats, which: int) -> None:
    """Solve with the factor's transpose."""
    for i in range(size - 1, -1, -1):
        values[which, i] *= factor[i, i]
        add_row(values, which, -values[which, i], factor, i, i)


@routine
def solve(factor: Floats, size: int, values: Floats, which: int) -> None:
    forward(factor, size, values, which)
    backward(factor, size, values, which)


@routine
def fit(
    basis: Floats, count: int, size: int, data: Floats, which: int, factor: Floats, result: Floats
) -> float:
    """Least squares of a row of `data` by `count` rows of `basis`, whose Gram matrix is factored.

    Leaves the coefficients in the first row of `result`, and returns the sum of squared errors.
    """
    for i in range(count):
        result[0, i] = inner(basis, i, data, which, size)
    forward(factor, count, result, 0)
    error = inner(data, which, data, which, size) - inner(result, 0, result, 0, count)
    backward(factor, count, result, 0)
    return error
