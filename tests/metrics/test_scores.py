"""Curves, thresholds and calibration."""

import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import calibration, metrics

import textclf_teach as tc

score = st.sampled_from([0, 0.1, 0.3, 0.5, 1]) | st.floats(0, 1)
scored = st.lists(st.tuples(st.booleans(), score), max_size=20).map(
    lambda rows: tuple(zip(*rows, (True, 0.5), (False, 0.3), strict=True))
)


@settings(max_examples=50)
@given(scored)
def test_curves_equal_scikit_learns(data):
    actual, scores = data
    names = ["spam" if each else f"ham {row % 2}" for row, each in enumerate(actual)]
    roc, pr = (curve(names, scores, positive="spam") for curve in (tc.roc_curve, tc.pr_curve))
    expected = metrics.roc_curve(actual, scores, drop_intermediate=False)
    assert_allclose([roc.fpr, roc.tpr, roc.thresholds], expected, 0, 1e-9)
    precision, recall, thresholds = metrics.precision_recall_curve(actual, scores)
    expected = [precision[-2::-1], recall[-2::-1], thresholds[::-1]]
    assert_allclose([pr.precision, pr.recall, pr.thresholds], expected, 0, 1e-9)
    assert_allclose(roc.auc, metrics.roc_auc_score(actual, scores), 0, 1e-9)
    assert_allclose(pr.average_precision, metrics.average_precision_score(actual, scores), 0, 1e-9)


@settings(max_examples=50)
@given(scored, st.integers(1, 12))
def test_calibration_equals_scikit_learns(data, bins):
    curve = tc.calibration_curve(*data, positive=True, bins=bins)
    expected = calibration.calibration_curve(*data, n_bins=bins)
    assert_allclose([curve.observed, curve.predicted], expected, 0, 1e-9)
    assert curve.documents.sum() == len(data[0])
    assert_allclose(tc.brier_score(*data, positive=True), metrics.brier_score_loss(*data), 0, 1e-9)


@given(scored, st.integers(0, 5), st.integers(0, 5), st.sampled_from([0, 0.1, 0.25, 0.5, 1]))
def test_thresholds_against_trying_them_all(data, fp_cost, fn_cost, cap):
    at = {
        t: tc.ConfusionMatrix.from_scores(*data, positive=True, threshold=t).one_vs_rest(True)
        for t in sorted({*data[1], math.inf}, reverse=True)
    }
    cheapest = min(at, key=lambda t: fp_cost * at[t].fp + fn_cost * at[t].fn)
    assert tc.cheapest_threshold(*data, positive=True, fp_cost=fp_cost, fn_cost=fn_cost) == cheapest
    capped = max((t for t in at if at[t].fpr() <= cap), key=lambda t: at[t].tp)
    assert tc.threshold_under_fpr(*data, positive=True, max_fpr=cap) == capped


@pytest.mark.parametrize(
    ("threshold", "flagged"), [(0.5, [1, 1]), (math.inf, [0, 0]), (-math.inf, [1, 2])]
)
def test_a_score_on_the_threshold_is_positive(threshold, flagged):
    actual = ["ham", "spam", "ham"]
    cm = tc.ConfusionMatrix.from_scores(actual, [0.5, 0.5, 0], positive="spam", threshold=threshold)
    assert (cm.classes, cm.counts[:, 0].tolist()) == (["spam", "ham"], flagged)


def test_ties_in_any_row_order():
    for rows in permutations([(1, 0.8), (0, 0.5), (1, 0.5), (0, 0.1)]):
        actual, scores = zip(*rows, strict=True)
        assert tc.roc_curve(actual, scores, positive=1).auc == 0.875
        assert tc.pr_curve(actual, scores, positive=1).average_precision == pytest.approx(5 / 6)


def test_equal_scores_give_the_prevalence():
    assert tc.pr_curve([1] + [0] * 9, [0.5] * 10, positive=1).average_precision == 0.1


@pytest.mark.parametrize("labels", [[1, 0], [True, False], [1, -1], ["spam", "ham"], [2, 1]])
def test_hard_labels_as_scores_get_a_warning(labels):
    with pytest.warns(UserWarning, match="hard labels"):
        assert tc.roc_curve(labels, labels, positive=labels[0]).auc == 1


@pytest.mark.parametrize(
    ("actual", "scores", "message"),
    [
        ([1, 1], [0.2, 0.3], "negative documents too"),
        ([0, 0], [0.2, 0.3], "No document is actually 1"),
        (["1", "0"], [0.2, 0.3], "there is '0', '1'"),
        ([1, 0], [0.2, np.nan], r"scores\[1\] is nan"),
        ([1, 0], [0.2, None], r"scores\[1\]"),
        ([1, 0], np.eye(2), "column of the positive class"),
        ([1, 0], [0.2], "actual has 2 and scores has 1"),
    ],
)
def test_bad_scores(actual, scores, message):
    with pytest.raises(ValueError, match=message):
        tc.roc_curve(actual, scores, positive=1)


def test_a_misspelt_positive_does_not_silently_count_as_negative():
    with pytest.warns(UserWarning, match="'Spam', 'spam' look alike"):
        tc.roc_curve(["Spam", "spam", "ham"], [0.9, 0.8, 0.1], positive="spam")


def test_margins_are_not_probabilities():
    with pytest.raises(ValueError, match="predict_proba"):
        tc.brier_score([1, 0], [1.5, -2], positive=1)
