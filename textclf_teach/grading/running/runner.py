"""Grading one notebook: run its cells, ask for each answer, and mark what comes back."""

import re
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field
from threading import Event

from textclf_teach.grading.diagnosis.marking import WRONG, Verdict, mark
from textclf_teach.grading.questions.question import Question
from textclf_teach.grading.release.notebooks import (
    CHECK_CALL,
    Assignment,
    code_cells,
    parse_notebook,
)
from textclf_teach.grading.running.causes import Causes, setting
from textclf_teach.grading.running.faults import GraderFailed
from textclf_teach.grading.running.kernel import Limits
from textclf_teach.grading.running.outputs import Output
from textclf_teach.grading.running.session import Answer, Session


@dataclass(frozen=True)
class Graded:
    """A verdict for each question or, in `problem`, why there can be none.

    doubts: why lost points may not be the student's fault, for the instructor.
    outputs: what each of the cells that were asked for showed, by its number.
    """

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    printed: str = ""
    problem: str = ""
    max_score: float = 0
    doubts: list[str] = field(default_factory=list)
    outputs: dict[int, list[Output]] = field(default_factory=dict)

    @property
    def score(self) -> float:
        """The points earned."""
        return round(sum(verdict.score for verdict in self.verdicts.values()), 2)


def is_another_notebook(cells: dict[int, str], ids: set[str]) -> bool:
    """Return whether this is something else, such as last week's exercise or the lesson."""
    code = "\n".join(cells.values())
    checked = set(CHECK_CALL.findall(code))
    answered = {name for name in ids if re.search(rf"(?m)^\s*{setting(name)}", code)}
    if checked:
        return len(checked - ids) > len(checked & ids) and answered != ids
    return "load_checks" not in code and len(answered) < len(ids) / 2


def grade_notebook(
    content: bytes,
    assignment: Assignment,
    limits: Limits,
    seed: int | None = None,
    cancel: Event | None = None,
    shown_cells: Collection[int] = (),
) -> Graded:
    """Return the verdicts on a notebook. With a seed, functions also meet fresh, hidden inputs."""
    try:
        notebook = parse_notebook(content)
    except ValueError as error:
        return Graded(problem=str(error))
    cells, questions = code_cells(notebook), assignment.questions
    if is_another_notebook(cells, set(questions)):
        return Graded(problem=f"its questions are not those of {assignment.path.name}")
    try:
        with closing(Session(assignment.data_files, limits, cancel or Event())) as session:
            session.run_cells(cells, shown_cells)
            answers = session.answers(questions, seed)
    except (GraderFailed, OSError) as error:
        return Graded(problem=f"the grader itself failed ({error})")
    causes = Causes(notebook, assignment.notebook, session, answers)
    verdicts = {name: _verdict(questions[name], answer) for name, answer in answers.items()}
    return Graded(
        {name: causes.explained(name, verdict) for name, verdict in verdicts.items()},
        [f"Cell {number} {fault.text}." for number, fault in session.faults.items()],
        session.printed.text,
        max_score=assignment.max_score,
        doubts=causes.doubts(verdicts),
        outputs=session.outputs,
    )


def _verdict(question: Question, answer: Answer) -> Verdict:
    if answer.reply.fault:
        return Verdict(WRONG, 0, f"`{question.id}` {answer.reply.fault.text}.")
    return mark(question, answer.reply.results, answer.visible, answer.hidden)
