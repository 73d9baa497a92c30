"""From scores to decisions. A document is predicted positive when its score ≥ the threshold."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from textclf_teach.base import checks, inputs
from textclf_teach.base.labels import sorted_labels, warn_of_look_alikes
from textclf_teach.base.types import Floats, Ints, Label
from textclf_teach.base.wording import listed


class Scored(NamedTuple):
    """The positive documents' scores, the negative documents' scores, and the latter's name."""

    positives: Floats
    negatives: Floats
    negative: Label


class Sweep(NamedTuple):
    """The counts at every threshold that makes a difference, from infinity downward."""

    thresholds: Floats
    tp: Ints
    fp: Ints


def scored(actual: Iterable[Label], scores: ArrayLike, positive: Label) -> Scored:
    """Return the scores, checked and divided by actual class."""
    labels, values = inputs.as_label_array(actual, "actual"), np.asarray(scores)
    if values.ndim != 1:
        raise ValueError(
            f"scores needs one number a document, but its shape is {values.shape}. "
            "From predict_proba, take the column of the positive class."
        )
    checks.check_same_length(actual=labels, scores=values)
    is_positive = labels == positive
    if not is_positive.any():
        found = listed(sorted_labels(labels.tolist()))
        raise ValueError(f"No document is actually {positive!r}; there is {found}.")
    if values.dtype.kind in "OU" and set(values.tolist()) <= set(labels):
        values = values == positive
    try:
        values = values.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        raise TypeError("scores must be numbers, from predict_proba or the like.") from None
    if not np.isfinite(values).all():
        row = np.isfinite(values).argmin()
        raise ValueError(f"scores[{row}] is {values[row]}, but scores must be finite numbers.")
    others = labels.compress(~is_positive)  # labels[~is_positive], only faster
    one_other = len(others) > 0 and (others == others[0]).all()
    if labels.dtype == object:
        warn_of_look_alikes({positive, *(others[:1] if one_other else others)})
    negative = others[:1].tolist()[0] if one_other else f"not {positive}"
    return Scored(values.compress(is_positive), values.compress(~is_positive), negative)


def sweep(actual: Iterable[Label], scores: ArrayLike, positive: Label) -> Sweep:
    """Lower the threshold past each distinct score in turn. Tied documents cross it together."""
    positives, negatives, negative = scored(actual, scores, positive)
    if len(negatives) == 0:
        raise ValueError(f"Every document is {positive!r}. A curve needs negative documents too.")
    both = np.concatenate([np.sort(positives), np.sort(negatives)])
    order = np.argsort(both, kind="stable")[::-1]  # quick: it has only two sorted runs to merge
    ranked, is_positive = both[order], order < len(positives)
    last_of_tie = np.flatnonzero(np.append(ranked[:-1] != ranked[1:], True))
    distinct = ranked[last_of_tie]
    if len(distinct) == 2 and set(distinct.tolist()) in ({0, 1}, {-1, 1}, {positive, negative}):
        warnings.warn(
            "These scores look like hard labels, which give a curve of one point. "
            "Pass predict_proba or decision_function, not predict.",
            stacklevel=3,
        )
    tp = np.append(0, is_positive.cumsum()[last_of_tie])
    flagged = np.append(0, last_of_tie + 1)
    return Sweep(np.append(np.inf, distinct), tp, fp=flagged - tp)


def cheapest_threshold(
    actual: Iterable[Label], scores: ArrayLike, *, positive: Label, fp_cost: float, fn_cost: float
) -> float:
    """Return the threshold with the lowest total cost: infinity if never flagging is cheapest.

    Choose it on dev, like any other setting. Of equally cheap thresholds, the highest is taken.

    >>> cheapest_threshold([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1], positive=1, fp_cost=1, fn_cost=5)
    0.4
    """
    checks.check_number("fp_cost", fp_cost, 0)
    checks.check_number("fn_cost", fn_cost, 0)
    thresholds, tp, fp = sweep(actual, scores, positive)
    fn = tp[-1] - tp
    return float(thresholds[np.argmin(fp_cost * fp + fn_cost * fn)])


def threshold_under_fpr(
    actual: Iterable[Label], scores: ArrayLike, *, positive: Label, max_fpr: float
) -> float:
    """Return the highest threshold with the best recall that keeps the FPR within the cap."""
    checks.check_number("max_fpr", max_fpr, 0, 1)
    thresholds, tp, fp = sweep(actual, scores, positive)
    allowed = fp / fp[-1] <= max_fpr
    return float(thresholds[np.argmax(tp * allowed)])
