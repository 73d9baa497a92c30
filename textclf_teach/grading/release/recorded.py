"""The students' copy of an instructor's questions: recorded examples, and no solutions.

A function keeps its visible inputs, and what the solution and each misconception return for them.
A value, or anything with a judge, would be given away by its check, so that check only confirms
that there is an answer.
"""

import json
from collections.abc import Callable
from typing import Any

from textclf_teach.grading.diagnosis.marking import MARKED_LATER, expected_results
from textclf_teach.grading.questions.answers import Result, results_of
from textclf_teach.grading.questions.plain import decode, encode
from textclf_teach.grading.questions.question import Misconception, Question
from textclf_teach.grading.release.notebooks import FORMAT

TEMPLATE = '''"""The checks for this assignment. Keep this file beside the notebook."""

from textclf_teach.grading.release.recorded import replayed

QUESTIONS = replayed({record!r})
'''


def recorded_source(questions: dict[str, Question]) -> str:
    """Return a Python file that can stand in for the instructor's."""
    records = []
    for question in questions.values():
        cases = question.cases()
        record = {name: getattr(question, name) for name in ("id", "points", "from_scratch")}
        record |= {"hints": list(question.hints), "tolerance": question.tolerance, "cases": cases}
        if cases and question.judge is None:
            record["expected"] = expected_results(question, cases)
            record["misconceptions"] = [
                [[_bare(result) for result in results_of(each.answer, cases)], each.advice]
                for each in question.misconceptions
            ]
        records.append(record)
    return TEMPLATE.format(record=json.dumps({"format": FORMAT, "questions": records}))


def is_recorded(source: str) -> bool:
    """Return whether a file of questions is a students' copy."""
    return "QUESTIONS = replayed(" in source


def _bare(result: Result) -> Result:
    """Return a result without its error message, which quotes the instructor's code."""
    return {key: value for key, value in result.items() if key != "message"}


def replayed(text: str) -> list[Question]:
    """Return the questions that `recorded_source` wrote down. Released files call this."""
    data = json.loads(text)
    if data["format"] > FORMAT:
        raise ValueError("These checks were made by a newer textclf_teach. Upgrade to use them.")
    return [_question(**record) for record in data["questions"]]


def _question(
    cases: list[Any],
    expected: list[Result] | None = None,
    misconceptions: list[Any] | None = None,
    **fields: Any,
) -> Question:
    if cases:
        fields["inputs"] = lambda _: [tuple(decode(case, exact=True)) for case in cases]
    if expected is None:
        solution = (lambda *_: None) if cases else None
        return Question(
            solution=solution, judge=lambda *_: None, explanation=MARKED_LATER, **fields
        )
    wrong = [
        Misconception(_replay(cases, results), advice) for results, advice in misconceptions or []
    ]
    return Question(solution=_replay(cases, expected), misconceptions=wrong, **fields)


def _replay(cases: list[Any], results: list[Result]) -> Callable[..., Any]:
    by_case = dict(zip(map(json.dumps, cases), results, strict=True))  # 1, 1.0 and True differ

    def function(*arguments: Any) -> Any:
        result = by_case[json.dumps(encode(list(arguments)))]
        if "error" in result:
            raise type(result["error"], (Exception,), {})
        return decode(result["value"])

    return function
