"""`check`, `hint` and `load_givens`, as a student calls them in a notebook."""

import os
import sys
from collections.abc import Callable

from textclf_teach.base import checks
from textclf_teach.grading.diagnosis.marking import RIGHT, WRONG, mark
from textclf_teach.grading.questions.answers import results_of
from textclf_teach.grading.questions.givens import STUDENT_ID, Givens, all_drawn, normal_id
from textclf_teach.grading.questions.question import Question, draws_of, load_questions

IN_GRADER = "TEXTCLF_SUBMISSION"  # set in a grader's kernels, where the grader does the checking


class CheckFailed(AssertionError):
    """An answer is missing or wrong. It is an exception so that nbval and nbgrader see it."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone: the fault is not in the check."""
        return [str(self)]


def load_checks(questions: str) -> tuple[Callable[[str], None], Callable[..., None]]:
    """Return `check` and `hint` for the questions in a .py file, or in a module."""
    if IN_GRADER in os.environ:
        return (lambda *_: None), (lambda *_, **__: None)
    by_id = load_questions(questions)

    def named(name: str) -> Question:
        if not isinstance(name, str):
            raise TypeError(f'Put the name in quotes, as in check("{next(iter(by_id))}").')
        checks.check_choice("The question's name", name, by_id)
        return by_id[name]

    def check(name: str) -> None:
        """Try the function or variable of this name, and say what is wrong with it."""
        __tracebackhide__ = True
        question, notebook = named(name), sys._getframe(1).f_globals
        if question.givens:
            question = question.for_student(_entered(notebook.get(STUDENT_ID)))
        answer, cases = notebook.get(name, ...), question.cases()
        verdict = mark(question, results_of(answer, cases, question.from_scratch), cases)
        if verdict.status == RIGHT:
            print(f"✓ {name}: {verdict.feedback}")
        elif verdict.status == WRONG:
            offer = f'\nStuck? Run hint("{name}") in a new cell.' if question.hints else ""
            raise CheckFailed(f"✗ {name}: not right yet.\n{verdict.feedback}{offer}")
        else:
            raise CheckFailed(f"○ {name}: {verdict.feedback}")

    def hint(name: str, number: int = 1) -> None:
        """Print a hint. Higher numbers give more away."""
        hints = named(name).hints
        checks.check_whole("number", number, 1)
        if number > len(hints):
            print(f"{name} has no {'more ' * bool(hints)}hints.")
            return
        more = f'\nFor more, run hint("{name}", {number + 1}).' if number < len(hints) else ""
        print(f"Hint {number} of {len(hints)}: {hints[number - 1]}{more}")

    return check, hint


def load_givens(questions: str, student_id: str | int) -> Givens:
    """Return this student's own givens for the questions in a .py file, or in a module."""
    __tracebackhide__ = True
    return Givens(**all_drawn(draws_of(load_questions(questions)), _entered(student_id)))


def _entered(student_id: object) -> str:
    if not normal_id(student_id):
        raise CheckFailed(
            f'○ Enter your student id in quotes, as in {STUDENT_ID} = "ab1234", and run that '
            "cell. Your own numbers are drawn from it."
        )
    return normal_id(student_id)
