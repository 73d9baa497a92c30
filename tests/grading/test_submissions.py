import zipfile

import pytest

from tests.grading.homework import save
from textclf_teach.grading.lms import submissions
from textclf_teach.grading.lms.submissions import find_submissions

# Each file's owner and their id, or None for a file that must not be the one that is graded.
LAYOUTS = {
    "loose": {
        "student_a.ipynb": ("student_a", ""),
        "student_a.py": None,
        "étudiant b.IPYNB": ("étudiant b", ""),
        "notes.txt": None,
        ".ipynb_checkpoints/student_a-checkpoint.ipynb": None,
        "__MACOSX/._student_a.ipynb": None,
    },
    "folders": {
        "student_a/hw.ipynb": ("student_a", ""),
        "student_a/Untitled.ipynb": None,
        "student_b/work/mine.ipynb": ("student_b", ""),
    },
    "one folder": {"student_a/hw.ipynb": ("student_a", "")},
    "wrapped": {"x/y/hw.ipynb": ("hw", ""), "x/y/student_b.ipynb": ("student_b", "")},
    "like canvas": {
        "hw_1_2026_a.ipynb": ("hw_1_2026_a", ""),
        "hw_1_2026_b.ipynb": ("hw_1_2026_b", ""),
    },
    "numbered": {"hw_1_11_a.ipynb": ("hw_1_11_a", ""), "hw_1_12_b.ipynb": ("hw_1_12_b", "")},
    "canvas": {
        "astudent_11_901_hw.ipynb": None,
        "astudent_11_1002_hw-1.ipynb": ("astudent", "11"),
        "astudent_11_1003_scratch.ipynb": None,
        "b_student_LATE_12_903_01_2_hw.ipynb": ("b_student", "12"),
        "cstudent_13_904_hw.ipynb": ("cstudent (13)", "13"),
        "cstudent_14_905_hw.ipynb": ("cstudent (14)", "14"),
        "by_email.ipynb": ("by_email", ""),
    },
    "anonymous": {
        "anon_Ab3_901_hw.ipynb": ("anon_Ab3", ""),
        "LATE_anon_x9Z_902_hw.ipynb": ("anon_x9Z", ""),
    },
    "moodle": {
        "Student A_11_assignsubmission_file/hw.ipynb": ("Student A", "11"),
        "Student A_11_assignsubmission_onlinetext/onlinetext.html": None,
        "学生 B_12_assignsubmission_file_/hw (1).ipynb": ("学生 B", "12"),
        "Student C_13_assignsubmission_file_hw.ipynb": ("Student C", "13"),
    },
}


def zipped(folder, names):
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, name)
    return folder / "class.zip"


def unzipped(folder, names):
    for name in names:
        save(name.encode(), folder / "class" / name)
    return folder / "class"


def find(path):
    return find_submissions(path, "hw.ipynb", path / "out")


@pytest.mark.parametrize("make", [zipped, unzipped])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_gets_their_own_notebook(tmp_path, make, layout):
    found = find(make(tmp_path, LAYOUTS[layout]))
    owners = {each.read().decode(): (each.student, each.lms_id) for each in found}
    assert owners == {name: owner for name, owner in LAYOUTS[layout].items() if owner}


@pytest.mark.parametrize(
    ("names", "told"),
    [
        (["b.pdf"], "only b.pdf"),
        (["b.ipynb.txt"], "only b.ipynb.txt"),
        (["b/work.zip"], "only work.zip"),
        (["b/one.ipynb", "b/two.ipynb"], "several notebooks"),
        (["b_2_91_one.ipynb", "b_2_92_two.ipynb"], "several notebooks"),
    ],
)
def test_a_student_without_one_notebook_is_listed_with_the_reason(tmp_path, names, told):
    _, second = find(zipped(tmp_path, ["a_1_90_hw.ipynb", *names]))
    assert second.student == "b"
    with pytest.raises(ValueError, match=told):
        second.read()


def test_nothing_is_unpacked_whatever_an_entry_is_called(tmp_path):
    names = ["../a.ipynb", f"{tmp_path.as_posix()}/b.ipynb", "..\\..\\c.ipynb", "d/../../d.ipynb"]
    (tmp_path / "in").mkdir()
    found = find(path := zipped(tmp_path / "in", names))
    assert sorted(each.read().decode() for each in found) == sorted(names)
    assert [each for each in tmp_path.rglob("*") if each.is_file()] == [path]


def test_utf8_names_are_read_without_their_flag(tmp_path):
    path = zipped(tmp_path, ["XXtudiant.ipynb"])
    path.write_bytes(path.read_bytes().replace(b"XXtudiant", "étudiant".encode()))
    assert find(path)[0].student == "étudiant"


@pytest.mark.parametrize("limit", ["LARGEST_ARCHIVE", "MOST_FILES"])
def test_an_oversized_archive_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(submissions, limit, 1)
    with pytest.raises(ValueError, match="too large"):
        find(zipped(tmp_path, ["a.ipynb", "b.ipynb"]))


@pytest.mark.parametrize("make", [zipped, unzipped])
def test_an_oversized_notebook_is_refused_alone(tmp_path, monkeypatch, make):
    monkeypatch.setattr(submissions, "LARGEST_NOTEBOOK", 10)
    small, large = find(make(tmp_path, ["a.ipynb", "b_is_longer.ipynb"]))
    assert small.read() == b"a.ipynb"
    with pytest.raises(ValueError, match="larger than"):
        large.read()


def test_earlier_results_are_not_a_student(tmp_path):
    assert len(find(unzipped(tmp_path, ["a.ipynb", "out/grades.csv"]))) == 1


def test_a_download_that_cannot_be_used_is_explained(tmp_path):
    with pytest.raises(ValueError, match=r"no \.ipynb files"):
        find(path := zipped(tmp_path, ["a.pdf"]))
    with pytest.raises(ValueError, match="whole zip file"):
        find(save(path.read_bytes()[:-30], path))
    with pytest.raises(FileNotFoundError, match="no folder or zip"):
        find(tmp_path / "missing")
