"""From a file's bytes to its text."""

import codecs
import re

from textclf_teach.base.wording import counted, excerpt

BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
# What spreadsheets and editors wrote before UTF-8, commonest first.
LEGACY = [
    *"cp1252 mac_roman cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8_r".split(),
    *"cp932 gb18030 big5 cp949 euc_jp".split(),
]
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
KANA = re.compile("[ぁ-ヶ]")
BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
# In Western text, accents come singly or in pairs, and symbols do not sit inside words.
NOT_WESTERN = re.compile(r"[^\x00-\x7f]{4}|[a-z]([À-ÞŠŒŽŸ]|[¡-¬®-³µ-¿ƒ†-‰ˆ‹›˜™][a-z])|\ufffd")
WESTERN_ONLY = re.compile(r"[\x00-\x7fÀ-ÿŒœ‘’“”–—…£€«»¿¡°\xa0]*")


def check_encoding(encoding: str | None) -> None:
    """Raise unless this names a text encoding, or is None."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try utf-8 or cp1252.") from None


def decoded(content: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """Return the text with every line ending as a line feed, and a notice if that took a guess."""
    notice = ""
    try:
        text = content.decode(encoding or _unicode_encoding(content))
    except UnicodeDecodeError as error:
        if encoding or _unicode_encoding(content) != "utf-8":
            raise ValueError(
                f"{name} is not valid {error.encoding} text at byte {error.start:,}. "
                "It may be binary, cut short, or in another encoding."
            ) from None
        _check_is_text(content[:10_000].decode("latin-1"), name)
        text, notice = _guessed(content)
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    _check_is_text(text[:10_000], name)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), notice


def _unicode_encoding(content: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = content[0:2000:2].count(0), content[1:2000:2].count(0)
    if max(even, odd) > max(len(content[:2000]) / 20, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"  # ASCII has a zero in every pair
    return "utf-8"


def _check_is_text(start: str, name: str) -> None:
    if start.startswith("%PDF-") or len(NOT_TEXT.findall(start)) > max(2, len(start) / 100):
        raise ValueError(f"{name} is a binary file, not text. Save the data as CSV or xlsx.")


def _guessed(content: bytes) -> tuple[str, str]:
    text = content.decode("utf-8", errors="surrogateescape")
    n_bad = len(UNDECODED_BYTE.findall(text))
    if len(text) - len(text.encode("ascii", errors="ignore")) >= 2 * n_bad:
        text = UNDECODED_BYTE.sub(lambda bad: _western(bytes([ord(bad[0]) - 0xDC00])), text)
        return text, f"The file is UTF-8 but for {counted(n_bad, 'byte')}, read as cp1252."
    encoding = _legacy_encoding(content[:200_000].rpartition(b"\n")[0] or content[:200_000])
    text = content.decode(encoding, "replace")
    first = found.start() if (found := BEYOND_ASCII.search(text)) else 0
    example = excerpt(text[max(0, first - 10) : first + 20])
    return text, (
        f"The file is not UTF-8, and was read as {encoding}. If {example!r} looks wrong, "
        "name another encoding with --encoding or encoding=."
    )


def _legacy_encoding(sample: bytes) -> str:
    """Return cp1252, by far the commonest, unless the text makes no sense in it."""
    from charset_normalizer import from_bytes

    if not (oddities := NOT_WESTERN.findall(_western(sample))):
        return "cp1252"
    mac = sample.decode("mac_roman")  # what Excel on a Mac writes
    if WESTERN_ONLY.fullmatch(mac) and not NOT_WESTERN.search(mac):
        return "mac_roman"
    n_high = len(BEYOND_ASCII.findall(_western(sample)))
    for encoding in ("cp932", "euc_jp"):  # short Japanese texts are often taken for Korean
        if len(KANA.findall(sample.decode(encoding, "replace"))) > n_high / 4:
            return encoding
    matches = list(from_bytes(sample, cp_isolation=LEGACY, threshold=0.5))
    western = [match for match in matches if "cp1252" in match.could_be_from_charset]
    if len(oddities) > n_high / 10:  # too many to be slips
        matches = [match for match in matches if match not in western]
    elif western and western[0].chaos <= matches[0].chaos:
        return "cp1252"
    return matches[0].encoding if matches else "cp1252"


def _western(content: bytes) -> str:
    return content.decode("cp1252", errors="replace")
