"""Grading a whole class in parallel, and writing what the instructor and the students get."""

import re
import secrets
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import count
from pathlib import Path
from threading import Event

from rich.console import Console
from rich.progress import Progress

from textclf_teach.display import Block, Number, Paragraph, Table, counted, render
from textclf_teach.grading.gradebook import Gradebook, write_csv
from textclf_teach.grading.kernel import Cancelled, Limits
from textclf_teach.grading.marking import MARKED_LATER, NOT_ATTEMPTED, RIGHT
from textclf_teach.grading.notebooks import Assignment
from textclf_teach.grading.runner import Graded, grade_notebook
from textclf_teach.grading.submissions import Submission

Grades = dict[Submission, Graded]


def graded_in_parallel(
    jobs: Iterable[tuple[Submission, Assignment]], limits: Limits, seed: int | None, workers: int
) -> Generator[tuple[Submission, Graded], None, None]:
    """Yield results as they finish. Closing the iterator stops every kernel."""
    cancel = Event()

    def grade(submission: Submission, assignment: Assignment) -> tuple[Submission, Graded]:
        try:
            return submission, grade_notebook(submission.read(), assignment, limits, seed, cancel)
        except Cancelled:
            raise
        except Exception as error:  # whatever one submission does, the others are still graded
            return submission, Graded(problem=str(error) or type(error).__name__)

    pool = ThreadPoolExecutor(workers)
    try:
        pending = {pool.submit(grade, *job) for job in jobs}
        while pending:  # with a timeout, because on Windows Ctrl+C cannot end an endless wait
            done, pending = wait(pending, timeout=0.5, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)


def with_bar(
    results: Generator[tuple[Submission, Graded], None, None], total: int
) -> Iterator[tuple[Submission, Graded]]:
    """Yield the results under a progress bar."""
    progress = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    with closing(results), progress:
        yield from progress.track(results, total, description="Running notebooks")


def grade_class(
    assignment: Assignment,
    submissions: list[Submission],
    out: Path,
    limits: Limits,
    seed: int | None,
    workers: int,
) -> Grades:
    """Grade everyone. `grades.csv` is rewritten as each finishes, in case of an interruption."""
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    seed = kept_seed(out, seed)
    check_solution(assignment, limits, seed)
    keep_a_copy(out / "grades.csv")
    pages, grades = page_names(submissions), Grades()
    write_grades(out / "grades.csv", assignment, submissions, grades)
    results = graded_in_parallel(
        [(each, assignment) for each in submissions], limits, seed, workers
    )
    try:
        for submission, graded in with_bar(results, len(submissions)):
            grades[submission] = graded
            write_feedback(
                out / "feedback" / pages[submission], assignment, submission.student, graded
            )
            try:
                write_grades(out / "grades.csv", assignment, submissions, grades)
            except PermissionError:  # on Windows, while a spreadsheet has the file open
                write_grades(out / "grades-latest.csv", assignment, submissions, grades)
    finally:
        results.close()
        title, blocks = f"{assignment.path.stem}: the class", class_summary(assignment, grades)
        page = render("page.html", title=title, blocks=blocks)
        (out / "summary.html").write_text(page, encoding="utf-8", errors="replace")
    return grades


def fill_gradebook(book: Gradebook, grades: Grades, path: Path) -> list[str]:
    """Write the export with the scores in it, and return the students who have no row there."""
    marked = {each: graded.score for each, graded in grades.items() if not graded.problem}
    max_score = max((graded.max_score for graded in grades.values()), default=0)
    if marked and book.out_of not in (None, round(max_score, 2)):
        sizes = f"is out of {book.out_of:g}, but these scores are out of {max_score:g}"
        print(f"Warning: the gradebook's column {sizes}. They are not rescaled.", file=sys.stderr)
    keep_a_copy(path)
    unmatched = book.write({each.lms_id: score for each, score in marked.items()}, path)
    return sorted(each.student for each in marked if each.lms_id in unmatched)


def keep_a_copy(path: Path) -> None:
    """Move an earlier run's file aside, under a free name: it may have been marked up by hand."""
    if path.exists():
        names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
        path.rename(next(name for name in names if not name.exists()))


def kept_seed(out: Path, seed: int | None) -> int:
    """Return the seed asked for, or the one kept in `out`, or a new one; and keep it there."""
    path = out / "seed.txt"
    if seed is None and path.is_file():
        if not (text := path.read_text(encoding="utf-8-sig").strip()).isdecimal():
            raise ValueError(f"{path} should hold one whole number. Mend it, or pass --seed.")
        seed = int(text)
    seed = secrets.randbelow(10**12) if seed is None else seed
    path.write_text(f"{seed}\n", encoding="utf-8")
    return seed


def check_solution(assignment: Assignment, limits: Limits, seed: int) -> None:
    """Raise unless the assignment's own notebook earns full marks, lest a class be mismarked."""
    graded = grade_notebook(assignment.path.read_bytes(), assignment, limits, seed)
    for name, verdict in graded.verdicts.items():
        if verdict.feedback == MARKED_LATER:
            raise ValueError(
                f"{assignment.path} has the students' copy of {assignment.reference} beside it, "
                f"which cannot mark {name}. Grade with your own."
            )
        if verdict.status != RIGHT:
            raise ValueError(
                f"{assignment.path} must be the solution notebook, but it does not pass {name}. "
                + " ".join([verdict.feedback, *graded.notes])
            )


def page_names(submissions: list[Submission]) -> dict[Submission, str]:
    """Return a different file name for each student, valid on every system."""
    names, used = {}, {"con", "prn", "aux", "nul"}  # Windows keeps these for devices
    used |= {f"{port}{digit}" for port in ("com", "lpt") for digit in range(10)}
    for submission in submissions:
        stem = name = re.sub(r"[^\w-]+", "_", submission.student).strip("_-")[:60] or "student"
        copies = 1
        while name.casefold() in used:
            name = f"{stem}_{(copies := copies + 1)}"
        used.add(name.casefold())
        names[submission] = f"{name}.html"
    return names


def write_feedback(path: Path, assignment: Assignment, student: str, graded: Graded) -> None:
    """Write one student's page."""
    page = render("feedback.html", assignment=assignment, student=student, graded=graded)
    path.write_text(page, encoding="utf-8", errors="replace")


def write_grades(
    path: Path, assignment: Assignment, submissions: list[Submission], grades: Grades
) -> None:
    """Write a row for every student. One who has no grade has empty cells, never zeros."""
    rows = [["student", "status", "score", "max_score", *assignment.questions]]
    for submission in submissions:
        graded = grades.get(submission)
        if graded is None or graded.problem:
            status = "not graded yet" if graded is None else "could not grade"
            scores = [""] * (1 + len(assignment.questions))
        else:
            status = "graded"
            scores = [f"{graded.score:g}", *(f"{v.score:g}" for v in graded.verdicts.values())]
        rows.append(
            [submission.student, status, scores[0], f"{assignment.max_score:g}", *scores[1:]]
        )
    write_csv(path, rows)


def class_summary(assignment: Assignment, grades: Grades) -> list[Block]:
    """Return each question's success rate, the commonest misconceptions, and what is ungraded."""
    marked = [graded for graded in grades.values() if not graded.problem]
    blocks: list[Block] = []
    if marked:
        mean = sum(graded.score for graded in marked) / len(marked)
        title = f"{counted(len(marked), 'submission')} graded: "
        title += f"mean {mean:.1f} of {assignment.max_score:g}"
        rates, misconceptions = [], []
        for name in assignment.questions:
            verdicts = [graded.verdicts[name] for graded in marked]
            statuses = Counter(verdict.status for verdict in verdicts)
            right, blank = statuses[RIGHT], statuses[NOT_ATTEMPTED]
            rate = Number(f"{right / len(marked):.0%}", shade=right / len(marked))
            rates.append([name, rate, right, len(marked) - right - blank, blank])
            advice = Counter(sorted(v.misconception for v in verdicts if v.misconception))
            misconceptions += [[name, n, text] for text, n in advice.most_common(3)]
        header = ["question", "success", "right", "wrong", "not attempted"]
        blocks.append(Table(header, rates, title))
        if misconceptions:
            header = ["question", "students", "what they were told"]
            blocks.append(Table(header, misconceptions, "Commonest misconceptions"))
    if failed := sorted([s.student, s.file, g.problem] for s, g in grades.items() if g.problem):
        blocks.append(Table(["student", "file", "why"], failed, "Could not grade"))
    return blocks or [Paragraph("Nothing was graded.")]
