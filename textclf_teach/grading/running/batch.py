"""Running many notebooks side by side."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event

from rich.console import Console
from rich.progress import Progress

from textclf_teach.grading.diagnosis.marking import MARKED_LATER, RIGHT
from textclf_teach.grading.release.notebooks import Assignment
from textclf_teach.grading.running.kernel import Cancelled, Limits
from textclf_teach.grading.running.runner import Graded, grade_notebook
from textclf_teach.grading.running.submission import Submission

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
