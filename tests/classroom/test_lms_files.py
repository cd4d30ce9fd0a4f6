"""The LMS ends up with the right grade."""

import html
import re

import pytest

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
L1 = "import numpy as np\ndef l1_distances(A, B):\n    return np.abs(A[:, None] - B).sum(axis=2)\n"
BOTH = "gd_step,l1_distances"
CANVAS = {"quillada_401_9001_hw.py": RIGHT + L1, "raybob_402_9002_hw.py": RIGHT}
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 1 (8812),Current Score\n"
    "    Points Possible,,,,,5.00,75.00,(read only)\n"
    '"Quill, Ada",401,,aq,A,,,\n"Ray, Bob",402,,br,A,,,\n'
)
ENGLISH = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments",
    *("Participant ", "Submitted for grading", "Draft (not submitted)", "100.00", "50"),
)
CHINESE = (
    "识别码,全名,状态,小组,成绩,最高成绩,最后修改（教师）,反馈评语",
    "参与者",
    "已提交请评分",
    "草稿（未提交）",
    "100.00",
    "50",
)
GERMAN = (
    "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback als Kommentar",
    *("Teilnehmer/in", "Zur Bewertung abgegeben", "Entwurf (nicht abgegeben)", '"15,00"', "7,5"),
)


@pytest.mark.parametrize("title", ["Homework 1 (8812)", "homework 1"])
def test_canvas_gets_marks_on_its_assignments_scale(marks, source, sheet, table, title):
    marks(source(CANVAS), "--roster", sheet(GRADEBOOK), "--title", title, only=BOTH)
    assert [row["Homework 1 (8812)"] for row in table("canvas.csv")] == ["75", "75", "37.5"]


def test_no_file_is_written_for_an_unknown_maximum(marks, source, table, queries, tmp_path):
    marks(source(CANVAS), only=BOTH)
    assert [row["basics"] for row in table("canvas.csv")] == ["20", "20", "10"]
    marks(only="gd_step")  # Canvas may have made that assignment by now, and keeps its points.
    assert [row["basics"] for row in table("canvas.csv")] == ["20", "20", "20"]
    marks("--title", "Homework 1", only=BOTH)
    assert not (tmp_path / "out" / "canvas.csv").exists()
    assert "--out-of" in queries() and "--out-of" in marks.printed
    marks("--out-of", 3, only=None)
    assert [row["Homework 1"] for row in table("canvas.csv")] == ["3", "3", "1.5"]


@pytest.mark.parametrize("words", [ENGLISH, CHINESE, GERMAN], ids=["en", "zh", "de"])
def test_moodles_worksheet_in_the_teachers_language(marks, source, sheet, table, queries, words):
    header, participant, submitted, draft, maximum, half = words
    people = [("Ann Lee", submitted), ("Bo Li", submitted), ("Cy Wu", draft)]
    rows = [
        f'{participant}{n},{name},{status},,,{maximum},-,"- Good; =1"' for n, (name, status) in enumerate(people, 1)
    ]
    files = {f"{name}_{n}_assignsubmission_file/hw.py": RIGHT for n, (name, _status) in enumerate(people, 1)}
    files["Team Lions_2_assignsubmission_file/hw.py"] = RIGHT + L1
    marks(source(files), "--roster", sheet("\n".join([header, *rows]), encoding="utf-8-sig"), only=BOTH)
    filled = table("moodle-worksheet.csv")
    assert list(filled[0]) == header.split(",")
    assert re.match("- Good; =1<p>.*10/20", html.unescape(filled[0][header.split(",")[-1]]))
    assert [list(row.values())[:5:4] for row in filled] == [[f"{participant}1", half], [f"{participant}2", half]]
    assert "a draft" in queries() and "Team Lions (2): Could be Bo Li" in queries()


def test_moodles_groups_and_a_mark_above_the_maximum(marks, source, sheet, table, queries):
    people = [("Ann Lee", "Team B"), ("Bo Li", "Team A"), ("Cy Wu", "Team A"), ("Di Ma", "Default group")]
    rows = [f"Participant {n},{name},,{group},,100.00,-," for n, (name, group) in enumerate(people, 1)]
    files = {"Team A_1_assignsubmission_file/hw.py": RIGHT, "Default group_assignsubmission_file/hw.py": L1 + RIGHT}
    by_hand = sheet("id,score\nParticipant 3,22\n", "bonus.csv")
    marks(source(files), "--roster", sheet("\n".join([ENGLISH[0], *rows])), "--overrides", by_hand, only=BOTH)
    grades = {row["Full name"]: row["Grade"] for row in table("moodle-worksheet.csv")}
    assert grades == {"Bo Li": "50", "Cy Wu": "100", "Di Ma": "100"}
    assert "no mark above its maximum" in queries()


@pytest.mark.parametrize("names", [["adaq", "Bob-Ray"], ["hw1-adaq", "bob-ray"], ["knn-lab-adaq", "knn-lab-bob-ray"]])
def test_folders_named_by_a_login(marks, source, sheet, names):
    roster = sheet("identifier,github_username,github_id,name\ns1,adaq,77,Ada\ns2,bob-ray,78,Bob\ns3,ray,79,Ray\n")
    rows = marks(source({f"{name}/hw.py": RIGHT for name in [*names, "sting-ray", "79"]}), "--roster", roster)
    assert [(rows[id]["status"], rows[id]["score"]) for id in ("s1", "s2", "s3")] == [
        *[("graded", "10")] * 2,
        ("missing", "0"),
    ]


def test_a_canvas_id_that_equals_another_students_number_marks_no_stranger(marks, source, sheet):
    rows = marks(source(CANVAS), "--roster", sheet("id,name\n402,Ada Quill\n7,Bob Ray\n"), only=BOTH)
    assert {id: row["score"] for id, row in rows.items()} == {"402": "20", "7": "10"}
