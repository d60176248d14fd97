"""Pass cells to the other solver in files. preCICE would show none, and lose their orientation."""

from hashlib import sha256
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...atomic import replacing
from ...mesh import Mesh

_VERSION = "v1"


def publish_cells(folder: Path, name: str, mesh: Mesh) -> None:
    path = _path(folder, name, mesh.points)
    path.unlink(missing_ok=True)
    earlier = sorted(folder.glob(f"{_digest(name.encode())}-*"), key=lambda p: p.stat().st_mtime)
    for outdated in earlier[:-1]:  # the other solver may still be reading the last one
        outdated.unlink()
    if mesh.cells:
        folder.mkdir(exist_ok=True)
        with replacing(path) as scratch:
            np.savez(scratch, *mesh.cells)


def published_cells(folder: Path, name: str, points: Floats) -> Mesh | None:
    path = _path(folder, name, points)
    if not path.exists():
        return None
    with np.load(path) as blocks:
        return Mesh(points, list(blocks.values()))


def _path(folder: Path, name: str, points: Floats) -> Path:
    return folder / f"{_digest(name.encode())}-{_digest(points.tobytes())}-{_VERSION}.npz"


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
