"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path of the same name, which replaces `path` if the block succeeds."""
    final = Path(path)
    with TemporaryDirectory(dir=final.parent, prefix=".unfold-") as folder:
        scratch = Path(folder, final.name)
        yield scratch
        scratch.replace(final)
