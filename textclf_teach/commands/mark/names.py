"""Taking a student's names and ids out of what a marker reads."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePosixPath

from textclf_teach.grading.questions.givens import STUDENT_ID, normal_id
from textclf_teach.grading.results.record import Entry

Mask = Callable[[str], str]

HIDDEN = "[hidden]"
ID_LINE = re.compile(rf"(?m)^([ \t`]*{STUDENT_ID}[ \t]*(?::[^=\n]*)?=(?!=))[^;\n]*")
START, END = r"(?<![^\W_])", r"(?![^\W_])"  # of a word, which an underscore ends too


def mask_of(entry: Entry, roster: list[list[str]]) -> Mask:
    """Return a function that hides whatever the record knows this student to be called."""
    own = {entry.student, entry.lms_id} - {""}
    rows = [row for row in roster if own.intersection(row)]
    names = frozenset(own.union(*rows))
    used = entry.graded.student_id if entry.graded else ""
    pattern = _pattern(names, frozenset({used, entry.file, PurePosixPath(entry.file).name}))
    return lambda text: pattern.sub(HIDDEN, ID_LINE.sub(rf"\1 {HIDDEN}", text))


@lru_cache(maxsize=4096)
def _pattern(names: frozenset[str], others: frozenset[str]) -> re.Pattern[str]:
    """Match any of these whole, or one word of a name if it has a capital or is part of a path.

    A short number is more likely to be an answer than an id, and "will" a verb than a name.
    """
    wholes = [
        f"0*{normal_id(each)}" if each.isdecimal() else f"(?i:{re.escape(each)})"
        for each in sorted(names | others, key=len, reverse=True)
        if len(each) >= (4 if each.isdecimal() else 2)
    ]
    words = {word for name in names for word in re.findall(r"[^\W\d_]{2,}", name)}
    parts = [
        rf"{w.capitalize()}|{w.upper()}|(?<=[/\\_])(?i:{w})|(?i:{w})(?=[/\\_@])" for w in words
    ]
    return re.compile(rf"{START}(?<!\d\.)(?:{'|'.join([*wholes, *parts]) or '(?!)'}){END}")
