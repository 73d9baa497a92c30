import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

import textclf_teach as tc


@pytest.mark.parametrize(
    ("ours", "theirs"), [(tc.NaiveBayes, MultinomialNB), (tc.BernoulliNaiveBayes, BernoulliNB)]
)
@given(
    seed=st.integers(0, 999),
    n_classes=st.integers(2, 5),
    alpha=st.floats(0.001, 10),
    kind=st.sampled_from([np.asarray, csr_array]),
    fractional=st.booleans(),
)
def test_equal_to_scikit_learn(ours, theirs, seed, n_classes, alpha, kind, fractional):
    rng = np.random.default_rng(seed)
    X, new = (kind(rng.poisson(0.6, (13, 7)) * rng.random((13, 7)) ** fractional) for _ in "ab")
    y = rng.permutation(13) % n_classes
    ours, theirs = ours(alpha).fit(X, y), theirs(alpha=alpha).fit(X, y)
    assert_allclose(ours.scores(new), theirs.predict_joint_log_proba(new), 0, 1e-9)
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), 0, 1e-9)
    if isinstance(ours, tc.NaiveBayes):
        assert_allclose(ours.weights_, theirs.feature_log_prob_.T, 0, 1e-9)
        assert_allclose(ours.bias_, theirs.class_log_prior_, 0, 1e-9)


@pytest.mark.parametrize(
    ("model", "joints", "places", "winner"),
    [
        (tc.NaiveBayes, [0.00030121, 0.00013548], 8, "c"),
        (tc.BernoulliNaiveBayes, [0.005184, 0.021948], 6, "other"),
    ],
)
def test_the_example_of_manning_raghavan_and_schuetze(model, joints, places, winner):
    X = [[2, 1, 0, 0, 0, 0], [2, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]]
    model, test = model(alpha=1).fit(X, ["c", "c", "c", "other"]), [[3, 0, 0, 0, 1, 1]]
    assert_allclose(np.exp(model.scores(test)).round(places), [joints])
    assert list(model.predict(test)) == [winner]


def test_a_long_document_does_not_underflow():
    model = tc.NaiveBayes(alpha=1).fit([[2, 0], [0, 2]], ["ham", "spam"])
    assert model.predict_proba([[1000, 1001]])[0, 1] == pytest.approx(0.75, abs=1e-9)


@pytest.mark.parametrize("x", [[[0, 1, 0]], csr_array(([1, 0], [1, 2], [0, 2]), shape=(1, 3))])
def test_no_smoothing_gives_no_nan(x):
    model = tc.NaiveBayes(alpha=0).fit([[3, 1, 0], [1, 3, 1]], ["ham", "spam"])
    assert_allclose(model.predict_proba(x), [[5 / 17, 12 / 17]])


def test_without_smoothing_one_word_can_veto_a_class():
    model = tc.NaiveBayes(alpha=0).fit(np.eye(3)[[0, 1, 1, 2]], list("abbc"))
    assert model.predict_proba([[1, 0, 0]]).tolist() == [[1, 0, 0]]
    assert "nan" not in repr(model.explain([[1, 0, 0]], "xyz"))
    with pytest.warns(UserWarning, match="every class is impossible for 1 of 2 documents"):
        scores = model.scores([[1, 1, 0], [1, 0, 0]])
    assert_allclose(np.exp(scores[0]), [0.25, 0.5, 0.25])
    evidence = model.explain([[1, 1, 0]], "xyz")
    assert_allclose(evidence.scores, scores[0])
    assert "impossible in every class" in repr(evidence)


def test_bernoulli_with_hardly_any_smoothing():
    model = tc.BernoulliNaiveBayes(alpha=1e-20).fit([[1, 1], [1, 0]], ["a", "b"])
    assert_allclose(model.predict_proba([[1, 1], [1, 0]]), np.eye(2), atol=1e-9)


def test_a_text_with_no_known_word_is_predicted_from_the_prior():
    bag = tc.BagOfWords()
    model = tc.NaiveBayes().fit(bag.fit_transform(["win", "tea", "six"]), ["spam", "ham", "ham"])
    x = bag.transform(["zebra"])
    assert_allclose(model.predict_proba(x), [[2 / 3, 1 / 3]])
    assert "comes from the prior" in repr(model.explain(x, bag.feature_names_))


def test_negative_features_are_refused():
    with pytest.raises(ValueError, match="negative"):
        tc.NaiveBayes().fit([[1, -1], [0, 1]], ["a", "b"])
