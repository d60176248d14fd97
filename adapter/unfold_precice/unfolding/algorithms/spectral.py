"""MDS, kernel PCA, diffusion maps and Laplacian eigenmaps: eigenvectors of a similarity."""

import numpy as np
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import cdist

from ...arrays import Floats
from ...optional import require
from .cloud import SEED, Cloud

_GAMMA = 0.5  # exp(-gamma r^2): a Gaussian as wide as the cloud's root-mean-square radius


def mds(cloud: Cloud) -> Floats:
    """Classical scaling of straight distances, which gives the principal components."""
    model = require("sklearn.decomposition", "paper").PCA(cloud.dimension, random_state=SEED)
    return model.fit_transform(cloud.points)


def kernel_pca(cloud: Cloud) -> Floats:
    model = require("sklearn.decomposition", "paper").KernelPCA(
        cloud.dimension, kernel="rbf", gamma=_GAMMA, random_state=SEED
    )
    return model.fit_transform(cloud.unit_points())


def diffusion_maps(cloud: Cloud) -> Floats:
    """With alpha = 1, as in the paper: the density of the nodes is divided out."""
    points = cloud.unit_points()
    kernel = cdist(points, points, "sqeuclidean")
    kernel *= -_GAMMA
    np.exp(kernel, out=kernel)
    for power in (1.0, 0.5):  # first the density, then the walk's symmetric form
        scale = kernel.sum(axis=1) ** -power
        kernel *= scale
        kernel *= scale[:, None]
    start = np.random.default_rng(SEED).standard_normal(len(cloud))
    rates, modes = eigsh(kernel, cloud.dimension + 1, which="LA", v0=start)
    return (rates * modes * scale[:, None])[:, -2::-1]


def laplacian_eigenmaps(cloud: Cloud) -> Floats:
    graph = cloud.graph()
    graph.data[:] = 1
    embed = require("sklearn.manifold", "paper").spectral_embedding
    return embed(graph, n_components=cloud.dimension, random_state=SEED)
