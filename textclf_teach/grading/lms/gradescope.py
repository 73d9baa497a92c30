"""A Gradescope autograder: the zip to upload, and the script that it runs."""

import json
import secrets
import sys
import zipfile
from pathlib import Path

from textclf_teach.base.files import replacing
from textclf_teach.grading.diagnosis.marking import RIGHT
from textclf_teach.grading.lms.requirements import installed_versions, pinned_requirements
from textclf_teach.grading.release.notebooks import Assignment, read_assignment
from textclf_teach.grading.running.batch import check_solution
from textclf_teach.grading.running.kernel import Limits
from textclf_teach.grading.running.runner import Graded, grade_notebook

PACKAGE = Path(__file__).parents[2]
# By default Gradescope ends a run at 768 MB, which the grader's own process shares, or at 10
# minutes. It then gives no marks at all, so our limits must be met first. The cells have
# `total_seconds`, and then the questions have it again.
LIMITS = Limits(megabytes=500, total_seconds=240)

SETUP = f"""#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
python3 -m pip --version || (apt-get update && apt-get install -y python3-pip)
python3 -m pip install --target .tools uv
.tools/bin/uv venv --python {sys.version_info.major}.{sys.version_info.minor} .venv
.tools/bin/uv pip install --python .venv -r requirements.txt -c constraints.txt
# If the solution cannot earn full marks here, fail the build and not the class.
bash run_autograder --check
"""

RUN = """#!/usr/bin/env bash
set -euo pipefail
source_folder="$(cd "$(dirname "$0")" && pwd)"
# Gradescope runs a copy of this script, from the folder above.
if [ -d "$source_folder/source" ]; then source_folder="$source_folder/source"; fi
export PYTHONPATH="$source_folder/library"
exec "$source_folder/.venv/bin/python" -P -m textclf_teach.grading.lms.gradescope \\
  "$source_folder/.." "$@"
"""


def build_autograder(assignment: Assignment, out: Path) -> Path:
    """Write the zip. It carries this very library, the solutions and a secret seed."""
    seed = secrets.randbelow(10**12)
    requirements = pinned_requirements(assignment.path.with_name("requirements.txt"))
    check_solution(assignment, LIMITS, seed)  # a handout's checks would pass any answer
    pins = [f"{name}=={version}" for name, version in sorted(installed_versions().items())]
    path = out / f"{assignment.path.stem}-autograder.zip"
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, script in [("setup.sh", SETUP), ("run_autograder", RUN)]:
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, executable
            archive.writestr(entry, script)
        archive.writestr("requirements.txt", "\n".join(requirements) + "\n")
        archive.writestr("constraints.txt", "\n".join(pins) + "\n")
        archive.writestr("seed.txt", f"{seed}\n")
        archive.write(assignment.path, f"assignment/{assignment.path.name}")
        if assignment.reference.endswith(".py"):
            questions = assignment.path.parent / assignment.reference
            archive.write(questions, f"assignment/{assignment.reference}")
        for name, file in assignment.data_files.items():
            archive.write(file, f"assignment/{name}")
        for file in sorted(PACKAGE.rglob("*")):
            if file.is_file() and file.suffix not in (".pyc", ".ipynb"):
                archive.write(file, f"library/{file.relative_to(PACKAGE.parent).as_posix()}")
    return path


def results(assignment: Assignment, graded: Graded) -> dict[str, object]:
    """Return the contents of Gradescope's results.json."""
    if graded.problem:  # Gradescope has no way to say "ungraded", but the student can try again
        return {"score": 0, "tests": [], "output": f"Could not grade: {graded.problem}."}
    tests = [
        {
            "name": name,
            "score": verdict.score,
            "max_score": assignment.questions[name].points,
            "status": "passed" if verdict.status == RIGHT else "failed",
            "output": verdict.feedback,
            "output_format": "text",
            "visibility": "visible",
        }
        for name, verdict in graded.verdicts.items()
    ]
    return {"tests": tests, "output": "\n".join(graded.notes), "output_format": "text"}


def _unpacked(root: Path) -> tuple[Assignment, int]:
    assignment = read_assignment(next((root / "source/assignment").glob("*.ipynb")))
    return assignment, int((root / "source/seed.txt").read_text(encoding="utf-8"))


def check_autograder(root: Path) -> None:
    """Exit with the reason unless the solution earns full marks with what setup.sh installed."""
    try:
        assignment, seed = _unpacked(root)
        check_solution(assignment, LIMITS, seed)
    except (ImportError, ValueError) as error:
        sys.exit(
            f"{error}\nName any missing package in a requirements.txt beside the solution "
            "notebook, and build the autograder again."
        )


def run_autograder(root: Path) -> None:
    """Grade `root`/submission against `root`/source, and write `root`/results/results.json."""
    assignment, seed = _unpacked(root)
    handed_in = [
        path
        for path in (root / "submission").rglob("*.ipynb")
        if path.is_file() and ".ipynb_checkpoints" not in path.parts and path.name[0] != "."
    ]
    chosen = [path for path in handed_in if path.name == assignment.path.name] or handed_in
    if len(chosen) == 1:
        graded = grade_notebook(chosen[0].read_bytes(), assignment, LIMITS, seed)
    else:
        graded = Graded(problem=f"hand in exactly one notebook, named {assignment.path.name}")
    (root / "results").mkdir(exist_ok=True)
    text = json.dumps(results(assignment, graded), indent=1)
    (root / "results/results.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    (check_autograder if "--check" in sys.argv else run_autograder)(Path(sys.argv[1]))
