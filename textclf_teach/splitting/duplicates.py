"""Finding texts that are the same, or nearly, without comparing every pair."""

import unicodedata
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

SHINGLE_LENGTH = 5
NEAR = 0.8  # the Jaccard similarity from which two texts are near duplicates
BANDS, BAND_SIZE = 20, 6
HASHES = np.random.default_rng(0).integers(2**63, size=BANDS * BAND_SIZE, dtype=np.uint64) | 1


def canonical(text: str) -> str:
    """Return the text without differences of case, spacing or accent encoding."""
    return " ".join(unicodedata.normalize("NFD", text).casefold().split())


def duplicate_groups(texts: list[str]) -> list[int]:
    """Return, for each text, the row of its first copy.

    >>> duplicate_groups(["ok", "call me", "OK "])
    [0, 1, 0]
    """
    first_row: dict[str, int] = {}
    return [first_row.setdefault(canonical(text), row) for row, text in enumerate(texts)]


def shingles(text: str) -> set[str]:
    """Return the text's overlapping five-character pieces."""
    text = canonical(text)
    return {text[i : i + SHINGLE_LENGTH] for i in range(max(1, len(text) - SHINGLE_LENGTH + 1))}


def jaccard(a: set[str], b: set[str]) -> float:
    """Return the share of all their members that two sets have in common."""
    return len(a & b) / len(a | b)


def min_hashes(pieces: set[str]) -> NDArray[np.uint64]:
    """Return a set's smallest member under each of many hash functions.

    Two sets agree on any one of these with a probability equal to their Jaccard similarity.
    """
    numbers = np.array([crc32(piece.encode(errors="replace")) for piece in pieces], np.uint64)
    return np.asarray(np.outer(numbers, HASHES).min(axis=0))


def near_duplicate_groups(texts: list[str]) -> list[int]:
    """Return, for each text, the first row that a chain of near duplicates links it to.

    A text is compared only with the first text to share a whole band of its min-hashes, so the
    time is close to linear. Every link is checked exactly; a borderline one is rarely missed.
    """
    leader = duplicate_groups(texts)

    def first(row: int) -> int:
        while leader[row] != row:
            leader[row] = leader[leader[row]]
            row = leader[row]
        return row

    first_with_band: dict[int, int] = {}
    for row in sorted(set(leader)):
        pieces = shingles(texts[row])
        bands = min_hashes(pieces).reshape(BANDS, BAND_SIZE).sum(axis=1).tolist()
        for other in {first_with_band.setdefault(band, row) for band in bands}:
            if first(other) != first(row) and jaccard(pieces, shingles(texts[other])) >= NEAR:
                earlier, later = sorted([first(other), first(row)])
                leader[later] = earlier
    return [first(row) for row in range(len(texts))]
