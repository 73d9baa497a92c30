"""`textclf release`: the students' files, or Gradescope's, from solution notebooks."""

from pathlib import Path

from textclf_teach.commands.terminal import say
from textclf_teach.grading.lms.gradescope import build_autograder
from textclf_teach.grading.release import handout
from textclf_teach.grading.release.personal import weaknesses
from textclf_teach.grading.running.batch import check_solution
from textclf_teach.grading.running.kernel import Limits


def release(solutions: Path, out: Path, check_only: bool) -> list[Path]:
    """Bring the students' files up to date, and return those that were not."""
    stale = handout.release(solutions, out, check_only=True)
    if stale and not check_only:
        for each in handout.assignments_in(solutions):  # find a fault before the class does
            if any(out / name in stale for name in [each.path.name, each.reference]):
                for question in each.questions.values():
                    for weakness in weaknesses(question) if question.givens else []:
                        say(f"Warning: {weakness}")
                check_solution(each, Limits(), seed=0)
        handout.release(solutions, out)
    for path in stale:
        print(f"{path} is out of date." if check_only else f"Wrote {path}.")
    if not stale:
        print("Everything is up to date.")
    return stale


def build_autograders(solutions: Path, out: Path) -> None:
    """Write a Gradescope zip for each assignment."""
    for assignment in handout.assignments_in(solutions):
        zipped = build_autograder(assignment, out)
        print(f"Wrote {zipped}. It holds the solutions: upload it, and do not hand it out.")
