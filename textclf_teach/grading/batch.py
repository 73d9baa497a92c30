"""Grading a whole class in parallel, keeping each result as it comes."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from threading import Event

from rich.console import Console
from rich.progress import Progress

from textclf_teach.display import counted
from textclf_teach.grading import reports, results_folder
from textclf_teach.grading.kernel import Cancelled, Limits
from textclf_teach.grading.marking import MARKED_LATER, RIGHT
from textclf_teach.grading.notebooks import Assignment
from textclf_teach.grading.results_folder import Entry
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
    resume: bool = False,
    say: Callable[[str], object] = print,
) -> list[Entry]:
    """Grade everyone or, with `resume`, those whose notebook has no grade in `out` yet."""
    seed = results_folder.kept_seed(out, seed)
    terms = results_folder.terms_of(assignment, limits, seed)
    entry_of = {each: Entry.of(each) for each in submissions}
    entries = list(entry_of.values())
    if resume:
        entries = results_folder.resumed(out, terms, entries)
        say(f"Keeping {counted(sum(each.graded is not None for each in entries), 'result')}.")
    check_solution(assignment, limits, seed)
    if earlier := results_folder.set_aside(out):
        tip = " To add to a run without repeating it, pass --resume." * (not resume)
        say(f"The last run's files are now in {earlier}.{tip}")
    results_folder.write_record(out, terms, entries)
    (out / "seed.txt").write_text(f"{seed}\n", encoding="utf-8")
    pages = reports.start(out, assignment, entries)

    jobs = [(each, assignment) for each in submissions if entry_of[each].graded is None]
    results = graded_in_parallel(jobs, limits, seed, workers)
    try:
        for submission, graded in with_bar(results, len(jobs)):
            entry = entry_of[submission]
            entry.graded = graded
            results_folder.write_record(out, terms, entries)
            reports.write_feedback(pages[entry.key], assignment, entry)
            reports.write_grades(out, assignment, entries)
    finally:
        results.close()
        reports.write_summary(out, assignment, entries)
    return entries


def check_solution(assignment: Assignment, limits: Limits, seed: int) -> None:
    """Raise unless the assignment's own notebook earns full marks, lest a class be mismarked."""
    graded = grade_notebook(assignment.path.read_bytes(), assignment, limits, seed)
    if graded.problem:
        raise ValueError(f"{assignment.path} cannot be graded: {graded.problem}.")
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
