"""Goals to reach in the matrix editor. Each looks at the matrix and the chosen class."""

from collections.abc import Callable

from textclf_teach.base.types import Label
from textclf_teach.metrics.confusion import ConfusionMatrix

CHALLENGES: dict[str, Callable[[ConfusionMatrix, Label], bool]] = {
    "Get accuracy above 0.95 with macro-F1 below 0.5": (
        lambda cm, _: cm.accuracy() > 0.95 and cm.f1(average="macro") < 0.5
    ),
    "Give the chosen class precision 1 with recall below 0.1": (
        lambda cm, label: cm.precision(label) == 1 and cm.recall(label) < 0.1
    ),
    "Give the chosen class recall and specificity above 0.9, but precision below 0.2": (
        lambda cm, label: (
            min(cm.recall(label), cm.specificity(label)) > 0.9 and cm.precision(label) < 0.2
        )
    ),
    "Give the chosen class F1 above 0.9 while MCC is below 0": (
        lambda cm, label: cm.f1(label) > 0.9 and cm.mcc() < 0
    ),
    "Get macro recall at least 0.1 above accuracy": (
        lambda cm, _: cm.recall(average="macro") >= cm.accuracy() + 0.1
    ),
}
