import re

import ipywidgets as w
import numpy as np
import pytest

import textclf_teach as tc
from tests.widgets.driving import ODD_LABELS, click, parts, put, take_to_extremes, view
from textclf_teach import examples, widgets

WORDS = ["apple pear plum", "goal match team", "vote law party", "chip code disk"]


def corpus_of(labels):
    rows = [(f"{WORDS[k]} <b>x</b> n{n}", c) for k, c in enumerate(labels) for n in range(12)]
    return tc.Corpus(*zip(*rows, strict=True))


def opened(name, labels):
    corpus = corpus_of(labels)
    cm = tc.ConfusionMatrix(np.eye(len(labels)) * 5 + 1, labels, rows="actual")
    if name in ("MatrixEditor", "MacroMicro", "Prevalence"):
        return getattr(widgets, name)(cm)
    if name == "Threshold":
        return widgets.Threshold(corpus.labels, np.sin(range(len(corpus))), positive=labels[0])
    if name in ("Splits", "Leakage"):
        return getattr(widgets, name)(corpus)
    return getattr(widgets, name)(tc.train_and_evaluate(corpus, tc.TfIdf(), tc.NaiveBayes))


@pytest.mark.parametrize("labels", [ODD_LABELS, [0, 1, 2024], [False, True]], ids=str)
@pytest.mark.parametrize("name", widgets.__all__)
def test_every_control_works_at_its_extremes(name, labels):
    widget, views = opened(name, labels), set()
    for _ in take_to_extremes(widget):
        views.add(view(widget))
        assert not re.search(r"\b(nan|inf|None)\b|2,024|np\.", view(widget))
        assert not any("<b>x" in p.value for p in parts(widget) if isinstance(p, w.HTML))
    assert len(views) > 1


@pytest.mark.parametrize("name", widgets.__all__)
def test_a_second_copy_is_left_alone(name):
    first, second = opened(name, ["a", "b"]), opened(name, ["a", "b"])
    before = [getattr(part, "value", None) for part in parts(second)]
    for _ in take_to_extremes(first):
        assert [getattr(part, "value", None) for part in parts(second)] == before


@pytest.mark.parametrize("name", sorted(set(widgets.__all__) - {"Threshold"}))
def test_the_wrong_kind_of_argument_is_named(name):
    with pytest.raises(TypeError, match="list"):
        getattr(widgets, name)([[1, 2], [3, 4]])


@pytest.mark.parametrize(
    "move", [lambda e: click(e, "reset"), lambda e: put(e, "cell-0-0", 1)], ids=["button", "box"]
)
def test_an_exception_in_a_callback_reaches_these_tests(move, monkeypatch):
    editor = widgets.MatrixEditor(examples.three_topics)
    monkeypatch.setattr(editor, "_values", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        move(editor)
