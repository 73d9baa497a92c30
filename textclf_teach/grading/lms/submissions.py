"""Finding each student's notebook in a folder, or in a Canvas or Moodle download.

Nothing is unpacked to disk, so the name of a zip entry cannot place a file anywhere.
"""

import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from textclf_teach.grading.running.submission import Submission

LARGEST_NOTEBOOK = 100 * 10**6
LARGEST_ARCHIVE = 5 * 10**9  # unpacked
MOST_FILES = 50_000
UTF8_FLAG = 0x800

MOODLE = re.compile(r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_(file|onlinetext)")
CANVAS = re.compile(r"(?P<name>[^/]+?)(_LATE|_late)?_(?P<id>[1-9]\d*)_(?P<upload>[1-9]\d*)_.")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(?P<name>anon_[A-Za-z0-9]+)")

# A loose file of one of these kinds is somebody's work in the wrong form, so it is reported.
WORK = re.compile(r"(?P<name>.+?)\.(ipynb(\.\w+)?|py|zip|pdf|html|docx)", re.IGNORECASE)


def find_submissions(path: Path, notebook_name: str, ignore: Path) -> list[Submission]:
    """Return one submission a student, in order of name. `ignore` is the folder for results."""
    if not path.exists():
        raise FileNotFoundError(f"There is no folder or zip at {path}.")
    if ignore.exists() and ignore.samefile(path):
        raise ValueError("--out must be another folder than the submissions'.")
    files = _folder_files(path, ignore.resolve()) if path.is_dir() else _zip_files(path)
    names = [name for name in sorted(files) if not _is_clutter(name)]
    by_student = defaultdict(list)
    wrapper = _wrapper(names, notebook_name)
    from_canvas = _is_from_canvas([name.removeprefix(wrapper) for name in names])
    for name in names:
        if owner := _student_of(name.removeprefix(wrapper), from_canvas):
            by_student[owner].append(name)
    if not any(map(_is_notebook, names)):
        raise ValueError(f"There are no .ipynb files in {path}.")
    namesakes = Counter(name for name, _ in by_student)
    submissions = []
    for (name, lms_id), own in sorted(by_student.items()):
        student = f"{name} ({lms_id})" if namesakes[name] > 1 and lms_id else name
        try:
            file = _the_notebook(own, notebook_name)
            others = tuple(each for each in own if _is_notebook(each) and each != file)
            submissions.append(Submission(student, lms_id, file, files[file], others))
        except ValueError as error:
            submissions.append(Submission(student, lms_id, own[0], partial(_refuse, str(error))))
    return submissions


def _refuse(reason: str) -> bytes:
    raise ValueError(reason)


def _is_clutter(name: str) -> bool:
    hidden = (part[0] == "." and part != ".." for part in PurePosixPath(name).parts)
    return any(hidden) or name.startswith("__MACOSX/")


def _wrapper(names: list[str], notebook_name: str) -> str:
    """Return the one folder that holds everything, if there is one and it is not a student's."""
    tops = {name.partition("/")[0] + "/" * ("/" in name) for name in names}
    if len(tops) != 1 or not (top := tops.pop()).endswith("/") or MOODLE.match(top):
        return ""
    inside = [name.removeprefix(top) for name in names]
    if list(filter(_is_notebook, inside)) == [notebook_name]:
        return ""
    return top + _wrapper(inside, notebook_name)


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _is_from_canvas(names: list[str]) -> bool:
    """Return False for names like hw_1_2024_a and hw_1_2024_b, lest students be merged.

    Canvas gives each upload its own number, and each student their own id.
    """
    found = [
        match for top in {name.split("/")[0] for name in names} if (match := CANVAS.match(top))
    ]
    ids, students = {each["id"] for each in found}, {each["name"] for each in found}
    if len(found) > 1 and (len(students) == 1 or len(ids) < len(students)):
        return False
    return len({each["upload"] for each in found}) == len(found)


def _student_of(name: str, from_canvas: bool) -> tuple[str, str] | None:
    """Return the student's name and LMS id, or None for a loose file that is nobody's work."""
    top, in_folder, _ = name.lstrip("./").partition("/")
    if found := MOODLE.match(top) or (CANVAS.match(top) if from_canvas else None):
        return found["name"], found["id"]
    if found := CANVAS_ANONYMOUS.match(top):
        return found["name"], ""
    if in_folder:
        return top, ""
    return (found["name"], "") if (found := WORK.fullmatch(top)) else None


def _the_notebook(names: list[str], notebook_name: str) -> str:
    """Return the student's only notebook, or the one named like the assignment."""
    notebooks = [name for name in names if _is_notebook(name)]
    if not notebooks:
        raise ValueError(f"no .ipynb file was handed in, only {PurePosixPath(names[0]).name}")
    stem = notebook_name.removesuffix(".ipynb")
    exact = [name for name in notebooks if PurePosixPath(name).name == notebook_name]
    exact = exact or [name for name in notebooks if name.endswith(notebook_name)]
    similar = [name for name in notebooks if stem in PurePosixPath(name).name]
    uploads = {n: int(found["upload"]) for n in similar if (found := CANVAS.match(Path(n).name))}
    if uploads and len(uploads) == len(similar):
        return max(uploads, key=uploads.__getitem__)  # Canvas numbers its uploads in order
    if len(choices := exact or similar or notebooks) > 1:
        raise ValueError(f"there are several notebooks; keep one of {', '.join(choices)}")
    return choices[0]


def _folder_files(folder: Path, ignore: Path) -> dict[str, Callable[[], bytes]]:
    def read(path: Path) -> bytes:
        if path.stat().st_size > LARGEST_NOTEBOOK:
            _refuse(f"the notebook is larger than {LARGEST_NOTEBOOK // 10**6} MB")
        return path.read_bytes()

    paths = [path for path in folder.rglob("*") if path.is_file()]
    if folder.resolve() in ignore.parents:
        paths = [path for path in paths if ignore not in path.resolve().parents]
    return {path.relative_to(folder).as_posix(): partial(read, path) for path in paths}


def _zip_files(path: Path) -> dict[str, Callable[[], bytes]]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        if entry.file_size > LARGEST_NOTEBOOK:
            _refuse(f"the notebook is larger than {LARGEST_NOTEBOOK // 10**6} MB")
        try:
            with zipfile.ZipFile(path) as archive, archive.open(entry) as file:
                return file.read(LARGEST_NOTEBOOK)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            return _refuse("its entry in the zip is damaged or encrypted")

    if path.suffix.lower() == ".ipynb":
        return {path.name: path.read_bytes}
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is not a folder, a notebook or a whole zip file.") from None
    if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > LARGEST_ARCHIVE:
        raise ValueError(
            f"{path} is too large: the limits are {MOST_FILES:,} files and "
            f"{LARGEST_ARCHIVE // 10**9} GB unpacked. Grade it in parts."
        )
    return {_entry_name(entry): partial(read, entry) for entry in entries}


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name. Some archivers write UTF-8 without saying so, or backslashes."""
    name = entry.filename
    with suppress(UnicodeError):
        name = name if entry.flag_bits & UTF8_FLAG else name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")
