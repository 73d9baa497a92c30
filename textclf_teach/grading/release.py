"""Making the students' notebook from the solution notebook."""

import json
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from textclf_teach.display import listed
from textclf_teach.grading.notebooks import FORMAT, Assignment, read_assignment
from textclf_teach.grading.recorded import recorded_source

CHECK_CALL = re.compile(r"""^check\(["'](\w+)["']\)""", re.MULTILINE)
MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS)", re.IGNORECASE)


def without_answers(source: str, names: list[str], is_code: bool = True) -> str:
    r"""Return a cell with a blank to fill in wherever nbgrader's markers enclose an answer.

    >>> without_answers("### BEGIN SOLUTION\nrecall = 0.9\n### END SOLUTION", ["recall"])
    'recall = ...  # YOUR ANSWER HERE'
    """
    kept: list[str] = []
    opened, region = "", list[str]()
    for line in source.split("\n"):
        marker = MARKER.search(line)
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
        return flags | {"solution": True, "grade_id": f"{defined[0]}-answer"} if defined else None
    if checked := CHECK_CALL.findall(source):
        points = sum(assignment.questions[name].points for name in checked)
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
            if "nbgrader" not in metadata and (found := nbgrader_metadata(source, assignment)):
                metadata["nbgrader"] = found
        if metadata.get("nbgrader", {}).get("solution") and not MARKER.search(source):
            source = f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"  # as nbgrader reads it
        try:
            cell["source"] = without_answers(source, names, is_code)
        except ValueError as error:
            raise ValueError(f"{assignment.path}, cell {number}: {error}.") from None
    _check_every_answer_is_gone(assignment, notebook)
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].splitlines(keepends=True)
    metadata = notebook.setdefault("metadata", {})
    metadata.pop("widgets", None)
    metadata["textclf"] = {"format": FORMAT, "questions": assignment.reference}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _check_every_answer_is_gone(assignment: Assignment, released: dict[str, Any]) -> None:
    for cell in released["cells"]:
        if cell["cell_type"] == "code" and "# YOUR " not in cell["source"]:
            for name in assignment.questions:
                if re.search(rf"(?m)^(def {name}\(|{name}\s*=)", cell["source"]):
                    raise ValueError(
                        f"{assignment.path}: the answer to {name} would be given away. "
                        "Put it between ### BEGIN SOLUTION and ### END SOLUTION."
                    )


def assignments_in(solutions: Path) -> list[Assignment]:
    """Return the assignment in a solution notebook, or those in a folder of them."""
    paths = sorted(solutions.glob("*.ipynb")) if solutions.is_dir() else [solutions]
    if not paths:
        raise FileNotFoundError(f"There are no notebooks in {solutions}.")
    return [read_assignment(path) for path in paths]


def released_files(solutions: Path) -> dict[str, str]:
    """Return the text of each file to hand out, by name."""
    files = {}
    for assignment in assignments_in(solutions):
        files[assignment.path.name] = student_notebook(assignment)
        if assignment.reference.endswith(".py"):
            files[assignment.reference] = recorded_source(assignment.questions)
    return files


def release(solutions: Path, out: Path, check_only: bool = False) -> list[Path]:
    """Write the students' files to `out`, and return those that were missing or out of date."""
    if out.resolve() == (solutions if solutions.is_dir() else solutions.parent).resolve():
        raise ValueError(f"Writing to {out} would replace the solutions. Choose another --out.")
    stale = []
    for name, text in released_files(solutions).items():
        path = out / name
        if not path.is_file() or path.read_text(encoding="utf-8") != text:
            stale.append(path)
            if not check_only:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8", newline="\n")
    return stale
