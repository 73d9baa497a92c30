"""The `textclf` command. Each command imports what it needs when it runs, so that help is quick."""

import io
import json
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from textclf_teach.course.folder import DEFAULT_FOLDER, copy_course
from textclf_teach.data import download
from textclf_teach.display import counted, listed, shown

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Timeout = Annotated[float, Option(min=0.1, help="Seconds allowed for each cell and each question.")]
WORKERS = min(8, os.cpu_count() or 1)


@app.callback()
def main() -> None:
    """A course on building text classifiers and judging them honestly."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe cannot hold every character
            stream.reconfigure(errors="backslashreplace")


def say(message: str) -> None:
    """Tell the user something that is not part of the command's result."""
    print("\n".join(map(shown, message.split("\n"))), file=sys.stderr, flush=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn an error that the user can mend into a message and an exit code."""
    try:
        yield
    except BrokenPipeError:  # as with `| head`; typer leaves quietly
        raise
    except (OSError, ValueError) as error:
        say(f"Error: {error}")
        raise typer.Exit(1) from None
    except MemoryError:
        say("Error: This computer ran out of memory. Try a smaller part of the data.")
        raise typer.Exit(1) from None


@app.command()
@plain_errors()
def start(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Your own copy.")] = DEFAULT_FOLDER,
    offline: Annotated[bool, Option("--offline", help="Download nothing.")] = False,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    copy_only: Annotated[bool, Option("--copy-only", help="Copy the course, and stop.")] = False,
    with_solutions: Annotated[bool, Option("--with-solutions", help="Copy those too.")] = False,
    port: Annotated[int, Option(min=1, max=65535, help="The first port to try.")] = 8888,
) -> None:
    """Copy the course to a folder, fetch the corpora and open JupyterLab."""
    from textclf_teach.course.lab import open_lab

    copied = copy_course(folder, with_solutions)
    say(f"The course is in {folder}: {counted(len(copied.written), 'notebook')} copied.")
    if copied.kept:
        say(f"Left as you changed them: {listed(copied.kept)}.")
    if copy_only:
        return
    if not offline:
        try:
            fetch_all()
        except OSError as error:
            say(f"{error}\nGoing on with the practice editions. Try `textclf fetch` later.")
    open_lab(folder, port, browser=not no_browser)


@app.command("fetch")
@plain_errors()
def fetch_command() -> None:
    """Download and verify the real corpora (7 MB)."""
    fetch_all()


def fetch_all() -> None:
    """Fetch whatever is missing, and say where it went."""
    files = download.remote_files()
    if fetched := download.fetch(files):
        say(f"Downloaded {counted(len(fetched), 'file')} to {download.cache_folder()}.")
    say(f"The real corpora are ready: {counted(len(files), 'file')} verified.")


@app.command()
@plain_errors()
def check(
    path: Annotated[Path | None, Argument(help="An exercise, or the course's folder.")] = None,
    timeout: Timeout = 30,
) -> None:
    """Score your exercise notebooks and show your progress."""
    from textclf_teach.course.progress import SIGNS, find_exercises, progress_table
    from textclf_teach.grading.batch import graded_in_parallel, with_bar
    from textclf_teach.grading.kernel import Limits

    exercises = find_exercises(path)
    results = graded_in_parallel(exercises.items(), Limits(timeout), None, WORKERS)
    grades = dict(with_bar(results, len(exercises)))
    if len(grades) == 1:
        [graded] = grades.values()
        lines = [f"{SIGNS[v.status]} {name}: {v.feedback}" for name, v in graded.verdicts.items()]
        print(*map(shown, "\n".join([*lines, *graded.notes, ""]).split("\n")), sep="\n")
    print(progress_table(exercises, grades))


@app.command()
@plain_errors()
def evaluate(
    file: Annotated[Path, Argument(help="CSV, TSV, JSON, xlsx, ods, or a folder of classes.")],
    text: Annotated[
        list[str] | None, Option(help="The text column's name or number. Repeat to join several.")
    ] = None,
    label: Annotated[str | None, Option(help="The label column's name or number.")] = None,
    groups: Annotated[str | None, Option(help="A column, such as the author, to split by.")] = None,
    predicted: Annotated[str | None, Option(help="Score this column; train nothing.")] = None,
    html: Annotated[Path | None, Option(help="Also write the report as a page.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of the report.")] = False,
    multilabel: Annotated[
        bool | None, Option("--multilabel/--single-label", help="Split label cells at , ; and |.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook to read.")] = None,
    header: Annotated[bool | None, Option(help="Whether the file has a header row.")] = None,
    encoding: Annotated[str | None, Option(help="The file's encoding, such as cp1250.")] = None,
    seed: Annotated[int, Option(min=0, help="Decides the split.")] = 0,
) -> None:
    """Train and judge a classifier on your own file."""
    from textclf_teach.data.reader import read
    from textclf_teach.evaluation import findings, report, run

    if html is not None and (html.suffix.lower() not in (".html", ".htm") or html.is_dir()):
        raise ValueError(f"--html needs the name of a page, such as report.html, not {html}.")
    if html is not None and html.resolve() == file.resolve():
        raise ValueError(f"--html would overwrite {file}. Name another page.")
    if groups is not None and predicted is not None:
        raise ValueError("--groups shapes the split, and with --predicted nothing is split.")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        options = {"multilabel": multilabel, "sheet": sheet, "header": header, "encoding": encoding}
        reading = read(file, text, label, predicted, groups=groups, **options)  # type: ignore[arg-type]
        try:
            evaluation = run.evaluate(reading, seed, say)
        except ValueError as error:  # the cause is often in how the file was read
            raise ValueError(" ".join([str(error), *reading.notices])) from None
        found = findings.findings_of(evaluation, seed)
    found.warnings.extend(
        dict.fromkeys(str(w.message) for w in caught if w.category is UserWarning)
    )
    try:
        if html is not None:
            html.parent.mkdir(parents=True, exist_ok=True)
            html.write_text(report.as_html(evaluation, found), encoding="utf-8")
    finally:  # a page that cannot be written should not cost the user the report
        if as_json:
            print(json.dumps(findings.as_json(evaluation, found), indent=2), flush=True)
        else:
            print(report.as_text(evaluation, found), flush=True)
    if html is not None:
        say(f"Wrote {html}.")


@app.command()
@plain_errors()
def release(
    solutions: Annotated[Path, Argument(help="A solution notebook, or a folder.")] = Path(
        "solutions"
    ),
    out: Annotated[Path | None, Option(help="Default: exercises, or autograders.")] = None,
    check: Annotated[bool, Option("--check", help="Write nothing; fail if out of date.")] = False,
    gradescope: Annotated[bool, Option("--gradescope", help="Build autograder zips.")] = False,
) -> None:
    """Make the students' notebooks from solution notebooks."""
    from textclf_teach.grading import release as releasing
    from textclf_teach.grading.batch import check_solution
    from textclf_teach.grading.gradescope import build_autograder
    from textclf_teach.grading.kernel import Limits

    if gradescope:
        if check:
            raise ValueError("--check looks at notebooks, so it cannot go with --gradescope.")
        for assignment in releasing.assignments_in(solutions):
            zipped = build_autograder(assignment, out or Path("autograders"))
            print(f"Wrote {zipped}. It holds the solutions: upload it, and do not hand it out.")
        return
    out = out or Path("exercises")
    stale = releasing.release(solutions, out, check_only=True)
    if stale and not check:
        for each in releasing.assignments_in(solutions):  # find a fault before the class does
            if any(out / name in stale for name in [each.path.name, each.reference]):
                check_solution(each, Limits(), seed=0)
        releasing.release(solutions, out)
    for path in stale:
        print(f"{path} is out of date." if check else f"Wrote {path}.")
    if check and stale:
        raise typer.Exit(1)
    if not stale:
        print("Everything is up to date.")


@app.command()
@plain_errors()
def grade(
    assignment: Annotated[Path, Argument(help="The solution notebook.")],
    submissions: Annotated[Path, Argument(help="A folder, or a Canvas or Moodle zip.")],
    out: Annotated[Path, Option(help="Where the grades and feedback go.")],
    timeout: Timeout = 30,
    memory: Annotated[int, Option(min=200, help="Megabytes allowed for each submission.")] = 2000,
    seed: Annotated[int | None, Option(min=0, help="For the hidden inputs; kept in OUT.")] = None,
    jobs: Annotated[int, Option(min=1, help="How many to run at once.")] = WORKERS,
    resume: Annotated[
        bool, Option("--resume", help="Keep OUT's grades; grade only new or changed notebooks.")
    ] = False,
    gradebook: Annotated[Path | None, Option(help="A Canvas or Moodle export to fill in.")] = None,
    column: Annotated[str | None, Option(help="The export's column for these grades.")] = None,
) -> None:
    """Grade a class. Submissions run with your own rights: use a container or a spare account."""
    from textclf_teach.grading import batch, reports
    from textclf_teach.grading.gradebook import read_gradebook
    from textclf_teach.grading.kernel import Limits
    from textclf_teach.grading.notebooks import read_assignment
    from textclf_teach.grading.submissions import find_submissions

    task, book = read_assignment(assignment), gradebook and read_gradebook(gradebook, column)
    handed_in = find_submissions(submissions, assignment.name, ignore=out)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that kernels are cleaned up
    try:
        limits = Limits(timeout, memory)
        entries = batch.grade_class(task, handed_in, out, limits, seed, jobs, resume, say)
    except KeyboardInterrupt:
        say(f"Interrupted. The finished grades are in {out}. Carry on with --resume.")
        raise typer.Exit(130) from None
    print(*reports.class_summary(task, entries), sep="\n\n", flush=True)
    if book and (notes := book.write(entries, task.max_score, out / "upload.csv")):
        say("\n".join(["\nBefore you import upload.csv:", *notes]))
    tables = "grades.csv, submissions.csv, " + "upload.csv, " * bool(book)
    say(f"\nWrote {tables}summary.html and feedback/ in {out}.")
