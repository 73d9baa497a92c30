"""Advice for slips that can spoil the answer to any question."""

import json
import re

from textclf_teach.grading.questions.answers import Result
from textclf_teach.grading.questions.plain import decode, same

NEEDS_ARRAY = re.compile(
    r"indices must be .* not tuple|for @: 'list'"
    r"|'list' object has no attribute '(T|shape|sum|mean|max|min|argmax|argmin|dot|astype)'"
)


def common_slip(results: list[Result], expected: list[Result]) -> str:
    """Return advice that fits these wrong results whatever was asked, or ""."""
    if any(NEEDS_ARRAY.search(result.get("message", "")) for result in results):
        return "The arguments are plain lists. To use numpy on one, call np.array() on it first."
    if any(result.get("error") == "ZeroDivisionError" for result in results):
        return "Some input makes a denominator zero. What should the answer be then?"
    if any("error" in result for result in results):
        return ""
    if all(result["value"] is None for result in results):
        return "Your function returns nothing. Is a `return` missing?"
    if any(re.search(r"\bNaN\b", json.dumps(result["value"])) for result in results):
        return "nan comes of a sum such as 0 / 0. What should the answer be for that input?"
    pairs = zip(results, expected, strict=True)
    if all(same(decode(got["value"]), decode(right["value"]), 0.0051) for got, right in pairs):
        return "Every result is very nearly right. If you round anything, leave that out."
    return ""
