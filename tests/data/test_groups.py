import pytest

import textclf_teach as tc


def test_a_column_of_groups_stays_in_step_with_skipped_rows_and_with_parts(tmp_path):
    rows = [f"message number {n} here,{'ab'[n % 2]},c{n // 4}" for n in range(40)]
    path = tmp_path / "tickets.csv"
    path.write_text(
        "\n".join(["message,category,customer", ",a,c0", "no owner,a,", *rows]), "utf-8"
    )
    with pytest.warns(UserWarning, match="Rows with no (text|group), skipped: 1"):
        corpus = tc.read_corpus(path, groups="customer")
    assert corpus.groups == [f"c{n // 4}" for n in range(40)]
    train, test = tc.split(corpus, (0.7, 0.3))
    assert test.groups == [corpus.groups[row] for row in test.rows]
    assert not set(train.groups) & set(test.groups)


def test_groups_need_one_entry_a_document():
    assert tc.Corpus(["hi"], ["ham"]).groups is None
    with pytest.raises(ValueError, match="groups has 2"):
        tc.Corpus(["hi"], ["ham"], groups=["a", "b"])


@pytest.fixture
def by_customer():
    """A corpus whose labels can be told from the customer's name, and from nothing else."""
    customers = [n // 10 for n in range(400)]
    texts = [f"ticket {row} from c{n}" for row, n in enumerate(customers)]
    return tc.Corpus(texts, ["ab"[n % 2] for n in customers], groups=customers)


@pytest.mark.parametrize("k", [None, 3])
def test_the_pipeline_keeps_a_corpus_s_groups_together_unasked(by_customer, k):
    result = tc.train_and_evaluate(by_customer, tc.BagOfWords(), tc.NaiveBayes, k=k)
    assert not any(tc.audit(*result.parts.values()).shared_groups.values())
    assert max(result.test.accuracy(), result.candidates[0].macro_f1) <= 0.5


def test_the_audit_sees_a_corpus_s_groups_unasked(by_customer):
    parts = tc.split(by_customer, (0.8, 0.2), groups=range(len(by_customer)))
    assert tc.audit(*parts).shared_groups == {"test": sorted(set(parts[1].groups))}


def test_a_column_s_name_is_sent_to_the_reader(by_customer):
    with pytest.raises(ValueError, match=r"read_corpus\(groups=\)"):
        tc.split(by_customer, groups="customer")
