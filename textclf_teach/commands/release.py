"""`textclf release`: the students' files, or Gradescope's, from solution notebooks."""

from pathlib import Path

from textclf_teach.base.wording import shown_points
from textclf_teach.commands.terminal import say
from textclf_teach.grading.lms.gradescope import build_autograder
from textclf_teach.grading.release import handout
from textclf_teach.grading.release.notebooks import Assignment
from textclf_teach.grading.release.personal import weaknesses
from textclf_teach.grading.running.batch import check_solution
from textclf_teach.grading.running.kernel import Limits


def release(solutions: Path, out: Path, check_only: bool) -> list[Path]:
    """Bring the students' files up to date, and return those that were not."""
    stale = handout.release(solutions, out, check_only=True)
    if stale and not check_only:
        for each in handout.assignments_in(solutions):  # find a fault before the class does
            if any(out / name in stale for name in [each.path.name, each.reference]):
                _describe(each)
                check_solution(each, Limits(), seed=0)
        handout.release(solutions, out)
    for path in stale:
        print(f"{path} is out of date." if check_only else f"Wrote {path}.")
    if not stale:
        print("Everything is up to date.")
    return stale


def _describe(assignment: Assignment) -> None:
    """Say what the assignment is worth, and whatever in it may not be as its author meant."""
    points = ", ".join(f"{name} {shown_points(n)}" for name, n in assignment.points.items())
    say(f"{assignment.path.name} is out of {shown_points(assignment.max_score)}: {points}.")
    for number in handout.unmarked_answers(assignment):
        say(f"Warning: the answer in cell {number} has no mark scheme, so it carries no points.")
    for question in assignment.questions.values():
        for weakness in weaknesses(question) if question.givens else []:
            say(f"Warning: {weakness}")


def build_autograders(solutions: Path, out: Path) -> None:
    """Write a Gradescope zip for each assignment."""
    for assignment in handout.assignments_in(solutions):
        zipped = build_autograder(assignment, out)
        print(f"Wrote {zipped}. It holds the solutions: upload it, and do not hand it out.")
