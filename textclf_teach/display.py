"""Tables and worked formulas that show themselves as text and as HTML.

jinja2 and rich are imported on first use, which keeps `import textclf_teach` quick.
"""

import re
import sys
import textwrap
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from jinja2 import Environment

Item = TypeVar("Item")

CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
QUIET_SECONDS = 2.0

# Okabe and Ito's colour-blind-safe palette. The four outcomes keep their colours everywhere.
OUTCOME_COLOURS = {"tp": "#0072b2", "fp": "#e69f00", "fn": "#cc79a7", "tn": "#009e73"}
SERIES_COLOURS = ["#56b4e9", "#d55e00", "#777777", "#0072b2", "#e69f00", "#009e73", "#cc79a7"]


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("textclf_teach"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters.update(shown=shown, excerpt=excerpt)
    environment.globals.update(outcome_colours=OUTCOME_COLOURS, series_colours=SERIES_COLOURS)
    return environment


def render(template: str, **values: object) -> str:
    """Return a file of `templates/` filled in, with every value escaped."""
    return _templates().get_template(template).render(values)


def shown(value: object) -> str:
    r"""Return a value as a reader should see it, with nothing that a terminal would obey.

    >>> shown(2 / 3), shown(5574), shown(frozenset("ba")), shown("red\x1b[31m")
    ('0.667', '5,574', 'a, b', 'red\\x1b[31m')
    """
    if isinstance(value, float):
        return f"{value:z,.3f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    if isinstance(value, frozenset):
        return ", ".join(sorted(shown(str(label)) for label in value)) or "(none)"
    return CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], str(value))


def shown_label(label: object) -> str:
    """Return a label as typed: the class 2024 is a name, not the number 2,024."""
    return shown(label if isinstance(label, frozenset) else str(label))


def shown_count(count: float) -> str:
    """Return a count for a formula: whole where it is whole, and without separators."""
    return str(int(count)) if count == int(count) else f"{count:.6g}"


def excerpt(text: str, length: int = 100) -> str:
    """Return the start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


def one_line(value: object) -> str:
    """Return a value's repr on one line. scikit-learn's estimators spread theirs over several."""
    return " ".join(repr(value).split())


def listed(items: Sequence[object], most: int = 8) -> str:
    """Return items quoted for a message.

    >>> listed("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    start = ", ".join(excerpt(repr(item), 60) for item in items[:most])
    return start if len(items) <= most else f"{start} and {len(items) - most:,} more"


def counted(number: int, noun: str) -> str:
    """Return "1 row", "2 rows" or "3 classes"."""
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"


def _wrapped(text: str) -> str:
    return textwrap.fill(shown(text), 100, break_long_words=False, break_on_hyphens=False)


class Displayable:
    """Anything that shows itself, in a terminal or a notebook, as a series of blocks."""

    def _blocks(self) -> Sequence["Block"]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(block._text() for block in self._blocks())

    def _repr_html_(self) -> str:
        return render("display.html", blocks=self._blocks())


class Block(Displayable):
    """One table, formula or paragraph. `kind` names its macro in `templates/blocks.html`."""

    kind: str

    def _blocks(self) -> Sequence["Block"]:
        return [self]

    def _text(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True, repr=False)
class Paragraph(Block):
    """Plain text."""

    text: str
    kind = "paragraph"

    def _text(self) -> str:
        return _wrapped(self.text)


@dataclass(frozen=True, repr=False)
class Working(Block):
    """A calculation: its formula, the formula with this data's numbers, and the result."""

    name: str
    formula: str
    numbers: str
    value: float
    note: str = ""
    kind = "working"

    def _text(self) -> str:
        line = shown(f"{self.name} = {self.formula} = {self.numbers} = {shown(self.value)}")
        return f"{line}\n{shown(self.note)}" if self.note else line


@dataclass(frozen=True)
class Number:
    """A table cell that is aligned as a number, and may be shaded from 0 to 1."""

    text: str
    shade: float = 0.0
    bold: bool = False

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Table(Block):
    """Rows under a header. In a matrix, `over` names the axis that the columns run along."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    notes: Sequence[str] = ()
    over: str = ""
    kind = "table"

    def _numeric(self) -> list[bool]:
        return [
            any(isinstance(row[column], int | float | Number) for row in self.rows)
            for column in range(len(self.header))
        ]

    def _text(self) -> str:
        from rich.cells import cell_len

        corner = f"{self.header[0]} \\ {self.over}" if self.over else self.header[0]
        grid = [[shown(cell) for cell in row] for row in [[corner, *self.header[1:]], *self.rows]]
        widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
        grid.insert(1, ["-" * width for width in widths])
        numeric = self._numeric()

        def padded(cell: str, column: int) -> str:
            padding = " " * (widths[column] - cell_len(cell))
            return padding + cell if numeric[column] else cell + padding

        lines = ["  ".join(map(padded, row, range(len(row)))).rstrip() for row in grid]
        return "\n".join(filter(None, [shown(self.title), *lines, *map(_wrapped, self.notes)]))


def with_progress(items: Sequence[Item], verb: str, enabled: bool) -> Iterator[Item]:
    """Yield the items, and name each one as it starts once the loop has proved to be slow."""
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter paints stderr red
    started = time.monotonic()
    for position, item in enumerate(items, start=1):
        if enabled and time.monotonic() - started >= QUIET_SECONDS:
            print(shown(f"{verb} {position} of {len(items)}: {item}"), file=stream, flush=True)
        yield item
