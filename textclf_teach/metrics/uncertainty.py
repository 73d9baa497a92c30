"""How far a score might move on another test set of the same size."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, TypeVar

import numpy as np

from textclf_teach.base import checks, inputs
from textclf_teach.base.wording import shown
from textclf_teach.metrics.multilabel import AnyConfusion

Kind = TypeVar("Kind")
MatrixMetric = Callable[[Any], float]


@dataclass(frozen=True)
class Interval:
    """A measured value, and the range in which the true value plausibly lies."""

    estimate: float
    low: float
    high: float
    confidence: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __repr__(self) -> str:
        ends = f"{shown(self.low)} to {shown(self.high)}"
        return f"{shown(self.estimate)} ({100 * self.confidence:g}% interval: {ends})"


def macro_f1(cm: AnyConfusion) -> float:
    """Return the score by which this library compares models, unless told otherwise."""
    return cm.f1(average="macro")


def hoeffding_interval(successes: int, n: int, *, confidence: float = 0.95) -> Interval:
    """Return p ± √(ln(2 / δ) / 2n), where δ = 1 − confidence. It is always valid, and wide."""
    p = _proportion(successes, n, confidence)
    radius = math.sqrt(math.log(2 / (1 - confidence)) / (2 * n))
    return Interval(p, max(0.0, p - radius), min(1.0, p + radius), confidence)


def wilson_interval(successes: int, n: int, *, confidence: float = 0.95) -> Interval:
    """Return the true rates under which this many successes in n would be no surprise.

    >>> wilson_interval(10, 10)
    1.000 (95% interval: 0.722 to 1.000)
    """
    p = _proportion(successes, n, confidence)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    radius = z * math.sqrt(p * (1 - p) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    low = centre - radius if p > 0 else 0.0
    return Interval(p, low, centre + radius if p < 1 else 1.0, confidence)


def bootstrap_interval(
    cm: AnyConfusion,
    metric: MatrixMetric = macro_f1,
    *,
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
) -> Interval:
    """Return the middle range of a metric over test sets redrawn, with replacement, from this one.

    `metric` takes a matrix, as in `lambda cm: cm.recall("spam")`. The bootstrap cannot imagine a
    mistake that it has not seen, so it is too narrow for a class with no errors. And a draw that
    misses a tiny class gives it a recall of 0. For one class's share, use `wilson_interval`.
    """
    if not isinstance(cm, AnyConfusion) or not callable(metric):
        raise TypeError("Pass a confusion matrix, and a function such as lambda cm: cm.accuracy().")
    classes = cm.classes
    draws = redrawn(cm._pairs, resamples, seed)
    scores = [metric(cm._from_pairs(pairs, classes)) for pairs in draws]
    return percentile_interval(metric(cm), scores, confidence)


def redrawn(tally: Counter[Kind], resamples: int, seed: int) -> Iterator[Counter[Kind]]:
    """Yield tallies of as many documents, drawn with replacement.

    Documents of one kind are interchangeable, so one multinomial draw over the kinds does the
    work of drawing every document.
    """
    checks.check_whole("resamples", resamples, 2)
    counts = np.array(list(tally.values()))
    if counts.dtype.kind != "i":
        raise ValueError("The bootstrap redraws documents, so it needs whole counts of some.")
    rng, n, shares = inputs.random_generator(seed), counts.sum(), counts / counts.sum()
    for _ in range(resamples):
        yield Counter(dict(zip(tally, rng.multinomial(n, shares).tolist(), strict=True)))


def percentile_interval(estimate: float, scores: list[float], confidence: float) -> Interval:
    """Return the range that is left when equal tails are cut from the scores."""
    checks.check_number("confidence", confidence, 0, 1, exclusive=True)
    low, high = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    return Interval(estimate, low, high, confidence)


def _proportion(successes: int, n: int, confidence: float) -> float:
    checks.check_whole("n", n, 1)
    checks.check_whole("successes", successes, 0)
    checks.check_number("successes", successes, 0, n)
    checks.check_number("confidence", confidence, 0, 1, exclusive=True)
    return float(successes / n)
