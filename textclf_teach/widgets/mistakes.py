"""The documents behind each cell of a confusion matrix."""

from functools import partial
from typing import Any

import ipywidgets as w
import numpy as np

from textclf_teach.base import inputs
from textclf_teach.base.display import Table
from textclf_teach.base.labels import sorted_labels
from textclf_teach.base.types import Label
from textclf_teach.base.wording import counted, excerpt, shown_label
from textclf_teach.data.corpus import Corpus, check_corpus
from textclf_teach.metrics.confusion import ConfusionMatrix
from textclf_teach.selection.result import Result
from textclf_teach.widgets.base import Explorer, check_kind, heading

MOST_CLASSES_IN_A_GRID, PAGE = 8, 6


class Mistakes(Explorer):
    """Pick a cell and read its documents, most confident first.

    corpus: the documents to predict. The default is the test set; while you are still changing
        the model, pass `result.parts["dev"]`.
    """

    _template = "mistakes"

    def __init__(self, result: Result, corpus: Corpus | None = None) -> None:
        super().__init__()
        check_kind(result, Result, "what tc.train_and_evaluate returns")
        self._corpus = corpus = result.parts["test"] if corpus is None else corpus
        check_corpus(corpus)
        guesses = result.model.predict(result.features.transform(corpus.texts))
        self._predicted, self._page = inputs.as_list(guesses, "predictions"), 0
        classes = sorted_labels(inputs.as_labels(corpus.labels) + result.test.classes)
        self.matrix = ConfusionMatrix.from_labels(corpus.labels, self._predicted, classes=classes)
        self._measure, self._confidence = _confidence(result, corpus)
        cells = [pair[:2] for pair in self.matrix.most_confused(200)] + [(c, c) for c in classes]
        self._cell = cells[0]
        self._previous = self._control(
            w.Button(description="Previous"), "previous", partial(self._turn, -1)
        )
        self._next = self._control(w.Button(description="Next"), "next", partial(self._turn, 1))
        picker = self._grid() if len(classes) <= MOST_CLASSES_IN_A_GRID else [self._menu(cells)]
        self._show(picker, [self._previous, self._next])

    def _pick(self, cell: tuple[Label, Label]) -> None:
        self._cell, self._page = cell, 0

    def _turn(self, pages: int) -> None:
        self._page += pages

    def _grid(self) -> Any:
        classes = self.matrix.classes
        names = [str(heading(shown_label(label))) for label in classes]
        children = [w.HTML("actual ↓ &nbsp;predicted →").add_class("tc-corner-box")]
        children += [w.HTML(name).add_class("tc-head-box") for name in names]
        for a, actual in enumerate(classes):
            children.append(w.HTML(names[a]).add_class("tc-row-head-box"))
            for p, predicted in enumerate(classes):
                button = w.Button(description=f"{self.matrix.counts[a, p]:,}")
                button.tooltip = f"actual {actual}, predicted {predicted}"
                pick = partial(self._pick, (actual, predicted))
                children.append(self._control(button, f"cell-{a}-{p}", pick))
        columns = f"180px repeat({len(classes)}, minmax(58px, 120px))"
        return w.GridBox(children, layout={"grid_template_columns": columns}).add_class("tc-grid")

    def _menu(self, cells: list[Any]) -> Any:
        pairs = self.matrix._pairs
        options = [
            (f"{shown_label(a)} → {shown_label(p)} ({pairs[a, p]})", (a, p)) for a, p in cells
        ]
        menu = w.Dropdown(description="actual → predicted", options=options)
        return self._control(menu, "pair", lambda: self._pick(menu.value))

    def _values(self) -> dict[str, Any]:
        pairs = zip(self._corpus.labels, self._predicted, strict=True)
        rows = [row for row, pair in enumerate(pairs) if pair == self._cell]
        rows.sort(key=lambda row: -self._confidence[row])
        last_page = max(0, len(rows) - 1) // PAGE
        self._page = min(max(self._page, 0), last_page)
        self._previous.disabled, self._next.disabled = self._page == 0, self._page == last_page
        shown = rows[self._page * PAGE :][:PAGE]
        actual, predicted = map(shown_label, self._cell)
        title = f"Actually {actual}, predicted {predicted}: {counted(len(rows), 'document')}"
        title += f" (page {self._page + 1} of {last_page + 1})" * (last_page > 0)
        body = [[self._confidence[row], excerpt(self._corpus.texts[row], 400)] for row in shown]
        return {
            "scope": self._scope,
            "at": "-".join(str(self.matrix.classes.index(label)) for label in self._cell),
            "shares": self.matrix.shares("actual"),
            "blocks": [Table([f"{self._measure} {excerpt(predicted, 24)}", "text"], body, title)],
        }


def _confidence(result: Result, corpus: Corpus) -> tuple[str, list[float]]:
    """Return the winner's probability or, from a model that has none, its lead over the next."""
    X = result.features.transform(corpus.texts)
    if hasattr(result.model, "predict_proba"):
        return "probability of", result.model.predict_proba(X).max(axis=1).tolist()
    scores = result.model.decision_function(X)
    leads = np.abs(scores) if scores.ndim == 1 else np.diff(np.sort(scores)[:, -2:]).ravel()
    return "lead for", leads.tolist()
