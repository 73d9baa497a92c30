"""The files in a folder or a zip, each with a function that reads it.

Nothing is unpacked to disk, so the name of a zip entry cannot place a file anywhere.
"""

import io
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

LARGEST_NOTEBOOK = 100 * 10**6  # or student's zip
LARGEST_ARCHIVE = 5 * 10**9  # unpacked
MOST_FILES = 50_000
UTF8_FLAG = 0x800
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)

Files = dict[str, Callable[[], bytes]]


def files_in(path: Path, ignore: Path) -> Files:
    """Return the files of a download in order of name, but for those in the folder `ignore`."""
    if not path.exists():
        raise FileNotFoundError(f"There is no folder or zip at {path}.")
    if ignore.exists() and ignore.samefile(path):
        raise ValueError("--out must be another folder than the submissions'.")
    if path.is_dir():
        return _tidied(_folder_files(path, ignore.resolve()))
    if is_notebook(path.name):
        return {path.name: partial(_read_file, path)}
    try:
        return _tidied(_zip_files(lambda: path))
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is not a folder, a notebook or a whole zip file.") from None
    except ValueError as error:
        raise ValueError(f"{path} is too large: {error}. Grade it in parts.") from None


def files_in_zip(name: str, read: Callable[[], bytes]) -> Files:
    """Return the files in a student's own zip, as if it were a folder."""
    try:
        inside = _tidied(_zip_files(lambda: io.BytesIO(read())))
    except (*DAMAGE, OSError, ValueError) as error:
        raise ValueError(f"{PurePosixPath(name).name} cannot be opened: {error}") from None
    return {f"{name}/{each}": inside[each] for each in inside}


def is_notebook(name: str) -> bool:
    """Return whether a file is named as a notebook."""
    return name.lower().endswith(".ipynb")


def is_zip(name: str) -> bool:
    """Return whether a file is named as a zip."""
    return name.lower().endswith(".zip")


def _tidied(files: Files) -> Files:
    return {name: files[name] for name in sorted(files) if not _is_clutter(name)}


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return "__MACOSX" in parts or any(part[0] == "." and part != ".." for part in parts)


def _check_size(size: int) -> None:
    if size > LARGEST_NOTEBOOK:
        raise ValueError(f"the file is larger than {LARGEST_NOTEBOOK // 10**6} MB")


def _read_file(path: Path) -> bytes:
    _check_size(path.stat().st_size)
    return path.read_bytes()


def _folder_files(folder: Path, ignore: Path) -> Files:
    paths = [path for path in folder.rglob("*") if path.is_file()]
    if folder.resolve() in ignore.parents:
        paths = [path for path in paths if ignore not in path.resolve().parents]
    return {path.relative_to(folder).as_posix(): partial(_read_file, path) for path in paths}


def _zip_files(source: Callable[[], Path | io.BytesIO]) -> Files:
    """Return a zip's files. It is opened again for each, so that none of it stays in memory."""

    def read(entry: zipfile.ZipInfo) -> bytes:
        _check_size(entry.file_size)
        try:
            with zipfile.ZipFile(source()) as archive, archive.open(entry) as file:
                return file.read(LARGEST_NOTEBOOK)
        except DAMAGE:
            raise ValueError("its entry in the zip is damaged or encrypted") from None

    with zipfile.ZipFile(source()) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > LARGEST_ARCHIVE:
        raise ValueError(
            f"the limits are {MOST_FILES:,} files and {LARGEST_ARCHIVE // 10**9} GB unpacked"
        )
    return {_entry_name(entry): partial(read, entry) for entry in entries}


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name. Some archivers write UTF-8 without saying so, or backslashes."""
    name = entry.filename
    with suppress(UnicodeError):
        name = name if entry.flag_bits & UTF8_FLAG else name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")
