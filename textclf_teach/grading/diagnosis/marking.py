"""From an answer's results, as plain data, to a score and a sentence of feedback."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from textclf_teach.base.wording import counted
from textclf_teach.grading.diagnosis.slips import common_slip
from textclf_teach.grading.questions.answers import Result, results_of
from textclf_teach.grading.questions.plain import decode, is_plain, same, written
from textclf_teach.grading.questions.question import Keyless, Question

RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"
DIFFERENT = "different from the solution"
MARKED_LATER = "Answered. Whether it is right is only marked after you hand it in."


@dataclass(frozen=True)
class Verdict:
    """`status` is "right", "wrong" or "not attempted". `misconception` is the advice, if any.

    A `provisional` verdict comes from a handout, and says only that there is an answer.
    """

    status: str
    score: float
    feedback: str
    misconception: str = ""
    provisional: bool = False


def mark(
    question: Question, results: list[Result], visible: list[Any], hidden: Sequence[Any] = ()
) -> Verdict:
    """Judge the results for the visible cases and then the hidden ones, which are never shown.

    A partly right function earns points × the share of visible cases × the share of hidden ones,
    so one that has memorised the visible cases earns nothing.
    """
    if not results:
        stub = ", take out `raise NotImplementedError`," if visible else ""
        todo = f"Write `{question.id}`{stub} and run its cell."
        return Verdict(NOT_ATTEMPTED, 0, f"Not attempted. {todo}")
    library = next((result["library"] for result in results if "library" in result), None)
    if library and question.from_scratch:
        reason = f"This one is to be written from scratch, but your function calls {library}."
        return Verdict(WRONG, 0, f"{reason} Plain Python and numpy are allowed.")
    cases = [*visible, *hidden]
    expected = expected_results(question, cases)
    faults = _faults(question, results, expected, cases)
    if not any(faults):
        if isinstance(question, Keyless):
            return Verdict(RIGHT, question.points, MARKED_LATER, provisional=True)
        checked = f"Passes on all {counted(len(cases), 'input')}." if cases else "Passes."
        return Verdict(RIGHT, question.points, f"{checked} {question.explanation}".strip())

    advice = _advice(question, results, faults, expected, cases)
    first = next(position for position, fault in enumerate(faults) if fault)
    if not cases:
        lines = [advice or _value_feedback(question, results[0], faults[0])]
    elif first < len(visible):
        example = _example(question, cases[first], results[first], expected[first], faults[first])
        lines = [advice or common_slip(results[: len(visible)], expected[: len(visible)]), example]
    else:
        lines = [advice, "It is right on the inputs that `check` uses, but not on fresh ones."]
    seen, fresh = faults[: len(visible)], faults[len(visible) :]
    score = (
        math.floor(100 * question.points * _share_right(seen) * _share_right(fresh) + 1e-9) / 100
    )
    if score and hidden:
        lines.append(
            f"Partial credit: {question.points:g} × {seen.count('')}/{len(seen)} of the inputs "
            f"that `check` uses × {fresh.count('')}/{len(fresh)} of the fresh ones."
        )
    return Verdict(WRONG, score, "\n".join(filter(None, lines)), advice)


def expected_results(question: Question, cases: list[Any]) -> list[Result]:
    """Return the solution's results, or raise if answers could not be marked against them."""
    expected = results_of(question.solution, cases)
    if not expected:
        raise ValueError(f"The solution of {question.id} is not written yet.")
    for result in expected:
        if "error" in result:
            raise ValueError(f"The solution of {question.id} fails: {result['message']}.")
        if question.judge is None and not is_plain(result["value"]):
            raise ValueError(
                f"The solution of {question.id} gives {written(decode(result['value']))}, which "
                "cannot be compared. Ask for numbers, strings, or collections of them."
            )
    return expected


def _share_right(faults: list[str]) -> float:
    return faults.count("") / len(faults) if faults else 1.0


def _faults(
    question: Question, results: list[Result], expected: list[Result], cases: list[Any]
) -> list[str]:
    """Return what is wrong with each result, or "" where nothing is."""

    def fault(result: Result, right: Result, case: Any) -> str:
        if "error" in result:
            return str(result["error"])
        if question.judge is None:
            return "" if _agree(result, right, question.tolerance) else DIFFERENT
        try:
            return question.judge(decode(result["value"]), *decode(case, exact=True)) or ""
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return "That is not the form that the question asks for."

    return [fault(*each) for each in zip(results, expected, cases or [[]], strict=True)]


def _agree(a: Result, b: Result, tolerance: float) -> bool:
    if "error" in a or "error" in b:
        return a.get("error") == b.get("error")
    return same(decode(a["value"]), decode(b["value"]), tolerance)


def _advice(
    question: Question,
    results: list[Result],
    faults: list[str],
    expected: list[Result],
    cases: list[Any],
) -> str:
    """Return the advice of the misconception that behaves just as this answer does."""
    for misconception in question.misconceptions:
        theirs = results_of(misconception.answer, cases)
        if question.judge is not None:  # many answers are wrong in the same way
            matches = _faults(question, theirs, expected, cases) == faults
        else:
            pairs = zip(results, theirs, strict=True)
            matches = all(_agree(ours, other, question.tolerance) for ours, other in pairs)
        if matches:
            return misconception.advice
    return ""


def _value_feedback(question: Question, result: Result, fault: str) -> str:
    """Return what is wrong with a value, without giving the right one away."""
    if question.judge or "error" in result:
        return fault
    got, right = decode(result["value"]), decode(results_of(question.solution, [])[0]["value"])
    if isinstance(right, bool):
        if not isinstance(got, bool):
            return f"The answer is True or False, but yours is {written(got)}."
    elif isinstance(right, int | float):
        if not isinstance(got, int | float):
            quotes = " Quotes make it text." * isinstance(got, str)
            return f"The answer is one number, but yours is {written(got)}.{quotes}"
    elif type(got) is not type(right) and not (isinstance(right, set) and isinstance(got, list)):
        return f"The answer is a {type(right).__name__}, but yours is {written(got)}."
    numbers = _numbers_side_by_side(got, right)
    if numbers and all(0 < b <= 1 and same(a / 100, b, question.tolerance) for a, b in numbers):
        return "That is a percentage. Give it as a fraction of 1."
    if numbers and all(
        isinstance(b, float) and math.isclose(a, b, rel_tol=0.02) for a, b in numbers
    ):
        return f"{written(got)} is close, but not close enough. Check the method, and round last."
    return f"{written(got)} is not right."


def _numbers_side_by_side(got: Any, right: Any) -> list[tuple[float, float]]:
    """Return the pairs to compare if both are a number, or equally long lists of numbers."""
    got, right = (each if isinstance(each, list) else [each] for each in (got, right))
    are_numbers = all(type(each) in (int, float) for each in got + right)
    return list(zip(got, right, strict=True)) if are_numbers and len(got) == len(right) else []


def _example(question: Question, case: Any, result: Result, right: Result, fault: str) -> str:
    """Return a failing call, with what was expected and what came back."""
    arguments = ", ".join(written(argument) for argument in decode(case, exact=True))
    lines = [f"  call:      {question.id}({arguments})"]
    if question.judge is None:
        lines.append(f"  expected:  {written(decode(right['value']))}")
    if "error" in result:
        lines.append(f"  raised:    {result['error']}: {result['message']}")
    else:
        lines.append(f"  got:       {written(decode(result['value']))}")
        lines += [f"  problem:   {fault}"] * bool(question.judge)
    return "\n".join(lines)
