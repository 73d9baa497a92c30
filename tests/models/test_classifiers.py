"""What every classifier promises, term-by-term evidence, and one-vs-rest."""

import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import coo_matrix, csc_array, csr_array
from sklearn.linear_model import SGDClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import MultiLabelBinarizer

import textclf_teach as tc

LINEAR = [
    tc.NaiveBayes,
    tc.BernoulliNaiveBayes,
    tc.LogisticRegression,
    tc.LinearSVM,
    partial(tc.LinearSVM, loss="hinge"),
]
LEARNERS = [*LINEAR, tc.MLP]
every_model = pytest.mark.parametrize("model", [*LEARNERS, tc.MajorityBaseline])
X, LABELS = np.array([[3, 0, 0], [0, 3, 0], [0, 0, 3]] * 2), ["c", "a", "b"] * 2


@pytest.mark.parametrize("model", LEARNERS)
@pytest.mark.parametrize(
    "labels", [["c", "a", "b"], [7, -1, 0], [True, False, True], ["x", 1, 2.5]]
)
def test_labels_come_back_as_they_went_in(model, labels):
    predicted = model().fit(X, labels * 2).predict(X[:3]).tolist()
    assert [(x, type(x)) for x in predicted] == [(x, type(x)) for x in labels]


@every_model
@pytest.mark.parametrize("kind", [csr_array, csc_array, coo_matrix, np.ndarray.tolist])
def test_any_kind_of_matrix_gives_the_same_model(model, kind):
    expected = model().fit(X, LABELS).scores(X)
    assert_allclose(model().fit(kind(X), LABELS).scores(kind(X)), expected, atol=1e-6)


@every_model
def test_the_outputs_agree_and_the_input_is_untouched(model):
    given = csr_array(X, dtype=float)
    model = pickle.loads(pickle.dumps(model().fit(given, LABELS)))
    assert model.classes_ == ["a", "b", "c"]
    winners = model.decision_function(given).argmax(axis=1)
    assert list(model.predict(given)) == [model.classes_[k] for k in winners]
    if not isinstance(model, tc.LinearSVM):
        assert_allclose(model.predict_proba(given).sum(axis=1), 1)
        assert_allclose(model.predict_proba(given).argmax(axis=1), winners)
    assert model.predict(X[:0]).shape == (0,)
    assert np.array_equal(given.toarray(), X)


@every_model
def test_features_that_say_nothing_give_the_commonest_class(model):
    model = model().fit(csr_array((5, 2)), list("abbbb"))
    assert list(model.predict([[0, 0]])) == ["b"]


@every_model
def test_bad_input_is_named(model):
    with pytest.raises(RuntimeError, match=r"fit\(\)"):
        model().predict(X)
    with pytest.raises(TypeError, match=r"features\.transform"):
        model().fit(["some text", "more"], ["a", "b"])
    with pytest.raises(ValueError, match="X has 6 and labels has 2"):
        model().fit(X, ["a", "b"])
    with pytest.raises(ValueError, match="at least two classes"):
        model().fit(X, ["a"] * 6)
    with pytest.raises(TypeError, match="OneVsRest"):
        model().fit(X, [{"a"}] * 6)
    fitted = model().fit(X, LABELS)
    with pytest.raises(ValueError, match="2 columns, but the model was trained on 3"):
        fitted.predict(X[:, :2])
    with pytest.raises(ValueError, match="NaN"):
        fitted.predict([[0, np.nan, 0]])
    with pytest.raises(ValueError, match=r"X\[\[row\]\]"):
        fitted.predict(csr_array(X)[0])


@pytest.mark.parametrize(
    ("model", "name", "value"),
    [
        (tc.NaiveBayes, "alpha", -1),
        (tc.BernoulliNaiveBayes, "alpha", 0),
        (tc.LogisticRegression, "C", 0),
        (tc.LogisticRegression, "class_weight", "even"),
        (tc.LinearSVM, "class_weight", {"d": 2}),
        (tc.LinearSVM, "loss", "log"),
        (tc.LinearSVM, "C", float("nan")),
        (tc.MLP, "hidden", (8, 8)),
        (tc.MLP, "class_weight", "even"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_no_half_trained_model(model, name, value):
    model = model().fit(X, ["x", "y", "z"] * 2)
    setattr(model, name, value)
    with pytest.raises(ValueError, match=name):
        model.fit(X, LABELS)
    with pytest.raises(RuntimeError, match=r"fit\(\)"):
        model.predict(X)


def test_the_baseline_gives_the_class_shares():
    model = tc.MajorityBaseline().fit(X[:4], list("abbb"))
    assert_allclose(model.predict_proba(X[:2]), [[0.25, 0.75]] * 2)


@pytest.mark.parametrize("model", LINEAR)
@pytest.mark.parametrize("name", ["sms", "topics"])
def test_evidence_adds_up_to_the_score(model, name):
    corpus, features = tc.load(name, edition="practice")[::5], tc.TfIdf()
    model = model().fit(features.fit_transform(corpus.texts), corpus.labels)
    for text in [corpus.texts[0], " ".join(corpus.texts[:6]), "zzzz"]:
        x = features.transform([text])
        evidence = model.explain(x, features.feature_names_)
        assert_allclose(evidence.bias + evidence.contributions.sum(0), model.scores(x)[0], 0, 1e-9)
        assert set(evidence.terms) == set(tc.tokenize(text)) & set(features.vocabulary_)
        (table,) = evidence._blocks()
        *parts, total = np.array([row[2:4] for row in table.rows])
        assert_allclose(np.sum(parts, axis=0), total, 0, 1e-9)
        assert table.header[2] == model.predict(x)[0]


def test_evidence_is_for_one_document_and_all_its_columns():
    model = tc.NaiveBayes().fit(X, LABELS)
    with pytest.raises(ValueError, match="one document, not 6"):
        model.explain(X, ["x", "y", "z"])
    with pytest.raises(ValueError, match=r"2 feature names.* 3 columns"):
        model.explain(X[:1], ["x", "y"])


def test_one_vs_rest_equals_scikit_learns():
    corpus = tc.load("requests", edition="practice")
    X, binarizer = tc.BagOfWords().fit_transform(corpus.texts), MultiLabelBinarizer()
    ours = tc.OneVsRest(tc.NaiveBayes()).fit(X, corpus.labels)
    theirs = OneVsRestClassifier(MultinomialNB()).fit(X, binarizer.fit_transform(corpus.labels))
    assert_allclose(ours.scores(X), theirs.predict_proba(X), 0, 1e-9)
    assert ours.predict(X) == list(map(set, binarizer.inverse_transform(theirs.predict(X))))


@pytest.mark.parametrize("model", [tc.LinearSVM, tc.NaiveBayes(), SGDClassifier])
def test_one_vs_rest_with_a_label_that_every_document_has(model):
    sets = [{"all", "tax"}, {"all", "law"}, {"all"}] * 20
    assert tc.OneVsRest(model).fit(np.tile(X, (10, 1)), sets).predict(X) == sets[:6]


def test_thresholds_for_all_labels_or_for_some():
    model = tc.OneVsRest(tc.NaiveBayes()).fit(X, [{"tax"}, {"law"}, set()] * 2)
    assert model.predict(X[:1]) == [{"tax"}]
    model.thresholds = 0
    assert model.predict(X[:1]) == [{"tax", "law"}]
    model.thresholds = {"tax": float("inf")}
    assert model.predict(X[:2]) == [set(), {"law"}]
    for bad in [{"typo": 0.5}, float("nan"), {"tax": "high"}, [0.5, 0.5]]:
        model.thresholds = bad
        with pytest.raises(ValueError, match="threshold"):
            model.predict(X)


def test_a_cell_of_joined_labels_is_never_read_as_characters():
    with pytest.raises(TypeError, match=r"labels\[0\] is 'tax,law'"):
        tc.OneVsRest(tc.NaiveBayes()).fit(X[:2], ["tax,law", "tax"])
