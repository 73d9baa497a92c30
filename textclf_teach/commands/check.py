"""`textclf check`: scoring a learner's own exercise notebooks."""

import math
from pathlib import Path

from textclf_teach.base.display import Number, Table
from textclf_teach.base.wording import counted, shown
from textclf_teach.course.folder import DEFAULT_FOLDER, course_files
from textclf_teach.grading.diagnosis.marking import NOT_ATTEMPTED, RIGHT, WRONG
from textclf_teach.grading.release.notebooks import Assignment, read_assignment
from textclf_teach.grading.running.batch import Grades, graded_in_parallel, with_bar
from textclf_teach.grading.running.kernel import Limits
from textclf_teach.grading.running.submission import Submission

SIGNS = {RIGHT: "✓", WRONG: "✗", NOT_ATTEMPTED: "○"}


def find_exercises(path: Path | None) -> dict[Submission, Assignment]:
    """Return the notebook at the path, or the exercises in that folder or the usual ones."""
    if path is not None and not path.exists():
        raise FileNotFoundError(f"There is no notebook or folder at {path}.")
    folders = [DEFAULT_FOLDER, Path()] if path is None else [path]
    places = [place for folder in folders for place in (folder / "exercises", folder)]
    found = next((files for place in places if (files := sorted(place.glob("*.ipynb")))), [])
    notebooks = [path] if path is not None and path.is_file() else found
    exercises = {}
    for notebook in notebooks:
        try:
            assignment = read_assignment(notebook)
        except ValueError:
            original = course_files() / "exercises" / notebook.name
            if original.is_file():  # damaged, and the table should say so
                assignment = read_assignment(original)
            elif len(notebooks) == 1:
                raise
            else:  # the learner's scratch notebook
                continue
        exercises[Submission(notebook.stem, "", str(notebook), notebook.read_bytes)] = assignment
    if not exercises:
        raise FileNotFoundError(
            f"There are no exercises in {path or 'this folder'}. Name the course's folder, "
            "or make one with `textclf start`."
        )
    return exercises


def progress_table(exercises: dict[Submission, Assignment], grades: Grades) -> Table:
    """Return a row for each exercise, with a sign for each question and what to do next."""
    rows = []
    for submission, assignment in exercises.items():
        graded = grades[submission]
        signs = " ".join(SIGNS[verdict.status] for verdict in graded.verdicts.values())
        todo = [name for name, verdict in graded.verdicts.items() if verdict.status != RIGHT]
        most = sum(question.points for question in assignment.questions.values())
        is_final = not any(verdict.provisional for verdict in graded.verdicts.values())
        points = Number(f"{'up to ' * (not is_final)}{graded.score:g} / {most:g}")
        todo += [
            f"{counted(len(assignment.written), 'written answer')}, for a person to mark"
        ] * bool(assignment.written)
        rows.append([submission.student, signs, points, graded.problem or (todo or ["done"])[0]])
    verdicts = [verdict for graded in grades.values() for verdict in graded.verdicts.values()]
    n_later = sum(verdict.provisional for verdict in verdicts)
    n_right = sum(verdict.status == RIGHT for verdict in verdicts) - n_later
    n_questions = sum(len(assignment.questions) for assignment in exercises.values())
    title = f"{n_right} of {n_questions} questions right"
    title += f", and {n_later} answered that only your instructor can mark" * bool(n_later)
    key = "   ".join(f"{sign} {status}" for status, sign in SIGNS.items())
    notes = [key, "These are the notebooks as last saved."]
    return Table(["exercise", "questions", "points", "next"], rows, title, notes)


def check(path: Path | None, timeout: float, workers: int) -> None:
    """Print the progress in each exercise and, if there is only one, the feedback on it."""
    exercises = find_exercises(path)
    limits = Limits(timeout, total_seconds=math.inf)
    results = graded_in_parallel(exercises.items(), limits, None, workers)
    grades = dict(with_bar(results, len(exercises)))
    if len(grades) == 1:
        [graded] = grades.values()
        lines = [f"{SIGNS[v.status]} {name}: {v.feedback}" for name, v in graded.verdicts.items()]
        print(*map(shown, "\n".join([*lines, *graded.notes, ""]).split("\n")), sep="\n")
    print(progress_table(exercises, grades))
