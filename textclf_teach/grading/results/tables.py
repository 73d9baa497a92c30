"""CSV files that are safe to open in a spreadsheet, and that can be read once it has saved them."""

import csv
import io
import re
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from textclf_teach.base.files import write_whole
from textclf_teach.data.reader.decoding import decoded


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


def typed_text(cell: str) -> str:
    """Return a cell without the apostrophe that `as_text_cell` may have given it."""
    return cell[1:] if cell.startswith("'") and as_text_cell(cell[1:]) == cell else cell


@dataclass
class Typed:
    """A table that a person edits. `rows` are by line number, and by column name in lower case."""

    path: Path
    header: list[str]
    rows: dict[int, dict[str, str]] = field(default_factory=dict)
    separator: str = ","
    is_guessed: bool = False  # whether the file is in an old encoding, which had to be guessed

    def write(self) -> None:
        """Write it back, with any columns that the person has added."""
        rows = [[row.get(name, "") for name in self.header] for row in self.rows.values()]
        write_csv(self.path, [self.header, *rows], self.separator)

    def fault(self, line: int, what: str) -> ValueError:
        """Return the error for a row that cannot be used."""
        return ValueError(f"{self.path}, line {line}: {what}.")


def read_typed(path: Path, columns: list[str], required: int) -> Typed:
    """Return a table that has the first `required` of these columns. A missing file has no rows."""
    text, guess = decoded(path.read_bytes(), path.name) if path.is_file() else ("", "")
    lines = io.StringIO(text).readlines()
    for start, separator in product(range(min(len(lines), 20)), ",;\t|"):
        header = [
            name.strip().casefold().replace(" ", "_")
            for name in next(csv.reader([lines[start]], delimiter=separator), [])
        ]
        if set(columns[:required]) <= set(header):
            break
    else:
        if text.strip():
            raise ValueError(f"{path} needs the header {','.join(columns)}.")
        return Typed(path, list(columns))
    header = [
        name if name and name not in header[:n] else f"column_{n + 1}"
        for n, name in enumerate(header)
    ]
    table = Typed(
        path,
        [*header, *(name for name in columns if name not in header)],
        {},
        separator,
        bool(guess),
    )
    reader = csv.reader(lines[start + 1 :], delimiter=separator, strict=True, skipinitialspace=True)
    line = start + 2
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise table.fault(
                    line, f"there are too many cells. Put quotes round any that holds {separator!r}"
                )
            row = dict(zip(header, (typed_text(cell.strip()) for cell in cells), strict=False))
            if any(row.values()):
                table.rows[line] = dict.fromkeys(table.header, "") | row
            line = start + 2 + reader.line_num
    except csv.Error:
        raise table.fault(line, "a quotation mark is out of place") from None
    return table
