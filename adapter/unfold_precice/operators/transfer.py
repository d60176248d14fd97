"""Everything that a step in one direction needs, in the callers' node numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array, eye_array, kron

from ..arrays import Floats, Indices
from .arms import Arms
from .sparse import Operator

# What the front and the back of a two-sided node each count for.
FACE_FACTORS = {"net": (1, -1), "front": (1, 0), "back": (0, 1), "sum": (1, 1), "mean": (0.5, 0.5)}


@dataclass(frozen=True)
class Transfer:
    """`operator` gives a row for each target node, then one for the back of each in `two_sided`.

    `arms` add to those rows, for motion only.
    """

    operator: Operator
    two_sided: Indices
    arms: Arms | None
    dimension: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.operator.rows), len(self.operator.columns_in_order)

    def node_of_row(self, rows: Indices) -> Indices:
        return np.append(np.arange(self.shape[0] - len(self.two_sided)), self.two_sided)[rows]

    def interpolate(self, values: Floats, face: str, neighbours: Indices | None = None) -> Floats:
        """With `neighbours` (rows, 3), each value stays within the range of theirs."""
        result = self.operator(values)
        if neighbours is not None:
            first, second, third = (values[column] for column in neighbours.T)
            np.maximum(result, np.minimum(np.minimum(first, second), third), out=result)
            np.minimum(result, np.maximum(np.maximum(first, second), third), out=result)
        if self.arms is not None:
            result[self.arms.rows] += self._turning(values.reshape(-1, 1)).reshape(
                -1, self.dimension
            )
        return self._joined(result, face)

    def move_far(self, motion: Floats) -> Floats:
        """As `interpolate`, but the arms turn by finite rotations."""
        result = self.operator(motion)
        if self.arms is not None:
            result[self.arms.rows] += self.arms.swing(motion)[:, : self.dimension]
        return self._joined(result, "mean")

    def distribute(self, values: Floats, about: Floats | None = None) -> Floats:
        """The transpose of `interpolate`, or of the derivative of `move_far` `about` a motion."""
        if len(self.two_sided):
            values = self._faces("mean").T @ values
        result = self.operator.transposed(values)
        if self.arms is not None and about is not None:
            turning = self.arms.matrix(self.shape[1], self.dimension, about)
            result += (values[self.arms.rows].ravel() @ turning).reshape(result.shape)
        elif self.arms is not None:
            on_arms = values[self.arms.rows].reshape(-1, 1)
            result += self._turning.transposed(on_arms).reshape(result.shape)
        return result

    def matrix(self, face: str, on_vectors: bool) -> csr_array:
        matrix, faces = self.operator.matrix(), self._faces(face)
        if on_vectors:
            matrix, faces = (kron(one, eye_array(self.dimension), "csr") for one in (matrix, faces))
        if self.arms is not None:
            rows = (self.dimension * self.arms.rows[:, None] + np.arange(self.dimension)).ravel()
            matrix = (
                matrix + eye_array(matrix.shape[0], format="csc")[:, rows] @ self._turning.matrix()
            )
        return csr_array(faces @ matrix if len(self.two_sided) else matrix)

    @cached_property
    def _turning(self) -> Operator:
        assert self.arms is not None
        matrix = self.arms.matrix(self.shape[1], self.dimension)
        return Operator.of(matrix, *(np.arange(size) for size in matrix.shape))

    def _faces(self, face: str) -> csr_array:
        """Target nodes by rows."""
        if face not in self._face_matrices:
            count, (front, back) = self.shape[0] - len(self.two_sided), FACE_FACTORS[face]
            factors = np.append(np.ones(count), np.full(len(self.two_sided), back))
            factors[self.two_sided] = front
            nodes = self.node_of_row(np.arange(self.shape[0]))
            self._face_matrices[face] = coo_array((factors, (nodes, np.arange(len(nodes))))).tocsr()
        return self._face_matrices[face]

    @cached_property
    def _face_matrices(self) -> dict[str, csr_array]:
        return {}

    def _joined(self, rows: Floats, face: str) -> Floats:
        return self._faces(face) @ rows if len(self.two_sided) else rows
