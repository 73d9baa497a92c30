"""The audit, the search for duplicates under it, and the sealed test set."""

import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import textclf_teach as tc
from textclf_teach.splitting import duplicates

OFFER = "You have won a brand new kettle! Call our claims line before Friday and quote code"


def test_twins_are_counted_and_can_be_kept_together():
    corpus = tc.Corpus([f"text {n}" for n in range(50)] * 2, ["a", "b"] * 50)
    train, test = tc.split(corpus, (0.8, 0.2))
    overlap = [text for text in test.texts if text in train.texts]
    assert overlap
    assert tc.audit(train, test).duplicates == {"test": overlap}
    assert 'groups="duplicates"' in repr(tc.audit(train, test))
    train, test = tc.split(corpus, (0.8, 0.2), groups="duplicates")
    assert tc.audit(train, test).clean
    assert (len(train), len(test)) == (80, 20)


def test_each_kind_of_leak_is_found_in_its_part():
    corpus = tc.Corpus(
        [f"{OFFER} 11", "Café at six", "ok", f"{OFFER} 12", "fine", "CAFE\u0301  at six", "fine"],
        ["spam", "ham", "ham", "spam", "ham", "ham", "ham"],
    )
    found = tc.audit(corpus[:3], corpus[3:5], corpus[5:], groups=list("abcdeaf"))
    assert found.duplicates == {"dev": [], "test": corpus.texts[5:]}
    assert found.near_duplicates == {"dev": [f"{OFFER} 12"], "test": []}
    assert found.shared_groups == {"dev": [], "test": ["a"]}
    assert found.missing_classes == {"train": [], "dev": [], "test": ["spam"]}
    assert found.conflicts == []
    assert not found.clean


@pytest.mark.parametrize("labels", [["a", "b", "a"], [{"a"}, {"a", "b"}, set()]])
def test_conflicting_labels(labels):
    assert tc.audit(tc.Corpus(["hi", "Hi", "bye"], labels)).conflicts == ["hi"]


def test_groups_must_belong_to_the_split(sms):
    with pytest.raises(ValueError, match="one entry for each document"):
        tc.audit(*tc.split(sms), groups=[1, 2, 3])
    with pytest.raises(ValueError, match="train, dev, test"):
        tc.audit()


@pytest.mark.parametrize("seed", range(3))
def test_near_duplicates_against_every_pair(sms, seed):
    rng, texts = np.random.default_rng(seed), ["", " ", "a", "\ud83d"]
    for text in sms.texts[seed::12]:
        for cut in rng.integers(len(text), size=4):
            texts.append(text[:cut] + "#" + text[cut + rng.integers(3) :])
    plain = map(duplicates.canonical, texts)
    pieces = [{text[i : i + 5] for i in range(max(1, len(text) - 4))} for text in plain]
    near = np.zeros((len(texts), len(texts)), dtype=bool)
    for (i, a), (j, b) in combinations(enumerate(pieces), 2):
        near[i, j] = len(a & b) / len(a | b) >= 0.8
    _, component = connected_components(near)
    group = np.array(duplicates.near_duplicate_groups(texts))
    assert near.sum() > 50
    assert (component[group] == component).all()  # no link is invented
    assert np.mean([group[i] == group[j] for i, j in np.argwhere(near)]) >= 0.99


def test_comparisons_grow_with_the_texts_not_with_the_pairs(monkeypatch):
    compared, jaccard = [], duplicates.jaccard
    monkeypatch.setattr(duplicates, "jaccard", lambda a, b: compared.append(1) or jaccard(a, b))
    codes = np.random.default_rng(0).integers(10**17, size=500)
    duplicates.near_duplicate_groups([f"{OFFER} {code}" for code in codes])
    assert 0 < len(compared) <= duplicates.BANDS * len(codes)


def test_a_split_by_near_duplicates_passes_the_audit(sms):
    texts = sms.texts[:200] + [f"{text}!" for text in sms.texts[:200]]
    corpus = tc.Corpus(texts, sms.labels[:200] * 2)
    assert len(tc.audit(*tc.split(corpus)).near_duplicates["test"]) > 10
    assert tc.audit(*tc.split(corpus, groups="near-duplicates")).clean


def test_a_sealed_test_set_opens_once(sms):
    sealed = tc.SealedTestSet(sms[:10])
    assert (len(sealed), repr(sealed)) == (10, "A test set of 10 documents, sealed")
    assert sealed.open() == sms[:10]
    with pytest.raises(RuntimeError, match=r"used already.*too hopeful.*on dev"):
        sealed.open()


def test_one_split_keeps_customers_and_copies_together_as_the_audit_advises():
    texts = [f"{n * 7919 % 1000:x}" for n in [*range(150), *range(0, 100, 2)]]
    corpus = tc.Corpus(texts, ["a", "b"] * 100, groups=[row // 2 for row in range(200)])
    corpus.labels[150:] = corpus.labels[:100:2]
    by_customer = tc.audit(*tc.split(corpus))
    assert any(by_customer.duplicates.values())
    assert 'both groups and copies on one side, split again with groups="duplicates"' in repr(
        by_customer
    )
    assert tc.audit(*tc.split(corpus, groups="duplicates")).clean


def test_a_text_that_links_every_customer_is_named_as_the_cause():
    texts = ["ok" if row % 2 and row < 80 else f"text {row}" for row in range(100)]
    corpus = tc.Corpus(texts, ["a"] * 100, groups=[row // 2 for row in range(100)])
    with pytest.warns(UserWarning, match="link most of the corpus's groups"):
        tc.split(corpus, groups="duplicates")


@pytest.mark.filterwarnings("ignore:Too few documents")
def test_stratifying_is_advised_only_where_it_would_help():
    texts = [f"{n * 7919 % 1000:x}" for n in range(100)]
    rare = tc.audit(*tc.split(tc.Corpus(texts, ["a"] * 98 + ["b"] * 2)))
    assert "stratify" not in repr(rare)
    assert "To judge 'b', collect more" in repr(rare)
    corpus = tc.Corpus(texts, ["b"] * 20 + ["a"] * 80)
    assert "stratify" in repr(tc.audit(corpus[:80], corpus[80:]))


def test_one_huge_text_is_audited_in_little_memory(sms):
    letters = np.random.default_rng(0).integers(97, 123, 5 * 10**6, np.uint8).tobytes().decode()
    train, test = tc.Corpus([letters], ["ham"]), sms[:300]
    tracemalloc.start()
    tc.audit(train, test)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
