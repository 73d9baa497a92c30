"""`textclf grade`: a whole class, keeping each result as it comes."""

from collections.abc import Callable
from pathlib import Path

from textclf_teach.base.wording import counted
from textclf_teach.commands.terminal import say
from textclf_teach.grading.lms.grade import Grade
from textclf_teach.grading.lms.gradebook import read_gradebook
from textclf_teach.grading.lms.submissions import find_submissions
from textclf_teach.grading.release.notebooks import Assignment, read_assignment
from textclf_teach.grading.results import folder as results_folder
from textclf_teach.grading.results import reports
from textclf_teach.grading.results.folder import Entry
from textclf_teach.grading.running.batch import check_solution, graded_in_parallel, with_bar
from textclf_teach.grading.running.kernel import Limits
from textclf_teach.grading.running.submission import Submission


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


def grade(
    assignment: Path,
    submissions: Path,
    out: Path,
    limits: Limits,
    seed: int | None,
    jobs: int,
    resume: bool,
    gradebook: Path | None,
    column: str | None,
) -> None:
    """Grade the class, print its summary and fill in any gradebook."""
    task = read_assignment(assignment)
    book = read_gradebook(gradebook, column) if gradebook else None
    handed_in = find_submissions(submissions, assignment.name, out, book)
    entries = grade_class(task, handed_in, out, limits, seed, jobs, resume, say)
    print(*reports.class_summary(task, entries), sep="\n\n", flush=True)
    pages = reports.page_names([each.student for each in entries])
    scores = [e.graded.score if e.graded and not e.graded.problem else None for e in entries]
    grades = [
        Grade(each.student, each.lms_id, False, each.file, score, out / "feedback" / page)
        for each, score, page in zip(entries, scores, pages, strict=True)
    ]
    if book and (notes := book.write(grades, task.max_score, out / "upload.csv")):
        say("\n".join(["\nBefore you import upload.csv:", *notes]))
    tables = "grades.csv, submissions.csv, " + "upload.csv, " * bool(book)
    say(f"\nWrote {tables}summary.html and feedback/ in {out}.")
