"""Writing a file so that an interruption cannot leave half of it."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)
