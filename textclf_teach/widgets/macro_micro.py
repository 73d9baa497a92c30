"""Macro against micro: the same recalls under two sets of weights."""

from typing import Any

import ipywidgets as w
import numpy as np

from textclf_teach import examples
from textclf_teach.base.display import SERIES_COLOURS
from textclf_teach.base.wording import shown_label
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.widgets.base import Explorer, check_kind, heading, percent_slider

MOST_CLASSES = 12


class MacroMicro(Explorer):
    """Change each class's size and recall, and see its weight in macro and in micro recall.

    `.matrix` has those sizes and recalls. Its mistakes all go to the next class in use.
    """

    _template = "averages"

    def __init__(self, matrix: ConfusionMatrix = examples.intent_router) -> None:
        super().__init__()
        check_kind(matrix, ConfusionMatrix, "result.test")
        if not 2 <= len(matrix.classes) <= MOST_CLASSES:
            raise ValueError(
                f"This widget has room for 2 to {MOST_CLASSES} classes, not {len(matrix.classes)}. "
                "For more, see matrix.report() and plots.per_class(matrix)."
            )
        self._classes, self._sliders, rows = matrix.classes, [], []
        largest = max(1000, 2 * round(matrix.counts.sum(axis=1).max()))
        for k, label in enumerate(matrix.classes):
            size = w.IntSlider(round(matrix.one_vs_rest(label).support), max=largest)
            size.description = "documents"
            recall = percent_slider("recall %", matrix.recall(label))
            self._sliders.append(
                (self._control(size, f"size-{k}"), self._control(recall, f"recall-{k}"))
            )
            name, colour = shown_label(label), SERIES_COLOURS[k % len(SERIES_COLOURS)]
            size.tooltip, recall.tooltip = f"documents of {name}", f"recall of {name}"
            swatch = f'<b class="tc-swatch" style="background: {colour}88">{k + 1}</b>'
            title = w.HTML(f"{swatch} {heading(name)}").add_class("tc-row-name")
            rows.append([title, size, recall])
        self._show(*rows)

    def _values(self) -> dict[str, Any]:
        sizes = np.array([size.value for size, _ in self._sliders])
        right = np.round(sizes * [recall.value / 100 for _, recall in self._sliders])
        # Mistakes avoid an empty class, which would otherwise join the average with recall 0.
        used = np.flatnonzero(sizes) if np.count_nonzero(sizes) > 1 else np.arange(len(sizes))
        counts = np.diag(right)
        counts[used, np.roll(used, -1)] = (sizes - right)[used]
        self.matrix = cm = ConfusionMatrix(counts, self._classes, rows="actual")
        present = [label for label in cm.classes if cm.prevalence(label)]
        averages = [
            ("macro", "every class counts the same", [1 / len(present) for _ in present]),
            ("micro", "every document counts the same", [cm.prevalence(c) for c in present]),
        ]
        panels = [
            {
                "working": cm.explain("recall", average=average, classes=present),
                "motto": motto,
                "bars": [
                    (cm.classes.index(label), weight, cm.recall(label))
                    for label, weight in zip(present, weights, strict=True)
                ],
            }
            for average, motto, weights in averages
            if present
        ]
        return {"panels": panels, "classes": [shown_label(label) for label in cm.classes]}
