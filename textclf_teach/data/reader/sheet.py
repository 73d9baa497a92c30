"""The form that every kind of file is brought to before its columns are chosen."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from textclf_teach.base.wording import listed


class Row(NamedTuple):
    """Cells, and where a person would find them: a line or row number, or a file's name."""

    place: int | str
    cells: list[Any]


@dataclass
class Sheet:
    """Rows of cells. `header` is known from the start only where the format has named fields.

    `notes` say how the file was read. `notices` say where a row was skipped or altered.
    """

    rows: list[Row]
    header: list[str] | None = None
    unit: str = "line"
    separator: str = ""
    padded: bool = False  # whether a space follows each separator, for looks
    notes: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def notice(self, what: str, places: list[int | str]) -> None:
        """Record what happened to some rows, if there are any."""
        if places:
            unit = self.unit + "s" * (len(places) > 1)
            self.notices.append(f"{what}: {len(places):,} ({unit} {listed(places, 20)}).")


def as_text(cell: Any) -> str:
    """Return a cell as a spreadsheet would show it.

    >>> as_text(7.0), as_text("007"), as_text(None), as_text(float("nan"))
    ('7', '007', '', '')
    """
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list):
        return ", ".join(map(as_text, cell))
    return str(cell)


def one_of(tables: dict[str, Any], wanted: str | None, likely: list[str], name: str) -> str:
    """Return which of a file's tables to read: the one asked for, or the only likely one."""
    if wanted is not None:
        likely = [key for key in tables if key.strip().casefold() == str(wanted).strip().casefold()]
    if len(likely) != 1:
        raise ValueError(
            f"{name} holds the tables {listed(list(tables), 20)}. "
            "Name one of them with --sheet or sheet=."
        )
    return likely[0]
