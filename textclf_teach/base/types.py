"""The names of the shapes that data takes."""

from collections import Counter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Label: TypeAlias = Any  # a string, number or bool; in multilabel data, a frozenset of those
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Matrix: TypeAlias = Any  # a scipy sparse matrix or a 2-D numpy array, one row a document
Pairs: TypeAlias = Counter[tuple[Label, Label]]  # how many documents have each (actual, predicted)
