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
    train, test = tc.split(corpus, (0.7, 0.3), groups=corpus.groups)
    assert test.groups == [corpus.groups[row] for row in test.rows]
    assert not set(train.groups) & set(test.groups)


def test_groups_need_one_entry_a_document():
    assert tc.Corpus(["hi"], ["ham"]).groups is None
    with pytest.raises(ValueError, match="groups has 2"):
        tc.Corpus(["hi"], ["ham"], groups=["a", "b"])
