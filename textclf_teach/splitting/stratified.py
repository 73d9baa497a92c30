"""Dealing documents into parts so that every part has its share of every class.

Each `..._parts` function returns one number a document: the part that it goes to.
"""

import numpy as np
from numpy.random import Generator

from textclf_teach.base.types import Floats, Ints
from textclf_teach.splitting.rounding import stratified_sizes


def shuffled_by_class(y: Ints, rng: Generator) -> list[list[int]]:
    """Return each class's rows, in random order. `y` holds each row's class, as a number."""
    classes = y.tolist()
    rows_of: list[list[int]] = [[] for _ in set(classes)]
    for row in rng.permutation(len(y)).tolist():
        rows_of[classes[row]].append(row)
    return rows_of


def stratified_parts(y: Ints, ratios: Floats, rng: Generator) -> Ints:
    """Shuffle each class and cut it in the given ratios."""
    rows_of = shuffled_by_class(y, rng)
    sizes_of = stratified_sizes([len(rows) for rows in rows_of], ratios)
    parts = np.zeros(len(y), int)
    for rows, sizes in zip(rows_of, sizes_of, strict=True):  # such as 60 rows, and [48, 12]
        start = 0
        for part, size in enumerate(sizes):
            parts[rows[start : start + size]] = part
            start += size
    return parts


def dealt_parts(y: Ints, k: int, rng: Generator) -> Ints:
    """Shuffle each class and deal it round k equal parts, like cards."""
    deck = [row for rows in shuffled_by_class(y, rng) for row in rows]
    parts = np.zeros(len(y), int)
    parts[deck] = np.arange(len(y)) % k  # 0, 1, 2, 0, 1, 2, …
    return parts
