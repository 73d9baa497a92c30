"""How many of a class go to each part, when its share is not a whole number."""

from itertools import permutations

import numpy as np

from textclf_teach.base.types import Floats, Ints


def apportion(n: int, ratios: Floats) -> Ints:
    """Return whole numbers that add up to n, each n × ratio rounded down or up.

    Shares that would round down to nothing are rounded up first, then the largest remainders.

    >>> apportion(10, np.array([0.66, 0.34])), apportion(2, np.array([0.8, 0.2]))
    (array([7, 3]), array([1, 1]))
    """
    quotas = np.round(n * ratios, 6)  # 100 × 0.29 is 28.999999999999996
    sizes = np.floor(quotas).astype(np.int64)

    def need(part: int) -> tuple[bool, bool, float]:
        is_empty = sizes[part] == 0  # an empty train is worst: a class never seen is never learned
        return is_empty and part == 0, is_empty, quotas[part] - sizes[part]

    for part in sorted(range(len(sizes)), key=need, reverse=True)[: n - sizes.sum()]:
        sizes[part] += 1
    return sizes


def stratified_sizes(class_sizes: list[int], ratios: Floats) -> Ints:
    """Return how many of each class go to each part, in shape (classes, parts).

    Each class is rounded alone, so many rounded the same way can leave a part too large or too
    small. Moving one document at a time mends that.

    >>> stratified_sizes([5, 5], np.array([0.5, 0.5]))
    array([[2, 3],
           [3, 2]])
    """
    sizes = np.array([apportion(n, ratios) for n in class_sizes])
    quotas = np.round(np.outer(class_sizes, ratios), 6)
    while move := _next_move(sizes, quotas):
        k, giver, taker = move
        sizes[k, giver] -= 1
        sizes[k, taker] += 1
    return sizes


def _next_move(sizes: Ints, quotas: Floats) -> tuple[int, int, int] | None:
    """Return a class to round the other way, the part that gives and the part that takes."""
    surplus = np.round((sizes - quotas).sum(axis=0), 4)  # each part's documents beyond its share
    if np.abs(surplus).max() < 1:
        return None
    rounded_up, rounded_down = sizes > quotas, sizes < quotas
    rounded_up[:, 0] &= sizes[:, 0] > 1  # train keeps one of every class
    gaps = {(a, b): surplus[a] - surplus[b] for a, b in permutations(range(len(surplus)), 2)}
    for giver, taker in sorted(gaps, key=lambda pair: -gaps[pair]):
        can_move = rounded_up[:, giver] & rounded_down[:, taker]
        # Across a gap of 1, even one that rounding made 1.0001, a move only swaps the surpluses.
        if gaps[giver, taker] > 1.001 and can_move.any():
            largest = np.argmax(sizes.sum(axis=1) * can_move)  # it misses a document least
            return int(largest), giver, taker
    return None
