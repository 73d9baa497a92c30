"""A random split beside a stratified one, and what each does to the rarest class."""

import warnings
from typing import Any

import ipywidgets as w

from textclf_teach.base import checks
from textclf_teach.base.types import Label
from textclf_teach.base.wording import shown_label
from textclf_teach.data.corpus import PART_NAMES, Corpus, check_corpus
from textclf_teach.splitting.splits import k_fold, split
from textclf_teach.widgets.base import Explorer

SCHEMES: dict[str, Any] = {
    "80 / 10 / 10": (0.8, 0.1, 0.1),
    "70 / 15 / 15": (0.7, 0.15, 0.15),
    "98 / 1 / 1": (0.98, 0.01, 0.01),
    "5 folds": 5,
    "10 folds": 10,
}


class Splits(Explorer):
    """Reshuffle, and count one class in every part: the rarest, unless `label` names another."""

    _template = "splits"

    def __init__(self, corpus: Corpus, label: Label = None) -> None:
        super().__init__()
        check_corpus(corpus)
        counts = corpus.class_counts()
        self._corpus, self.seed = corpus, 0
        self._label = min(counts, key=counts.__getitem__) if label is None else label
        checks.check_choice("label", self._label, counts)
        self._starved: dict[tuple[str, bool], dict[int, bool]] = {}
        self._scheme = self._control(
            w.Dropdown(description="Split", options=list(SCHEMES)), "scheme"
        )
        again = self._control(w.Button(description="Reshuffle"), "reshuffle", self._next_seed)
        self._show([self._scheme, again])

    def _next_seed(self) -> None:
        self.seed += 1

    def _parts(self, stratify: bool) -> dict[str, Corpus]:
        scheme, options = SCHEMES[self._scheme.value], {"seed": self.seed, "stratify": stratify}
        with warnings.catch_warnings(action="ignore"):  # the picture shows a missing class itself
            if isinstance(scheme, int):
                folds = k_fold(self._corpus, scheme, **options)  # type: ignore[arg-type]
                return {f"fold {n}": dev for n, (_, dev) in enumerate(folds, start=1)}
            parts = split(self._corpus, scheme, **options)  # type: ignore[arg-type]
            return dict(zip(PART_NAMES, parts, strict=True))

    def _panel(self, stratify: bool) -> dict[str, Any]:
        title = "Stratified" if stratify else "Random"
        try:
            parts = self._parts(stratify)
        except ValueError as error:
            return {"title": title, "error": str(error)}
        rows = [(name, len(p), p.class_counts().get(self._label, 0)) for name, p in parts.items()]
        starved = self._starved.setdefault((self._scheme.value, stratify), {})
        starved[self.seed] = any(n == 0 for _, _, n in rows)
        return {
            "title": title,
            "rows": rows,
            "starved": sum(starved.values()),
            "tries": len(starved),
        }

    def _values(self) -> dict[str, Any]:
        return {
            "panels": [self._panel(False), self._panel(True)],
            "label": shown_label(self._label),
            "n_label": self._corpus.class_counts()[self._label],
            "n_documents": len(self._corpus),
            "seed": self.seed,
        }
