"""From a column of label cells to labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from typing import Any

from textclf_teach.base.labels import look_alikes
from textclf_teach.base.wording import excerpt, listed
from textclf_teach.data.reader.sheet import Sheet, as_text

MOST_CLASSES = 1000
SEPARATOR = re.compile(r"[,;|\n]")
PRINTED_LIST = re.compile(r"[\[{].*[\]}]|set\(\)", re.DOTALL)  # as pandas saves a list or a set
LIST_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([^,\s][^,]*)""")


def labels_in(cell: Any, multilabel: bool) -> list[str]:
    """Return a cell's labels: none if it is empty, and at most one unless `multilabel`.

    >>> labels_in("tax, law", multilabel=True), labels_in("['tax']", True), labels_in(" ", False)
    (['tax', 'law'], ['tax'], [])
    """
    if isinstance(cell, list):
        parts = [as_text(item) for item in cell]
    elif not multilabel:
        parts = [as_text(cell)]
    elif PRINTED_LIST.fullmatch(text := as_text(cell).strip()):
        parts = ["".join(item) for item in LIST_ITEM.findall(text.removeprefix("set")[1:-1])]
    else:
        parts = [part.strip() for part in SEPARATOR.split(text)]
    return [part for part in parts if part.strip()]


def is_multilabel(cells: list[Any], asked: bool | None, sheet: Sheet) -> bool:
    """Return whether cells hold several labels. Where they only seem to, the user must say."""
    has_lists = any(isinstance(cell, list) and len(cell) != 1 for cell in cells)
    if asked is False and has_lists:
        raise ValueError("The labels are lists, so they can only be read as multilabel.")
    if asked is not None or has_lists:
        return has_lists or bool(asked)
    distinct = {_key(as_text(cell)) for cell in cells}
    compound = sorted(label for label in distinct if SEPARATOR.search(label))
    pieces = Counter(_key(piece) for label in distinct for piece in labels_in(label, True))
    for label in compound:
        if any(pieces[_key(piece)] > 1 for piece in labels_in(label, True)):
            raise ValueError(
                f"The label {excerpt(label, 80)!r} looks like several labels. Pass --multilabel or "
                "multilabel=True to split such cells, or --single-label or multilabel=False "
                "to keep them whole. If it is no label at all, choose another column with --label."
            )
    if compound:
        sheet.notices.append(f"Each of these was read as one label: {listed(compound)}.")
    return False


def check_not_indicators(label_lists: list[list[str]]) -> None:
    """Refuse rows such as [0, 1, 0], which would pass for the two labels "0" and "1"."""
    repeats = any(len(set(own)) < len(own) for own in label_lists)
    if repeats and {label for own in label_lists for label in own} <= {"0", "1", "0.0", "1.0"}:
        raise ValueError("The labels look like rows of 0/1 indicators. List their names instead.")


def _key(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()


def usual_spellings(actual: list[str], predicted: list[str], sheet: Sheet) -> dict[str, str]:
    """Map labels that differ only by case or outer spaces to their commonest actual spelling."""
    variants = defaultdict(list)
    for label in dict(Counter(actual).most_common() + Counter(predicted).most_common()):
        variants[_key(label)].append(label)
    if len(variants) > MOST_CLASSES:
        raise ValueError(
            f"There are {len(variants):,} different labels, and the limit is {MOST_CLASSES:,}. "
            "If that is the wrong column, choose another with "
            + ("--predicted." if len(set(actual)) <= MOST_CLASSES else "--label or label=.")
        )
    _merge_retyped(variants, set(map(_key, actual)))
    merged = [group for group in variants.values() if len(group) > 1]
    for group in merged[:10]:
        sheet.notices.append(f"Merged the labels {listed(group)} as {group[0].strip()!r}.")
    if merged[10:]:
        sheet.notices.append(f"Merged the spellings of {len(merged) - 10} more labels likewise.")
    return {
        label: unicodedata.normalize("NFC", group[0]).strip()
        for group in variants.values()
        for label in group
    }


def _merge_retyped(variants: dict[str, list[str]], actual: set[str]) -> None:
    """Count the prediction 1.0 or True as the label 1, where it can mean no other."""
    for group in look_alikes(variants):
        if len(meant := actual.intersection(group)) == 1:
            variants[min(meant)] += [
                x for key in group if key not in meant for x in variants.pop(key)
            ]
