"""Generated surfaces with exact fields, for the benchmarks and the tests."""

from .blades import Blade, blade, section, strip
from .fields import away_from_edges, displacement, imbalance, relative_error
from .sample import Sample, joined
from .shapes import bifurcation, nozzle, plate, sphere, tube
from .structures import blade_volume, mid_surface, wingbox

__all__ = [
    "Blade",
    "Sample",
    "away_from_edges",
    "bifurcation",
    "blade",
    "blade_volume",
    "displacement",
    "imbalance",
    "joined",
    "mid_surface",
    "nozzle",
    "plate",
    "relative_error",
    "section",
    "sphere",
    "strip",
    "tube",
    "wingbox",
]
