"""The worked examples, and published ones, against their known results."""

import pytest

import textclf_teach as tc
from textclf_teach import examples


@pytest.mark.parametrize(
    ("name", "positive", "counts", "results"),
    [
        (
            "university_mail",
            "spam",
            (360, 30, 40, 570),
            {"precision": 0.9231, "recall": 0.9, "specificity": 0.95, "accuracy": 0.93},
        ),
        ("never_flags", "spam", (0, 0, 10, 990), {"accuracy": 0.99, "recall": 0, "precision": 0}),
        (
            "rare_disease",
            "sick",
            (20, 180, 10, 1820),
            {"prevalence": 0.0148, "precision": 0.1, "recall": 0.6667, "fpr": 0.09},
        ),
        ("rare_disease", "healthy", (1820, 10, 180, 20), {"accuracy": 0.9064}),
        ("face_unlock", "owner", (8820, 2, 180, 998), {"fpr": 0.002, "fnr": 0.02}),
        ("intent_router", "clarify", (5, 7, 15, 173), {"accuracy": 0.765}),
        ("intent_router", "knowledge_base", (70, 22, 10, 98), {"accuracy": 0.765}),
    ],
)
def test_one_class_against_the_rest(name, positive, counts, results):
    cm = getattr(examples, name)
    outcomes = cm.one_vs_rest(positive)
    assert (outcomes.tp, outcomes.fp, outcomes.fn, outcomes.tn) == counts
    for metric, expected in results.items():
        value = cm.accuracy() if metric == "accuracy" else getattr(cm, metric)(positive)
        assert round(value, 4) == expected


def test_a_filter_that_never_flags_has_no_precision():
    assert "Undefined" in examples.never_flags.explain("precision", "spam").note


def test_the_harmonic_mean():
    cm = tc.ConfusionMatrix([[1, 99], [0, 900]], ["a", "b"], rows="actual")
    assert (cm.precision("a") + cm.recall("a")) / 2 == pytest.approx(0.505)
    assert round(cm.f1("a"), 4) == 0.0198


def test_three_topics():
    cm = examples.three_topics
    assert cm.accuracy() == 0.7
    assert [cm.f1(label) for label in cm.classes] == [2 / 3, 2 / 3, 3 / 4]
    assert cm.f1(average="macro") == pytest.approx(25 / 36, abs=1e-12)


def test_one_ignored_class():
    cm = examples.one_ignored_class
    assert (cm.accuracy(), round(cm.f1(average="macro"), 4)) == (0.99, 0.6634)


def test_the_intent_routers_averages():
    cm = examples.intent_router
    assert cm.precision(average="micro") == cm.recall(average="micro") == 0.765
    assert round(cm.precision(average="macro"), 4) == 0.7027
    assert cm.recall(average="macro") == pytest.approx(0.66875)
    assert round(cm.f1(average="macro"), 4) == 0.6790
    assert cm.most_confused(2) == [
        ("clarify", "knowledge_base", 12),
        ("web_search", "knowledge_base", 8),
    ]


def test_the_mail_example_of_jurafsky_and_martin():
    counts = [[8, 10, 1], [5, 60, 50], [3, 30, 200]]
    cm = tc.ConfusionMatrix(counts, ["urgent", "normal", "spam"], rows="predicted")
    assert round(cm.precision(average="macro"), 2) == 0.60
    assert cm.precision(average="micro") == 268 / 367


def test_a_screening_models_precision_at_a_clinics_prevalence():
    cm = tc.ConfusionMatrix([[66, 34], [8, 92]], ["sick", "healthy"], rows="actual")
    assert round(cm.at_prevalence("sick", 0.015).precision("sick"), 2) == 0.11
