"""LLE, HLLE and LTSA beside scikit-learn's, on the same points and plain nearest neighbours."""

from collections.abc import Iterator
from functools import partial
from time import process_time
from timeit import repeat

import numpy as np
from scipy.spatial import KDTree
from sklearn.manifold import LocallyLinearEmbedding
from threadpoolctl import threadpool_limits

from unfold_precice.arrays import Floats
from unfold_precice.unfolding.algorithms.alignment import hlle, lle, ltsa
from unfold_precice.unfolding.algorithms.cloud import Cloud

_NEIGHBOURS = 12


def plain_cloud(points: Floats, count: int = _NEIGHBOURS, dimension: int = 2) -> Cloud:
    """With the nearest neighbours in space, as scikit-learn takes them."""
    neighbours = KDTree(points).query(points, count + 1)[1][:, 1:].astype(np.int32)
    return Cloud(points, neighbours, points[neighbours] - points[:, None], dimension)


def speed_rows(points: Floats) -> Iterator[list[str]]:
    """Processor time on one thread, the best of three. Both include the search for neighbours."""
    for ours, method in ((lle, "standard"), (hlle, "hessian"), (ltsa, "ltsa")):
        model = LocallyLinearEmbedding(n_neighbors=_NEIGHBOURS, method=method, random_state=0)
        jobs = (lambda ours=ours: ours(plain_cloud(points)), partial(model.fit, points))
        with threadpool_limits(1):
            own, theirs = (min(repeat(job, timer=process_time, number=1, repeat=3)) for job in jobs)
        yield [ours.__name__, f"{own:.3f}", f"{theirs:.2f}", f"{theirs / own:.1f}×"]
