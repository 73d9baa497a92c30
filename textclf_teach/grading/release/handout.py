"""Making the students' notebook from the solution notebook."""

import ast
import json
import re
from copy import deepcopy
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zlib import crc32

from textclf_teach.base.wording import listed
from textclf_teach.grading.release.notebooks import (
    CHECK_CALL,
    FORMAT,
    Assignment,
    code_cells,
    parse_notebook,
    read_assignment,
)
from textclf_teach.grading.release.recorded import is_recorded, recorded_source

MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS)", re.IGNORECASE)


def without_answers(source: str, names: list[str], is_code: bool = True) -> str:
    r"""Return a cell with a blank to fill in wherever nbgrader's markers enclose an answer.

    >>> without_answers("### BEGIN SOLUTION\nrecall = 0.9\n### END SOLUTION", ["recall"])
    'recall = ...  # YOUR ANSWER HERE'
    """
    kept: list[str] = []
    opened, region = "", list[str]()
    for line in source.split("\n"):
        marker = _marker(line)
        if marker is None:
            (region if opened else kept).append(line)
        elif marker[1].upper() == "BEGIN" and not opened:
            opened, region = marker[2].upper(), []
        elif marker[1].upper() == "END" and marker[2].upper() == opened:
            if opened == "SOLUTION":
                indent = line[: len(line) - len(line.lstrip())]
                kept += _blank(region, indent, names) if is_code else ["YOUR ANSWER HERE"]
            opened = ""
        else:
            raise ValueError(f"`{line.strip()}` is out of place: markers come in BEGIN/END pairs")
    if opened:
        raise ValueError(f"BEGIN {opened} has no END {opened}")
    return "\n".join(kept)


def _marker(line: str) -> re.Match[str] | None:
    """Return a line's marker. In a sentence, only capitals make one."""
    found = MARKER.search(line)
    return found if found and (found[0].isupper() or found[0] == line.strip("#<!-> \t\r")) else None


def _blank(region: list[str], indent: str, names: list[str]) -> list[str]:
    if indent:
        return [f"{indent}# YOUR CODE HERE", f"{indent}raise NotImplementedError"]
    assigned = [name for name in names if any(re.match(rf"{name}\s*=", line) for line in region)]
    return [f"{name} = ...  # YOUR ANSWER HERE" for name in assigned] or ["# YOUR CODE HERE"]


def nbgrader_metadata(source: str, assignment: Assignment) -> dict[str, Any] | None:
    """Return the metadata by which nbgrader knows an answer cell or a check cell."""
    flags = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    if re.search("BEGIN SOLUTION", source, re.IGNORECASE):
        defined = [n for n in assignment.questions if re.search(rf"(?m)^(def )?{n}\b", source)]
        name = defined[0] if defined else f"{crc32(source.encode()):08x}"
        return flags | {"solution": True, "grade_id": f"{name}-answer"}
    if checked := CHECK_CALL.findall(source):
        points = sum(assignment.questions[name].points for name in dict.fromkeys(checked))
        return flags | {"grade": True, "locked": True, "grade_id": checked[0], "points": points}
    return None


def student_notebook(assignment: Assignment) -> str:
    """Return the text of the notebook without its answers or outputs."""
    notebook, names = deepcopy(assignment.notebook), list(assignment.questions)
    checked = CHECK_CALL.findall("\n".join(cell["source"] for cell in notebook["cells"]))
    if unmatched := sorted(set(checked) ^ set(names)):
        raise ValueError(
            f'{assignment.path}: each question needs a line check("its_id"), and each check a '
            f"question, but {listed(unmatched)} has only one of the two."
        )
    for number, cell in enumerate(notebook["cells"], start=1):
        source, is_code = cell["source"], cell["cell_type"] == "code"
        metadata = cell.setdefault("metadata", {})
        if is_code:
            cell.update(outputs=[], execution_count=None)
            metadata.pop("execution", None)
            if "nbgrader" not in metadata and (found := nbgrader_metadata(source, assignment)):
                metadata["nbgrader"] = found
        if metadata.get("nbgrader", {}).get("solution") and not MARKER.search(source):
            source = f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"  # as nbgrader reads it
        try:
            cell["source"] = without_answers(source, names, is_code)
        except ValueError as error:
            raise ValueError(f"{assignment.path}, cell {number}: {error}.") from None
        if "attachments" in cell:  # a picture may have been part of an answer
            kept = [name for name in cell["attachments"] if name in unquote(cell["source"])]
            cell["attachments"] = {name: cell["attachments"][name] for name in kept}
    _check_every_answer_is_gone(assignment, notebook)
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].splitlines(keepends=True)
    metadata = notebook["metadata"]
    metadata.pop("widgets", None)
    metadata["textclf"] = {"format": FORMAT, "questions": assignment.reference}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _check_every_answer_is_gone(assignment: Assignment, released: dict[str, Any]) -> None:
    for source in code_cells(released).values():
        for name in assignment.questions:
            if _gives_away(source, name):
                raise ValueError(
                    f"{assignment.path}: the answer to {name} would be given away. "
                    "Put it between ### BEGIN SOLUTION and ### END SOLUTION."
                )


def _gives_away(source: str, name: str) -> bool:
    """Return whether a cell defines the name, and leaves nothing for the student to write."""
    # From its first line to the next one that starts a statement.
    found = list(re.finditer(rf"(?ms)^(def {name}\(|{name}\s*[=:]).*?(?=^\w|\Z)", source))
    if not found or "# YOUR " in (definition := found[-1])[0]:
        return False
    # A variable may be worked out from a blank that comes before it.
    return (
        definition[1].startswith("def ")
        or "# YOUR " not in source[: definition.start()]
        or _is_constant(definition[0])
    )


def _is_constant(statement: str) -> bool:
    try:
        nodes = ast.walk(ast.parse(statement))
    except SyntaxError:
        return False
    return sum(isinstance(node, ast.Name) for node in nodes) == 1


def assignments_in(solutions: Path) -> list[Assignment]:
    """Return the assignment in a solution notebook, or those in a folder of them."""
    paths = sorted(solutions.glob("*.ipynb")) if solutions.is_dir() else [solutions]
    if not paths:
        raise FileNotFoundError(f"There are no notebooks in {solutions}.")
    return [read_assignment(path) for path in paths]


def released_files(solutions: Path) -> dict[str, bytes]:
    """Return the contents of each file to hand out, by name."""
    files = {}
    for assignment in assignments_in(solutions):
        files[assignment.path.name] = student_notebook(assignment).encode()
        if assignment.reference.endswith(".py"):
            files[assignment.reference] = recorded_source(assignment.questions).encode()
        files |= {name: path.read_bytes() for name, path in assignment.data_files.items()}
    return files


def release(solutions: Path, out: Path, check_only: bool = False) -> list[Path]:
    """Write the students' files to `out`, and return those that were missing or out of date."""
    if out.resolve() == (solutions if solutions.is_dir() else solutions.parent).resolve():
        raise ValueError(f"Writing to {out} would replace the solutions. Choose another --out.")
    files = {out / name: content for name, content in released_files(solutions).items()}
    stale = [path for path, content in files.items() if not _holds(path, content)]
    if check_only:
        return stale
    for path in stale:
        if path.parent == out and path.is_file() and _is_somebodys_work(path):
            raise ValueError(
                f"{path} has been worked in, or was not made by this command, and would be lost. "
                "Move it, or choose another --out."
            )
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[path])
    return stale


def _holds(path: Path, content: bytes) -> bool:
    """Return whether a file has these contents, but for the line endings that git may give it."""
    return path.is_file() and path.read_bytes().splitlines() == content.splitlines()


def _is_somebodys_work(path: Path) -> bool:
    if path.suffix == ".py":
        return not is_recorded(path.read_text(encoding="utf-8", errors="replace"))
    try:
        notebook = parse_notebook(path.read_bytes())
    except ValueError:
        return True
    was_run = any(cell.get("execution_count") for cell in notebook["cells"])
    return was_run or "textclf" not in notebook["metadata"]
