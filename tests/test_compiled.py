import os
import subprocess
import sys

SORT = """
import numpy as np
from unfold_precice.surface.ordering import spatial_order
print(spatial_order(np.outer([3.0, 1, 2], [1, 0, 0])))
"""


def sort_with_cache(folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    done = subprocess.run(
        [sys.executable, "-c", SORT], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "[1 2 0]\n"
    return done.stderr


def test_compilation_is_announced_and_happens_once(tmp_path):
    assert "Compiling" in sort_with_cache(tmp_path)
    assert sort_with_cache(tmp_path) == ""


def test_it_works_without_a_writable_cache(tmp_path):
    (tmp_path / "file").touch()
    assert "Set NUMBA_CACHE_DIR" in sort_with_cache(tmp_path / "file" / "cache")
