"""Finding a sheet's header, and which columns hold the text and the label."""

import re
from collections import Counter
from statistics import fmean

from textclf_teach.base.wording import excerpt, listed
from textclf_teach.data.reader.sheet import Row, Sheet, as_text

Column = str | int | None  # a name, a number from 1, or None to have it found

TEXT_NAMES = {
    *"text texts message body content sentence review comment abstract utterance".split(),
    *"query description document question tweet".split(),
}
LABEL_NAMES = {*"label labels class category intent intents topic target tag tags".split()}
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")
NUMBER_OR_DATE = re.compile(r"-?\d[\d.,:/t z+-]*")
SAMPLE_ROWS, MOST_TITLE_ROWS, MOST_COLUMNS = 5000, 20, 1000


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold()))


def _key(name: object) -> str:
    return " ".join(as_text(name).casefold().split())


def is_known_name(name: str) -> bool:
    """Return whether this is what people call a column of texts or labels."""
    words = _words(name)
    return len(words) <= 3 and bool(words & (TEXT_NAMES | LABEL_NAMES))


def is_label_name(name: str) -> bool:
    """Return whether this is what people call a column of labels."""
    return is_known_name(name) and bool(_words(name) & LABEL_NAMES)


def n_usual_names(cells: list[str]) -> int:
    """Return how many of the cells are, to the letter, usual names of texts or labels."""
    return len(set(map(_key, cells)) & (TEXT_NAMES | LABEL_NAMES))


def cell_at(row: Row, column: int) -> str:
    """Return a cell's text, which is empty beyond the end of a short row."""
    return as_text(row.cells[column]) if column < len(row.cells) else ""


def _n_filled(row: Row) -> int:
    return sum(as_text(cell).strip() != "" for cell in row.cells[:MOST_COLUMNS])


def take_header(sheet: Sheet, has_header: bool | None, asked_for: list[Column]) -> None:
    """Leave only data in the sheet's rows, and set its header: numbers, if the file has none."""
    if sheet.header is not None:
        return
    rows = [row for row in sheet.rows if _n_filled(row)]
    start = next((n for n, row in enumerate(rows[:MOST_TITLE_ROWS]) if _n_filled(row) > 1), 0)
    found, sure = (None, True) if has_header is False else _header_row(rows, start, asked_for)
    found = start if has_header and found is None and rows else found
    if found is None:
        widths = Counter(len(row.cells) for row in rows[start:SAMPLE_ROWS] if len(row.cells) > 1)
        common = [width for width, n in widths.items() if n >= widths.total() / 5]
        check_width(width := min(common or widths or [1]))
        sheet.header = [str(n + 1) for n in range(width)]
        sheet.notes.append("There is no header, so columns go by number.")
        sheet.rows = rows
        return
    names = [as_text(cell).strip() for cell in rows[found].cells]
    check_width(sum(map(bool, names)))
    sheet.padded = any(as_text(cell).startswith(" ") for cell in rows[found].cells[1:])
    body, keys = rows[found + 1 :], [_key(name) for name in names]
    repeats = {
        r.place for r in body if _key(r.cells[0]) == keys[0] and [*map(_key, r.cells)] == keys
    }
    sheet.notice("Rows above the header, skipped", [row.place for row in rows[:found]])
    sheet.notice("Repeats of the header, skipped", sorted(repeats))
    sheet.notes.append(f"The header is {sheet.unit} {rows[found].place}.")
    if not (sure or has_header):
        sheet.notices.append(
            f"{sheet.unit.capitalize()} {rows[found].place} ({listed([*filter(None, names)], 3)}) "
            "was taken for a header. Say whether it is with --header, --no-header or header=."
        )
    sheet.rows = [row for row in body if row.place not in repeats]
    sample = sheet.rows[:SAMPLE_ROWS]
    while names and not names[-1]:  # nameless columns at the end are real only if they are full
        if len(sample) > 4 and all(cell_at(row, len(names) - 1) for row in sample):
            break
        names.pop()
    sheet.header = [name or str(number) for number, name in enumerate(names, start=1)]


def check_width(n_columns: int) -> None:
    """Refuse a table that is too wide to be texts and labels."""
    if n_columns > MOST_COLUMNS:
        raise ValueError(
            f"The table has {n_columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Keep only the texts and the labels."
        )


def _header_row(rows: list[Row], start: int, asked_for: list[Column]) -> tuple[int | None, bool]:
    """Return which row is the header, if any is, and whether that is more than a guess."""
    asked = {_key(name) for name in asked_for if isinstance(name, str) and not name.isdecimal()}
    grid = [[*map(_key, row.cells[:MOST_COLUMNS])] for row in rows[:SAMPLE_ROWS]]
    top = range(start, min(len(grid), MOST_TITLE_ROWS))
    for number in top:
        if len(set(grid[number]) & (TEXT_NAMES | LABEL_NAMES | asked)) >= 2:
            return number, True
    for number in top:
        own = grid[number]
        if asked.intersection(own):
            return number, True
        if _recurs(own, grid[number + 1 :]):  # the data has begun
            break
        if (
            (number == start and (LABEL_NAMES.intersection(own) or _tops_numbers(grid[start:])))
            or (any(map(is_known_name, own)) and _are_short_words(own))
            or [*filter(None, own)] == [str(n) for n in range(len([*filter(None, own)]))]  # pandas
        ):
            return number, True
    guess = top and _are_short_words(grid[start]) and not _recurs(grid[start], grid[start + 1 :])
    return (start if guess else None), False


def _recurs(own: list[str], below: list[list[str]]) -> bool:
    """Return whether a cell turns up again in its column, as a label does and a name does not."""
    return any(
        other != own and any(a and a == b for a, b in zip(own, other, strict=False))
        for other in below
    )


def _are_short_words(cells: list[str]) -> bool:
    return not any(
        len(c.split()) > 3 or c.endswith((".", "!", "?")) or c.isdecimal() for c in cells
    )


def _tops_numbers(grid: list[list[str]]) -> bool:
    """Return whether the first row has a word on top of a column of numbers or dates."""
    return len(grid) > 3 and any(
        name and not NUMBER_OR_DATE.fullmatch(name) and all(map(NUMBER_OR_DATE.fullmatch, below))
        for name, *below in zip(*grid, strict=False)
    )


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
    header = sheet.header or []
    rows = sheet.rows[:: len(sheet.rows) // SAMPLE_ROWS + 1]
    rows = [row for row in rows if len(row.cells) <= len(header)] or rows
    free = (n for n in range(len(header)) if n not in taken)
    columns = {n: [value for row in rows if (value := _key(cell_at(row, n)))] for n in free}
    fullest = max(map(len, columns.values()), default=0)
    return {  # a column that is nearly empty counts only if its name speaks for it
        n: values
        for n, values in columns.items()
        if values and (len(values) > fullest / 5 or n_usual_names([header[n]]))
    }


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
