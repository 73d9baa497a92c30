"""What a graded class is handed: the tables, a page a student, and the summary."""

import re
from collections import Counter
from pathlib import Path

from textclf_teach.base.display import Block, Number, Paragraph, Table, render
from textclf_teach.base.wording import counted, listed
from textclf_teach.grading.diagnosis.marking import NOT_ATTEMPTED, RIGHT
from textclf_teach.grading.release.notebooks import Assignment
from textclf_teach.grading.results.folder import Entry
from textclf_teach.grading.results.tables import write_csv
from textclf_teach.grading.running.runner import Graded


def start(out: Path, assignment: Assignment, entries: list[Entry]) -> dict[str, Path]:
    """Write what is known before grading begins, and return where each student's page goes."""
    names = page_names([each.student for each in entries])
    pages = {each.key: out / "feedback" / name for each, name in zip(entries, names, strict=True)}
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    rows = [["student", "lms_id", "late", "file", "feedback"]]
    for each in entries:
        page = f"feedback/{pages[each.key].name}"
        rows.append([each.student, each.lms_id, "late" * each.late, each.file, page])
        if each.graded is not None:
            write_feedback(pages[each.key], assignment, each)
    write_csv(out / "submissions.csv", rows)
    write_grades(out, assignment, entries)
    return pages


def page_names(students: list[str]) -> list[str]:
    """Return a different file name for each student, valid on every system."""
    names, used = [], {"con", "prn", "aux", "nul"}  # Windows keeps these for devices
    used |= {f"{port}{digit}" for port in ("com", "lpt") for digit in range(10)}
    for student in students:
        stem = name = re.sub(r"[^\w-]+", "_", student).strip("_-")[:60] or "student"
        copies = 1
        while name.casefold() in used:
            name = f"{stem}_{(copies := copies + 1)}"
        used.add(name.casefold())
        names.append(f"{name}.html")
    return names


def write_feedback(path: Path, assignment: Assignment, entry: Entry) -> None:
    """Write one student's page."""
    page = render("feedback.html", assignment=assignment, entry=entry, graded=entry.graded)
    path.write_text(page, encoding="utf-8", errors="replace")


def write_grades(out: Path, assignment: Assignment, entries: list[Entry]) -> None:
    """Write a row for every student. One who has no grade has empty cells, never zeros."""
    rows = [["student", "status", "score", "max_score", *assignment.questions]]
    for entry in entries:
        graded = entry.graded
        if graded is None or graded.problem:
            status = "not graded yet" if graded is None else "could not grade"
            scores = [""] * (1 + len(assignment.questions))
        else:
            status = "graded"
            scores = [f"{graded.score:g}", *(f"{v.score:g}" for v in graded.verdicts.values())]
        rows.append([entry.student, status, scores[0], f"{assignment.max_score:g}", *scores[1:]])
    try:
        write_csv(out / "grades.csv", rows)
    except PermissionError:  # on Windows, while a spreadsheet has the file open
        write_csv(out / "grades-latest.csv", rows)


def write_summary(out: Path, assignment: Assignment, entries: list[Entry]) -> None:
    """Write the class's summary as a page."""
    title, blocks = f"{assignment.path.stem}: the class", class_summary(assignment, entries)
    page = render("page.html", title=title, blocks=blocks)
    (out / "summary.html").write_text(page, encoding="utf-8", errors="replace")


def class_summary(assignment: Assignment, entries: list[Entry]) -> list[Block]:
    """Return how each question went, and the students whose results need the instructor."""
    blocks: list[Block] = []
    if waiting := [each.student for each in entries if each.graded is None]:
        blocks.append(Paragraph(f"Not graded yet: {listed(waiting)}. Carry on with --resume."))
    done = [(each, each.graded) for each in entries if each.graded is not None]
    if marked := [graded for _, graded in done if not graded.problem]:
        blocks += _by_question(assignment, marked)
    if doubts := [[e.student, why] for e, graded in done if (why := _doubts(e, graded))]:
        blocks.append(Table(["student", "why"], doubts, "Graded, but worth a look"))
    if failed := [[e.student, e.file, graded.problem] for e, graded in done if graded.problem]:
        blocks.append(Table(["student", "file", "why"], failed, "Could not grade"))
    return blocks


def _doubts(entry: Entry, graded: Graded) -> str:
    """Return why lost points may not be the student's fault, or ""."""
    if graded.problem or graded.score >= round(graded.max_score, 2):
        return ""
    reasons = list(graded.doubts)
    if entry.passed_over:
        reasons.append(f"also handed in {listed(entry.passed_over, 3)}")
    return "; ".join(reasons)


def _by_question(assignment: Assignment, marked: list[Graded]) -> list[Block]:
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
    blocks: list[Block] = [Table(header, rates, title)]
    if misconceptions:
        header = ["question", "students", "what they were told"]
        blocks.append(Table(header, misconceptions, "Commonest misconceptions"))
    return blocks
