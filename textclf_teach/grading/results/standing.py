"""Where each student stands: the grader's points, a person's marks, and any penalty, together."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from textclf_teach.base.wording import listed, shown_points
from textclf_teach.grading.results.identity import Credit, IdCheck, id_checks
from textclf_teach.grading.results.lateness import Allowance, Lateness, lateness_of, read_allowances
from textclf_teach.grading.results.marks import Mark, read_marks
from textclf_teach.grading.results.record import Entry, Record
from textclf_teach.grading.running.runner import Graded


class Status(StrEnum):
    """The second column of `grades.csv`. Only the first has a score."""

    GRADED = "graded"
    AWAITING_MARKS = "awaiting marks"
    COULD_NOT_GRADE = "could not grade"
    NOT_GRADED_YET = "not graded yet"


@dataclass(frozen=True)
class Standing:
    """`points` has None for a question that is still to be graded or marked."""

    entry: Entry
    points: dict[str, float | None]
    marks: dict[str, Mark]
    id_check: IdCheck
    lateness: Lateness
    allowance: Allowance

    @property
    def graded(self) -> Graded | None:
        """What the grader found, unless that was by a key which has changed."""
        return None if self.entry.is_outdated else self.entry.graded

    @property
    def unmarked(self) -> list[str]:
        """The questions that have no points yet."""
        return [name for name, points in self.points.items() if points is None]

    @property
    def status(self) -> Status:
        """A person can mark every question of work that the grader could not."""
        if self.unmarked and self.graded is None:
            return Status.NOT_GRADED_YET
        if self.unmarked and self.graded and self.graded.problem:
            return Status.COULD_NOT_GRADE
        is_waiting = self.unmarked or self.lateness.penalty is None
        return Status.AWAITING_MARKS if is_waiting else Status.GRADED

    @property
    def score(self) -> float | None:
        """The final grade, or None. Never a part of it."""
        if self.status is not Status.GRADED:
            return None
        earned = sum(points or 0 for points in self.points.values())
        return max(0, round(earned - (self.lateness.penalty or 0), 2))

    @property
    def waits_for(self) -> str:
        """What a person must do before there is a grade."""
        stale = [name for name in self.unmarked if name in self.marks and self.marks[name].is_stale]
        new = [name for name in self.unmarked if name not in stale]
        needs = {
            f"a mark for {', '.join(new)}": new,
            f"a new look at {', '.join(stale)}, changed since it was marked": stale,
            "handed_in, or a waiver, in late.csv": self.lateness.penalty is None,
        }
        return "; ".join(need for need, applies in needs.items() if applies)

    @property
    def doubts(self) -> list[str]:
        """Why the grade may be unfair, or the work not the student's own."""
        graded, reasons = self.graded, [self.id_check.flag]
        if graded and not graded.problem:
            reasons += graded.doubts
            has_lost = None in self.points.values() or graded.score < graded.max_score
            if self.entry.passed_over and has_lost:
                reasons.append(f"also handed in {listed(self.entry.passed_over, 3)}")
        if self.allowance.handed_in and self.entry.superseded:
            reasons.append("handed in more than once, so see that late.csv has the last time")
        return [reason for reason in reasons if reason]


def standings_of(out: Path, record: Record) -> list[Standing]:
    """Return everyone's standing, with `marks.csv` and `late.csv` as they are now."""
    marks, allowances, checks = (
        read_marks(out, record),
        read_allowances(out, record),
        id_checks(record),
    )
    standings = []
    for entry in record.entries:
        own = {name: marks[entry.key, name] for name in record.parts if (entry.key, name) in marks}
        check = checks.get(entry.key, IdCheck())
        points = {
            name: _points(entry, name, part.is_personal, own.get(name), check)
            for name, part in record.parts.items()
        }
        allowance = allowances.get(entry.key, Allowance())
        lateness = lateness_of(entry, record, allowance)
        standings.append(Standing(entry, points, own, check, lateness, allowance))
    return standings


def _points(
    entry: Entry, name: str, is_personal: bool, mark: Mark | None, check: IdCheck
) -> float | None:
    if mark and mark.points is not None:
        return None if mark.is_stale else mark.points
    if entry.is_outdated or not entry.graded or name not in entry.graded.verdicts:
        return None
    score = entry.graded.verdicts[name].score
    if is_personal and score and check.credit is not Credit.GIVEN:
        return 0 if check.credit is Credit.NONE else None
    return score


def changes_of(standings: list[Standing]) -> list[list[str]]:
    """Return each student, question or score, and its old and new points, where those differ."""
    return [
        [each.entry.student, name, shown_points(old), "" if new is None else shown_points(new)]
        for each in standings
        for name, new in (each.points | {"score": each.score}).items()
        if (old := each.entry.reported.get(name)) is not None and old != new
    ]
