"""The score that a leak reports, beside the honest one, over repeated splits."""

import warnings
from statistics import fmean
from typing import Any

import ipywidgets as w

from textclf_teach.base import checks, inputs
from textclf_teach.data.corpus import Corpus, check_corpus
from textclf_teach.leaks import LEAKS, Scores
from textclf_teach.widgets.base import Explorer

SPLITS_AT_A_TIME = 10


class Leakage(Explorer):
    """Choose a leak and switch it on. `.scores` has an (honest, leaky) pair for each split."""

    _template = "leakage"

    def __init__(self, corpus: Corpus, leak: str = "feature selection") -> None:
        super().__init__()
        check_corpus(corpus)
        inputs.as_labels(corpus.labels)  # refuses multilabel data
        checks.check_choice("leak", leak, LEAKS)
        self._corpus, self._error = corpus, ""
        self._measured: dict[str, list[Scores]] = {name: [] for name in LEAKS}
        menu = w.Dropdown(description="Leak", options=list(LEAKS), value=leak)
        self._leak = self._control(menu, "leak", lambda: self._measure(SPLITS_AT_A_TIME))
        self._on = self._control(w.Checkbox(description="Switch the leak on", indent=False), "on")
        more = self._control(
            w.Button(description="Ten more splits"),
            "more",
            lambda: self._measure(len(self.scores) + SPLITS_AT_A_TIME),
        )
        self._measure(SPLITS_AT_A_TIME)
        self._show([self._leak, self._on, more])

    @property
    def scores(self) -> list[Scores]:
        """The chosen leak's results, for seeds from 0."""
        return self._measured[self._leak.value]

    def _measure(self, n_splits: int) -> None:
        self._error = ""
        try:
            with warnings.catch_warnings(action="ignore"):
                for seed in range(len(self.scores), n_splits):
                    self.scores.append(LEAKS[self._leak.value](self._corpus, seed))
                    self._redraw()  # each split appears as it is done
        except ValueError as error:
            self._error = str(error)

    def _values(self) -> dict[str, Any]:
        return {
            "description": LEAKS[self._leak.value].__doc__,
            "on": self._on.value,
            "scores": self.scores,
            "means": [fmean(column) for column in zip(*self.scores, strict=True)],
            "n_higher": sum(leaky > honest for honest, leaky in self.scores),
            "n_lower": sum(leaky < honest for honest, leaky in self.scores),
            "error": self._error,
        }
