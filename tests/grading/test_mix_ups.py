"""Files that are easily taken for one another."""

from pathlib import Path

import pytest

from textclf_teach.course.folder import course_files
from textclf_teach.grading import batch
from textclf_teach.grading.gradescope import build_autograder
from textclf_teach.grading.kernel import Limits
from textclf_teach.grading.notebooks import read_assignment
from textclf_teach.grading.submissions import find_submissions

NAME = "01_first_classifier.ipynb"


def test_no_autograder_is_built_from_the_handout(tmp_path):
    with pytest.raises(ValueError, match="must be the solution notebook"):
        build_autograder(read_assignment(course_files() / "exercises" / NAME), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_copy_beside_the_notebook_is_passed_over(tmp_path):
    for name in ("a/homework.ipynb", "a/Copy of homework.ipynb", "b/homework.ipynb"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(name.encode())
    first, _ = find_submissions(tmp_path, "homework.ipynb", tmp_path / "out")
    assert first.read() == b"a/homework.ipynb"


def test_hidden_files_are_not_part_of_an_assignments_data(tmp_path):
    (tmp_path / NAME).write_bytes((course_files() / "solutions" / NAME).read_bytes())
    (tmp_path / "data").mkdir()
    for name in (".DS_Store", "words.txt"):
        (tmp_path / "data" / name).touch()
    assert list(read_assignment(tmp_path / NAME).data_files) == ["data/words.txt"]


def test_grades_survive_a_spreadsheet_locking_the_file(tmp_path, monkeypatch):
    replace = Path.replace

    def locked_once_it_exists(self, target):
        if target.name == "grades.csv" and target.exists():
            raise PermissionError
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", locked_once_it_exists)
    solution = course_files() / "solutions" / NAME
    submissions = find_submissions(solution, NAME, tmp_path)
    batch.grade_class(read_assignment(solution), submissions, tmp_path, Limits(120), 0, 1)
    assert ",graded,7,7," in (tmp_path / "grades-latest.csv").read_text(encoding="utf-8")
