"""The matrix editor's grid: a number box for each cell and a text box for each class's name."""

import re
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import ipywidgets as w

from textclf_teach.base.display import render
from textclf_teach.base.wording import shown_label
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.views.matrices import count_cell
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
        self._margins = w.HTML().add_class("tc-margins")  # one widget, so one message an edit
        # Making boxes is slow, so each is made once and used again.
        self._number_box, self._name_box = cache(self._new_number_box), cache(self._new_name_box)

    def load(self, cm: ConfusionMatrix, rows: str) -> None:
        """Show a matrix, with its actual or predicted classes in rows."""
        positions, whole = range(len(cm.classes)), cm.counts.dtype.kind == "i"
        self.cells = [[self._number_box(a, p, whole) for p in positions] for a in positions]
        self.names = [self._name_box(k) for k in positions]
        for a, row in enumerate(cm.counts.tolist()):
            self.names[a].value = shown_label(cm.classes[a])
            for box, count in zip(self.cells[a], row, strict=True):
                box.max, box.value = max(count, LARGEST_COUNT), count
        self.annotate(cm, rows)
        children = [self._margins]
        for k in positions:
            cells = self.cells[k] if rows == "actual" else [row[k] for row in self.cells]
            children += [self.names[k], *cells]
        self.children = children

    def annotate(self, cm: ConfusionMatrix, rows: str) -> None:
        """Bring the headings, totals, widths and labels for screen readers up to date."""
        names = [shown_label(label) for label in cm.classes]
        for (a, actual), (p, predicted) in product(enumerate(names), repeat=2):
            self.cells[a][p].description = _not_maths(f"actual {actual}, predicted {predicted}")
        name_width = min(150, max(90, 20 + 9 * max(map(len, names))))  # in pixels
        cell_width = max(52, 12 + 10 * len(str(int(cm.counts.max()))))
        self.layout.grid_template_columns = (
            f"{name_width}px repeat({len(names)}, minmax({cell_width}px, 130px)) max-content"
        )
        counts = cm.counts if rows == "actual" else cm.counts.T
        longest_word = max(len(word) for name in names for word in re.split("[ _]", name))
        self._margins.value = render(
            "widgets/margins.html",
            rows=rows,
            headings=[heading(name) for name in names],
            crowded=8 * longest_word * len(names) > 760 - name_width,
            row_totals=map(count_cell, counts.sum(axis=1)),
            column_totals=map(count_cell, [*counts.sum(axis=0), cm.total]),
        )

    def _new_number_box(self, a: int, p: int, whole: bool) -> Any:
        kind = w.BoundedIntText if whole else w.BoundedFloatText
        return self._wire(kind(max=LARGEST_COUNT, step=1).add_class("tc-cell"), f"cell-{a}-{p}")

    def _new_name_box(self, k: int) -> Any:
        box = w.Text(description=f"name of class {k + 1}", continuous_update=False)
        return self._wire(box.add_class("tc-name"), f"name-{k}")


def _not_maths(description: str) -> str:
    """Return a control's description escaped for MathJax, which Jupyter runs over every one."""
    return description.replace("\\", "\\\\").replace("$", "\\$")
