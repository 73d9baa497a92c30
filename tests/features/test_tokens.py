import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textclf_teach as tc


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("मुझे किताब पसंद है", ["मुझे", "किताब", "पसंद", "है"]),
        ("1 star", ["1", "star"]),
        ("5 star", ["5", "star"]),
        ("👍👎", ["👍", "👎"]),
        ("win‼\ufe0f a↔\ufe0fb", ["win", "‼", "a", "↔", "b"]),
        ("can't can’t can", ["can't", "can't", "can"]),
        ("'quoted' ‘too’ dogs'", ["quoted", "too", "dogs"]),
        ("£5, $6!", ["£", "5", "$", "6"]),
        ("ok👍🏽👩‍👩‍👧🇨🇭", ["ok", "👍🏽", "👩‍👩‍👧", "🇨🇭"]),
        ("می‌خواهم", ["می‌خواهم"]),
        ("a\x00b\tc\xa0d", ["a", "b", "c", "d"]),
        ("", []),
        (" ?! ", []),
    ],
)
def test_tokens(text, tokens):
    assert tc.tokenize(text) == tokens


@pytest.mark.parametrize(
    "spellings",
    [
        "caf\u00e9 cafe\u0301 CAF\u00c9 CAFE\u0301",
        "привет ПРИВЕТ",
        "οδός ΟΔΌΣ",
        "straße STRASSE",
        "istanbul İSTANBUL",
        "ılık ILIK",
        "prize pri\u00adze",
        "❤ ❤\ufe0f",
    ],
)
def test_one_word_gives_one_token(spellings):
    tokens = tc.tokenize(spellings)
    assert tokens == [tokens[0]] * len(spellings.split())


@pytest.mark.parametrize("text", ["我喜欢这本书", "ฉันชอบหนังสือเล่มนี้", "この本が好きです"])
def test_scripts_without_spaces_lose_no_character(text):
    assert "".join(tc.tokenize(text)) == text


@given(st.text())
def test_composed_and_decomposed_texts_agree(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert tc.tokenize(composed) == tc.tokenize(decomposed)


@pytest.mark.parametrize("value", [None, ["a list"], b"bytes"])
def test_only_a_string_is_tokenized(value):
    with pytest.raises(TypeError, match="one string"):
        tc.tokenize(value)
