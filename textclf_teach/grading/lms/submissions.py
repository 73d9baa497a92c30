"""Finding each student's notebook in a folder, or in an LMS's download."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from textclf_teach.grading.lms.dates import time_in
from textclf_teach.grading.lms.downloads import Files, files_in, files_in_zip, is_notebook, is_zip
from textclf_teach.grading.lms.gradebook import Gradebook
from textclf_teach.grading.lms.names import TEAM, Label, Lms, label_of
from textclf_teach.grading.running.submission import Submission

# A loose file of one of these kinds is somebody's work, so it is reported if it is no notebook.
WORK = re.compile(r"(?P<name>.+?)\.(ipynb(\.\w+)?|py|zip|rar|7z|tar\.gz|pdf|html|docx)", re.I)


def find_submissions(
    path: Path,
    notebook_name: str,
    ignore: Path,
    gradebook: Gradebook | None = None,
    known: Collection[str] = (),
) -> list[Submission]:
    """Return one submission a student or team, in order of name.

    `ignore` is the folder for results. Only a `gradebook` can say that Moodle's folders are teams'.
    `known` has `lms_id or student` of everyone graded before, so that each keeps that identity.
    """
    files = files_in(path, ignore)
    stem = notebook_name.removesuffix(".ipynb")
    ids = {*known, *(person.lms_id for person in (gradebook.people if gradebook else []))}
    owners = _labels(list(files), stem, ids)
    if not any(map(is_notebook, files)) and not any(
        label.lms or is_zip(name) for name, label in owners.items()
    ):
        raise ValueError(f"There are no .ipynb files in {path}.")
    by_student: dict[str, dict[str, Label]] = defaultdict(dict)
    for name, label in owners.items():
        by_student[label.lms_id or label.student][name] = label
    found = []
    for labels in by_student.values():
        work = _submission(labels, files, notebook_name)
        is_moodles = labels[next(iter(labels))].lms is Lms.MOODLE
        found.append(_as_team(work, gradebook, known) if is_moodles else work)
    namesakes = Counter(each.student for each in found)
    return [
        replace(each, student=f"{each.student} ({each.lms_id})")
        if namesakes[each.student] > 1 and each.lms_id
        else each
        for each in sorted(found, key=lambda each: (each.student, each.lms_id))
    ]


def _labels(names: list[str], stem: str, known: Collection[str]) -> dict[str, Label]:
    """Return whose each file is, leaving out loose files that are nobody's work."""
    wrapper = _wrapper(names, stem, known)
    tops = {name: _top(name.removeprefix(wrapper).lstrip("./")) for name in names}
    by_lms = {top: label_of(top.rstrip("/"), stem, known) for top in tops.values()}
    uploads = {t: each for t, each in by_lms.items() if each and each.upload and each.lms_id}
    if not _is_from_canvas(uploads, stem, known):
        by_lms = {top: label for top, label in by_lms.items() if top not in uploads}
    labels = {name: by_lms.get(top) or _plain_label(top) for name, top in tops.items()}
    if any(label and label.lms is Lms.BRIGHTSPACE for label in by_lms.values()):
        labels.pop(f"{wrapper}index.html", None)  # its list of the students' comments
    return {name: label for name, label in labels.items() if label}


def _top(name: str) -> str:
    """Return the first part of a path, with its slash if it is a folder."""
    return "".join(name.partition("/")[:2])


def _plain_label(top: str) -> Label | None:
    if top.endswith("/"):
        return Label(None, top[:-1])
    return Label(None, found["name"]) if (found := WORK.fullmatch(top)) else None


def _wrapper(names: list[str], stem: str, known: Collection[str]) -> str:
    """Return the one folder that holds everything, if there is one and it is not a student's."""
    tops = {_top(name) for name in names}
    if len(tops) != 1 or not (top := tops.pop()).endswith("/") or top[:-1] in known:
        return ""
    if (label := label_of(top[:-1])) and label.lms is not Lms.CANVAS:
        return ""
    inside = [name.removeprefix(top) for name in names]
    nameless = rf"(Copy of )?({re.escape(stem)}|Untitled\d*)( ?\(\d+\)|-Copy\d+)?\.(ipynb|zip)"
    work = [name for name in inside if is_notebook(name) or is_zip(name)]
    if work and all(re.fullmatch(nameless, name, re.I) for name in work):
        return ""
    return top + _wrapper(inside, stem, known)


def _is_from_canvas(uploads: dict[str, Label], stem: str, known: Collection[str]) -> bool:
    """Return False for names like hw_1_2024_a and hw_1_2024_b, lest students be merged.

    Canvas gives each upload its own number, and each student their own id.
    """
    labels = list(uploads.values())
    ids, students = {each.lms_id for each in labels}, {each.student for each in labels}
    if len({each.upload for each in labels}) < len(labels) or len(ids) < len(students):
        return False
    if any((plain := _plain_label(top)) and plain.student in known for top in uploads):
        return False
    if len(students) != 1:
        return True
    if students.pop().casefold() == stem.casefold():
        return False
    notebooks = [each.own_name for top, each in uploads.items() if is_notebook(top)]
    return len(notebooks) <= 1 or ids <= set(known) or any(stem in name for name in notebooks)


def _as_team(work: Submission, gradebook: Gradebook | None, known: Collection[str]) -> Submission:
    """Return a Moodle submission as a team's, if it is one. Its folder looks like a student's."""
    is_listed = gradebook and gradebook.members_of(work.student)
    if not (is_listed or not work.lms_id or TEAM + work.lms_id in known):
        return work
    is_new = work.lms_id and work.lms_id not in known
    return replace(work, team=True, lms_id=TEAM + work.lms_id if is_new else work.lms_id)


def _submission(labels: dict[str, Label], download: Files, notebook_name: str) -> Submission:
    """Return one student's work, from all the files that they handed in."""
    files, fault = {name: download[name] for name in labels}, ""
    for name in [name for name in labels if is_zip(name)]:
        try:
            inside = files_in_zip(name, files[name])
        except ValueError as error:
            fault = str(error)
        else:
            files, labels = files | inside, labels | dict.fromkeys(inside, labels[name])
    notebooks = {name: label for name, label in labels.items() if is_notebook(name)}
    file = max(labels, key=lambda name: bool(WORK.fullmatch(name)))
    try:
        if not notebooks:
            _refuse(fault or f"no .ipynb file was handed in, only {PurePosixPath(file).name}")
        file = _the_notebook(_latest_attempt(notebooks), download, notebook_name)
        read, others = files[file], _passed_over(file, labels)
    except ValueError as error:
        read, others = partial(_refuse, str(error)), ()
    label = labels[file]
    when = time_in(label.attempt)
    late = label.late if label.lms is Lms.CANVAS else None
    return Submission(label.student, label.lms_id, file, read, others, False, late, when)


def _refuse(reason: str) -> bytes:
    raise ValueError(reason)


def _latest_attempt(notebooks: dict[str, Label]) -> dict[str, Label]:
    attempts = sorted({label.attempt for label in notebooks.values()})
    if len(attempts) == 1:
        return notebooks
    times = {time: attempt for attempt in attempts if (time := time_in(attempt))}
    if len(times) < len(attempts):
        raise ValueError(
            f"the dates do not say which attempt is the latest; keep one of {'; '.join(attempts)}"
        )
    return {name: label for name, label in notebooks.items() if label.attempt == times[max(times)]}


def _the_notebook(notebooks: dict[str, Label], unzipped: Files, notebook_name: str) -> str:
    """Return the student's only notebook, or the one named like the assignment."""
    stem = notebook_name.removesuffix(".ipynb")
    own = {name: _own_name(name, label) for name, label in notebooks.items()}
    similar = [name for name in own if stem in own[name]]
    latest = max((notebooks[name].upload for name in similar), default=0)
    choices = [name for name in similar if notebooks[name].upload == latest] or list(own)
    choices = [name for name in choices if own[name] == notebook_name] or choices
    choices = [name for name in choices if name.endswith(notebook_name)] or choices
    choices = [name for name in choices if name in unzipped] or choices
    if len(choices) > 1:
        raise ValueError(f"there are several notebooks; keep one of {', '.join(choices)}")
    return choices[0]


def _own_name(name: str, label: Label) -> str:
    """Return a file's name without the assignment's title, which Blackboard puts before it."""
    last = PurePosixPath(name).name
    return last.rpartition(f"{label.attempt.replace(' ', '-')}_")[2] if label.attempt else last


def _passed_over(file: str, labels: dict[str, Label]) -> tuple[str, ...]:
    """Return the other notebooks, and the files of a later attempt that held none."""
    graded = time_in(labels[file].attempt)
    times = {attempt: time_in(attempt) for attempt in {each.attempt for each in labels.values()}}
    later = {attempt for attempt, time in times.items() if graded and time and time > graded}
    others = [name for name in labels if is_notebook(name) or labels[name].attempt in later]
    return tuple(name for name in others if name != file)
