"""What a folder of results carries from one run to the next: seed, record and earlier files."""

import hashlib
import json
import secrets
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any

from textclf_teach.base.files import write_whole
from textclf_teach.grading.diagnosis.marking import Verdict
from textclf_teach.grading.release.notebooks import FORMAT, Assignment
from textclf_teach.grading.running.kernel import Limits
from textclf_teach.grading.running.runner import Graded
from textclf_teach.grading.running.submission import LATE, Submission

RECORD = "record.json"
# grades.csv is first because it may be locked, and then nothing has been moved yet.
RESULTS = "grades.csv grades-latest.csv submissions.csv upload.csv summary.html feedback".split()


@dataclass
class Entry:
    """One student's line in the results. `graded` is None until their turn has come."""

    student: str
    lms_id: str
    file: str
    passed_over: list[str]
    checksum: str
    graded: Graded | None = None

    @classmethod
    def of(cls, work: Submission) -> "Entry":
        """Return the entry for a submission that is still to be graded."""
        try:
            checksum = hashlib.sha256(work.read()).hexdigest()
        except Exception:  # grading it will say why, and the others must still be graded
            checksum = ""
        return cls(work.student, work.lms_id, work.file, [*work.passed_over], checksum)

    @property
    def late(self) -> bool:
        """Whether Canvas marked the file as late."""
        return bool(LATE.search(self.file))

    @property
    def key(self) -> str:
        """What tells this student from the others, in any download."""
        return self.lms_id or self.student


def kept_seed(out: Path, seed: int | None) -> int:
    """Return the seed asked for, or the one kept in `out`, or a new one."""
    path = out / "seed.txt"
    if seed is None and path.is_file():
        if not (text := path.read_text(encoding="utf-8-sig").strip()).isdecimal():
            raise ValueError(f"{path} should hold one whole number. Mend it, or pass --seed.")
        return int(text)
    return secrets.randbelow(10**12) if seed is None else seed


def terms_of(assignment: Assignment, limits: Limits, seed: int) -> dict[str, object]:
    """Return what must be the same for two runs' grades to belong in one table."""
    name = assignment.reference
    module = None if name.endswith(".py") else find_spec(name)
    questions = Path(str(module.origin)) if module else assignment.path.parent / name
    digest = hashlib.sha256()
    for path in [questions, *assignment.data_files.values()]:
        digest.update(path.read_bytes())
    return {
        "--seed": seed,
        "--timeout": limits.seconds,
        "--memory": limits.megabytes,
        "The questions file or the data": digest.hexdigest(),
    }


def write_record(out: Path, terms: dict[str, object], entries: list[Entry]) -> None:
    """Keep everything that a later run needs in order to carry on from this one."""
    record = {"format": FORMAT, "terms": terms, "entries": entries}
    write_whole(out / RECORD, json.dumps(record, default=vars).encode())


def resumed(out: Path, terms: dict[str, object], entries: list[Entry]) -> list[Entry]:
    """Return the entries with the grades that still hold, and those of students not among them."""
    earlier = {each.key: each for each in _read_record(out / RECORD, terms)}
    for entry in entries:
        before = earlier.pop(entry.key, None)
        if before and before.checksum == entry.checksum and before.graded:
            entry.graded = None if before.graded.problem else before.graded
    return sorted([*entries, *earlier.values()], key=lambda each: each.student)


def _read_record(path: Path, terms: dict[str, object]) -> list[Entry]:
    again = "Leave out --resume to grade everyone."
    if not path.is_file():
        raise FileNotFoundError(f"There is no run to resume in {path.parent}. {again}")
    try:
        record = json.loads(path.read_bytes())
        is_newer = record["format"] > FORMAT
        changed = [] if is_newer else [n for n in terms if record["terms"][n] != terms[n]]
        entries = [] if is_newer else [_entry(**each) for each in record["entries"]]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} is damaged. {again}") from None
    if is_newer:
        raise ValueError(f"{path} was made by a newer textclf_teach. Upgrade to resume it.")
    if changed:
        raise ValueError(f"{changed[0]} is not as it was for the grades in {path.parent}. {again}")
    return entries


def _entry(graded: dict[str, Any] | None, **fields: Any) -> Entry:
    if graded is None:
        return Entry(**fields)
    verdicts = {name: Verdict(**each) for name, each in graded["verdicts"].items()}
    return Entry(**fields, graded=replace(Graded(**graded), verdicts=verdicts))


def set_aside(out: Path) -> Path | None:
    """Move an earlier run's results to a new folder, and return it. They may have been edited."""
    found = [out / name for name in [*RESULTS, RECORD] if (out / name).exists()]
    if not found:
        return None
    folder = next(path for n in count(1) if not (path := out / f"earlier-{n}").exists())
    folder.mkdir()
    for path in found:
        path.rename(folder / path.name)
    return folder
