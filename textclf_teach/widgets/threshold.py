"""One threshold, seen in the scores, both curves, the matrix and the cost."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as w
import numpy as np
from numpy.typing import ArrayLike

from textclf_teach import inputs
from textclf_teach.display import shown_label
from textclf_teach.inputs import Floats, Label
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.metrics.curves import pr_curve, roc_curve
from textclf_teach.metrics.thresholds import cheapest_threshold, scored
from textclf_teach.widgets.base import Explorer

BINS, STEPS, MOST_POINTS = 40, 100, 300


class Threshold(Explorer):
    """Drag the threshold over one score a document. `.threshold` and `.matrix` follow it."""

    _template = "threshold"

    def __init__(
        self,
        actual: Iterable[Label],
        scores: ArrayLike,
        *,
        positive: Label,
        fp_cost: float = 1,
        fn_cost: float = 1,
    ) -> None:
        super().__init__()
        positives, negatives, negative = scored(actual, scores, positive)
        self._names = [shown_label(positive), shown_label(negative)]
        self._classes = [positive, negative]
        self._scores = np.concatenate([positives, negatives])
        self._truth = np.arange(len(self._scores)) < len(positives)
        roc = roc_curve(self._truth, self._scores, positive=True)
        pr = pr_curve(self._truth, self._scores, positive=True)
        low, high = float(self._scores.min()), float(self._scores.max())
        is_probability = low >= 0 and high <= 1
        low, high = (0.0, 1.0) if is_probability else (low, high if high > low else low + 1)
        step = (high - low) / STEPS
        high += step  # one step more, at which nothing is flagged
        edges = np.linspace(low, high, BINS + 1)
        self._along = [
            self._matrix_at(t).one_vs_rest(positive) for t in np.linspace(low, high, STEPS + 2)
        ]
        self._fixed = {
            "range": (low, high),
            "histograms": [np.histogram(v, edges)[0] / len(v) for v in (positives, negatives)],
            "roc": _thinned(roc.fpr, roc.tpr),
            "pr": _thinned(
                np.append(0, pr.recall).repeat(2)[1:-1],
                pr.precision.repeat(2),  # as steps
            ),
            "auc": roc.auc,
            "average_precision": pr.average_precision,
        }
        start = 0.5 if is_probability else 0 if low < 0 < high else (low + high) / 2
        slider = w.FloatSlider(start, min=low, max=high, step=step, description="threshold")
        slider.readout_format = ".3g"
        self._slider = self._control(slider, "slider", self._follow_slider)
        self.threshold = float(start)
        self._costs = {}
        for name, cost in [("fp_cost", fp_cost), ("fn_cost", fn_cost)]:
            inputs.check_number(name, cost, 0)
            description = f"cost of one {name[:2].upper()}"
            box = w.BoundedFloatText(
                cost, min=0, max=max(cost, 1e9), step=1, description=description
            )
            self._costs[name] = self._control(box, name)
        cheapest = self._control(w.Button(description="Go to cheapest"), "cheapest", self._cheapest)
        self._show([self._slider], [*self._costs.values(), cheapest])

    def _matrix_at(self, threshold: float) -> ConfusionMatrix:
        cm = ConfusionMatrix.from_scores(
            self._truth, self._scores, positive=True, threshold=threshold
        )
        return ConfusionMatrix(cm.counts, self._classes, rows="actual")

    def _cost_values(self) -> dict[str, float]:
        return {name: box.value for name, box in self._costs.items()}

    def _follow_slider(self) -> None:
        self.threshold = self._slider.value

    def _cheapest(self) -> None:
        best = cheapest_threshold(self._truth, self._scores, positive=True, **self._cost_values())
        self.threshold = self._slider.value = min(best, self._slider.max)

    def _values(self) -> dict[str, Any]:
        self.matrix, costs = self._matrix_at(self.threshold), self._cost_values()
        outcomes = self.matrix.one_vs_rest(self._classes[0])
        return self._fixed | {
            "names": self._names,
            "threshold": self.threshold,
            "outcomes": outcomes,
            "costs": costs,
            "cost": outcomes.expected_cost(**costs),
            "cost_curve": [each.expected_cost(**costs) for each in self._along],
        }


def _thinned(x: Floats, y: Floats) -> list[tuple[float, float]]:
    """Return a few hundred points, evenly spaced along the curve."""
    distance = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    kept = np.searchsorted(distance, np.linspace(0, distance[-1], MOST_POINTS)).clip(max=len(x) - 1)
    return [(float(x[i]), float(y[i])) for i in np.unique(kept)]
