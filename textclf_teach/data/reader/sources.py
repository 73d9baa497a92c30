"""Telling what kind of thing the user has passed, and bringing it to a Sheet."""

import re
from pathlib import Path
from typing import Any

from textclf_teach.data.reader.decoding import check_encoding, decoded
from textclf_teach.data.reader.delimited import read_delimited
from textclf_teach.data.reader.json_rows import read_json
from textclf_teach.data.reader.sheet import Row, Sheet
from textclf_teach.data.reader.spreadsheet import read_spreadsheet

LARGEST_FILE = 200 * 10**6
HIDDEN = (".", "__MACOSX", "desktop.ini", "Thumbs.db")
SPREADSHEET_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
JSON_START = re.compile(r'\s*+(\[\s*+)?(\{\s*"|\[\s*"(\\.|[^"\\])*+"\s*,)')
WEB_PAGE = re.compile(r"\s*<(!doctype html|html|table|\?xml).*</\w+>\s*", re.IGNORECASE | re.DOTALL)


def read_path(path: Path, encoding: str | None, table: str | None) -> Sheet:
    """Return the rows of a file or folder. Its content decides the format, more than its name."""
    check_encoding(encoding)
    if path.is_dir():
        return _read_folder(path, encoding)
    if not path.is_file():
        raise FileNotFoundError(f"There is no file or folder at {path}.")
    _check_size(path.stat().st_size, path)
    content = path.read_bytes()
    if content.startswith(SPREADSHEET_STARTS):
        return read_spreadsheet(content, path.name, table)
    text, guess = decoded(content, path.name, encoding)
    if not text.strip():
        raise ValueError(f"{path.name} is empty.")
    if WEB_PAGE.fullmatch(text):  # which some programs export with a name that ends in .xls
        raise ValueError(
            f"{path.name} holds HTML or XML. Open it in a spreadsheet, and save it as xlsx or CSV."
        )
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or JSON_START.match(text)
    sheet = read_json(text, path.name, table) if is_json else read_delimited(text)
    sheet.notices += [guess] * bool(guess)
    return sheet


def _check_size(n_bytes: int, path: Path) -> None:
    if n_bytes > LARGEST_FILE:
        raise ValueError(
            f"{path.name} is larger than the limit of {LARGEST_FILE // 10**6} MB. "
            "A random sample of its rows will judge a classifier nearly as well."
        )


def _read_folder(folder: Path, encoding: str | None) -> Sheet:
    """Return a row for each file, labelled with the name of the folder that it is in."""
    names, total = [], 0
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(HIDDEN) for part in name.parts):
            names.append(name)
            _check_size(total := total + path.stat().st_size, folder)
    if not any(len(name.parts) == 2 for name in names):
        raise ValueError(
            f"{folder} should hold one folder for each class, with that class's text files "
            "directly inside it."
        )
    sheet = Sheet([], ["text", "label"], unit="file")
    loose, binary, guessed = list[int | str](), list[int | str](), list[int | str]()
    for name in sorted(names):
        if len(name.parts) == 1:
            loose.append(name.as_posix())
            continue
        try:
            text, guess = decoded((folder / name).read_bytes(), name.name, encoding)
        except ValueError:
            binary.append(name.as_posix())
            continue
        guessed += [name.as_posix()] * bool(guess)
        sheet.rows.append(Row(name.as_posix(), [text.rstrip("\n"), name.parts[0]]))
    sheet.notice("Files outside any class's folder, skipped", loose)
    nested: list[int | str] = [name.as_posix() for name in sorted(names) if len(name.parts) > 2]
    sheet.notice("Files in deeper folders, labelled with the top one's name", nested)
    sheet.notice("Files that are not text, skipped", binary)
    sheet.notice("Files that are not UTF-8, whose encoding was guessed", guessed)
    return sheet


def read_frame(frame: Any) -> Sheet:
    """Return the rows of a pandas DataFrame, counted from 0 as `iloc` does."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [Row(number, [_plain(cell) for cell in row]) for number, row in enumerate(cells)]
    return Sheet(rows, [str(name) for name in frame.columns], unit="row")


def _plain(cell: Any) -> Any:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    return list(cell) if isinstance(cell, set | frozenset | tuple) else cell
