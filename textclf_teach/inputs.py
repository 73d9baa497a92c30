"""Checks on what callers pass in. They live here so that the formulas elsewhere stay bare."""

import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Set, Sized
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from textclf_teach.display import excerpt, listed

Label: TypeAlias = Any  # a string, number or bool; in multilabel data, a frozenset of those
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Matrix: TypeAlias = Any  # a scipy sparse matrix or a 2-D numpy array, one row a document

LABEL_COLLECTIONS = (set, frozenset, list, tuple)
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)")


def as_list(values: Iterable[Any], name: str) -> list[Any]:
    """Return one value a document, refusing the things that only look like a list."""
    if isinstance(values, str | bytes):
        raise TypeError(f"{name} must be a list, but this is one string. Put it in [brackets].")
    if hasattr(values, "columns"):
        raise TypeError(f"{name} must be a list, but this is a whole DataFrame. Pass one column.")
    if hasattr(values, "texts"):
        raise TypeError(f"{name} must be a list, but this is a Corpus. Pass its .texts or .labels.")
    if getattr(values, "ndim", 1) != 1:
        shape = getattr(values, "shape", None)
        raise TypeError(f"{name} must be a flat list, but this is an array of shape {shape}.")
    if isinstance(values, Mapping | set | frozenset) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list in document order, not {type(values).__name__}.")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def as_texts(texts: Iterable[str]) -> list[str]:
    """Return the texts as a list of strings."""
    texts = as_list(texts, "texts")
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(
                f"texts[{row}] is {excerpt(repr(text), 60)}, not a string. "
                "Remove that row, or fill in its text."
            )
    return texts


def as_labels(labels: Iterable[Label], name: str = "labels") -> list[Label]:
    """Return one plain Python label a document."""
    labels = as_list(labels, name)
    try:
        plain = all(type(label) in (str, int, bool) and label != "" for label in set(labels))
    except TypeError:  # an unhashable label, which the slow path will name
        plain = False
    return labels if plain else [_as_label(label, name, row) for row, label in enumerate(labels)]


def as_label_array(labels: Iterable[Label], name: str) -> NDArray[Any]:
    """Return the labels as an array. An array of whole numbers cannot hold a bad one."""
    if isinstance(labels, np.ndarray) and labels.ndim == 1 and labels.dtype.kind in "biu":
        return labels
    return np.array(as_labels(labels, name), dtype=object)


def _as_label(label: object, name: str, row: int) -> Label:
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, LABEL_COLLECTIONS):
        raise TypeError(
            f"{name}[{row}] holds several labels, but one a document is needed here. For "
            "multilabel data use tc.OneVsRest and tc.MultilabelConfusion, with a set in every row."
        )
    if not isinstance(label, str | int | float) or label != label or label == "":
        raise ValueError(
            f"{name}[{row}] is {label!r}, which is not a label. Label that row or remove it."
        )
    return label


def as_classes(classes: Iterable[Label]) -> list[Label]:
    """Return a list of class names, each of them once."""
    names = as_labels(sorted_labels(classes) if isinstance(classes, Set) else classes, "classes")
    repeated = [name for name, n in Counter(names).items() if n > 1]
    if repeated or not names:
        raise ValueError(f"classes must name each class once, but it is [{listed(names)}].")
    return names


def is_multilabel(labels: list[Label]) -> bool:
    """Return whether the documents have collections of labels, judging by the first."""
    return bool(labels) and isinstance(labels[0], LABEL_COLLECTIONS)


def as_label_sets(labels: Iterable[Label], name: str = "labels") -> list[frozenset[Label]]:
    """Return one frozenset of labels a document."""
    cells, sets = as_list(labels, name), []
    for row, cell in enumerate(cells):
        if not isinstance(cell, LABEL_COLLECTIONS):
            raise TypeError(
                f"{name}[{row}] is {cell!r}, but multilabel data needs a set of labels in every "
                "row, such as {'tax', 'law'}, or set() for none."
            )
        sets.append(frozenset(_as_label(label, name, row) for label in cell))
    rows_of_numbers = (isinstance(cell, list | tuple) and len(cell) > 1 for cell in cells)
    if cells and all(rows_of_numbers) and frozenset().union(*sets) <= {0, 1}:
        raise ValueError(f"{name} looks like rows of 0/1 indicators. Pass sets of labels' names.")
    return sets


def sorted_labels(labels: Iterable[Label]) -> list[Label]:
    """Return the distinct labels in order, numbers before strings."""
    return sorted(set(labels), key=lambda label: (isinstance(label, str), label))


def class_numbers(labels: list[Label]) -> tuple[list[Label], Ints]:
    """Return the classes in order, and each label's position among them.

    >>> class_numbers(["spam", "ham", "spam"])
    (['ham', 'spam'], array([1, 0, 1]))
    """
    classes = sorted_labels(labels)
    position = {label: number for number, label in enumerate(classes)}
    return classes, np.fromiter(map(position.__getitem__, labels), np.int64, len(labels))


def indicator_matrix(label_sets: list[Iterable[Label]]) -> csr_array:
    """Return a matrix of shape (documents, classes), with a 1 where a document has a class.

    >>> indicator_matrix([{"a", "b"}, {"b"}, set()]).toarray()
    array([[1, 1],
           [0, 1],
           [0, 0]])
    """
    rows = [row for row, labels in enumerate(label_sets) for _ in labels]
    classes, columns = class_numbers([label for labels in label_sets for label in labels])
    ones = np.ones(len(rows), np.int64)
    return csr_array((ones, (rows, columns)), shape=(len(label_sets), len(classes)))


def look_alikes(labels: Iterable[Label]) -> list[list[Label]]:
    """Return the groups of labels that Python tells apart and a person would not.

    >>> look_alikes([1, "1.0", "Spam", "spam ", "ham"])
    [[1, '1.0'], ['Spam', 'spam ']]
    """
    groups: dict[object, list[Label]] = {}
    for label in sorted_labels(labels):
        look = " ".join(unicodedata.normalize("NFD", str(label)).casefold().split())
        look = {"true": "1", "false": "0"}.get(look, look)
        groups.setdefault(Decimal(look) if NUMBER.fullmatch(look) else look, []).append(label)
    return [group for group in groups.values() if len(group) > 1]


def warn_of_look_alikes(labels: Iterable[Label]) -> None:
    """Warn of each group of labels that are probably one class, spelled in several ways."""
    for group in look_alikes(labels):
        message = f"The labels {listed(group)} look alike, but count as different classes."
        warnings.warn(message, stacklevel=3)


def check_same_length(**columns: Sized) -> None:
    """Raise unless the named lists are equally long, and not empty."""
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        found = " and ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise ValueError(f"Each list needs one entry a document, but {found}.")
    if 0 in lengths.values():
        raise ValueError(f"There are no rows: {' and '.join(lengths)} have length 0.")


def as_matrix(X: Matrix, width: int | None = None) -> Matrix:
    """Return features as floats: in compressed sparse rows if they came sparse."""
    try:
        X = csr_array(X, dtype=np.float64) if issparse(X) else np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError):
        raise TypeError(
            "A model needs a matrix of numbers, one row a document. "
            "Turn texts into one with features.transform(texts)."
        ) from None
    if X.ndim != 2:
        raise ValueError(
            f"X needs one row a document, but its shape is {X.shape}. "
            "To take one document from a matrix, write X[[row]]."
        )
    if width is not None and X.shape[1] != width:
        raise ValueError(
            f"X has {X.shape[1]:,} columns, but the model was trained on {width:,}. Transform new "
            "texts with the features that were fitted on train; do not fit them again."
        )
    if not np.isfinite(X.data if issparse(X) else X).all():
        raise ValueError("X holds NaN or infinity. Every feature must be a finite number.")
    return X


def check_fitted(estimator: object, learned: str) -> None:
    """Raise unless `fit` has set the attribute named `learned`."""
    if not hasattr(estimator, learned):
        raise RuntimeError(
            f"This {type(estimator).__name__} has learned nothing yet. "
            "Call its fit() on the training data first."
        )


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Raise unless the value is one of the choices."""
    if value not in list(choices):
        raise ValueError(f"{name} is {value!r}, but must be one of {listed(list(choices), 20)}.")


def check_number(
    name: str, value: Any, low: float, high: float = math.inf, *, exclusive: bool = False
) -> None:
    """Raise unless the value is a finite number from `low` to `high`."""
    is_number = isinstance(value, Real) and math.isfinite(value)
    if not (is_number and (low < value < high if exclusive else low <= value <= high)):
        words = ("above", "below") if exclusive else ("at least", "at most")
        upper = f" and {words[1]} {high}" if high < math.inf else ""
        raise ValueError(f"{name} is {value!r}, but must be a number {words[0]} {low}{upper}.")


def check_threshold(value: Any) -> None:
    """Raise unless the value is a number. Infinity is one: no score reaches it."""
    if not isinstance(value, Real) or math.isnan(value):
        raise ValueError(f"The threshold is {value!r}, but must be a number.")


def check_whole(name: str, value: Any, low: int) -> None:
    """Raise unless the value is a whole number, `low` or more."""
    if not isinstance(value, Integral) or int(value) < low:
        raise ValueError(f"{name} is {value!r}, but must be a whole number, {low} or more.")


def random_generator(seed: int) -> np.random.Generator:
    """Return a source of random numbers that are the same every time for the same seed."""
    check_whole("seed", seed, 0)
    return np.random.default_rng(seed)
