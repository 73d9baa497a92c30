import re
from itertools import product

import numpy as np
import pytest

import textclf_teach as tc
from tests.widgets.driving import click, control, figures, parts, put, text
from textclf_teach import examples
from textclf_teach.base.display import OUTCOME_COLOURS
from textclf_teach.widgets import MatrixEditor
from textclf_teach.widgets.challenges import CHALLENGES


def fill(editor, counts):
    for (a, p), count in np.ndenumerate(counts):
        put(editor, f"cell-{a}-{p}", int(count))


def cell_style(editor, at):
    return " ".join(re.findall(rf"tc-cell-{at}\b.*", editor._colours.value))


def cell_order(editor):
    names = (name for part in parts(editor) for name in part._dom_classes)
    return [name.removeprefix("tc-cell-") for name in names if name.startswith("tc-cell-")]


def test_an_edit_reaches_the_matrix_and_the_working():
    editor = MatrixEditor(metric="precision")
    put(editor, "cell-1-0", 120)
    assert editor.matrix.counts.tolist() == [[360, 40], [120, 570]]
    assert "360 / (360 + 120) = 0.750" in text(editor)
    click(editor, "reset")
    assert editor.matrix == examples.university_mail
    assert control(editor, "cell-1-0").value == 30


def test_all_zeros_are_marked_undefined_for_every_metric():
    editor = MatrixEditor(examples.three_topics)
    fill(editor, np.zeros((3, 3)))
    for metric in control(editor, "metric").options:
        put(editor, "metric", metric)
        assert figures(editor)[metric] == "0.000"
        assert "Undefined" in text(editor), metric


def test_an_empty_class_changes_no_average():
    editor = MatrixEditor()
    before = figures(editor)
    click(editor, "add")
    assert editor.matrix.classes == ["spam", "ham", "class 3"]
    assert before.items() <= figures(editor).items()


def test_classes_run_from_two_to_ten():
    editor = MatrixEditor()
    for name, size in [("add", 10), ("remove", 2)]:
        for _ in range(9):
            click(editor, name)
        assert len(editor.matrix.classes) == size
        assert control(editor, name).disabled


def test_remove_takes_the_chosen_class():
    editor = MatrixEditor(examples.three_topics, label="politics")
    click(editor, "remove")
    assert editor.matrix == tc.ConfusionMatrix([[2, 0], [1, 3]], ["sports", "tech"], rows="actual")


@pytest.mark.parametrize("name", ["", "  ", "2", " 2 "])
def test_a_blank_or_duplicate_name_is_refused_and_put_back(name):
    editor = MatrixEditor(tc.ConfusionMatrix(np.eye(2), [1, 2], rows="actual"))
    put(editor, "name-0", name)
    assert editor.matrix.classes == [1, 2]
    assert control(editor, "name-0").value == "1"
    assert "name of its own" in text(editor)


def test_renaming_one_class_keeps_the_others_type():
    editor = MatrixEditor(tc.ConfusionMatrix(np.eye(2), [False, True], rows="actual"), label=False)
    put(editor, "name-0", "no")
    assert editor.matrix.classes[0] == "no"
    assert editor.matrix.classes[1] is True


def test_flipping_moves_the_boxes_and_keeps_the_edits():
    editor = MatrixEditor()
    put(editor, "cell-0-1", 7)
    put(editor, "rows", "predicted")
    assert cell_order(editor) == ["0-0", "1-0", "0-1", "1-1"]
    assert editor.matrix.counts.tolist() == [[360, 7], [30, 570]]


def test_every_example_loads():
    editor = MatrixEditor(tc.ConfusionMatrix([[0.5, 1], [2, 3]], ["a", "b"], rows="actual"))
    for name in control(editor, "example").options[1:]:
        put(editor, "example", name)
        put(editor, "shares", "% of actual class")
        expected = getattr(examples, name.replace(" ", "_"))
        assert editor.matrix == expected
        assert control(editor, "cell-1-0").value == expected.counts[1, 0]
    put(editor, "example", "your matrix")
    assert control(editor, "cell-0-0").value == 0.5


def test_cells_carry_their_outcome_and_their_part_in_the_metric():
    editor = MatrixEditor(examples.intent_router, label="clarify", metric="precision")
    expected = [
        ("3-3", "tp", "2px solid;"),
        ("0-3", "fp", "dashed"),
        ("3-0", "fn", "solid transparent"),
        ("0-0", "tn", "solid transparent"),
    ]
    for at, outcome, border in expected:
        for sign in (OUTCOME_COLOURS[outcome], outcome.upper(), border):
            assert sign in cell_style(editor, at)
    assert [figures(editor)[o] for o in ("tp", "fp", "fn", "tn")] == ["5", "7", "15", "173"]


@pytest.mark.parametrize(("axis", "share"), [("actual", "10%"), ("predicted", "7%")])
def test_shares_follow_the_chosen_axis(axis, share):
    editor = MatrixEditor()
    put(editor, "shares", f"% of {axis} class")
    assert f"FN {share}" in cell_style(editor, "0-1")


SOLUTIONS = [
    [[0, 1], [0, 99]],
    [[1, 20], [0, 50]],
    [[10, 0], [50, 950]],
    [[90, 5], [5, 0]],
    [[10, 0], [45, 45]],
]


@pytest.mark.parametrize(("challenge", "counts"), list(zip(CHALLENGES, SOLUTIONS, strict=True)))
def test_each_challenge_can_be_met(challenge, counts):
    editor = MatrixEditor()
    put(editor, "challenge", challenge)
    assert "not met" in figures(editor)["challenge"]
    fill(editor, counts)
    assert figures(editor)["challenge"] == "✓ Challenge met."


@pytest.mark.parametrize("size", [77, 150])
def test_a_large_matrix_keeps_its_most_confused_classes(size):
    counts = 20 * np.eye(size)
    counts[70, 41] = 9
    cm = tc.ConfusionMatrix(counts, range(size), rows="actual")
    editor = MatrixEditor(cm, label=55)
    assert editor.matrix.classes[:3] == [55, 70, 41]
    assert editor.matrix.total == cm.total
    assert editor.matrix.precision(41) == cm.precision(41)
    assert f"has {size} classes" in text(editor)


def test_the_largest_counts_stay_exact():
    editor = MatrixEditor()
    for a, p in product(range(2), repeat=2):
        put(editor, f"cell-{a}-{p}", 10**15)
    assert editor.matrix.total == 4 * 10**12


def test_a_class_added_after_a_removal_starts_empty():
    editor = MatrixEditor(examples.three_topics)
    click(editor, "remove")
    click(editor, "add")
    put(editor, "cell-0-0", 9)
    assert editor.matrix.counts.tolist() == [[9, 1, 0], [0, 3, 0], [0, 0, 0]]
    assert editor.matrix.classes == ["politics", "tech", "class 3"]
