"""Finding a sheet's header, and which columns hold the text and the label."""

import re
from collections import Counter
from statistics import fmean

from textclf_teach.data.sheet import Row, Sheet, as_text
from textclf_teach.display import excerpt, listed

Column = str | int | None  # a name, a number from 1, or None to have it found

TEXT_NAMES = {
    *"text texts message body content sentence review comment abstract utterance".split(),
    *"query description document question tweet".split(),
}
LABEL_NAMES = {*"label labels class category intent intents topic target tag tags".split()}
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")
SAMPLE_ROWS, MOST_TITLE_ROWS = 5000, 20


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold()))


def _key(name: object) -> str:
    return " ".join(as_text(name).casefold().split())


def is_known_name(name: str) -> bool:
    """Return whether this is what people call a column of texts or labels."""
    words = _words(name)
    return len(words) <= 3 and bool(words & (TEXT_NAMES | LABEL_NAMES))


def cell_at(row: Row, column: int) -> str:
    """Return a cell's text, which is empty beyond the end of a short row."""
    return as_text(row.cells[column]) if column < len(row.cells) else ""


def _n_filled(row: Row) -> int:
    return sum(as_text(cell).strip() != "" for cell in row.cells)


def take_header(sheet: Sheet, has_header: bool | None, asked_for: list[Column]) -> None:
    """Leave only data in the sheet's rows, and set its header: numbers, if the file has none."""
    if sheet.header is not None:
        return
    rows = [row for row in sheet.rows if _n_filled(row)]
    start = next((n for n, row in enumerate(rows[:MOST_TITLE_ROWS]) if _n_filled(row) > 1), 0)
    found = None if has_header is False else _header_row(rows, start, asked_for)
    found = start if has_header and found is None else found
    if found is None:
        widths = Counter(len(row.cells) for row in rows[start:SAMPLE_ROWS] if len(row.cells) > 1)
        common = [width for width, n in widths.items() if n >= widths.total() / 5]
        sheet.header = [str(n + 1) for n in range(min(common or widths or [1]))]
        sheet.notes.append("There is no header, so columns go by number.")
        sheet.rows = rows
        return
    names = [as_text(cell).strip() for cell in rows[found].cells]
    body, keys = rows[found + 1 :], [_key(name) for name in names]
    repeats = {
        r.place for r in body if _key(r.cells[0]) == keys[0] and [*map(_key, r.cells)] == keys
    }
    sheet.notice("Rows above the header, skipped", [row.place for row in rows[:found]])
    sheet.notice("Repeats of the header, skipped", sorted(repeats))
    sheet.notes.append(f"The header is {sheet.unit} {rows[found].place}.")
    sheet.rows = [row for row in body if row.place not in repeats]
    sample = sheet.rows[:SAMPLE_ROWS]
    while names and not names[-1]:  # nameless columns at the end are real only if they are full
        if len(sample) > 4 and all(cell_at(row, len(names) - 1) for row in sample):
            break
        names.pop()
    sheet.header = [name or str(number) for number, name in enumerate(names, start=1)]


def _header_row(rows: list[Row], start: int, asked_for: list[Column]) -> int | None:
    asked = {_key(name) for name in asked_for if isinstance(name, str) and not name.isdecimal()}

    def could_be_header(number: int) -> bool:
        """Names are short, are not numbers, and do not turn up again in their own column."""
        own = [_key(cell) for cell in rows[number].cells]
        others = ([*map(_key, row.cells)] for row in rows[number + 1 : SAMPLE_ROWS])
        recurs = any(
            other != own and any(a and a == b for a, b in zip(own, other, strict=False))
            for other in others
        )
        wordy = any(len(name.split()) > 3 or name.endswith((".", "!", "?")) for name in own)
        return not (recurs or wordy or any(name.isdecimal() for name in own))

    def n_known(number: int) -> int:
        cells = map(as_text, rows[number].cells)
        return sum(is_known_name(cell) or _key(cell) in asked for cell in cells)

    def n_exact(number: int) -> int:
        return len(set(map(_key, rows[number].cells)) & (TEXT_NAMES | LABEL_NAMES | asked))

    top = range(start, min(len(rows), MOST_TITLE_ROWS))
    for number in top:
        if n_exact(number) >= 2 or (n_known(number) >= 2 and could_be_header(number)):
            return number
    if top and (could_be_header(start) or asked & set(map(_key, rows[start].cells))):
        return start
    return None


def named_column(sheet: Sheet, wanted: Column, role: str) -> int | None:
    """Return the position of the column that the user asked for, if they did."""
    header = sheet.header or []
    if wanted is None:
        return None
    found = [n for n, name in enumerate(header) if name == wanted]
    found = found or [n for n, name in enumerate(header) if _key(name) == _key(wanted)]
    if not found and str(wanted).isdecimal() and 1 <= int(wanted) <= len(header):
        return int(wanted) - 1
    if len(found) != 1:
        problem = "More than one column is" if found else "No column is"
        raise ValueError(
            f"{problem} called {wanted!r}. Give the {role} column's name, or its number from 1. "
            f"The columns are {listed(header, 30)}."
        )
    return found[0]


def _samples(sheet: Sheet, taken: set[int | None]) -> dict[int, list[str]]:
    """Return the non-empty values of each free column, from rows spread through the sheet."""
    width = len(sheet.header or [])
    rows = sheet.rows[:: len(sheet.rows) // SAMPLE_ROWS + 1]
    rows = [row for row in rows if len(row.cells) <= width] or rows
    columns = {n: [_key(cell_at(row, n)) for row in rows] for n in range(width) if n not in taken}
    return {n: filled for n, values in columns.items() if (filled := [v for v in values if v])}


def text_columns(sheet: Sheet, taken: set[int | None]) -> list[int]:
    """Return the columns that could be the text: by name, or for holding varied prose."""
    header, samples = sheet.header or [], _samples(sheet, taken)
    samples = {n: values for n, values in samples.items() if _key(header[n]) not in LABEL_NAMES}
    if exact := [n for n in samples if _key(header[n]) == "text"]:
        return exact
    letters = {n: fmean(sum(map(str.isalpha, v[:500])) for v in vs) for n, vs in samples.items()}
    prose = [
        n
        for n, values in samples.items()
        if fmean(value.count(" ") for value in values) >= 2 and len(set(values)) > len(values) / 2
    ]
    prose = [n for n in prose if letters[n] > max(letters[other] for other in prose) / 4]
    named = [n for n in samples if _words(header[n]) & TEXT_NAMES and "id" not in _words(header[n])]
    named = [n for n in named if n in prose] or ([] if prose else named)
    varied = sorted(samples, key=lambda n: letters[n] * len(set(samples[n])) / len(samples[n]))
    return sorted({*prose, *named}) or [n for n in varied[-1:] if letters[n]]


def label_columns(sheet: Sheet, taken: set[int | None]) -> list[int]:
    """Return the columns that could be the label: by name, or for repeating a few values."""
    header, samples = sheet.header or [], _samples(sheet, taken)
    if exact := [n for n in range(len(header)) if _key(header[n]) in ("label", "labels")]:
        return [n for n in exact if n not in taken]
    named = [n for n in samples if _words(header[n]) & LABEL_NAMES]
    for most_distinct in (0.5, 0.99):
        repeating = [
            n
            for n, values in samples.items()
            if 1 < len(set(values)) <= most_distinct * len(values) and not DATE.match(values[0])
        ]
        if repeating or named:
            return sorted({*repeating, *named})
    return list(samples)


def only_column(sheet: Sheet, candidates: list[int], role: str) -> int:
    """Return the one candidate, or say what to pass."""
    if len(candidates) == 1:
        return candidates[0]
    header = sheet.header or []
    described = [
        f"{excerpt(header[n], 40)!r} (such as {excerpt(cell_at(sheet.rows[0], n), 30)!r})"
        for n in (candidates or range(len(header)))[:12]
    ]
    problem = "Several columns could be" if candidates else "No column looks like"
    raise ValueError(
        f"{problem} the {role}: {', '.join(described)}. Choose one with --{role} or {role}=."
    )
