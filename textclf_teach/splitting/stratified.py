"""Dealing documents into parts so that every part has its share of every class.

Each `..._parts` function returns one number a document: the part that it goes to.
"""

from itertools import permutations

import numpy as np
from numpy.random import Generator

from textclf_teach.inputs import Floats, Ints


def apportion(n: int, ratios: Floats) -> Ints:
    """Return whole numbers that add up to n, each n × ratio rounded down or up.

    Shares that would round down to nothing are rounded up first, then the largest remainders.

    >>> apportion(10, np.array([0.66, 0.34])), apportion(2, np.array([0.8, 0.2]))
    (array([7, 3]), array([1, 1]))
    """
    quotas = np.round(n * ratios, 6)  # 100 × 0.29 is 28.999999999999996
    sizes = np.floor(quotas).astype(np.int64)
    need = (quotas - sizes) + (sizes == 0)
    need[0] += sizes[0] == 0  # train comes first: a model cannot learn a class it never sees
    sizes[np.argsort(-need, kind="stable")[: n - sizes.sum()]] += 1
    return sizes


def stratified_sizes(class_sizes: Ints, ratios: Floats) -> Ints:
    """Return how many of each class go to each part, in shape (classes, parts).

    Many classes rounded the same way make a part too large or too small. While one is, round a
    class the other way: the largest that can be, since it misses a document least.
    """
    quotas = np.round(np.outer(class_sizes, ratios), 6)
    sizes = np.array([apportion(n, ratios) for n in class_sizes])
    while np.abs(surplus := np.round((sizes - quotas).sum(axis=0), 4)).max() >= 1:
        pairs = permutations(range(len(ratios)), 2)
        for giver, taker in sorted(pairs, key=lambda pair: surplus[pair[1]] - surplus[pair[0]]):
            can_move = (sizes[:, giver] > quotas[:, giver]) & (sizes[:, taker] < quotas[:, taker])
            can_move &= (sizes[:, 0] > 1) | (giver != 0)  # train keeps one of every class
            if can_move.any() and surplus[giver] - surplus[taker] > 1:
                sizes[np.argmax(class_sizes * can_move), [giver, taker]] += [-1, 1]
                break
        else:
            break
    return sizes


def shuffled_by_class(y: Ints, rng: Generator) -> Ints:
    """Return the rows class by class, in random order within each class."""
    rows = rng.permutation(len(y))
    narrow = y.astype(np.min_scalar_type(y.max()))  # numpy sorts small integers in linear time
    return rows[np.argsort(narrow[rows], kind="stable")]


def stratified_parts(y: Ints, ratios: Floats, rng: Generator) -> Ints:
    """Shuffle each class and cut it in the given ratios."""
    # Sizes [[2, 1], [1, 1]] become parts 0 0 1 and 0 1, laid over the two shuffled classes.
    sizes = stratified_sizes(np.bincount(y), ratios)
    part_numbers = np.tile(np.arange(len(ratios)), len(sizes))
    parts = np.empty_like(y)
    parts[shuffled_by_class(y, rng)] = np.repeat(part_numbers, sizes.ravel())
    return parts


def dealt_parts(y: Ints, k: int, rng: Generator) -> Ints:
    """Shuffle each class and deal it round k equal parts, like cards."""
    parts = np.empty_like(y)
    parts[shuffled_by_class(y, rng)] = np.arange(len(y)) % k
    return parts
