"""From a text to its tokens, and from tokens to n-grams."""

import unicodedata

import regex

# A pattern for the `regex` package, which unlike `re` counts vowel signs as part of a word.
TOKEN = regex.compile(
    r"""
      \w [\w']* (?<! ')    # a letter or digit, then more of them or apostrophes, not ending in '
    | (?= [\p{So}\p{ExtPict}\p{Sc}] ) \X    # or, if a symbol, emoji or currency is next, all of it
    """,
    regex.VERBOSE,
)

SAME_SPELLING = [
    ("’", "'"),
    ("ʼ", "'"),
    ("i\u0307", "i"),  # Turkish has İ and ı. Without knowing the language,
    ("ı", "i"),  # the only way to match a word with its capitals is one i for all
    ("\u00ad", ""),  # an invisible hyphenation point
    ("\ufe0f", ""),  # an invisible request to draw a symbol in colour
]


def normalize(text: str) -> str:
    """Return the text in lower case, with one spelling for what can be typed in several ways.

    >>> normalize("CAN’T") == "can't" and normalize("Cafe\u0301") == "café"
    True
    """
    if text.isascii():  # no accents and no curly quotes, so there is only one spelling
        return text.lower()
    text = unicodedata.normalize("NFD", text).casefold()  # é as e and an accent; É as é
    for variant, usual in SAME_SPELLING:
        text = text.replace(variant, usual)
    return unicodedata.normalize("NFC", text)  # é as one character again


def tokenize(text: str) -> list[str]:
    """Return a text's words, numbers and symbols, in lower case and without punctuation.

    >>> tokenize("Can't make it 👍 Owe you £5!")
    ["can't", 'make', 'it', '👍', 'owe', 'you', '£', '5']
    """
    if not isinstance(text, str):
        raise TypeError(f"tokenize takes one string, not {type(text).__name__}.")
    return TOKEN.findall(normalize(text), concurrent=False)  # every match; the flag is for speed


def word_ngrams(tokens: list[str], n: int) -> list[str]:
    """Return every run of n neighbouring tokens.

    >>> word_ngrams(["not", "so", "good"], 2)
    ['not so', 'so good']
    """
    if n == 1:
        return tokens
    return [" ".join(tokens[start : start + n]) for start in range(len(tokens) - n + 1)]


def character_ngrams(text: str, n: int) -> list[str]:
    """Return every run of n neighbouring characters.

    >>> character_ngrams("prize", 3)
    ['pri', 'riz', 'ize']
    """
    return [text[start : start + n] for start in range(len(text) - n + 1)]
