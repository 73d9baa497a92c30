"""Judging candidate models without the test set: on dev, or by cross-validation."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean, stdev
from typing import Any

from textclf_teach import inputs
from textclf_teach.data.corpus import Corpus, check_corpus
from textclf_teach.display import Block, Displayable, Table, one_line, shown, with_progress
from textclf_teach.inputs import Label
from textclf_teach.metrics.multilabel import AnyConfusion, confusion_of
from textclf_teach.metrics.uncertainty import macro_f1
from textclf_teach.models.one_vs_rest import OneVsRest
from textclf_teach.splitting.grouped import Groups
from textclf_teach.splitting.splits import k_fold

Grid = Mapping[str, Iterable[Any]]


@dataclass
class Candidate:
    """A model with one choice of settings, and its matrix on dev or on each fold."""

    model: Any
    params: dict[str, Any]
    name: str
    matrices: list[AnyConfusion] = field(default_factory=list, repr=False)

    @property
    def macro_f1(self) -> float:
        """The score by which candidates are compared: macro-F1, averaged over any folds."""
        return fmean(map(macro_f1, self.matrices))

    def __str__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        if self.name.endswith("()"):
            return f"{self.name[:-1]}{settings})"
        return f"{self.name} with {settings}" if settings else self.name


def best_of(candidates: list[Candidate]) -> Candidate:
    """Return the candidate with the highest macro-F1. A tie goes to the first."""
    return max(candidates, key=lambda each: each.macro_f1)


def candidates_from(model: Any, grid: Grid | None, multilabel: bool) -> list[Candidate]:
    """Return a new, untrained candidate for each model and each combination in the grid."""
    try:
        grid = {name: inputs.as_list(values, name) for name, values in (grid or {}).items()}
    except (AttributeError, TypeError):
        raise TypeError("grid must be a dict of lists, as in {'alpha': [0.1, 1.0]}.") from None
    combinations = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    candidates = [
        Candidate(_built(each, params, multilabel), params, one_line(fresh(each, "predict")))
        for each in (model if isinstance(model, list | tuple) else [model])
        for params in combinations
    ]
    if not candidates:
        raise ValueError("There is nothing to try: the list of models, or one in grid, is empty.")
    return candidates


def fresh(estimator: Any, method: str) -> Any:
    """Return an estimator of our own to fit, so that the caller's is never changed."""
    estimator = estimator() if isinstance(estimator, type) else deepcopy(estimator)
    if not hasattr(estimator, method):
        raise TypeError(
            f"{estimator!r} has no {method}(). The features come first, as in tc.TfIdf(), "
            "and then the model, as in tc.NaiveBayes."
        )
    return estimator


def _built(model: Any, params: dict[str, Any], multilabel: bool) -> Any:
    model = fresh(model, "predict")
    if multilabel and not isinstance(model, OneVsRest):
        model = OneVsRest(model)
    if isinstance(model, OneVsRest):
        model.model = fresh(model.model, "predict")
    for name, value in params.items():
        owner = model.model if isinstance(model, OneVsRest) and name != "thresholds" else model
        if hasattr(owner, "set_params"):  # scikit-learn's way
            owner.set_params(**{name: value})
        else:
            settings = [each for each in vars(owner) if not each.endswith("_")]
            if name not in settings:
                raise ValueError(f"{owner!r} has no setting {name!r}. It has: {settings}.")
            setattr(owner, name, value)
    return model


@dataclass(frozen=True, repr=False)
class CrossValidation(Displayable):
    """Each fold's matrix, and `pooled`: one matrix of every document's held-out prediction."""

    matrices: list[AnyConfusion]
    pooled: AnyConfusion
    predicted: list[Label]

    @property
    def scores(self) -> list[float]:
        """Each fold's macro-F1."""
        return [macro_f1(cm) for cm in self.matrices]

    def _blocks(self) -> list[Block]:
        rows = [[str(n), cm.total, macro_f1(cm)] for n, cm in enumerate(self.matrices, start=1)]
        title = (
            f"Macro-F1 over {len(rows)} folds: mean {shown(fmean(self.scores))}, standard "
            f"deviation {shown(stdev(self.scores))}, pooled {shown(macro_f1(self.pooled))}"
        )
        notes = ["The first ten folds are shown."] * (len(rows) > 10)
        return [Table(["fold", "documents", "macro-F1"], rows[:10], title, notes)]


def cross_validate(
    corpus: Corpus,
    features: Any,
    model: Any,
    *,
    k: int = 5,
    groups: Groups = None,
    seed: int = 0,
    progress: bool = True,
) -> CrossValidation:
    """Predict each of k folds from the other folds, fitting the features afresh every time."""
    check_corpus(corpus)
    folds = k_fold(corpus, k, seed=seed, groups=groups)
    classes, matrices, name = corpus.classes, [], one_line(fresh(model, "predict"))
    predicted: list[Label] = [None] * len(corpus)
    for _, (train, dev) in zip(with_progress([name] * k, "Fold", progress), folds, strict=True):
        extractor, classifier = fresh(features, "transform"), _built(model, {}, corpus.multilabel)
        classifier.fit(extractor.fit_transform(train.texts, train.labels), train.labels)
        guesses = inputs.as_list(classifier.predict(extractor.transform(dev.texts)), "predictions")
        matrices.append(confusion_of(dev.labels, guesses, classes))
        for row, guess in zip(dev.rows, guesses, strict=True):
            predicted[row] = guess
    return CrossValidation(matrices, confusion_of(corpus.labels, predicted, classes), predicted)
