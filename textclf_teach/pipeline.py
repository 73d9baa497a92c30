"""The four stages in the order that keeps the final score honest."""

from collections.abc import Iterable
from typing import Any

from textclf_teach.base import inputs
from textclf_teach.base.progress import with_progress
from textclf_teach.data.corpus import Corpus, check_corpus
from textclf_teach.metrics.multilabel import confusion_of
from textclf_teach.selection.candidates import Grid, best_of, candidates_from, fresh
from textclf_teach.selection.cross_validation import cross_validate
from textclf_teach.selection.result import Result
from textclf_teach.splitting.grouped import Groups, group_numbers
from textclf_teach.splitting.splits import split


def train_and_evaluate(
    corpus: Corpus,
    features: Any,
    model: Any,
    *,
    grid: Grid | None = None,
    ratios: Iterable[float] | None = None,
    k: int | None = None,
    groups: Groups = None,
    seed: int = 0,
    progress: bool = True,
) -> Result:
    """Split, fit features on train, choose a model by dev macro-F1, and test it once.

    model: a class or an estimator, ours or scikit-learn's, or a list of them to choose from.
    grid: the settings to try, as in {"alpha": [0.1, 1.0]}.
    ratios: for train, dev and test. The default is the official split, or else 80/10/10.
    k: choose by k-fold cross-validation on train and dev together, in place of dev.
    """
    check_corpus(corpus)
    groups = None if groups is None else group_numbers(groups, corpus)

    # Split first, so that nothing learned below can depend on the test set.
    train, dev, test = _three_parts(corpus, ratios, groups, seed)
    parts = {"train": train, "dev": dev, "test": test}
    if k is not None:  # folds take the place of dev, so dev joins train
        train = corpus[sorted(train.rows + dev.rows)]
        parts = {"train": train, "test": test}

    # Represent. The vocabulary and any weights come from train alone.
    fitted = fresh(features, "transform")
    X_train = fitted.fit_transform(train.texts, train.labels)

    # Train every candidate, and choose on documents that it was not trained on.
    candidates = candidates_from(model, grid, corpus.multilabel)
    if k is None:
        X_dev = fitted.transform(dev.texts)
        for each in with_progress(candidates, "Candidate", progress):
            each.model.fit(X_train, train.labels)
            each.matrices = [confusion_of(dev.labels, each.model.predict(X_dev), corpus.classes)]
        best = best_of(candidates)
    else:
        train_groups = None if groups is None else groups[train.rows]
        for each in with_progress(candidates, "Candidate", progress):
            each.matrices = cross_validate(
                train, features, each.model, k=k, groups=train_groups, seed=seed, progress=progress
            ).matrices
        best = best_of(candidates)
        best.model.fit(X_train, train.labels)  # the folds trained only copies of it

    # Evaluate. Every choice has been made, and this is the only use of the test set.
    predicted = inputs.as_list(best.model.predict(fitted.transform(test.texts)), "predictions")
    matrix = confusion_of(test.labels, predicted, corpus.classes)
    return Result(fitted, best.model, best.params, candidates, parts, predicted, matrix)


def _three_parts(
    corpus: Corpus, ratios: Iterable[float] | None, groups: Groups, seed: int
) -> tuple[Corpus, ...]:
    if ratios is None and groups is None and (official := corpus.official_split):
        return official
    parts = split(corpus, (0.8, 0.1, 0.1) if ratios is None else ratios, seed=seed, groups=groups)
    if len(parts) != 3:
        raise ValueError(f"ratios needs three shares, for train, dev and test, not {len(parts)}.")
    return parts
