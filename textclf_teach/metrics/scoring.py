"""From labels to the one score by which models are compared, for either kind of corpus."""

from collections.abc import Iterable

from textclf_teach.base import inputs
from textclf_teach.base.types import Label
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.metrics.multilabel import MultilabelConfusion

AnyConfusion = ConfusionMatrix | MultilabelConfusion


def confusion_of(
    actual: Iterable[Label], predicted: Iterable[Label], classes: Iterable[Label] | None = None
) -> AnyConfusion:
    """Return whichever kind of matrix suits the labels."""
    actual = inputs.as_list(actual, "actual")
    kind = MultilabelConfusion if inputs.is_multilabel(actual) else ConfusionMatrix
    return kind.from_labels(actual, predicted, classes=classes)


def macro_f1(cm: AnyConfusion) -> float:
    """Return the score by which this library compares models, unless told otherwise."""
    return cm.f1(average="macro")
