"""The matrix editor's grid: a number box for each cell and a text box for each class's name."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w

from textclf_teach.display import shown_label
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.metrics.report import count_cell
from textclf_teach.widgets.base import heading

LARGEST_COUNT = 10**12


class CountGrid(w.GridBox):  # type: ignore[misc]
    """`cells[a][p]` is the box for actual class a and predicted class p, whichever way it shows."""

    def __init__(self, wire: Callable[[Any, str], Any]) -> None:
        super().__init__()
        self.add_class("tc-grid")
        self._wire = wire
        self.children: list[Any]
        self.cells: list[list[Any]] = []
        self.names: list[Any] = []
        self._made: dict[tuple[Any, ...], Any] = {}
        self._across, self._down = _text("axis"), _text("corner")
        self._total_heads = [_text("total-head", "total"), _text("corner", "total")]

    def load(self, cm: ConfusionMatrix, rows: str) -> None:
        """Show a matrix, with its actual or predicted classes in rows."""
        positions, whole = range(len(cm.classes)), cm.counts.dtype.kind == "i"
        self.cells = [
            [self._kept(self._number_box, a, p, whole) for p in positions] for a in positions
        ]
        self.names = [self._kept(self._name_box, k) for k in positions]
        self._heads, self._row_totals, self._column_totals = (
            [self._kept(_text, kind, key=(line, k)) for k in positions]
            for line, kind in enumerate(["head", "total", "total"])
        )
        self._column_totals.append(self._kept(_text, "total"))
        for a, row in enumerate(cm.counts.tolist()):
            self.names[a].value = shown_label(cm.classes[a])
            for box, count in zip(self.cells[a], row, strict=True):
                box.max, box.value = max(count, LARGEST_COUNT), count
        self._down.value, self._across.value = rows, "predicted" if rows == "actual" else "actual"
        self.annotate(cm, rows)
        children = [self._across, self._down, *self._heads, self._total_heads[0]]
        for k in positions:
            cells = self.cells[k] if rows == "actual" else [row[k] for row in self.cells]
            children += [self.names[k], *cells, self._row_totals[k]]
        self.children = [*children, self._total_heads[1], *self._column_totals]

    def _kept(self, make: Callable[..., Any], *arguments: object, key: object = None) -> Any:
        """Return the same box each time it is asked for, since making boxes is slow."""
        if (make, arguments, key) not in self._made:
            self._made[make, arguments, key] = make(*arguments)
        return self._made[make, arguments, key]

    def _number_box(self, a: int, p: int, whole: bool) -> Any:
        kind = w.BoundedIntText if whole else w.BoundedFloatText
        return self._wire(kind(max=LARGEST_COUNT, step=1).add_class("tc-cell"), f"cell-{a}-{p}")

    def _name_box(self, k: int) -> Any:
        box = w.Text(description=f"name of class {k + 1}", continuous_update=False)
        return self._wire(box.add_class("tc-name"), f"name-{k}")

    def annotate(self, cm: ConfusionMatrix, rows: str) -> None:
        """Bring the headings, totals, widths and labels for screen readers up to date."""
        names = [shown_label(label) for label in cm.classes]
        counts = cm.counts if rows == "actual" else cm.counts.T
        totals = [*counts.sum(axis=1), *counts.sum(axis=0), cm.total]
        for box, total in zip(self._row_totals + self._column_totals, totals, strict=True):
            box.value = str(count_cell(total))
        for a, name in enumerate(names):
            self._heads[a].value = heading(name)
            for p, other in enumerate(names):
                self.cells[a][p].description = _not_maths(f"actual {name}, predicted {other}")
        name_width = min(150, max(90, 20 + 9 * max(map(len, names))))
        cell_width = max(52, 12 + 10 * len(str(int(cm.counts.max()))))
        self.layout.grid_template_columns = (
            f"{name_width}px repeat({len(names)}, minmax({cell_width}px, 130px)) max-content"
        )


def _not_maths(description: str) -> str:
    """Return a control's description escaped for MathJax, which Jupyter runs over every one."""
    return description.replace("\\", "\\\\").replace("$", "\\$")


def _text(kind: str, value: str = "") -> Any:
    return w.HTML(value).add_class(f"tc-{kind}-box")
