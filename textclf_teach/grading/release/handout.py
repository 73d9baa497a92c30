"""Making the students' notebook from the solution notebook."""

import ast
import re
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from textclf_teach.base.files import write_whole
from textclf_teach.base.wording import listed
from textclf_teach.grading.questions.givens import STUDENT_ID, fingerprint
from textclf_teach.grading.questions.question import draws_of
from textclf_teach.grading.release.nbgrader import with_metadata
from textclf_teach.grading.release.notebooks import (
    CHECK_CALL,
    FORMAT,
    Assignment,
    code_cells,
    notebook_bytes,
    parse_notebook,
    read_assignment,
)
from textclf_teach.grading.release.recorded import is_recorded, recorded_source
from textclf_teach.grading.release.written import MARK_SCHEME, Cell, nbgrader_of

MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS)", re.IGNORECASE)
NO_MARK_SCHEME = re.compile(r"(?m)^\W*BEGIN[ _-]+(RUBRIC|MARK(S|ING|_?SCHEME)?|GRADING|SCHEME)\b.*")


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


def student_notebook(assignment: Assignment) -> dict[str, Any]:
    """Return the notebook without its answers, mark schemes or outputs."""
    notebook, names = deepcopy(assignment.notebook), list(assignment.questions)
    checked = CHECK_CALL.findall("\n".join(cell["source"] for cell in notebook["cells"]))
    if unmatched := sorted(set(checked) ^ set(names)):
        raise ValueError(
            f'{assignment.path}: each question needs a line check("its_id"), and each check a '
            f"question, but {listed(unmatched)} has only one of the two."
        )
    stamp: dict[str, Any] = {"format": 1, "questions": assignment.reference}
    if draws := draws_of(assignment.questions):
        stamp |= {"format": FORMAT, "givens": fingerprint(draws)}
        names.append(STUDENT_ID)
    if assignment.written:
        stamp["format"] = FORMAT
    cells, notebook["cells"] = with_metadata(notebook["cells"], assignment), []
    for number, cell in cells:
        try:
            notebook["cells"].append(_student_cell(cell, names))
        except ValueError as error:
            raise ValueError(f"{assignment.path}, cell {number}: {error}.") from None
    _check_every_answer_is_gone(assignment, notebook, names)
    notebook["metadata"].pop("widgets", None)
    notebook["metadata"]["textclf"] = stamp
    return notebook


def given_cells(assignment: Assignment) -> list[Cell]:
    """Return each of the assignment's cells as students were given it, in the same positions."""
    cells = dict(reversed(with_metadata(deepcopy(assignment.notebook["cells"]), assignment)))
    for cell in cells.values():
        with suppress(ValueError):  # a notebook that cannot be released can still be graded by
            _student_cell(cell, [*assignment.questions, STUDENT_ID])
    return [cells[number] for number in sorted(cells)]


def _student_cell(cell: Cell, names: list[str]) -> Cell:
    source, is_code = MARK_SCHEME.sub("", cell["source"]), cell["cell_type"] == "code"
    if found := NO_MARK_SCHEME.search(source):
        raise ValueError(f"students would see `{found[0].strip()}`. Write BEGIN MARK SCHEME")
    source = source if source == cell["source"] else source.rstrip()
    if is_code:
        cell.update(outputs=[], execution_count=None)
        cell["metadata"].pop("execution", None)
    if nbgrader_of(cell).get("solution") and not MARKER.search(source):
        source = f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"  # as nbgrader reads it
    cell["source"] = without_answers(source, names, is_code)
    if "attachments" in cell:  # a picture may have been part of an answer
        kept = [name for name in cell["attachments"] if name in unquote(cell["source"])]
        cell["attachments"] = {name: cell["attachments"][name] for name in kept}
    return cell


def _check_every_answer_is_gone(
    assignment: Assignment, released: dict[str, Any], names: list[str]
) -> None:
    for source in code_cells(released).values():
        for name in names:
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
        files[assignment.path.name] = notebook_bytes(student_notebook(assignment))
        if assignment.reference.endswith(".py"):
            files[assignment.reference] = recorded_source(
                assignment.questions, assignment.path.parent / assignment.reference
            ).encode()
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
        write_whole(path, files[path])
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


def unmarked_answers(assignment: Assignment) -> list[int]:
    """Return the numbers of the text cells that ask for an answer which nobody will mark."""
    marked = {each.cell + each.is_task for each in assignment.written.values()}
    return [
        position + 1
        for position, cell in enumerate(assignment.notebook["cells"])
        if cell["cell_type"] != "code"
        and "BEGIN SOLUTION" in cell["source"]
        and position not in marked
    ]
