"""Random inputs that several lessons' questions share."""

from collections.abc import Iterator, Sequence

from numpy.random import Generator

Labels = list[str]
Matrix = list[list[int]]

WORDS = "free win prize call now see you at six lunch cash soon tea".split()
TOPICS = ["sports", "politics", "tech", "travel"]


def drawn(rng: Generator, choices: Sequence[str], n: int) -> list[str]:
    """Return n of the choices, with repeats."""
    return [choices[i] for i in rng.integers(len(choices), size=n)]


def shuffled(rng: Generator, items: Sequence[str]) -> list[str]:
    """Return the items in a random order."""
    return [items[i] for i in rng.permutation(len(items))]


def documents(rng: Generator, n: int, n_words: int = 6) -> list[list[str]]:
    """Return n short lists of tokens."""
    return [drawn(rng, WORDS[:n_words], int(rng.integers(2, 6))) for _ in range(n)]


def label_pairs(rng: Generator, classes: Sequence[str]) -> Iterator[tuple[Labels, Labels]]:
    """Yield actual labels, in which every class occurs, and predictions that are partly right."""
    for extra in range(1, 13):
        actual = shuffled(rng, [*classes, *drawn(rng, [classes[0], *classes], extra)])
        guesses = drawn(rng, classes, len(actual))
        yield actual, [a if rng.random() < 0.4 else g for a, g in zip(actual, guesses, strict=True)]


def matrices(rng: Generator) -> Iterator[Matrix]:
    """Yield confusion matrices of two to four classes, with no empty cell."""
    for size in (2, 2, 3, 3, 3, 3, 4, 4):
        yield rng.integers(1, 20, size=(size, size)).tolist()


def as_counts(answer: object, size: int) -> Matrix | None:
    """Return the answer if it is a square table of whole counts, not all zero."""
    if not isinstance(answer, list) or len(answer) != size:
        return None
    if not all(isinstance(row, list) and len(row) == size for row in answer):
        return None
    cells = [cell for row in answer for cell in row]
    whole = all(isinstance(cell, int | float) and cell >= 0 and cell % 1 == 0 for cell in cells)
    return answer if whole and any(cells) else None
