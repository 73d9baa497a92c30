"""A person's marks and overrides, in `marks.csv`, and what each was given to, in `marked.json`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from textclf_teach.base.files import write_whole
from textclf_teach.base.wording import listed, shown_points
from textclf_teach.grading.results.record import Entry, Names, Record
from textclf_teach.grading.results.tables import Typed, read_typed

MARKS, MARKED = "marks.csv", "marked.json"
COLUMNS = ["student", "question", "points", "comment"]
NUMBER = re.compile(r"\+?(\d+([.,]\d*)?|[.,]\d+)")


@dataclass(frozen=True)
class Mark:
    """`points` is None for a comment alone. `ticked` has the texts of the rubric's items earned."""

    points: float | None
    comment: str = ""
    ticked: list[str] = field(default_factory=list)
    is_stale: bool = False  # whether the answer has changed since


Marks = dict[tuple[str, str], Mark]  # by the entry's key and the question


@dataclass(frozen=True)
class Given:
    """What a mark was given to. It holds for as long as that row of `marks.csv` is unchanged."""

    key: str
    question: str
    points: float | None
    comment: str
    ticked: list[str]
    notebook: str
    answer: str


def read_marks(out: Path, record: Record) -> Marks:
    """Return the marks, or raise at a row that cannot be used."""
    marks = _typed_marks(read_typed(out / MARKS, COLUMNS, 3), record)
    entries, history = {each.key: each for each in record.entries}, _history(out)
    for (key, name), mark in marks.items():
        entry, alike = entries[key], [g for g in history[key, name] if g.points == mark.points]
        given = next((g for g in reversed(alike) if g.comment == mark.comment), None)
        is_stale = bool(
            given and given.notebook != entry.checksum and given.answer != entry.answers.get(name)
        )
        marks[key, name] = replace(
            mark, ticked=(given or alike[-1]).ticked if alike else [], is_stale=is_stale
        )
    return marks


def bind_marks(out: Path, record: Record) -> None:
    """Note which answers the rows typed since the last run were for, before any is replaced."""
    with _locked(out):
        table, history, kept = read_typed(out / MARKS, COLUMNS, 3), _history(out), []
        names = Names(record.entries)
        for line in table.rows:
            try:
                entry, name, mark = _parsed(table.rows[line], record, names)
            except ValueError:  # it may be for a student or a question that this run brings
                continue
            alike = [g for g in history[entry.key, name] if g.points == mark.points]
            if mark != Mark(None) and not any(g.comment == mark.comment for g in alike):
                kept.append(
                    _given(entry, name, replace(mark, ticked=alike[-1].ticked if alike else []))
                )
        if kept:
            _write_history(out, [*(g for own in history.values() for g in own), *kept])


def save_mark(out: Path, record: Record, entry: Entry, question: str, mark: Mark) -> None:
    """Write one mark into the file as it now is, leaving every other row alone."""
    mark = replace(mark, comment=mark.comment.strip())
    row = {"student": entry.student, "question": question, "comment": mark.comment}
    row["points"] = "" if mark.points is None else shown_points(mark.points)
    with _locked(out):
        table, names = read_typed(out / MARKS, COLUMNS, 3), Names(record.entries)
        _typed_marks(table, record)  # a file with a fault in it is not written over
        _, _, checked = _parsed(row, record, names)
        own = [n for n, each in table.rows.items() if _is_for(each, names, entry, question)]
        for line in own or [max(table.rows, default=1) + 1]:
            table.rows[line] = table.rows.get(line, {}) | row
        history = [given for each in _history(out).values() for given in each]
        _write_history(
            out, [*history, _given(entry, question, replace(checked, ticked=mark.ticked))]
        )
        try:
            table.write()
        except OSError:
            _write_history(out, history)  # or an old row might pass for a mark on this answer
            raise


def start_marks(out: Path, waiting: list[tuple[str, str]]) -> None:
    """Make the file, with an empty row for each student and question, unless there is one."""
    with _locked(out):
        if not (out / MARKS).exists():
            rows = [{"student": student, "question": name} for student, name in waiting]
            Typed(out / MARKS, COLUMNS, dict(enumerate(rows))).write()


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    with FileLock(out / ".marks.lock", timeout=30):
        yield


def _typed_marks(table: Typed, record: Record) -> Marks:
    marks, names = Marks(), Names(record.entries)
    for line, row in table.rows.items():
        if not (row["points"] or row["comment"]):
            continue
        try:
            entry, name, mark = _parsed(row, record, names)
        except ValueError as error:
            raise table.fault(line, str(error)) from None
        if marks.setdefault((entry.key, name), mark) != mark:
            raise table.fault(line, f"{entry.student} has another mark for {name} above. Keep one")
    return marks


def _parsed(row: dict[str, str], record: Record, names: Names) -> tuple[Entry, str, Mark]:
    entry, typed = names.find(row["student"]), row["question"]
    found = (
        [typed]
        if typed in record.parts
        else [n for n in record.parts if n.casefold() == typed.casefold()]
    )
    if len(found) != 1:
        raise ValueError(f"there is no question {typed!r}. There are {listed([*record.parts], 30)}")
    if row["points"].isdecimal() and re.fullmatch(r"\d\d?", row["comment"]):
        raise ValueError(
            f"write {row['points']},{row['comment']} with a point, or put words in the comment"
        )
    most, points = record.parts[found[0]].points, None
    if row["points"]:
        points = float(row["points"].replace(",", ".")) if NUMBER.fullmatch(row["points"]) else -1
        if not 0 <= points <= most:
            raise ValueError(
                f"the points for {found[0]} must be from 0 to {shown_points(most)}, not "
                f"{row['points']!r}"
            )
        points = float(shown_points(points))
    return entry, found[0], Mark(points, row["comment"].replace("\r\n", "\n"))


def _is_for(row: dict[str, str], names: Names, entry: Entry, question: str) -> bool:
    with suppress(ValueError):  # a row with no mark in it may name anyone
        is_same = row["question"].casefold() == question.casefold()
        return is_same and names.find(row["student"]).key == entry.key
    return False


def _given(entry: Entry, name: str, mark: Mark) -> Given:
    answer = entry.answers.get(name, "")
    return Given(entry.key, name, mark.points, mark.comment, mark.ticked, entry.checksum, answer)


def _history(out: Path) -> dict[tuple[str, str], list[Given]]:
    history, path = defaultdict(list), out / MARKED
    try:
        for fields in json.loads(path.read_bytes()) if path.exists() else []:
            history[fields["key"], fields["question"]].append(Given(**fields))
    except (KeyError, TypeError, ValueError):
        raise ValueError(
            f"{path} is damaged. Copy it back from the latest `earlier-` folder."
        ) from None
    return history


def _write_history(out: Path, history: list[Given]) -> None:
    latest = {(g.key, g.question, g.points, g.comment): g for g in history}
    kept = [g for g in history if latest[g.key, g.question, g.points, g.comment] is g]
    write_whole(out / MARKED, json.dumps(kept, default=vars).encode())
