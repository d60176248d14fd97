"""What the benchmarks share: memory readings, stored results and Markdown tables."""

import pickle
import re
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import numpy as np

from unfold_precice.atomic import replacing

Result = TypeVar("Result")


def peak_megabytes() -> float:
    """Of this process, on Linux. `getrusage` would include the peak of its parent."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def stored(folder: Path | None, inputs: Iterable[object], compute: Callable[[], Result]) -> Result:
    """Keep `compute()` in `folder` under a hash of its inputs, so that it is never stale."""
    if folder is None:
        return compute()
    digest = sha256()
    for entry in inputs:
        digest.update(entry.tobytes() if isinstance(entry, np.ndarray) else repr(entry).encode())
    path = folder / f"{digest.hexdigest()[:24]}.pickle"
    if not path.exists():
        result = compute()
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(pickle.dumps(result))
    return pickle.loads(path.read_bytes())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is known."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
