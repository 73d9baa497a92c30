"""Filling grades into the instructor's own Canvas or Moodle export."""

import re
from dataclasses import dataclass
from pathlib import Path

from textclf_teach.base.wording import listed
from textclf_teach.data.reader.decoding import decoded
from textclf_teach.data.reader.delimited import read_delimited
from textclf_teach.grading.results.folder import Entry
from textclf_teach.grading.results.tables import write_csv

CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")
EXCUSED = ("ex", "excused")


@dataclass(frozen=True)
class Gradebook:
    """An export's rows from the header on, and which columns hold the id and the grade."""

    rows: list[list[str]]
    delimiter: str
    id_column: int
    grade_column: int

    @property
    def out_of(self) -> float | None:
        """The most points that the LMS expects, if the export says."""
        rows = [dict(enumerate(cell.strip() for cell in row)) for row in self.rows]
        cells = [r.get(self.grade_column) for r in rows if r[0].casefold() == "points possible"]
        columns = [n for n, name in rows[0].items() if name.casefold() == "maximum grade"]
        cells += [row.get(column) for column in columns for row in rows[1:2]]
        return _number_in(cells[0] or "") if cells else None

    def write(self, entries: list[Entry], max_score: float, path: Path) -> list[str]:
        """Write a copy with scores filled in by LMS id. Return what to know before importing it."""
        rows, column = [list(row) for row in self.rows], self.grade_column
        name_column = 0 if self.id_column else 1  # Canvas has the name first, and Moodle second
        by_id = {each.lms_id: each for each in entries if each.lms_id}
        placed, absent, excused, replaced = set(), [], [], []
        for row in rows[1:]:
            lms_id = _id_in("".join(row[self.id_column : self.id_column + 1]))
            entry = by_id.get(lms_id)
            if lms_id and entry is None:
                absent.append("".join(row[name_column : name_column + 1]))
            if entry is None or entry.graded is None or entry.graded.problem:
                continue
            placed.add(lms_id)
            row += [""] * (column + 1 - len(row))
            old, score = row[column].strip(), entry.graded.score
            if old.casefold() in EXCUSED:
                excused.append(entry.student)
                continue
            if old not in ("", "-") and _number_in(old) != score:
                replaced.append(f"{entry.student}: {old} to {score:g}")
            row[column] = f"{score:g}".replace(".", "," if self.delimiter == ";" else ".")
        write_csv(path, rows, self.delimiter)

        marked = [each for each in entries if each.graded and not each.graded.problem]
        lists = {
            "Graded, but not found by their id": [
                e.student for e in marked if e.lms_id not in placed
            ],
            "Nothing handed in, so left as they were": absent,
            "Excused, so left as they were": excused,
            "Grades that this replaces": replaced,
        }
        notes = [f"{what}: {listed(who, 50)}." for what, who in lists.items() if who]
        if self.out_of not in (None, round(max_score, 2)):
            sizes = f"is out of {self.out_of:g}, but these scores are out of {max_score:g}"
            notes.append(f"Warning: the column {sizes}. They are not rescaled.")
        return notes


def _number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d\d?)?", cell) else None


def _id_in(cell: str) -> str:
    """Return the id in a cell, as the LMS wrote it or as a spreadsheet saved it again.

    >>> _id_in("Participant 12"), _id_in("1,234"), _id_in("1234.00"), _id_in("1.2E+07")
    ('12', '1234', '1234', '')
    """
    found = re.fullmatch(r"\D*(\d+|\d{1,3}(?:[,.'\s]\d{3})+)([.,]00?)?\s*", cell)
    return re.sub(r"\D", "", found[1]) if found else ""


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    """Return a Canvas gradebook or a Moodle grading worksheet. `column` names the grade's."""
    text, _ = decoded(path.read_bytes(), path.name)
    sheet = read_delimited(text)
    rows, delimiter = (
        [row.cells for row in sheet.rows if "".join(row.cells).strip()],
        sheet.separator,
    )
    header_row = next((n for n, row in enumerate(rows) if sum(map(bool, row)) >= 3), None)
    if header_row is None:
        raise ValueError(f"{path} is not a Canvas gradebook or a Moodle grading worksheet.")
    rows = rows[header_row:]  # an LMS would refuse a title above the header
    header = [name.strip() for name in rows[0]]
    folded = [name.casefold() for name in header]
    if folded[:2] == ["student", "id"]:
        id_column, choices = 1, [name for name in header if CANVAS_ASSIGNMENT.fullmatch(name)]
    elif "identifier" in folded or any(re.fullmatch(r"\D+\d+\s*", row[0]) for row in rows[1:]):
        id_column = folded.index("identifier") if "identifier" in folded else 0
        choices = [name for name in header if name.casefold() == "grade"]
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
    return Gradebook(rows, delimiter, id_column, header.index(found[0]))
