"""Filling grades into the instructor's own Canvas or Moodle export."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from textclf_teach.data.decoding import decoded
from textclf_teach.display import listed

CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")


def as_text_cell(value: str) -> str:
    """Return a cell that a spreadsheet will show, and not run as a formula.

    >>> as_text_cell("=1+1"), as_text_cell("-2.5"), as_text_cell("-")
    ("'=1+1", '-2.5', '-')
    """
    is_harmless = re.fullmatch(r"[-+]?[\d.,]*", value)
    return f"'{value}" if value.lstrip()[:1] in tuple("=+-@") and not is_harmless else value


def write_csv(path: Path, rows: list[list[str]], delimiter: str = ",") -> None:
    """Write rows so that a spreadsheet opens them as they are, replacing the file in one step."""
    draft = path.with_name(f".{path.name}.part")
    # Excel needs a byte-order mark to read accents, and other readers are better off without one.
    encoding = "utf-8" if all(cell.isascii() for row in rows for cell in row) else "utf-8-sig"
    with draft.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerows([as_text_cell(cell) for cell in row] for row in rows)
    draft.replace(path)


@dataclass(frozen=True)
class Gradebook:
    """An export's rows, and which columns hold the student's id and the grade."""

    rows: list[list[str]]
    delimiter: str
    header_row: int
    id_column: int
    grade_column: int

    def write(self, scores: dict[str, float], path: Path) -> set[str]:
        """Write a copy with scores filled in by LMS id, and return the ids that have no row."""
        rows, unmatched = [list(row) for row in self.rows], set(scores)
        for row in rows[self.header_row + 1 :]:
            found = re.search(r"(\d+)(\.0)?\s*$", "".join(row[self.id_column : self.id_column + 1]))
            if found and found[1] in scores:
                row += [""] * (self.grade_column + 1 - len(row))
                mark = "," if self.delimiter == ";" else "."
                row[self.grade_column] = f"{scores[found[1]]:g}".replace(".", mark)
                unmatched.discard(found[1])
        write_csv(path, rows, self.delimiter)
        return unmatched


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    """Return a Canvas gradebook or a Moodle grading worksheet. `column` names the grade's."""
    text, _ = decoded(path.read_bytes(), path.name)
    delimiter = max(",;\t", key=text[:5000].count)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except csv.Error as error:
        raise ValueError(f"{path} is not a CSV export: {error}.") from None
    header_row = next((n for n, row in enumerate(rows) if sum(map(bool, row)) >= 3), None)
    if header_row is None:
        raise ValueError(f"{path} is not a Canvas gradebook or a Moodle grading worksheet.")
    header = [name.strip() for name in rows[header_row]]
    folded = [name.casefold() for name in header]
    if folded[:2] == ["student", "id"]:
        id_column, choices = 1, [name for name in header if CANVAS_ASSIGNMENT.fullmatch(name)]
    elif any(re.fullmatch(r"\D+\d+\s*", row[0]) for row in rows[header_row + 1 :] if row):
        id_column, choices = 0, [name for name in header if name.casefold() == "grade"]
    else:
        raise ValueError(
            f"{path} is neither a Canvas gradebook, which starts with Student and ID, nor a "
            "Moodle grading worksheet, whose rows start like 'Participant 12'."
        )
    found = choices
    if column is not None:
        wanted = column.strip().casefold()
        found = [
            name
            for name in header
            if wanted in (name.casefold(), name.casefold().rpartition(" (")[0])
        ]
    if len(found) != 1:
        raise ValueError(
            f"Say which column of {path.name} takes the grades, with --column. "
            f"It has {listed(choices or header, 30)}."
        )
    return Gradebook(rows, delimiter, header_row, id_column, header.index(found[0]))
