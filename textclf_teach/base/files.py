"""Writing a file so that an interruption cannot leave half of it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which then replaces the file in one step. Its folder is made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        with draft.open("rb+") as file:  # a full disk may say so only now
            os.fsync(file.fileno())
        for _ in range(20):  # on Windows, a virus scanner or a sync tool holds files for a moment
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(0.1)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, making its folder if need be."""
    with replacing(path) as draft:
        draft.write_bytes(content)
