import re

import pytest

from tests.grading.homework import read_csv, save
from textclf_teach.grading.diagnosis.marking import WRONG, Verdict
from textclf_teach.grading.lms.gradebook import read_gradebook
from textclf_teach.grading.results.folder import Entry
from textclf_teach.grading.running.runner import Graded

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework (501),Quiz 1 (502),Current Score
    Points Possible,,,,,10.00,5.00,(read only)
"A, Student",1101,s1,student_a,Section 1,,4.50,90.00
"B, Étudiant",1102,s2,student_b,Section 1,,3.00,60.00
"C, Student",101,s3,student_c,Section 2,7.00,,70.00
"""
MOODLE = """\
Identifier,"Full name",Grade,"Maximum Grade","Last modified (submission)","Last modified (grade)"
"Participant 1101","Student A",,10.00,"Monday, 2 March 2026, 9:15 AM",-
"Participant 1102","Étudiant B",,10.00,"Monday, 2 March 2026, 9:20 AM",-
"""
GERMAN = """\
ID;Vollständiger Name;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in1101;Student A;;10,00;-
Teilnehmer/in1102;Student B;;10,00;-
"""


def scored(scores):
    """Return an entry for each LMS id, with that score."""
    return [
        Entry(f"s{lms_id}", lms_id, "", [], "", Graded({"q": Verdict(WRONG, score, "")}))
        for lms_id, score in scores.items()
    ]


def filled(tmp_path, content, column, **options):
    book = read_gradebook(save(content, tmp_path / "export.csv"), column)
    notes = book.write(scored({"1101": 8.25, "1102": 0, "9": 1, "": 1}), 10, tmp_path / "up.csv")
    assert notes[0] == "Graded, but not found by their id: 's9', 's'."
    assert (tmp_path / "export.csv").read_bytes() == content
    return read_csv(tmp_path / "up.csv", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("text", "column", "header", "grades"),
    [
        (CANVAS, "homework", "Homework (501)", ["10.00", "8.25", "0", "7.00"]),
        (MOODLE, None, "Grade", ["8.25", "0"]),
    ],
    ids=["canvas", "moodle"],
)
def test_only_the_grades_change(tmp_path, text, column, header, grades, encoding):
    original = read_csv(save(text.encode(), tmp_path / "original.csv"))
    expected = [row | {header: grade} for row, grade in zip(original, grades, strict=True)]
    assert filled(tmp_path, text.encode(encoding), column) == expected


def test_rows_above_the_header_are_dropped(tmp_path):
    rows = filled(tmp_path, f"sep=,\nTerm 1,,\n  \n{MOODLE}".encode(), None)
    assert [row["Grade"] for row in rows] == ["8.25", "0"]


@pytest.mark.parametrize(("text", "column"), [(CANVAS, "Homework"), (MOODLE, None)], ids=["c", "m"])
@pytest.mark.parametrize("max_score", [10, 12])
def test_another_maximum_and_missing_students_are_reported(tmp_path, text, column, max_score):
    book = read_gradebook(save(text.encode(), tmp_path / "export.csv"), column)
    notes = book.write(scored({"1101": 1, "9": 1}), max_score, tmp_path / "up.csv")
    assert notes[0] == "Graded, but not found by their id: 's9'."
    assert re.match(r"Nothing handed in.*Étudiant", notes[1])
    assert ("out of 10, but these scores" in notes[-1]) == (max_score != 10)


def test_an_excused_student_stays_so_and_a_changed_grade_is_reported(tmp_path):
    text = CANVAS.replace("1,,4.50", "1,EX,4.50").replace("1,,3.00", "1,2.00,3.00")
    book = read_gradebook(save(text.encode(), tmp_path / "export.csv"), "Homework")
    notes = book.write(scored({"1101": 0, "1102": 2, "101": 5}), 10, tmp_path / "up.csv")
    assert [row["Homework (501)"] for row in read_csv(tmp_path / "up.csv")[1:]] == ["EX", "2", "5"]
    assert notes == [
        "Excused, so left as they were: 's1101'.",
        "Grades that this replaces: 's101: 7.00 to 5'.",
    ]


def test_a_localised_worksheet_keeps_its_separator_and_decimal_comma(tmp_path):
    rows = filled(tmp_path, GERMAN.encode(), "Bewertung", delimiter=";")
    assert [row["Bewertung"] for row in rows] == ["8,25", "0"]


@pytest.mark.parametrize("saved_as", ['"1,101"', "1101.0", "1 101", " 1101 ", "'1101"])
def test_an_id_that_a_spreadsheet_reformatted_finds_its_own_student(tmp_path, saved_as):
    rows = filled(tmp_path, CANVAS.replace("1101", saved_as).encode(), "Homework (501)")
    assert [row["Homework (501)"] for row in rows] == ["10.00", "8.25", "0", "7.00"]


@pytest.mark.parametrize(
    ("text", "column", "told"),
    [
        (CANVAS, None, r"--column. It has 'Homework \(501\)', 'Quiz 1 \(502\)'"),
        (CANVAS, "Essay", "--column"),
        (GERMAN, None, "--column.*Bewertung"),
        ("name,mark,note\nstudent_a,1,x\n", None, "neither"),
        ("", None, "not a Canvas gradebook"),
    ],
)
def test_an_unclear_export_is_refused(tmp_path, text, column, told):
    with pytest.raises(ValueError, match=told):
        read_gradebook(save(text.encode(), tmp_path / "export.csv"), column)
