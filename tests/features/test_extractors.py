"""What every extractor promises, and the extractors that wrap others."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2

import textclf_teach as tc
from textclf_teach.features.selection import chi_square

TEXTS = ["WIN a prize now!", "see you at 6", "free prize, call 555", "tea at six?"]
LABELS = ["spam", "ham", "spam", "ham"]
EXTRACTORS = {
    "counts": tc.BagOfWords,
    "tf-idf": tc.TfIdf,
    "surface": tc.SurfaceFeatures,
    "joined": lambda: tc.Joined(word=tc.TfIdf(), look=tc.SurfaceFeatures()),
    "selected": lambda: tc.ChiSquareSelection(tc.BagOfWords(), k=3),
    "lsa": lambda: tc.LSA(tc.TfIdf(), 2),
}


def dense(X):
    return csr_array(X).toarray()


@pytest.fixture(params=EXTRACTORS)
def extractor(request):
    return EXTRACTORS[request.param]()


def test_transform_repeats_fit_transform_and_names_every_column(extractor):
    X = dense(extractor.fit_transform(TEXTS, LABELS))
    assert_allclose(dense(extractor.transform(TEXTS)), X)
    assert len(set(extractor.feature_names_)) == X.shape[1]
    assert extractor.transform([]).shape == (0, X.shape[1])


def test_transform_learns_nothing(extractor):
    before = pickle.dumps(extractor.fit(TEXTS, LABELS))
    extractor.transform(["A MUCH LONGER text, with 1234567 new words!!!"])
    assert pickle.dumps(extractor) == before


def test_a_second_fit_forgets_the_first(extractor):
    once = dense(extractor.fit_transform(TEXTS, LABELS))
    extractor.fit(["OTHER WORDS HERE!!!!", "and 99999 more"], ["a", "b"])
    assert_allclose(dense(extractor.fit_transform(TEXTS, LABELS)), once)


@pytest.mark.parametrize("kind", [tuple, iter, np.array, lambda x: pd.Series(x, [7, 5, 3, 1])])
def test_any_sequence_of_texts_works(extractor, kind):
    expected = dense(extractor.fit_transform(TEXTS, LABELS))
    assert_allclose(dense(extractor.fit_transform(kind(TEXTS), kind(LABELS))), expected)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one text", "one string"),
        (pd.DataFrame({"text": TEXTS}), "DataFrame"),
        (pd.Series(["a", None, "b", "c"]), r"texts\[1\]"),
        (["a", "b", float("nan"), "c"], r"texts\[2\] is nan"),
        (tc.Corpus(TEXTS, LABELS), "Corpus"),
        (set(TEXTS), "set"),
        (np.array([TEXTS]), "shape"),
    ],
)
def test_what_is_not_a_list_of_texts_is_refused(extractor, texts, message):
    with pytest.raises(TypeError, match=message):
        extractor.fit(texts, LABELS)
    with pytest.raises(TypeError, match=message):
        extractor.fit(TEXTS, LABELS).transform(texts)


def test_transform_before_fit(extractor):
    with pytest.raises(RuntimeError, match=r"fit\(\)"):
        extractor.transform(TEXTS)


@pytest.mark.parametrize("wrap", [tc.LSA, tc.ChiSquareSelection, lambda x: tc.Joined(word=x)])
@pytest.mark.parametrize("inner", [100, tc.TfIdf, tc.NaiveBayes()])
def test_a_wrapper_says_that_it_needs_an_extractor(wrap, inner):
    with pytest.raises(TypeError, match=r"such as tc\.TfIdf\(\)"):
        wrap(inner).fit(TEXTS, LABELS)


def test_surface_features_count_what_a_reader_sees_and_scale_by_train():
    raw = tc.SurfaceFeatures(scale=False).fit_transform(["E\u0301té ٣!", "👩‍👩‍👧", ""])
    assert raw.tolist() == [[6, 1, 1, 1], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert tc.SurfaceFeatures().fit(["AB"]).transform(["ABCD11"]).tolist() == [[3, 0, 2, 2]]


def test_joined_is_its_parts_side_by_side():
    joined = tc.Joined(ours=tc.TfIdf(), theirs=CountVectorizer())
    blocks = [dense(part.fit_transform(TEXTS)) for part in (tc.TfIdf(), CountVectorizer())]
    assert_allclose(dense(joined.fit_transform(TEXTS)), np.hstack(blocks))
    assert {"ours: 6", "theirs: prize"} <= set(joined.feature_names_)


def test_joined_gives_every_part_the_labels():
    joined = tc.Joined(**{name: tc.ChiSquareSelection(tc.BagOfWords(), 2) for name in "ab"})
    assert joined.fit(TEXTS, iter(LABELS)).feature_names_[::2] == ["a: at", "b: at"]


@given(st.integers(0, 999), st.integers(2, 4))
def test_chi_square_equals_scikit_learns(seed, n_classes):
    rng = np.random.default_rng(seed)
    X, y = rng.poisson(0.3, (9, 6)) * rng.random((9, 6)), rng.permutation(9) % n_classes
    assert_allclose(chi_square(csr_array(X), y), np.nan_to_num(chi2(X, y)[0]), 0, 1e-9)


def test_selection_keeps_the_highest_scores_with_their_names(sms):
    bag = tc.BagOfWords()
    X = bag.fit_transform(sms.texts)
    selection = tc.ChiSquareSelection(tc.BagOfWords(), k=20)
    chosen = selection.fit_transform(sms.texts, sms.labels)
    assert_allclose(selection.scores_, np.sort(chi2(X, sms.labels)[0])[::-1][:20], 0, 1e-9)
    columns = [bag.vocabulary_[name] for name in selection.feature_names_]
    assert_allclose(dense(chosen), dense(X)[:, columns])


def test_selection_needs_labels_and_counts():
    with pytest.raises(TypeError, match="needs the labels"):
        tc.ChiSquareSelection(tc.TfIdf()).fit(TEXTS)
    with pytest.raises(TypeError, match="Chi-square needs one label a document"):
        tc.ChiSquareSelection(tc.TfIdf()).fit(TEXTS, [{label} for label in LABELS])
    with pytest.raises(ValueError, match="negative"):
        tc.ChiSquareSelection(tc.LSA(tc.TfIdf(), 4)).fit(TEXTS, LABELS)


def test_lsa_at_full_rank_is_the_exact_svd():
    X = dense(tc.TfIdf().fit_transform(TEXTS))
    lsa = tc.LSA(tc.TfIdf(), 4)
    Z = lsa.fit_transform(TEXTS)
    assert_allclose(lsa.singular_values_, np.linalg.svd(X, compute_uv=False), 0, 1e-9)
    assert_allclose(Z @ Z.T, X @ X.T, 0, 1e-9)
    with pytest.raises(ValueError, match="at most 4"):
        tc.LSA(tc.TfIdf(), 5).fit(TEXTS)


def test_lsa_finds_the_strongest_directions_of_a_corpus(sms):
    texts = sms.texts[:200]
    exact = np.linalg.svd(dense(tc.TfIdf().fit_transform(texts)), compute_uv=False)
    lsa = tc.LSA(tc.TfIdf(), 10).fit(texts)
    assert_allclose(lsa.singular_values_, exact[:10], rtol=0.02)
    assert_allclose(lsa.components_ @ lsa.components_.T, np.eye(10), 0, 1e-9)
    assert_allclose(tc.LSA(tc.TfIdf(), 10).fit(texts).components_, lsa.components_, 0, 1e-9)
