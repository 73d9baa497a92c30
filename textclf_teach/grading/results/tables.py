"""CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
from pathlib import Path

from textclf_teach.base.files import write_whole


def as_text_cell(value: str) -> str:
    """Return a cell that a spreadsheet will show, and not run as a formula.

    >>> as_text_cell("=1+1"), as_text_cell("-2.5"), as_text_cell("-")
    ("'=1+1", '-2.5', '-')
    """
    is_harmless = re.fullmatch(r"[-+]?[\d.,]*", value)
    return f"'{value}" if value.lstrip()[:1] in tuple("=+-@") and not is_harmless else value


def write_csv(path: Path, rows: list[list[str]], delimiter: str = ",") -> None:
    """Write rows so that a spreadsheet opens them as they are, replacing the file in one step."""
    # Excel needs a byte-order mark to read accents, and other readers are better off without one.
    encoding = "utf-8" if all(cell.isascii() for row in rows for cell in row) else "utf-8-sig"
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(as_text_cell, row) for row in rows)
    write_whole(path, text.getvalue().encode(encoding, errors="replace"))
