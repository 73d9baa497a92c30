"""CSV, TSV and their relatives, including those whose quotation marks are only punctuation."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from textclf_teach.data.reader.columns import MOST_COLUMNS, MOST_TITLE_ROWS, n_usual_names
from textclf_teach.data.reader.sheet import Row, Sheet

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
SAMPLE_LINES = 300


class Record(NamedTuple):
    """The cells that start on a line. `stray` means that its quotes were not valid CSV."""

    start: int
    n_lines: int
    cells: list[str]
    stray: bool = False


def read_delimited(text: str) -> Sheet:
    """Return the rows of a text in which one separator divides the cells."""
    lines = text.split("\n")
    limit = csv.field_size_limit(2**31 - 1)
    try:
        hint = re.fullmatch(r'"?sep=([^"])"?[,;\t]*', lines[0].strip(" "), re.IGNORECASE)  # Excel's
        lines[0] = "" if hint else lines[0]
        separator = hint[1] if hint else _separator(lines[:SAMPLE_LINES])
        records = list(_records(lines, separator))
    finally:
        csv.field_size_limit(limit)
    sheet = Sheet([], separator=separator)
    sheet.notes.append(f"Cells are separated by {SEPARATORS.get(separator, repr(separator))}.")
    records = _without_swallowed_rows(records, lines, sheet)
    strays: list[int | str] = [record.start + 1 for record in records if record.stray]
    if strays and separator == "\t" and not _quotes_cells(records, lines):
        sheet.notes.append("Quotation marks are part of the texts: the file does not quote cells.")
        records = [_literal(lines, record.start, separator) for record in records]
    else:
        sheet.notice("Rows whose stray quotation marks were kept as text", strays)
    sheet.rows = [Row(record.start + 1, record.cells) for record in records]
    return sheet


def _quotes_cells(records: list[Record], lines: list[str]) -> bool:
    """Return whether a TSV with some stray quotation marks uses others as CSV does."""
    n_escaped = sum(not record.stray and '""' in lines[record.start] for record in records)
    n_enclosed = sum('"\t"' in line for line in lines)
    n_strays = sum(record.stray for record in records)
    return n_escaped + n_enclosed > n_strays or any(record.n_lines > 1 for record in records)


def _literal(lines: list[str], start: int, separator: str) -> Record:
    return Record(start, 1, lines[start].split(separator), stray=True)


def _records(lines: list[str], separator: str) -> Iterator[Record]:
    """Yield records by the rules of CSV, and make what sense there is of lines that break them."""
    start = unclosed_until = 0
    while start < len(lines):
        line = lines[start]
        if '"' not in line:
            record = Record(start, 1, line.split(separator))
        else:
            # Searching again where a quote was never closed would take quadratic time.
            end = start + 1 if start < unclosed_until else len(lines)
            rest = (lines[number] + "\n" for number in range(start, end))
            padded = f'{separator} "' in line and line.partition('"')[0].endswith(f"{separator} ")
            padded &= line.rstrip().endswith('"') or f'"{separator}' in line
            reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=padded)
            try:
                cells = next(reader)
                record = Record(start, reader.line_num, cells)
            except csv.Error:
                unclosed_until = max(unclosed_until, start + reader.line_num - 1)
                record = _badly_quoted(lines, start, separator)
        yield record
        start += record.n_lines


def _badly_quoted(lines: list[str], start: int, separator: str) -> Record:
    """Read a line whose writer put backslashes before its inner quotes, or nothing at all."""
    line, joint = lines[start], f'"{separator}"'
    if '\\"' in line:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=separator, strict=True, escapechar="\\"))
            return Record(start, 1, cells, stray=True)
    if line.startswith('"') and line.endswith('"') and joint in line[1:-1]:
        return Record(start, 1, line[1:-1].split(joint), stray=True)
    return _literal(lines, start, separator)


def _separator(lines: list[str]) -> str:
    """Return the separator that shows a header, or else that divides the lines most evenly."""

    def merit(separator: str) -> tuple[bool, bool, float]:
        records = [record for record in _records(lines, separator) if "".join(record.cells).strip()]
        top = (record.cells[:MOST_COLUMNS] for record in records[:MOST_TITLE_ROWS])
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        n_alike, n_strays = max(widths.values(), default=0), sum(r.stray for r in records)
        rarity = 1.0 if separator == "," else 1.3  # texts are full of commas
        return (
            any(n_usual_names(cells) >= 2 for cells in top),
            n_alike == len(records) >= 10,
            rarity * (widths.total() + n_alike - n_strays / 2) / max(1, len(records)),
        )

    return max(SEPARATORS, key=merit)


def _without_swallowed_rows(records: list[Record], lines: list[str], sheet: Sheet) -> list[Record]:
    """Look into cells of several lines: two stray quotes can swallow the rows between them.

    Texts seldom hold tabs, so in a TSV, lines that have the tabs of a row are rows. With other
    separators the rules of CSV stand, and the reader is told of any doubt.
    """
    separator = sheet.separator
    known = {cell for record in records for cell in record.cells if 0 < len(cell) < 40}
    kept, doubtful = [], list[int | str]()
    for record in records:
        if record.n_lines > 1:
            span = range(record.start, record.start + record.n_lines)
            apart = [_literal(lines, number, separator) for number in span if lines[number].strip()]
            if separator == "\t" and all(len(each.cells) == len(record.cells) for each in apart):
                kept += apart
                continue
            if all(len(each.cells) >= len(record.cells) for each in apart) and (
                known.intersection(apart[0].cells) and known.intersection(apart[-1].cells)
            ):
                doubtful.append(record.start + 1)
        kept.append(record)
    sheet.notice("Quoted cells, read as one text each, whose lines look like rows", doubtful)
    return kept
