"""Reading notebooks, and finding the questions that one refers to."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textclf_teach.grading.questions.question import Question, load_questions

DATA_FOLDER = "data"  # beside a notebook: the files that it may read
FORMAT = 1  # of the "textclf" metadata in released notebooks, question files and the record
CHECK_CALL = re.compile(r"""^check\(["'](\w+)["']\)""", re.MULTILINE)
LOAD_CHECKS = re.compile(r"""^[^#\n]*load_checks\(\s*["']([^"']+)["']""", re.MULTILINE)


def parse_notebook(content: bytes) -> dict[str, Any]:
    """Return a notebook with each source as one string. Only what is needed here must be valid."""
    try:
        notebook: dict[str, Any] = json.loads(content)
        for cell in notebook["cells"]:
            cell["source"], cell["cell_type"] = "".join(cell["source"]), str(cell["cell_type"])
        if not isinstance(notebook.get("metadata"), dict):
            notebook["metadata"] = {}
    except (KeyError, RecursionError, TypeError, ValueError):
        raise ValueError("the file is damaged, or is not a Jupyter notebook") from None
    return notebook


def code_cells(notebook: dict[str, Any]) -> dict[int, str]:
    """Return the code by cell number, counting every cell from 1 as JupyterLab does."""
    return {
        number: cell["source"]
        for number, cell in enumerate(notebook["cells"], start=1)
        if cell["cell_type"] == "code" and cell["source"].strip()
    }


@dataclass(frozen=True)
class Assignment:
    """A notebook and its questions. `reference` is what the notebook passes to `load_checks`."""

    path: Path
    notebook: dict[str, Any]
    reference: str
    questions: dict[str, Question]

    @property
    def max_score(self) -> float:
        """The points of all the questions."""
        return sum(question.points for question in self.questions.values())

    @property
    def data_files(self) -> dict[str, Path]:
        """The data folder's files, hidden ones apart, by their path from the notebook."""
        folder = self.path.parent
        paths = sorted(path for path in (folder / DATA_FOLDER).rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path for path in paths}
        return {
            name: path for name, path in files.items() if not re.search(r"/(\.|__pycache__/)", name)
        }


def read_assignment(path: Path) -> Assignment:
    """Return a notebook with its questions. This runs their file, so never pass a submission."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no notebook at {path}.")
    try:
        notebook = parse_notebook(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path}: {error}.") from None
    stamp = notebook["metadata"].get("textclf", {})
    if stamp.get("format", FORMAT) > FORMAT:
        raise ValueError(f"{path} was made by a newer textclf_teach. Upgrade to open it.")
    found = LOAD_CHECKS.search("\n".join(code_cells(notebook).values()))
    reference = found[1] if found else stamp.get("questions")
    if not reference:
        raise ValueError(f'{path} names no questions: no cell calls load_checks("...").')
    if re.search(r"[/\\]", reference):
        raise ValueError(f"{path}: keep {reference} beside the notebook, and give only its name.")
    try:
        questions = load_questions(reference, path.parent)
        for question in questions.values():
            question.cases()  # so that faulty inputs are reported here
    except Exception as error:  # the file is somebody's own code, so it may raise anything
        raise ValueError(f"{reference} does not load. {type(error).__name__}: {error}") from error
    return Assignment(path, notebook, reference, questions)
