"""Intervals, and comparisons of two models."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

import textclf_teach as tc


@given(st.integers(0, 500), st.integers(1, 500), st.sampled_from([0.8, 0.95, 0.999]))
def test_wilson_equals_scipys(successes, n, confidence):
    successes = min(successes, n)
    ours = tc.wilson_interval(successes, n, confidence=confidence)
    theirs = binomtest(successes, n).proportion_ci(confidence, method="wilson")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=1e-9)
    assert ours.estimate in ours


def test_hoeffding_keeps_its_promise():
    assert tc.hoeffding_interval(900, 1000).high == pytest.approx(
        0.9 + math.sqrt(math.log(40) / 2000)
    )
    assert (tc.hoeffding_interval(1, 2).low, tc.hoeffding_interval(1, 2).high) == (0, 1)
    for p in (0.02, 0.5, 0.9):
        covered = [k for k in range(41) if p in tc.hoeffding_interval(k, 40)]
        assert binom.pmf(covered, 40, p).sum() >= 0.95


@pytest.mark.parametrize("interval", [tc.wilson_interval, tc.hoeffding_interval])
@pytest.mark.parametrize(
    ("successes", "n", "confidence", "name"),
    [
        (0.9, 9, 0.9, "successes"),
        (5, 4, 0.9, "successes"),
        (0, 0, 0.9, "n"),
        (1, 2, 95, "confidence"),
    ],
)
def test_bad_proportions(interval, successes, n, confidence, name):
    with pytest.raises(ValueError, match=f"^{name} is"):
        interval(successes, n, confidence=confidence)


@pytest.fixture
def predictions():
    """Three classes' actual labels, and two models' guesses that share most of their mistakes."""
    rng = np.random.default_rng(0)
    actual, noise, luck = rng.integers(3, size=300), rng.integers(3, size=300), rng.random(300)
    return actual, np.where(luck < 0.7, actual, noise), np.where(luck < 0.6, actual, noise)


def redrawing_documents(score):
    rng = np.random.default_rng(1)
    return np.quantile([score(rng.integers(300, size=300)) for _ in range(2000)], [0.025, 0.975])


def macro_f1(actual, predicted):
    return tc.ConfusionMatrix.from_labels(actual, predicted).f1(average="macro")


def test_redrawing_cells_is_redrawing_documents(predictions):
    actual, a, _ = predictions
    ours = tc.bootstrap_interval(tc.ConfusionMatrix.from_labels(actual, a), resamples=2000)
    expected = redrawing_documents(lambda rows: macro_f1(actual[rows], a[rows]))
    assert [ours.low, ours.high] == pytest.approx(expected, abs=0.006)
    assert ours.estimate == macro_f1(actual, a)


def test_the_paired_bootstrap_redraws_both_models_together(predictions):
    actual, a, b = predictions
    ours = tc.paired_bootstrap(actual, a, b, lambda cm: cm.accuracy(), resamples=2000)
    lead = (a == actual).astype(int) - (b == actual)
    expected = redrawing_documents(lambda rows: lead[rows].mean())
    assert [ours.low, ours.high] == pytest.approx(expected, abs=0.006)
    assert ours.estimate == pytest.approx(lead.mean())
    same = tc.paired_bootstrap(actual, a, a, resamples=50)
    assert (same.low, same.high) == (0, 0)


def test_the_bootstrap_is_seeded_and_needs_whole_counts():
    cm = tc.examples.intent_router
    a, b, c = (tc.bootstrap_interval(cm, resamples=50, seed=seed) for seed in (1, 1, 2))
    assert a == b != c
    with pytest.raises(ValueError, match="whole counts"):
        tc.bootstrap_interval(cm.at_prevalence("clarify", 0.013))


def test_multilabel_intervals_and_comparisons():
    actual, a, b = [{"x", "y"}] * 100, [{"x", "y"}] * 80 + [{"x"}] * 20, [set()] * 100
    cm = tc.MultilabelConfusion.from_labels(actual, a)
    expected = pytest.approx(binom.ppf([0.025, 0.975], 100, 0.8) / 100, abs=0.015)
    for interval in [
        tc.bootstrap_interval(cm, lambda cm: cm.exact_match()),
        tc.paired_bootstrap(actual, a, b, lambda cm: cm.exact_match()),
    ]:
        assert [interval.low, interval.high] == expected
    assert tc.mcnemar(actual, a, b).only_a == 80


@pytest.mark.parametrize(("only_a", "only_b"), [(0, 1), (3, 3), (12, 4), (2, 9), (5100, 4900)])
def test_mcnemar_is_the_exact_binomial_test(only_a, only_b):
    a, b = [1] * only_a + [0] * only_b + [1, 0], [0] * only_a + [1] * only_b + [1, 2]
    result = tc.mcnemar([1] * len(a), a, b)
    assert (result.only_a, result.only_b) == (only_a, only_b)
    assert result.p_value == pytest.approx(binomtest(only_a, only_a + only_b).pvalue, abs=1e-9)


def test_models_that_never_disagree():
    assert tc.mcnemar([1, 0], [1, 1], [1, 1]).p_value == 1


@pytest.mark.parametrize("seed", range(10))
def test_a_lead_of_two_documents_is_never_shifted_clear_of_zero(seed):
    actual, b = [0, 1] * 50, [1, 0] + [0, 1] * 49
    assert 0 in tc.paired_bootstrap(actual, actual, b, lambda cm: cm.accuracy(), seed=seed)


def test_the_order_of_the_documents_does_not_change_an_interval(predictions):
    actual, a, _ = predictions
    matrices = [tc.ConfusionMatrix.from_labels(actual[::step], a[::step]) for step in (1, -1)]
    assert len({tc.bootstrap_interval(cm, resamples=50) for cm in matrices}) == 1
