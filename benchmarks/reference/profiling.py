"""The time that preCICE spent on mapping, from its own profiling events."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import median

_WHOLE_MAPPING = re.compile(r"map\.\w+\.(computeMapping|mapData)\.From\w+")


def mapping_times(folder: Path) -> tuple[float, float]:
    """Seconds of set-up, and of the median step, summed over both directions."""
    names, begun, durations = {}, {}, defaultdict(list)
    for line in (folder / "precice-profiling/solid-0-1.txt").read_text().splitlines():
        kind, (event, _, rest) = line[0], line[1:].partition(":")
        if kind == "N":
            names[event] = rest
        elif kind == "B":
            begun[event] = int(rest)
        elif kind == "E" and _WHOLE_MAPPING.fullmatch(names[event]):
            durations[names[event]].append((int(rest) - begun[event]) * 1e-6)
    setup = sum(sum(times) for name, times in durations.items() if "computeMapping" in name)
    step = sum(median(times) for name, times in durations.items() if "mapData" in name)
    return setup, step
