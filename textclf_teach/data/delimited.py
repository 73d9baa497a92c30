"""CSV, TSV and their relatives, including those whose quotation marks are only punctuation."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from textclf_teach.data.sheet import Row, Sheet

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
        hint = re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0].strip(" "), re.IGNORECASE)  # Excel's
        lines[0] = "" if hint else lines[0]
        separator = hint[1] if hint else _separator(lines[:SAMPLE_LINES])
        records = list(_records(lines, separator))
    finally:
        csv.field_size_limit(limit)
    sheet = Sheet([], separator=separator)
    sheet.notes.append(f"Cells are separated by {SEPARATORS.get(separator, repr(separator))}.")
    records = _without_swallowed_rows(records, lines, sheet)
    strays: list[int | str] = [record.start + 1 for record in records if record.stray]
    if strays and separator == "\t" and all(record.n_lines == 1 for record in records):
        sheet.notes.append("Quotation marks are part of the texts: the file does not quote cells.")
        records = [_literal(lines, record.start, separator) for record in records]
    else:
        sheet.notice("Rows whose unmatched quotation marks were kept as text", strays)
    sheet.rows = [Row(record.start + 1, record.cells) for record in records]
    return sheet


def _literal(lines: list[str], start: int, separator: str) -> Record:
    return Record(start, 1, lines[start].split(separator), stray=True)


def _records(lines: list[str], separator: str) -> Iterator[Record]:
    """Yield records by the rules of CSV. A line that breaks them is split at every separator."""
    start = 0
    while start < len(lines):
        line = lines[start]
        if '"' not in line:
            record = Record(start, 1, line.split(separator))
        else:
            rest = (lines[number] + "\n" for number in range(start, len(lines)))
            padded = f'{separator} "' in line and line.partition('"')[0].endswith(f"{separator} ")
            padded &= line.rstrip().endswith('"') or f'"{separator}' in line
            reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=padded)
            try:
                cells = next(reader)
                record = Record(start, reader.line_num, cells)
            except csv.Error:
                record = _literal(lines, start, separator)
        yield record
        start += record.n_lines


def _separator(lines: list[str]) -> str:
    """Return the separator that divides the most lines, and most evenly. Texts hold commas."""

    def merit(separator: str) -> float:
        records = [record for record in _records(lines, separator) if "".join(record.cells).strip()]
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        evenness = widths.total() + max(widths.values(), default=0)
        rarity = 1.0 if separator == "," else 1.3
        return (
            rarity * (evenness - sum(record.stray for record in records) / 2) / len(records or [0])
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
