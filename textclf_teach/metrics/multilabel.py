"""Metrics for documents that have any number of labels."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

from textclf_teach.base import checks, inputs
from textclf_teach.base.display import Block, Table, Working
from textclf_teach.base.types import Label
from textclf_teach.base.wording import shown_label
from textclf_teach.metrics.averages import ClassMetrics
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.metrics.outcomes import Outcomes, ratio
from textclf_teach.metrics.tally import Pairs, agreed_classes
from textclf_teach.views import matrices as report
from textclf_teach.views import working


def set_f1(actual: frozenset[Label], predicted: frozenset[Label]) -> float:
    """Return one document's F1. Rightly predicting no label at all scores 1, not 0 / 0."""
    return 2 * len(actual & predicted) / (len(actual) + len(predicted)) if actual | predicted else 1


class MultilabelConfusion(ClassMetrics):
    """A 2×2 matrix for each label. Make one with `from_labels`.

    >>> cm = MultilabelConfusion.from_labels([{"a", "b"}, {"b"}], [{"a"}, {"b"}])
    >>> cm.exact_match(), cm.hamming_loss(), cm.f1(average="micro"), cm.recall("b")
    (0.5, 0.25, 0.8, 0.5)
    """

    _pairs: Pairs

    @classmethod
    def from_labels(
        cls,
        actual: Iterable[Iterable[Label]],
        predicted: Iterable[Iterable[Label]],
        *,
        classes: Iterable[Label] | None = None,
    ) -> Self:
        """Compare one actual and one predicted set of labels a document."""
        truth = inputs.as_label_sets(actual, "actual")
        guesses = inputs.as_label_sets(predicted, "predicted")
        checks.check_same_length(actual=truth, predicted=guesses)
        names = agreed_classes(set().union(*truth), set().union(*guesses), classes)
        return cls._from_pairs(Counter(zip(truth, guesses, strict=True)), names)

    @classmethod
    def _from_pairs(cls, pairs: Pairs, classes: list[Label]) -> Self:
        tp, fp, fn = Counter[Label](), Counter[Label](), Counter[Label]()
        for (actual, predicted), n in pairs.items():
            for label in actual | predicted:
                outcome = fp if label not in actual else fn if label not in predicted else tp
                outcome[label] += n
        self = cls()
        self._pairs, self.total = pairs, pairs.total()
        self._outcomes = {
            c: Outcomes(tp=tp[c], fp=fp[c], fn=fn[c], tn=self.total - tp[c] - fp[c] - fn[c])
            for c in classes
        }
        return self

    def exact_match(self) -> float:
        """Return the share of documents whose whole set of labels is right."""
        return sum(n for (a, p), n in self._pairs.items() if a == p) / self.total

    def hamming_loss(self) -> float:
        """Return the share of yes-or-no decisions, one a document and label, that are wrong."""
        wrong = sum(each.fp + each.fn for each in self._outcomes.values())
        return ratio(wrong, self.total * len(self.classes))

    def per_document_f1(self) -> float:
        """Return the mean over documents of each one's own F1."""
        return sum(n * set_f1(a, p) for (a, p), n in self._pairs.items()) / self.total

    def explain(self, metric: str, label: Label = None, **options: Any) -> Working:
        """Return a metric's formula, numbers and result. The arguments are the metric's own."""
        return working.explain(self, metric, label, options)

    def report(self) -> Table:
        """Return precision, recall and F1 for each label and on average, with any cautions."""
        overall = {
            "exact match": self.exact_match(),
            "Hamming loss": self.hamming_loss(),
            "per-document F1": self.per_document_f1(),
        }
        return report.class_report(self, overall)

    def _blocks(self) -> list[Block]:
        rows = [[shown_label(c), *vars(each).values()] for c, each in self._outcomes.items()]
        return [Table(["label", "TP", "FP", "FN", "TN"], rows)]


AnyConfusion = ConfusionMatrix | MultilabelConfusion


def confusion_of(
    actual: Iterable[Label], predicted: Iterable[Label], classes: Iterable[Label] | None = None
) -> AnyConfusion:
    """Return whichever kind of matrix suits the labels."""
    actual = inputs.as_list(actual, "actual")
    kind = MultilabelConfusion if inputs.is_multilabel(actual) else ConfusionMatrix
    return kind.from_labels(actual, predicted, classes=classes)
