"""The autoencoder and t-SNE, both scikit-learn's."""

import warnings

import numpy as np

from ...arrays import Floats
from ...optional import require
from .cloud import SEED, Cloud

_HIDDEN = 16
_MOST_SAMPLES = 2000  # the network learns from these, and then encodes every point
_PERPLEXITY = 30  # the paper's


def autoencoder(cloud: Cloud) -> Floats:
    """The narrow middle layer of a network that learns to return its input."""
    points = cloud.unit_points()
    samples = np.random.default_rng(SEED).permutation(points)[:_MOST_SAMPLES]
    network = require("sklearn.neural_network", "paper").MLPRegressor(
        hidden_layer_sizes=(_HIDDEN, cloud.dimension, _HIDDEN),
        activation="tanh",
        solver="lbfgs",
        max_iter=1000,
        random_state=SEED,
    )
    with warnings.catch_warnings():  # the result is judged by its folds, not by the optimiser
        warnings.simplefilter("ignore", require("sklearn.exceptions", "paper").ConvergenceWarning)
        network.fit(samples, samples)
    for weights, biases in zip(network.coefs_[:2], network.intercepts_[:2], strict=True):
        points = np.tanh(points @ weights + biases)
    return points


def t_sne(cloud: Cloud) -> Floats:
    perplexity = min(_PERPLEXITY, (len(cloud) - 1) / 3)
    model = require("sklearn.manifold", "paper").TSNE(
        cloud.dimension, perplexity=perplexity, random_state=SEED
    )
    return model.fit_transform(cloud.unit_points()).astype(np.float64)
