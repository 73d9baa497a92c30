"""Counting (actual, predicted) pairs, and making sure that the two sides mean the same things."""

import warnings
from collections import Counter
from collections.abc import Iterable

from textclf_teach.base import checks, inputs
from textclf_teach.base.labels import look_alikes, sorted_labels
from textclf_teach.base.types import Label
from textclf_teach.base.wording import listed

Pairs = Counter[tuple[Label, Label]]


def count_pairs(actual: Iterable[Label], predicted: Iterable[Label]) -> Pairs:
    """Return how many documents have each (actual, predicted) pair of labels.

    >>> count_pairs(["ham", "ham", "spam"], ["ham", "ham", "ham"])
    Counter({('ham', 'ham'): 2, ('spam', 'ham'): 1})
    """
    actual, predicted = inputs.as_labels(actual, "actual"), inputs.as_labels(predicted, "predicted")
    checks.check_same_length(actual=actual, predicted=predicted)
    return Counter(zip(actual, predicted, strict=True))


def agreed_classes(
    actual: set[Label], predicted: set[Label], declared: Iterable[Label] | None
) -> list[Label]:
    """Return the classes. A prediction that only looks like an actual label is an error."""
    if declared is not None:
        classes = inputs.as_classes(declared)
        if unknown := sorted_labels((actual | predicted) - set(classes)):
            raise ValueError(f"{listed(unknown)} must be among the classes: {listed(classes)}.")
        return classes
    for group in look_alikes(actual | predicted):
        message = f"The labels {listed(group)} look alike, but Python counts them as different."
        if not actual.issuperset(group):
            raise ValueError(
                f"{message} Give actual and predicted labels one spelling and type or, if these "
                "really are separate classes, list them all in classes=."
            )
        warnings.warn(message, stacklevel=3)
    return sorted_labels(actual | predicted)
