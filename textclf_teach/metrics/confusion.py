"""The confusion matrix: how many documents of each class were given each label."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textclf_teach.base import checks, inputs
from textclf_teach.base.display import Block, Table, Working
from textclf_teach.base.types import Floats, Label
from textclf_teach.metrics.averages import ClassMetrics, macro
from textclf_teach.metrics.outcomes import Outcomes, ratio
from textclf_teach.metrics.tally import Pairs, agreed_classes, count_pairs
from textclf_teach.metrics.thresholds import scored
from textclf_teach.views import matrices as report
from textclf_teach.views import working

AXES = ("actual", "predicted")


class Confusion(NamedTuple):
    """One cell off the diagonal."""

    actual: Label
    predicted: Label
    documents: float


def outcomes_by_class(cells: list[list[float]]) -> list[Outcomes]:
    """Return each class's TP, FP, FN and TN, from counts with the actual classes in rows.

    >>> vars(outcomes_by_class([[5, 1], [2, 9]])[0])
    {'tp': 5, 'fp': 2, 'fn': 1, 'tn': 9}
    """
    row_sums = [sum(row) for row in cells]  # Python's numbers cannot overflow, and numpy's can
    column_sums = [sum(column) for column in zip(*cells, strict=True)]
    total, outcomes = sum(row_sums), []
    for k in range(len(cells)):
        tp = cells[k][k]
        fp = column_sums[k] - tp  # the rest of its column
        fn = row_sums[k] - tp  # the rest of its row
        tn = max(0, total - row_sums[k] - fp)  # fractional counts can round to below zero
        outcomes.append(Outcomes(tp=tp, fp=fp, fn=fn, tn=tn))
    return outcomes


class ConfusionMatrix(ClassMetrics):
    """Counts of documents by actual and predicted class.

    Textbooks disagree on which axis is which, so `rows=` must say. Whichever you pass,
    `counts` has the actual classes in rows.

    >>> cm = ConfusionMatrix([[360, 30], [40, 570]], classes=["spam", "ham"], rows="predicted")
    >>> cm.explain("precision", "spam")
    precision(spam) = TP / (TP + FP) = 360 / (360 + 30) = 0.923
    """

    def __init__(self, counts: ArrayLike, classes: Iterable[Label], *, rows: str) -> None:
        names = inputs.as_classes(classes)
        self._keep(_actual_in_rows(counts, len(names), rows, "counts").tolist(), names)

    def _keep(self, cells: list[list[float]], classes: list[Label]) -> None:
        self.counts: NDArray[Any] = np.array(cells)
        self.counts.flags.writeable = False
        self.total = sum(map(sum, cells))
        self._outcomes = dict(zip(classes, outcomes_by_class(cells), strict=True))

    @classmethod
    def from_labels(
        cls,
        actual: Iterable[Label],
        predicted: Iterable[Label],
        *,
        classes: Iterable[Label] | None = None,
    ) -> Self:
        """Count one actual and one predicted label a document. `classes` fixes their order."""
        pairs = count_pairs(actual, predicted)
        names = agreed_classes({a for a, _ in pairs}, {p for _, p in pairs}, classes)
        return cls._from_pairs(pairs, names)

    @classmethod
    def from_scores(
        cls, actual: Iterable[Label], scores: ArrayLike, *, positive: Label, threshold: float
    ) -> Self:
        """Return the 2×2 matrix that comes of predicting `positive` where score ≥ threshold."""
        checks.check_threshold(threshold)
        positives, negatives, negative = scored(actual, scores, positive)
        tp, fp = (positives >= threshold).sum(), (negatives >= threshold).sum()
        counts = [[tp, len(positives) - tp], [fp, len(negatives) - fp]]
        return cls(counts, [positive, negative], rows="actual")

    @classmethod
    def _from_pairs(cls, pairs: Pairs, classes: list[Label]) -> Self:
        position = {label: number for number, label in enumerate(classes)}
        cells: list[list[float]] = [[0] * len(classes) for _ in classes]
        for (actual, predicted), n in pairs.items():
            cells[position[actual]][position[predicted]] = n
        self = cls.__new__(cls)  # there is nothing to check in counts of our own
        self._keep(cells, classes)
        return self

    @property
    def _pairs(self) -> Pairs:
        names, cells = self.classes, np.argwhere(self.counts)
        return Counter({(names[a], names[p]): self.counts[a, p].item() for a, p in cells})

    def shares(self, of: str = "actual") -> Floats:
        """Return each count as a share of its "actual" or its "predicted" class's total."""
        checks.check_choice("of", of, AXES)
        totals = self.counts.sum(axis=1 if of == "actual" else 0, keepdims=True)
        return np.asarray(self.counts / np.where(totals > 0, totals, 1))

    def accuracy(self) -> float:
        """Return the share of documents that got the right label."""
        return ratio(self.counts.trace().item(), self.total)

    def balanced_accuracy(self) -> float:
        """Return the mean recall of the classes that have documents."""
        return macro(Outcomes.recall, [each for each in self._outcomes.values() if each.support])

    def mcc(self) -> float:
        """Return the Matthews correlation of actual and predicted: 1 is perfect, 0 is chance.

        For two classes this is (TP × TN − FP × FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN)).
        """
        n, correct = self.total, self.counts.trace().item()
        actual, predicted = self.counts.sum(axis=1).tolist(), self.counts.sum(axis=0).tolist()
        covariance = n * correct - sum(a * p for a, p in zip(actual, predicted, strict=True))
        variances = [sum(m * (sum(margin) - m) for m in margin) for margin in (actual, predicted)]
        return ratio(covariance, math.sqrt(variances[0] * variances[1]))

    def expected_cost(self, costs: ArrayLike, *, rows: str) -> float:
        """Return the mean cost of a document, given a cost for each cell in `classes` order."""
        costs = _actual_in_rows(costs, len(self.classes), rows, "costs")
        return ratio(float((self.counts * costs.astype(np.float64)).sum()), self.total)

    def most_confused(self, n: int = 5) -> list[Confusion]:
        """Return the n largest cells off the diagonal."""
        checks.check_whole("n", n, 1)
        return [Confusion(a, p, count) for (a, p), count in self._pairs.most_common() if a != p][:n]

    def at_prevalence(self, label: Label, prevalence: float) -> "ConfusionMatrix":
        """Return the counts to expect from the same classifier if this class had another share.

        Each actual class's row is scaled as a whole, so every recall stays as it is.
        """
        checks.check_number("prevalence", prevalence, 0, 1)
        now = self.prevalence(label)
        if not 0 < now < 1:
            raise ValueError(f"The matrix needs actual documents both in and outside {label!r}.")
        scale = np.full(len(self.classes), (1 - prevalence) / (1 - now))
        scale[self.classes.index(label)] = prevalence / now
        return ConfusionMatrix(self.counts * scale[:, None], self.classes, rows="actual")

    def explain(self, metric: str, label: Label = None, **options: Any) -> Working:
        """Return a metric's formula, numbers and result. The arguments are the metric's own."""
        return working.explain(self, metric, label, options)

    def report(self) -> Table:
        """Return precision, recall and F1 for each class and on average, with any cautions."""
        return report.class_report(self, {"accuracy": self.accuracy()})

    def table(self, rows: str = "actual") -> Table:
        """Return the counts with their totals, with "actual" or "predicted" classes in rows."""
        checks.check_choice("rows", rows, AXES)
        return report.counts_table(self, rows)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ConfusionMatrix):
            return NotImplemented
        return self.classes == other.classes and np.array_equal(self.counts, other.counts)

    def _blocks(self) -> list[Block]:
        if len(self.classes) > report.MOST_CLASSES_IN_A_GRID:
            return [report.confusions_table(self)]
        return [self.table()]


def _actual_in_rows(cells: ArrayLike, size: int, rows: str, name: str) -> NDArray[Any]:
    """Return a checked copy of a square table, as integers if all are whole."""
    checks.check_choice("rows", rows, AXES)
    try:
        table = np.array(cells, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be rows of numbers, all of one length.") from None
    if table.shape != (size, size):
        raise ValueError(f"{size} classes need {size} × {size} {name}, not shape {table.shape}.")
    if not ((table >= 0).all() and table.sum() < 2**53):
        raise ValueError(f"{name} must be 0 or more, and add up to less than 9 × 10¹⁵.")
    table = table if (table % 1).any() else table.astype(np.int64)
    return table if rows == "actual" else table.T
