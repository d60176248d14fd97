"""Generated surfaces with exact fields, for the benchmarks and the tests."""

from .blades import Blade, blade, section, strip
from .fields import away_from_edges, displacement, relative_error
from .sample import Sample, joined
from .shapes import bifurcation, nozzle, plate, sphere, tube

__all__ = [
    "Blade",
    "Sample",
    "away_from_edges",
    "bifurcation",
    "blade",
    "displacement",
    "joined",
    "nozzle",
    "plate",
    "relative_error",
    "section",
    "sphere",
    "strip",
    "tube",
]
