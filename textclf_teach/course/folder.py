"""Copying the course to a learner's folder without ever losing their work."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from textclf_teach.base.files import write_whole

DEFAULT_FOLDER = Path("textclf-course")
RECORD = ".textclf-course.json"  # the checksum of each file as it was last copied


@dataclass
class Copied:
    """The files that were written, and those left alone because the learner had changed them."""

    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def course_files() -> Path:
    """Return the folder that holds `notebooks/`: inside an installed package, or a checkout."""
    packaged = Path(__file__).with_name("files")
    return packaged if packaged.is_dir() else Path(__file__).parents[2]


def copy_course(folder: Path, with_solutions: bool = False) -> Copied:
    """Add missing files, and update only those that are still exactly as they were copied."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the course.")
    record, copied, source = _read_record(folder / RECORD), Copied(), course_files()
    for part in ["notebooks", "exercises", *["solutions"] * with_solutions]:
        for original in sorted((source / part).glob("*.ipynb")):
            name, content = f"{part}/{original.name}", original.read_bytes()
            target = folder / name
            present = _checksum(target.read_bytes()) if target.exists() else None
            if present not in (None, record.get(name), _checksum(content)):
                copied.kept.append(name)
                continue
            if present != _checksum(content):
                write_whole(target, content)
                copied.written.append(name)
            record[name] = _checksum(content)
    write_whole(folder / RECORD, json.dumps({"format": 1, "files": record}, indent=1).encode())
    return copied


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(path: Path) -> dict[str, str]:
    """Return the record. Without one, every file that differs counts as the learner's."""
    try:
        return dict(json.loads(path.read_bytes())["files"])
    except (OSError, KeyError, TypeError, ValueError):
        return {}
