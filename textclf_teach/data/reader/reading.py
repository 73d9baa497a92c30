"""Reading a user's own data, and accounting for every row of it."""

import os
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from textclf_teach.base.types import Label
from textclf_teach.base.wording import listed
from textclf_teach.data.corpus import Corpus, Source
from textclf_teach.data.reader import columns, labels, sources
from textclf_teach.data.reader.columns import Column, cell_at
from textclf_teach.data.reader.sheet import Row, Sheet, as_text


class Reading(NamedTuple):
    """A corpus, any column of predictions, and what was skipped or altered on the way."""

    corpus: Corpus
    predicted: list[Label] | None
    notices: list[str]


def read_corpus(
    source: Any,
    *,
    text: Column | Sequence[Column] = None,
    label: Column = None,
    groups: Column = None,
    multilabel: bool | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Read a CSV, TSV, JSON, JSON Lines, xlsx or ods file, a folder of class folders, or a frame.

    text, label: a column's name, or its number from 1. They are found if that is unambiguous.
        A list of text columns, such as a subject and a body, is joined with line breaks.
    groups: a column of authors, customers or the like, whose documents splits keep together.
    multilabel: split label cells at commas, semicolons and bars. An empty cell is then no label.
    sheet, header, encoding: for when the reader asks, or guesses wrongly.
    Labels are always strings. Anything skipped or merged is a warning, and shows with the corpus.
    """
    reading = read(
        source,
        text,
        label,
        groups=groups,
        multilabel=multilabel,
        sheet=sheet,
        header=header,
        encoding=encoding,
    )
    for notice in reading.notices:
        warnings.warn(notice, stacklevel=2)
    return reading.corpus


def read(
    source: Any,
    text: Column | Sequence[Column] = None,
    label: Column = None,
    predicted: Column = None,
    *,
    groups: Column = None,
    multilabel: bool | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Reading:
    """Do the work of `read_corpus`. With a column of predictions, texts are optional."""
    if hasattr(source, "columns") and hasattr(source, "notna"):
        name, table = "DataFrame", sources.read_frame(source)
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        name, table = path.resolve().name, sources.read_path(path, encoding, sheet)
    else:
        raise TypeError(f"Pass a path or a pandas DataFrame, not {type(source).__name__}.")
    texts = list(text) if isinstance(text, list | tuple) else [text]
    wanted: dict[str, Any] = {"text": None, "label": label, "predicted": predicted, "group": groups}
    wanted |= {f"text {n}" if n > 1 else "text": each for n, each in enumerate(texts, start=1)}
    columns.take_header(table, header, list(wanted.values()))
    if not table.rows:
        raise ValueError(f"{name} has no rows of data.")
    if len(table.header or []) < 2:
        raise ValueError(
            f"{name} has only one column. It needs texts and labels, "
            "separated by commas, tabs, semicolons or bars."
        )
    at = _positions(table, wanted)
    if table.separator:
        _rejoin_split_texts(table, at)
    return _reading(table, name, at, multilabel)


def _positions(sheet: Sheet, wanted: dict[str, Any]) -> dict[str, int]:
    """Return the position of each column that will be used, by its role."""
    text, label, predicted = wanted["text"], wanted["label"], wanted["predicted"]
    at = {role: columns.named_column(sheet, name, role) for role, name in wanted.items()}
    given = [position for position in at.values() if position is not None]
    if len(set(given)) < len(given):
        raise ValueError(
            "The text, the label and any predictions or groups must be different columns."
        )
    if text is None:
        candidates = columns.text_columns(sheet, set(at.values()))
        if predicted is None:
            at["text"] = columns.only_column(sheet, candidates, "text")
        elif candidates and (label or columns.label_columns(sheet, {*at.values(), candidates[0]})):
            values = [cell_at(row, candidates[0]) for row in sheet.rows]
            at["text"] = candidates[0] if len(set(values)) > len(values) / 2 else None
    if label is None:
        candidates = columns.label_columns(sheet, set(at.values()))
        at["label"] = columns.only_column(sheet, candidates, "label")
    found = {role: position for role, position in at.items() if position is not None}
    chosen = (f"{role} is {(sheet.header or [])[n]!r}" for role, n in found.items())
    sheet.notes.append(f"Columns: {', '.join(chosen)}.")
    return found


def _rejoin_split_texts(sheet: Sheet, at: dict[str, int]) -> None:
    """Mend rows with too many cells, which come of separators in a text that was not quoted."""
    width, text, label = len(sheet.header or []), at.get("text"), at["label"]
    known = {cell_at(row, label).strip() for row in sheet.rows if len(row.cells) <= width}
    mended = []
    for place, cells in sheet.rows:
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if (extra := len(cells) - width) <= 0:
            continue
        # A label after the text must have moved along. In `a text,tax,law` it has not.
        moved = cells[label + extra].strip() in known and (
            text != label - 1 or not cells[label].strip() or cells[label].strip() not in known
        )
        if text is None or "text 2" in at or (label > text and not moved):
            raise ValueError(
                f"Line {place} has {len(cells)} cells, where other lines have {width}. "
                f"Put quotation marks round any cell that holds {sheet.separator!r}."
            )
        cells[text : text + extra + 1] = [sheet.separator.join(cells[text : text + extra + 1])]
        mended.append(place)
    sheet.notice("Rows with extra cells, which were joined back into the text", mended)


def _reading(sheet: Sheet, name: str, at: dict[str, int], multilabel: bool | None) -> Reading:
    def cell(row: Row, role: str) -> Any:
        return row.cells[at[role]] if at.get(role, len(row.cells)) < len(row.cells) else ""

    def text_of(row: Row) -> str:
        if "text 2" not in at:
            return as_text(cell(row, "text"))
        pieces = (as_text(cell(row, role)).strip() for role in at if role.startswith("text"))
        return "\n".join(filter(None, pieces))

    def is_empty(row: Row, role: str) -> bool:
        return not (text_of(row) if role == "text" else as_text(cell(row, role))).strip()

    sides = [role for role in ("label", "predicted") if role in at]
    cells = [cell(row, role) for role in sides for row in sheet.rows]
    several = labels.is_multilabel(cells, multilabel, sheet)
    rows = sheet.rows
    for role in (
        ["text"] * ("predicted" not in at) + sides * (not several) + ["group"] * ("group" in at)
    ):
        empty = {row.place: None for row in rows if is_empty(row, role)}
        sheet.notice(f"Rows with no {role.replace('predicted', 'prediction')}, skipped", [*empty])
        rows = [row for row in rows if row.place not in empty]
    if not rows:
        raise ValueError(f"No row of {name} has both a text and a label. {sheet.notes[-1]}")
    for role in at:
        if any(not isinstance(cell(row, role), str | list | None) for row in rows):
            sheet.notes.append(f"Numbers or dates in the {role} column were read as text.")

    found = {role: [labels.labels_in(cell(row, role), several) for row in rows] for role in sides}
    flat = {role: [each for own in found[role] for each in own] for role in sides}
    usual = labels.usual_spellings(flat["label"], flat.get("predicted", []), sheet)
    final: dict[str, list[Label]] = {
        role: [{usual[each] for each in own} if several else usual[own[0]] for own in found[role]]
        for role in sides
    }
    texts = [text_of(row) for row in rows]
    if sheet.separator and (sheet.padded or all(text != text.strip() for text in texts)):
        texts = [text.strip() for text in texts]
    if several:
        labels.check_not_indicators(found["label"])
    else:
        _notice_lone_labels(sheet, rows, final["label"])
    source = Source(name, notes=(" ".join(sheet.notes), *sheet.notices))
    groups = [as_text(cell(row, "group")).strip() for row in rows] if "group" in at else None
    corpus = Corpus(texts, final["label"], source=source, groups=groups)
    return Reading(corpus, final.get("predicted"), sheet.notices)


def _notice_lone_labels(sheet: Sheet, rows: list[Row], found: list[Label]) -> None:
    """Point out a label that only one row has: it is often a heading, a total or a slip."""
    counts = Counter(found)
    lone = {label: row.place for row, label in zip(rows, found, strict=True) if counts[label] == 1}
    if len(lone) == len(rows) > 20:
        sheet.notices.append(f"Every row has a label of its own: {listed(found, 3)}.")
    elif len(lone) <= len(rows) / 10:
        what = f"Rows kept, though no other has their label ({listed([*lone], 3)})"
        sheet.notice(what, [*lone.values()])
