"""The bag of words: count each term of a fixed vocabulary, and forget the order."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from itertools import compress, count, repeat

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from textclf_teach.base import checks, inputs
from textclf_teach.base.types import Ints
from textclf_teach.features.base import Features, Labels
from textclf_teach.features.tokens import character_ngrams, normalize, tokenize, word_ngrams

UNKNOWN = -1


def count_matrix(columns: ArrayLike, row_ends: list[int], width: int) -> csr_array:
    """Return counts, given the column of every term in every document, end to end.

    >>> count_matrix([0, 2, 0, 1, UNKNOWN], row_ends=[3, 5], width=3).toarray()
    array([[2, 0, 1],
           [0, 1, 0]])
    """
    indices, row_bounds = np.asarray(columns, np.int32), np.array([0, *row_ends], np.int32)
    known = (indices != UNKNOWN).astype(np.int64)
    counts = csr_array((known, indices.clip(min=0), row_bounds), shape=(len(row_ends), width))
    counts.sum_duplicates()  # a term that occurs three times is three 1s in one cell
    counts.eliminate_zeros()
    return counts


def count_every_term(documents: Iterable[list[str]]) -> tuple[list[str], csr_array]:
    """Return all the documents' terms in alphabetical order, and their counts.

    >>> terms, counts = count_every_term([["tea", "free", "tea"], ["free"]])
    >>> terms, counts.toarray()
    (['free', 'tea'], array([[1, 2],
                             [1, 0]]))
    """
    # To read the documents only once, number each term when it is first met: tea 0, free 1.
    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers: list[int] = []
    row_ends = []
    for document in documents:
        numbers += map(number_of.__getitem__, document)  # number_of[term] for each, only faster
        row_ends.append(len(numbers))
    # Then turn those numbers into alphabetical columns: free 0, tea 1.
    terms = sorted(number_of)
    column_of_number = np.argsort([number_of[term] for term in terms]).astype(np.int32)
    columns = column_of_number[np.fromiter(numbers, np.int32, len(numbers))]
    return terms, count_matrix(columns, row_ends, len(terms))


def document_frequency(counts: csr_array) -> Ints:
    """Return, for each term, the number of documents that contain it."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


@dataclass(repr=False, eq=False)
class BagOfWords(Features):
    """One column for each term of the training texts, holding how often the term occurs.

    ngrams: the shortest and longest run of units that makes a term.
    unit: "word", or "character" (within words) for misspellings and for scripts without spaces.
    tokenizer: a function from a text to its words. Characters do not use it.
    binary: record only whether a term occurs.
    min_df, max_df: keep terms found in at least, and at most, this many documents.
        A float is a share of the documents.

    >>> bag = BagOfWords().fit(["free tea", "free free prize"])
    >>> bag.feature_names_, bag.transform(["Free coffee, free tea"]).toarray()
    (['free', 'prize', 'tea'], array([[2, 0, 1]]))
    """

    _: KW_ONLY
    ngrams: tuple[int, int] = (1, 1)
    unit: str = "word"
    binary: bool = False
    min_df: float = 1
    max_df: float = 1.0
    tokenizer: Callable[[str], list[str]] = tokenize

    def terms(self, text: str) -> list[str]:
        """Return the terms of one text, whether or not they are in the vocabulary."""
        if self.unit == "word" and self.ngrams[1] == 1:
            return self.tokenizer(text)
        sizes = range(self.ngrams[0], self.ngrams[1] + 1)
        if self.unit == "character":
            words = [f" {word} " for word in normalize(text).split()]  # spaces mark the ends
            return [term for word in words for n in sizes for term in character_ngrams(word, n)]
        tokens = self.tokenizer(text)
        return [term for n in sizes for term in word_ngrams(tokens, n)]

    def fit_transform(self, texts: Iterable[str], labels: Labels = None) -> csr_array:
        """Learn the vocabulary, in alphabetical order, and return the texts' counts."""
        self._check_settings()
        texts = inputs.as_texts(texts)
        terms, counts = count_every_term(map(self.terms, texts))
        if not terms:
            raise ValueError(self._why_no_terms(len(texts)))
        keep = self._within_limits(document_frequency(counts), len(texts))
        self.feature_names_ = list(compress(terms, keep))
        self.vocabulary_ = {term: column for column, term in enumerate(self.feature_names_)}
        counts = counts if all(keep) else counts[:, np.flatnonzero(keep).astype(np.int32)]
        return counts.sign() if self.binary else counts

    def transform(self, texts: Iterable[str]) -> csr_array:
        """Return the texts' counts. Terms outside the vocabulary are dropped."""
        checks.check_fitted(self, "vocabulary_")
        columns: list[int] = []
        row_ends = []
        for text in inputs.as_texts(texts):
            columns += map(self.vocabulary_.get, self.terms(text), repeat(UNKNOWN))
            row_ends.append(len(columns))
        counts = count_matrix(columns, row_ends, len(self.vocabulary_))
        return counts.sign() if self.binary else counts

    def _within_limits(self, df: Ints, n_documents: int) -> list[bool]:
        low, high = (
            round(limit * n_documents, 6) if isinstance(limit, float) else limit
            for limit in (self.min_df, self.max_df)
        )
        keep = (low <= df) & (df <= high)
        if not keep.any():
            too_rare, too_common = (df < low).sum(), (df > high).sum()
            raise ValueError(
                f"The vocabulary is empty: of {len(df):,} terms, min_df={self.min_df} removed "
                f"{too_rare:,} and max_df={self.max_df} removed {too_common:,}. Loosen the limits."
            )
        return list(keep.tolist())

    def _why_no_terms(self, n_documents: int) -> str:
        if n_documents == 0:
            return "The vocabulary is empty, because fit was given no texts."
        if self.ngrams[0] > 1:
            return f"The vocabulary is empty: every text is too short for ngrams={self.ngrams}."
        if self.unit == "character":
            return "The vocabulary is empty: every text is blank."
        return (
            "The vocabulary is empty: the tokenizer found no word or symbol in any text. "
            "If the texts are all punctuation, try unit='character'."
        )

    def _check_settings(self) -> None:
        checks.check_choice("unit", self.unit, ("word", "character"))
        if not callable(self.tokenizer) or isinstance(self.tokenizer("a text"), str):
            raise ValueError("tokenizer must be a function that returns a list, like str.split.")
        if np.shape(self.ngrams) != (2,):
            raise ValueError(f"ngrams is {self.ngrams!r}, but must be a pair such as (1, 2).")
        checks.check_whole("The shortest of ngrams", self.ngrams[0], 1)
        checks.check_whole("The longest of ngrams", self.ngrams[1], self.ngrams[0])
        for name, limit in [("min_df", self.min_df), ("max_df", self.max_df)]:
            checks.check_number(name, limit, 0, 1 if isinstance(limit, float) else np.inf)
