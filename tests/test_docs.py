"""The code in the README and the manual runs, and every link leads somewhere."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTEBOOKS = [
    path
    for folder in ("notebooks", "exercises", "solutions")
    for path in sorted((ROOT / folder).glob("*.ipynb"))
]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands(page):
    """Return the page's textclf commands, but for those that would download or serve."""
    lines = "".join(blocks(page, "bash")).replace("\\\n", " ").splitlines()
    words = [shlex.split(line.removeprefix("uv run "), comments=True) for line in lines]
    ours = [each[1:] for each in words if each[:1] == ["textclf"] and each[1] != "fetch"]
    return [each + ["--copy-only"] * (each[0] == "start") for each in ours]


@pytest.fixture
def desk(tmp_path, sms):
    """A folder with the files that the manual speaks of."""
    with (tmp_path / "tickets.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            [n, text, label, "spam" if "£" in text else "ham"]
            for n, (text, label) in enumerate(sms)
        ]
        csv.writer(file).writerows([["id", "text", "label", "predicted"], *rows])
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    shutil.copytree(ROOT / "docs/assignment", tmp_path / "assignment")
    (tmp_path / "submissions").mkdir()
    for student in ("student_a", "student_b"):
        shutil.copy(
            ROOT / "exercises/01_first_classifier.ipynb", tmp_path / f"submissions/{student}.ipynb"
        )
    return tmp_path


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") or commands(page)],
    ids=lambda p: p.name,
)
def test_code_and_commands_run(page, desk):
    runs = [["-m", "textclf_teach", *arguments] for arguments in commands(page)]
    (desk / "page.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    for arguments in [*runs, ["page.py"]]:
        done = subprocess.run(
            [sys.executable, *arguments], cwd=desk, capture_output=True, check=False
        )
        assert done.returncode == 0, (arguments, done.stderr.decode(errors="replace"))


def test_the_readmes_sample_of_feedback_is_real():
    from textclf_teach.grading import load_checks

    namespace = {"check": load_checks("textclf_teach.course.lesson_01")[0]}
    [attempt] = [block for block in blocks(PAGES[0], "py") if "check(" in block]
    with pytest.raises(AssertionError) as failure:
        exec(attempt, namespace)
    assert str(failure.value).split() in [block.split() for block in blocks(PAGES[0], "text")]


def prose_of(path):
    if path.suffix == ".md":
        return re.sub(r"(?ms)^```.*?^```", "", path.read_text(encoding="utf-8"))
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")


@pytest.mark.parametrize("path", PAGES + NOTEBOOKS, ids=lambda p: p.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(path):
    prose = re.sub(r"`[^`\n]*`|\$\$.*?\$\$", "", prose_of(path))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        file, _, anchor = target.partition("#")
        linked = path.parent / file if file else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose_of(linked))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page_and_lesson():
    readme = PAGES[0].read_text(encoding="utf-8")
    for path in PAGES[1:] + sorted((ROOT / "notebooks").glob("*.ipynb")):
        assert f"({path.relative_to(ROOT).as_posix()})" in readme
