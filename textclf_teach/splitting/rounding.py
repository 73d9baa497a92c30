"""How many of a class go to each part, when its share is not a whole number."""

import numpy as np

from textclf_teach.base.types import Floats, Ints


def apportion(n: int, ratios: Floats) -> list[int]:
    """Return whole numbers that add up to n, each n × ratio rounded down or up.

    >>> apportion(10, np.array([0.66, 0.34])), apportion(2, np.array([0.8, 0.2]))
    ([7, 3], [1, 1])
    """
    quotas = np.round(n * ratios, 6)  # 100 × 0.29 is 28.999999999999996
    sizes = [int(quota) for quota in quotas]  # rounded down

    def need(part: int) -> float:
        """Empty parts come first, and train first of those. Then those that lost most."""
        bonus = 0 if sizes[part] else 2 if part == 0 else 1
        return float(quotas[part] - sizes[part] + bonus)

    left_over = n - sum(sizes)
    for part in sorted(range(len(sizes)), key=need, reverse=True)[:left_over]:
        sizes[part] += 1
    return sizes


def stratified_sizes(class_sizes: list[int], ratios: Floats) -> Ints:
    """Return how many of each class go to each part, in shape (classes, parts).

    Each class is rounded alone. Two classes of 5, halved, both give 3 and 2, so the parts have
    6 and 4. Moving one document, which rounds its class the other way, mends that.

    >>> stratified_sizes([5, 5], np.array([0.5, 0.5]))
    array([[2, 3],
           [3, 2]])
    """
    sizes = np.array([apportion(n, ratios) for n in class_sizes])
    quotas = np.round([n * ratios for n in class_sizes], 6)  # the exact shares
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
    parts = range(len(surplus))
    gaps = {(giver, taker): surplus[giver] - surplus[taker] for giver in parts for taker in parts}
    for giver, taker in sorted(gaps, key=lambda pair: -gaps[pair]):  # the widest gap first
        can_move = (sizes[:, giver] > quotas[:, giver]) & (sizes[:, taker] < quotas[:, taker])
        if giver == 0:
            can_move = can_move & (sizes[:, 0] > 1)  # train keeps one of every class
        # Across a gap of 1, even one that rounding made 1.0001, a move only swaps the surpluses.
        if gaps[giver, taker] > 1.001 and can_move.any():
            totals = np.where(can_move, sizes.sum(axis=1), 0)
            return int(totals.argmax()), giver, taker  # the largest class, which changes least
    return None
