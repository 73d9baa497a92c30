"""Whether a model's probabilities can be taken at their word."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from textclf_teach.base import checks
from textclf_teach.base.display import Block, Displayable, Table
from textclf_teach.base.types import Floats, Ints, Label
from textclf_teach.metrics.thresholds import scored


@dataclass(frozen=True, repr=False, eq=False)
class CalibrationCurve(Displayable):
    """For each bin that has documents: what the model promised, and what it delivered."""

    predicted: Floats
    observed: Floats
    documents: Ints

    def _blocks(self) -> list[Block]:
        columns = (self.predicted.tolist(), self.observed.tolist(), self.documents.tolist())
        header = ["mean probability", "share actually positive", "documents"]
        return [Table(header, list(zip(*columns, strict=True)))]


def calibration_curve(
    actual: Iterable[Label], probabilities: ArrayLike, *, positive: Label, bins: int = 10
) -> CalibrationCurve:
    """Sort documents into equal-width bins of probability, and count the positives in each."""
    checks.check_whole("bins", bins, 1)
    p, truth = _probabilities_and_truth(actual, probabilities, positive)
    bin_of = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], p)
    documents = np.bincount(bin_of)
    used = documents > 0
    predicted, observed = (np.bincount(bin_of, v)[used] / documents[used] for v in (p, truth))
    return CalibrationCurve(predicted, observed, documents[used])


def brier_score(actual: Iterable[Label], probabilities: ArrayLike, *, positive: Label) -> float:
    """Return the mean of (probability − truth)², where truth is 1 or 0. Lower is better.

    >>> brier_score(["spam", "ham"], [0.5, 0.0], positive="spam")
    0.125
    """
    p, truth = _probabilities_and_truth(actual, probabilities, positive)
    return float(np.mean((p - truth) ** 2))


def _probabilities_and_truth(
    actual: Iterable[Label], probabilities: ArrayLike, positive: Label
) -> tuple[Floats, Floats]:
    positives, negatives, _ = scored(actual, probabilities, positive)
    p = np.concatenate([positives, negatives])
    if p.min() < 0 or p.max() > 1:
        raise ValueError(
            f"Probabilities lie from 0 to 1, but these run from {p.min():g} to {p.max():g}. "
            "Pass predict_proba, not decision_function."
        )
    return p, np.repeat([1.0, 0.0], [len(positives), len(negatives)])
