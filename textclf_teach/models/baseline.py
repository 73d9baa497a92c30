"""The classifier to beat."""

from dataclasses import dataclass

import numpy as np

from textclf_teach.base.types import Floats, Ints, Matrix
from textclf_teach.models.base import ProbabilisticClassifier
from textclf_teach.models.naive_bayes import log_prior


@dataclass(repr=False, eq=False)
class MajorityBaseline(ProbabilisticClassifier):
    """Ignores the document and predicts the commonest class in train.

    >>> MajorityBaseline().fit([[1], [2], [3]], ["ham", "spam", "ham"]).predict([[2]]).tolist()
    ['ham']
    """

    def _fit(self, X: Matrix, y: Ints) -> None:
        self.log_prior_ = log_prior(y)

    def _scores(self, X: Matrix) -> Floats:
        return np.tile(self.log_prior_, (X.shape[0], 1))
