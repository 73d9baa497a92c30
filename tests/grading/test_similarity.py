"""Pairs of similar submissions. Unrelated model-written texts stand in for students' answers."""

import re

import pytest

import textclf_teach as tc
from textclf_teach.grading.results.similarity import similar_pairs

TEXTS = tc.load("screening", "practice").texts
WORDING = " ".join(TEXTS[-10:])
USUAL = (
    "Precision matters more here, because a false alarm deletes a real message for good. "
    + TEXTS[-11]
)
CODE = """
def confusions(actual, predicted):
    table = {}
    for position in range(len(actual)):
        pair = (actual[position], predicted[position])
        if pair not in table.keys():
            table[pair] = 0
        table[pair] = table[pair] + 1
    worst = sorted(table.items(), key=lambda item: -item[1])
    return [item for item in worst if item[0][0] != item[0][1]][:3]
"""


def cells(*texts, code=""):
    prose = [{"cell_type": "markdown", "source": each} for each in texts]
    return [*prose, {"cell_type": "code", "source": code}]


def own(k):
    return " ".join(TEXTS[k * 4 : k * 4 + 4])


def pairs(notebooks, solution=""):
    names = [str(k) for k in range(len(notebooks))]
    return similar_pairs(names, notebooks.__getitem__, cells(WORDING), cells(code=solution))


@pytest.mark.parametrize("n", [0, 1, 3, 30, 120])
def test_the_handout_and_what_everyone_writes_do_not_count(n):
    assert pairs([cells(f"{WORDING} {k}", USUAL, own(k), code=CODE) for k in range(n)]) == []


def test_a_copied_answer_is_shown_beside_its_source_despite_small_changes():
    notebooks = [cells(WORDING, USUAL, own(k), own(50 + k)) for k in range(30)]
    copied = own(3).upper().replace(" THE ", " THIS ", 2)
    notebooks[17][2]["source"] = copied
    [pair] = pairs(notebooks)
    assert (pair.students, pair.cells) == (("3", "17"), [(own(3), copied)])


def test_renaming_does_not_hide_copied_code_unless_it_is_the_natural_answer():
    renamed = re.sub(r"\b(table|pair|position|item|worst)\b", r"my_\1", CODE)
    notebooks = [cells(own(k), code={4: CODE, 9: renamed}.get(k, "x = 1")) for k in range(20)]
    assert [pair.students for pair in pairs([n[1:] for n in notebooks])] == [("4", "9")]
    assert pairs([n[1:] for n in notebooks], solution=CODE) == []


def test_a_ring_of_four_is_found():
    notebooks = [cells(own(max(k, 3))) for k in range(30)]
    assert {student for pair in pairs(notebooks) for student in pair.students} == set("0123")
