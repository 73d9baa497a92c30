"""An editable confusion matrix, with every metric and its working."""

from dataclasses import replace
from itertools import count, product
from typing import Any

import ipywidgets as w
import numpy as np

from textclf_teach import examples
from textclf_teach.base import checks
from textclf_teach.base.arrays import AXES
from textclf_teach.base.display import render
from textclf_teach.base.types import Label
from textclf_teach.base.wording import percent, shown_label
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.views.working import RATIOS, outcomes_in
from textclf_teach.widgets.base import Explorer, check_kind
from textclf_teach.widgets.challenges import CHALLENGES
from textclf_teach.widgets.count_grid import CountGrid

MOST_CLASSES = 10
EXAMPLES = {
    name.replace("_", " "): value
    for name, value in vars(examples).items()
    if isinstance(value, ConfusionMatrix)
}
CLASS_METRICS = {
    RATIOS[name][0]: name
    for name in ("precision", "recall", "f1", "specificity", "npv", "fpr", "fnr")
}
OVERALL_METRICS: dict[str, tuple[str, dict[str, str]]] = {
    "accuracy": ("accuracy", {}),
    "macro precision": ("precision", {"average": "macro"}),
    "macro recall": ("recall", {"average": "macro"}),
    "macro F1": ("f1", {"average": "macro"}),
    "micro F1": ("f1", {"average": "micro"}),
    "weighted F1": ("f1", {"average": "weighted"}),
    "MCC": ("mcc", {}),
}
SHARES = {"counts only": None, "% of actual class": "actual", "% of predicted class": "predicted"}


class MatrixEditor(Explorer):
    """Edit a matrix and watch its metrics. `.matrix` is the ConfusionMatrix as it now stands.

    label, metric: the class and the metric to start on.
    simple: leave out the menus and show only accuracy, recall and precision.
    Of a matrix with more than ten classes, the nine most confused are kept and the rest pooled.
    """

    _template = "matrix"

    def __init__(
        self,
        matrix: ConfusionMatrix = examples.university_mail,
        *,
        label: Label = None,
        metric: str = "recall",
        rows: str = "actual",
        simple: bool = False,
    ) -> None:
        super().__init__()
        check_kind(matrix, ConfusionMatrix, "result.test")
        checks.check_choice("rows", rows, AXES)
        self._simple, self._message = simple, ""
        self._metrics = [*CLASS_METRICS, *OVERALL_METRICS]
        if simple:
            self._metrics = ["recall", "precision", "accuracy"]
        checks.check_choice("metric", metric, self._metrics)
        self._n_classes_given = len(matrix.classes)
        own = next((name for name, cm in EXAMPLES.items() if cm == matrix), "your matrix")
        self._examples = {own: _small_enough(matrix, label)} | EXAMPLES

        def menu(description: str, options: Any, name: str, action: Any = None, **more: Any) -> Any:
            dropdown = w.Dropdown(description=description, options=options, **more)
            return self._control(dropdown, name, action)

        def button(description: str, name: str, action: Any) -> Any:
            return self._control(w.Button(description=description), name, action)

        self._example = menu("Example", list(self._examples), "example", self._reset)
        self._rows = menu("Rows", AXES, "rows", lambda: self._load(self.matrix), value=rows)
        self._shares = menu("Show", list(SHARES), "shares")
        self._class = menu("Class", [], "class")
        self._metric = menu("Metric", self._metrics, "metric", value=metric)
        self._challenge = menu("Challenge", ["none", *CHALLENGES], "challenge")
        self._add = button("Add class", "add", self._add_class)
        self._remove = button("Remove class", "remove", self._remove_class)
        reset = button("Reset", "reset", self._reset)
        self._grid = CountGrid(lambda box, name: self._control(box, name, self._read_grid))
        # A new style sheet makes the browser restyle the whole page, so this one is kept apart
        # from the view, and is sent only when it changes.
        self._colours = w.HTML().add_class("tc-style")
        with self._one_change():
            self._reset()
            if label is not None:
                checks.check_choice("label", label, self.matrix.classes)
                self._class.value = self.matrix.classes.index(label)
        if simple:
            self._show([self._class, self._metric, reset], self._colours, self._grid)
        else:
            top = [self._example, self._rows, self._shares, reset]
            second = [self._class, self._metric, self._add, self._remove]
            self._show(top, second, [self._challenge], self._colours, self._grid)

    def _reset(self) -> None:
        self._load(self._examples[self._example.value])

    def _load(self, cm: ConfusionMatrix) -> None:
        self._grid.load(cm, self._rows.value)
        self._set(cm)

    def _set(self, cm: ConfusionMatrix) -> None:
        self.matrix, self._message, chosen = cm, "", self._class.value or 0
        options = tuple((shown_label(label), k) for k, label in enumerate(cm.classes))
        if options != self._class.options:
            self._class.options = options
            self._class.value = chosen if chosen < len(options) else 0
        self._add.disabled = len(options) >= MOST_CLASSES
        self._remove.disabled = len(options) <= 2
        self._grid.annotate(cm, self._rows.value)

    def _read_grid(self) -> None:
        old, typed = self.matrix.classes, [box.value for box in self._grid.names]
        names = [
            label if shown_label(label) == text else text.strip()
            for label, text in zip(old, typed, strict=True)
        ]
        refused = "" in names or len(set(map(shown_label, names))) < len(set(map(shown_label, old)))
        counts = [[box.value for box in row] for row in self._grid.cells]
        self._set(ConfusionMatrix(counts, old if refused else names, rows="actual"))
        if refused:
            self._message = "Each class needs a name of its own."
            for box, label in zip(self._grid.names, old, strict=True):
                box.value = shown_label(label)

    def _add_class(self) -> None:
        classes = self.matrix.classes
        name = next(f"class {n}" for n in count(len(classes) + 1) if f"class {n}" not in classes)
        if len(classes) < MOST_CLASSES:
            counts = np.pad(self.matrix.counts, (0, 1))
            self._load(ConfusionMatrix(counts, [*classes, name], rows="actual"))

    def _remove_class(self) -> None:
        keep = [k for k in range(len(self.matrix.classes)) if k != self._class.value]
        if len(keep) >= 2:
            counts, classes = self.matrix.counts[np.ix_(keep, keep)], self.matrix.classes
            self._load(ConfusionMatrix(counts, [classes[k] for k in keep], rows="actual"))

    def _redraw(self) -> None:
        cells = self._cell_styles()
        self._colours.value = render("widgets/cells.html", scope=self._scope, cells=cells)
        super()._redraw()

    def _values(self) -> dict[str, Any]:
        cm, label = self.matrix, self.matrix.classes[self._class.value]
        of_class = {
            n: cm.explain(CLASS_METRICS[n], label) for n in self._metrics if n in CLASS_METRICS
        }
        overall = {
            name: cm.explain(metric, **options)
            for name, (metric, options) in OVERALL_METRICS.items()
            if name in self._metrics
        }
        if not cm.total:  # an average of no classes is 0 / 0 too
            note = "Undefined, and taken as 0: there are no documents."
            overall = {name: replace(each, note=note) for name, each in overall.items()}
        challenge = CHALLENGES.get(self._challenge.value)
        pooled = self._n_classes_given > MOST_CLASSES and self._example.index == 0
        return {
            "simple": self._simple,
            "label": shown_label(label),
            "outcomes": cm.one_vs_rest(label),
            "rows": self._rows.value,
            "collapse": len(cm.classes) > 2 and not self._simple,
            "of_class": of_class,
            "overall": overall,
            "chosen": self._metric.value,
            "working": (of_class | overall)[self._metric.value],
            "undefined": any("Undefined" in each.note for each in (of_class | overall).values()),
            "met": None if challenge is None else challenge(cm, label),
            "message": self._message,
            "pooled_from": self._n_classes_given * pooled,
        }

    def _cell_styles(self) -> list[dict[str, Any]]:
        """Return each cell's outcome for the chosen class, and its part in the chosen metric."""
        chosen, metric, axis = self._class.value, self._metric.value, SHARES[self._shares.value]
        shares, cells = self.matrix.shares(axis or "actual"), []
        for a, p in product(range(len(shares)), repeat=2):
            outcome = [["tn", "fp"], ["fn", "tp"]][a == chosen][p == chosen]
            above, below = a == p or metric == "MCC", True
            if metric in CLASS_METRICS:
                _, numerator, denominator, _ = RATIOS[CLASS_METRICS[metric]]
                above, below = (
                    outcome in outcomes_in(numerator),
                    outcome in outcomes_in(denominator),
                )
            share = percent(shares[a, p]) if axis else ""
            part = "numerator" if above else "denominator" if below else "unused"
            tag = "" if self._simple else outcome.upper()
            cells.append(
                {"at": f"{a}-{p}", "outcome": outcome, "part": part, "tag": f"{tag} {share}"}
            )
        return cells


def _small_enough(cm: ConfusionMatrix, wanted: Label) -> ConfusionMatrix:
    """Return the matrix with its least confused classes pooled, if there are too many to show."""
    if len(cm.classes) <= MOST_CLASSES:
        return cm
    confused = [label for pair in cm.most_confused(100) for label in pair[:2]]
    ranked = dict.fromkeys([wanted] * (wanted in cm.classes) + confused + cm.classes)
    kept = list(ranked)[: MOST_CLASSES - 1]
    group = [kept.index(label) if label in kept else len(kept) for label in cm.classes]
    membership = np.eye(MOST_CLASSES)[group]
    rest = f"({len(cm.classes) - len(kept)} others)"
    return ConfusionMatrix(membership.T @ cm.counts @ membership, [*kept, rest], rows="actual")
