"""The paper's thirteen algorithms. Each takes a `Cloud` to coordinates, (n, dimension)."""

from collections.abc import Callable
from functools import partial

from ...arrays import Floats
from ...settings import Settings
from . import alignment, geodesic, learned, spectral, stress
from .cloud import Cloud

Algorithm = Callable[[Cloud], Floats]


def chosen_algorithm(settings: Settings) -> Algorithm:
    algorithms: dict[str, Algorithm] = {
        "isomap": geodesic.isomap,
        "landmark-isomap": partial(geodesic.landmark_isomap, share=settings.landmark_share),
        "lle": alignment.lle,
        "hlle": alignment.hlle,
        "ltsa": alignment.ltsa,
        "spe": stress.spe,
        "diffusion-maps": spectral.diffusion_maps,
        "mds": spectral.mds,
        "kernel-pca": spectral.kernel_pca,
        "laplacian-eigenmaps": spectral.laplacian_eigenmaps,
        "sammon": stress.sammon,
        "autoencoder": learned.autoencoder,
        "t-sne": learned.t_sne,
    }
    return algorithms[settings.unfolding]
