"""TF-IDF: a term weighs more the more a document uses it, and the fewer documents do."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.sparse import csr_array

from textclf_teach.base import checks
from textclf_teach.base.display import Working
from textclf_teach.base.types import Floats, Ints
from textclf_teach.features.bag_of_words import BagOfWords, document_frequency
from textclf_teach.features.base import Labels


def textbook_idf(df: Ints, n_documents: int) -> Floats:
    """Return ln(N / df): zero for a term found in every document.

    >>> textbook_idf(np.array([2, 1]), 2).round(3)
    array([0.   , 0.693])
    """
    return np.log(n_documents / df)


def sklearn_idf(df: Ints, n_documents: int) -> Floats:
    """Return ln((1 + N) / (1 + df)) + 1, which scikit-learn uses so that no term weighs zero."""
    return np.log((1 + n_documents) / (1 + df)) + 1


IDF_FORMULAS = {
    "textbook": (textbook_idf, "ln({N} / {df})"),
    "sklearn": (sklearn_idf, "(ln((1 + {N}) / (1 + {df})) + 1)"),
}


def row_lengths(X: csr_array) -> Floats:
    """Return each row's Euclidean length, taking 1 for a row of zeros so that it can divide."""
    lengths = np.sqrt(X.power(2).sum(axis=1))
    return np.where(lengths > 0, lengths, 1.0)


@dataclass(repr=False, eq=False)
class TfIdf(BagOfWords):
    """A bag of words with each count (tf) multiplied by its term's rarity in train (idf).

    formula: "textbook" or "sklearn"; see `textbook_idf` and `sklearn_idf`.
    sublinear: use 1 + ln(tf), so that ten uses of a word do not count ten times as much.
    normalize: scale each row to length 1, so that long and short texts are comparable.

    >>> tf_idf = TfIdf(normalize=False).fit(["free tea", "free prize", "tea time"])
    >>> tf_idf.explain("prize", "a prize, a free prize")
    tf-idf(prize) = tf × ln(N / df) = 2 × ln(3 / 1) = 2.197
    """

    _: KW_ONLY
    formula: str = "textbook"
    sublinear: bool = False
    normalize: bool = True

    def fit_transform(self, texts: Iterable[str], labels: Labels = None) -> csr_array:
        """Learn the vocabulary and each term's idf, and return the texts' weights."""
        checks.check_choice("formula", self.formula, IDF_FORMULAS)
        counts = super().fit_transform(texts)
        self.n_documents_ = counts.shape[0]
        self.document_frequency_ = document_frequency(counts)
        idf, _ = IDF_FORMULAS[self.formula]
        self.idf_ = idf(self.document_frequency_, self.n_documents_)
        return self._weights(counts, self.normalize)

    def transform(self, texts: Iterable[str]) -> csr_array:
        """Return the texts' weights, using the idf that was learned on train."""
        return self._weights(super().transform(texts), self.normalize)

    def _weights(self, counts: csr_array, normalize: bool) -> csr_array:
        # A sparse matrix keeps its non-zero cells in .data and their columns in .indices.
        tf = 1 + np.log(counts.data) if self.sublinear else counts.data
        tf_idf = tf * self.idf_[counts.indices]
        weights = csr_array((tf_idf, counts.indices, counts.indptr), shape=counts.shape)
        if normalize:
            weights.data /= np.repeat(row_lengths(weights), np.diff(weights.indptr))
        return weights

    def explain(self, term: str, text: str) -> Working:
        """Return the working for one term's weight in one text."""
        counts = super().transform([text])
        if term not in self.vocabulary_:
            raise ValueError(
                f"{term!r} is not in the vocabulary, so it has no column and no weight. "
                "Terms are in lower case; .feature_names_ lists them."
            )
        column = self.vocabulary_[term]
        tf, df = counts[0, column], self.document_frequency_[column]
        pattern = "(1 + ln({tf}))" if self.sublinear and tf else "{tf}"
        pattern += " × " + IDF_FORMULAS[self.formula][1]
        note = ""
        if self.normalize:
            pattern += " / {length}"
            note = "length is the Euclidean length of the text's row before scaling."
        length = row_lengths(self._weights(counts, normalize=False))[0]
        return Working(
            f"tf-idf({term})",
            pattern.format(tf="tf", N="N", df="df", length="length"),
            pattern.format(tf=tf, N=self.n_documents_, df=df, length=f"{length:.3f}"),
            float(self._weights(counts, self.normalize)[0, column]),
            note,
        )
