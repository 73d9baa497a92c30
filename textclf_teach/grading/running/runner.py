"""Grading one notebook: run its cells, ask for each answer, and mark what comes back."""

import json
import re
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Any

from textclf_teach.grading.diagnosis.marking import NOT_ATTEMPTED, RIGHT, WRONG, Verdict, mark
from textclf_teach.grading.questions.answers import LIBRARIES, Result
from textclf_teach.grading.questions.plain import decode
from textclf_teach.grading.questions.question import Question
from textclf_teach.grading.release.notebooks import (
    CHECK_CALL,
    Assignment,
    code_cells,
    parse_notebook,
)
from textclf_teach.grading.running.inside import MOST_PRINTED, PRINTED_FILE, TRUNCATED
from textclf_teach.grading.running.kernel import Kernel, Limits

LARGEST_REPLY = 5 * 10**6
BLANK = "raised NotImplementedError"


@dataclass(frozen=True)
class Graded:
    """A verdict for each question or, in `problem`, why there can be none."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    printed: str = ""
    problem: str = ""
    max_score: float = 0

    @property
    def score(self) -> float:
        """The points earned."""
        return round(sum(verdict.score for verdict in self.verdicts.values()), 2)


class _Session:
    """A notebook's state in a kernel. If the kernel dies, the cells that worked are run again."""

    def __init__(self, folder: Path, limits: Limits, cancel: Event) -> None:
        self.folder, self.limits, self.cancel = folder, limits, cancel
        self.history: list[str] = []
        self.kernel = Kernel(folder, limits, cancel)

    def run(self, code: str, remember: bool = False) -> str:
        while not self.kernel.alive:
            self.kernel = Kernel(self.folder, self.limits, self.cancel)
            for earlier in self.history:
                self.kernel.run(earlier)
                if not self.kernel.alive:
                    self.history.remove(earlier)
                    break
        fault = self.kernel.run(code)
        if remember and self.kernel.alive and not fault.startswith("ran for"):
            self.history.append(code)
        return fault

    def ask(self, question: Question, cases: list[Any]) -> list[Result] | str:
        """Return the answer's results, or what it did in place of giving any."""
        reply = self.folder / ".reply.json"
        reply.unlink(missing_ok=True)
        request = json.dumps([question.id, cases, question.from_scratch, str(reply)])
        respond = "__import__('textclf_teach.grading.questions.answers', fromlist='_').respond"
        if fault := self.run(f"{respond}(get_ipython().user_ns, {request!r})"):
            return "failed while it was being checked" if fault.startswith("raised") else fault
        try:
            return _checked(json.loads(_start_of(reply, LARGEST_REPLY)), max(1, len(cases)))
        except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
            return "gave an answer that is too large, or that cannot be read"


def _start_of(path: Path, size: int) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(size)


def _checked(results: Any, expected_length: int) -> list[Result]:
    """Return a kernel's reply if it has the right form. A student's code may have written it."""
    if not isinstance(results, list) or len(results) not in (0, expected_length):
        raise ValueError
    for result in results:
        if result.get("library", LIBRARIES[0]) not in LIBRARIES:
            raise ValueError
        if "error" in result:
            result.update(error=f"{result['error']} "[:80].strip() or "Error")
            result.update(message=str(result["message"])[:500])
        else:
            json.dumps(result["value"], indent=0)  # refuses nesting too deep to compare
            decode(result["value"])
    return results


def _setting(name: str) -> str:
    """Return a pattern for the start of a statement that gives the name a value."""
    return rf"((def|for)\s+{name}\b|{name}\s*(=(?!=)|:)|from\s.*\simport\s.*\b{name}\b)"


def is_another_notebook(cells: dict[int, str], ids: set[str]) -> bool:
    """Return whether this is something else, such as last week's exercise or the lesson."""
    code = "\n".join(cells.values())
    checked = set(CHECK_CALL.findall(code))
    answered = {name for name in ids if re.search(rf"(?m)^\s*{_setting(name)}", code)}
    if checked:
        return len(checked - ids) > len(checked & ids) and answered != ids
    return "load_checks" not in code and len(answered) < len(ids) / 2


def grade_notebook(
    content: bytes,
    assignment: Assignment,
    limits: Limits,
    seed: int | None = None,
    cancel: Event | None = None,
) -> Graded:
    """Return the verdicts on a notebook. With a seed, functions also meet fresh, hidden inputs."""
    try:
        cells = code_cells(parse_notebook(content))
    except ValueError as error:
        return Graded(problem=str(error))
    if is_another_notebook(cells, set(assignment.questions)):
        return Graded(problem=f"its questions are not those of {assignment.path.name}")
    with tempfile.TemporaryDirectory(prefix="textclf-", ignore_cleanup_errors=True) as folder:
        for name, path in assignment.data_files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(folder, name))
        session = _Session(Path(folder), limits, cancel or Event())
        try:
            faults = {number: session.run(code, remember=True) for number, code in cells.items()}
            faults = {n: f for n, f in faults.items() if f and not f.startswith(BLANK)}
            printed = _start_of(Path(folder, PRINTED_FILE), MOST_PRINTED + len(TRUNCATED))
            # Hidden inputs come last, so that no result that is shown can have met one.
            questions = assignment.questions.items()
            seen = {name: session.ask(question, question.cases()) for name, question in questions}
            verdicts = {
                name: _with_cause(_verdict(session, each, seen[name], seed), name, cells, faults)
                for name, each in questions
            }
        finally:
            session.kernel.close()
    notes = [f"Cell {number} {fault}." for number, fault in faults.items()]
    return Graded(verdicts, notes, printed, max_score=assignment.max_score)


def _verdict(
    session: _Session, question: Question, results: list[Result] | str, seed: int | None
) -> Verdict:
    """Return the verdict on the visible inputs' results, and on those for hidden ones."""
    visible = question.cases()
    hidden = [] if seed is None else [c for c in question.cases(seed) if c not in visible]
    if results and hidden and not isinstance(results, str):
        more = session.ask(question, hidden) or "was not written for fresh inputs"
        results = more if isinstance(more, str) else results + more
    if isinstance(results, str):
        return Verdict(WRONG, 0, f"`{question.id}` {results}.")
    return mark(question, results, visible, hidden)


def _with_cause(
    verdict: Verdict, name: str, cells: dict[int, str], faults: dict[int, str]
) -> Verdict:
    """Return the verdict with anything in the notebook's cells that would explain it."""
    if verdict.status == RIGHT:
        return verdict
    sets = _setting(name)
    failed = [n for n in faults if re.search(rf"(?m)^\s*{sets}", cells[n])]
    if verdict.status == NOT_ATTEMPTED and failed:
        cause = f"`{name}` was never defined, because cell {failed[-1]} {faults[failed[-1]]}."
        return replace(verdict, status=WRONG, feedback=cause)
    places = [n for n, code in cells.items() for _ in re.findall(rf"(?m)^{sets}", code)]
    if len(places) > 1:
        cause = f"`{name}` is set more than once, and the last time counts: in cell {places[-1]}."
        return replace(verdict, feedback=f"{verdict.feedback}\n{cause}")
    other = re.search(rf"(?im)^(?:def\s+)?({name})\s*[(=]", "\n".join(cells.values()))
    if verdict.status == NOT_ATTEMPTED and other and other[1] != name:
        return replace(verdict, feedback=f"You wrote `{other[1]}`, but it must be called `{name}`.")
    return verdict
