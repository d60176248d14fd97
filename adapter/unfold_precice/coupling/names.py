"""The names that `convert` adds to a case, and that the mapper looks for."""

CONFIG_FILE = "unfold-config.xml"
PREFIX = "Unfold-"
CELLS_FOLDER = "precice-unfold-cells"
POSITION = f"{PREFIX}Position"


def counter(relay: str) -> str:
    """The data through which the relay makes its solver iterate again."""
    return f"{relay}-Iteration"


def anchor(participant: str, mesh: str) -> str:
    """The mapper's stand-in for a solver's mesh, on which it reads and writes when hooked."""
    return f"{participant}-{mesh}-Anchor"


def cell_probe(participant: str, mesh: str) -> str:
    """A one-vertex mesh whose projection makes the solver send its cells."""
    return f"{participant}-{mesh}-Cells"
