"""Who gets which mark."""

import pytest

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")


def test_a_canvas_gradebook_as_the_roster(marks, source, sheet, queries, table):
    roster = sheet(
        "Student,ID,SIS User ID,SIS Login ID,Section,Group\n    Points Possible,,,,,\n"
        '"Quill, Ada",4021,007,aq,A,\n"Ray, Bob",4022,008,br,A,Team 1\n"Lee, Ann",4023,009,al,A,Team 1\n'
        '"Hill, Tom",4024,010,th,A,Tuesday\n"Fox, Zoe",4025,011,zf,A,Tuesday\n'
    )
    files = {
        "quillada_4021_9001_hw.py": RIGHT,
        "team1_4022_9002_hw.py": RIGHT,
        "foxzoe_4025_9003_hw.py": RIGHT,
        "hilltom_4999_9004_hw.py": WRONG,  # a namesake
    }
    rows = marks(source(files), "--roster", roster, "--title", "Homework 1 (8812)", "--out-of", 10)
    assert {id: (row["score"], row["status"]) for id, row in rows.items()} == {
        **dict.fromkeys(["4021", "4022", "4023", "4025"], ("10", "graded")),
        "4024": ("0", "missing"),
        "4999": ("0", "graded"),
    }
    assert "Hill, Tom (4024): Missing" in queries()
    assert "hilltom (4999): Not on the roster" in queries()
    imported = table("canvas.csv")[1:]
    assert [row["ID"] for row in imported] == ["4021", "4022", "4023", "4025"]
    assert (imported[0]["SIS User ID"], imported[0]["Homework 1 (8812)"]) == ("007", "10")


def test_moodle_is_matched_by_name_and_never_by_a_user_id(marks, source, sheet, queries, table):
    text = "学号;姓名;邮箱\n5512;王芳;\n02;李明;lm@example.edu\n03;张伟;\n04;张伟;\n"
    files = {"明 李_5512_assignsubmission_file/hw.py": RIGHT, "张伟_5513_assignsubmission_file/hw.py": RIGHT}
    rows = marks(source(files), "--roster", sheet(text, encoding="gbk"), "--out-of", 10)
    assert {id: row["score"] for id, row in rows.items()} == {
        "5512": "0",
        "02": "10",
        "03": "0",
        "04": "0",
        "5513": "10",
    }
    assert "Could be 张伟 (03) / 张伟 (04)" in queries()
    assert table("moodle.csv") == [{"Email address": "lm@example.edu", "basics": "10"}]


def test_the_teachers_own_worksheet_is_filled_in(marks, source, sheet, table):
    text = "Identifier,Full name,Grade,Last modified (grade)\nParticipant 1,Ann Lee,,-\nParticipant 2,Ann Lee,,-\n"
    files = {"Ann Lee_1_assignsubmission_file/hw.py": WRONG, "Ann Lee_2_assignsubmission_file/hw.py": RIGHT}
    marks(source(files), "--roster", sheet(text), "--out-of", 10)
    filled = table("moodle-worksheet.csv")
    assert [(row["Identifier"], row["Grade"]) for row in filled] == [("Participant 1", "0"), ("Participant 2", "10")]


def test_two_folders_for_one_student_go_to_neither(marks, source, sheet, queries):
    rows = marks(source({"007/hw.py": RIGHT, "7/hw.py": WRONG}), "--roster", sheet("id,name\n007,Ada Quill\n"))
    assert rows["007"]["status"] == "missing"
    assert len(rows) == 3
    assert queries().count("Could be Ada Quill") == 2


def test_overrides_survive_regrades(marks, source, sheet, tmp_path):
    path = source({"ada.py": WRONG, "bob.py": WRONG, "007.py": RIGHT})
    by_hand = sheet("ID;Exercise;Score;Reason\nada;gd_step;7,5;Only the sign\n7;;3;Copied\n", "mine.csv", "utf-8-sig")
    expected = {"007": ("3", "10", "yes"), "ada": ("7.5", "7.5", "yes"), "bob": ("0", "0", "")}
    for arguments in (["--overrides", by_hand], ["--seed", "another"]):
        rows = marks(path, *arguments)
        assert {id: (row["score"], row["gd_step"], row["overridden"]) for id, row in rows.items()} == expected
    assert "set gd_step to 7.5. Only the sign" in (tmp_path / "out" / "reports" / "ada.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("row", "words"),
    [("adda,,5", "adda is not the id"), ("ada,gd_stp,5", "Did you mean gd_step?"), ("ada,,five", "not a number")],
)
def test_a_bad_override_names_its_row(grade, source, sheet, row, words):
    by_hand = sheet(f"id,exercise,score\n{row}\n")
    done = grade("class", source({"ada.py": RIGHT, "bob.py": RIGHT}), "--output", "out", "--overrides", by_hand)
    assert done.returncode == 2
    assert "row 2" in done.stderr
    assert words in done.stderr


def test_a_worksheet_gets_marks_on_its_own_scale_and_no_groups_by_chance(marks, source, sheet, table, queries):
    text = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann Lee,,100.00\nParticipant 2,Bo Li,,100.00\n"
    files = {"Ann Lee_1_assignsubmission_file/hw.py": RIGHT, "Team A_2_assignsubmission_file/hw.py": RIGHT}
    marks(source(files), "--roster", sheet(text))
    assert [(row["Full name"], row["Grade"]) for row in table("moodle-worksheet.csv")] == [("Ann Lee", "100")]
    assert "1 marks out of 100" in marks.printed and "Could be Bo Li" in queries()


def test_moodles_list_of_participants_and_the_title_hold_for_later_runs(marks, source, sheet, table):
    text = (
        'First name,Last name,ID number,Email address,Groups\nA,B,1,a@b.example,Team A\nC,D,,c@d.example,"Lab, Team A"'
    )
    path = source({"Team A_7_assignsubmission_file/hw.py": RIGHT})
    for arguments in (["--roster", sheet(text), "--title", "HW 1", "--out-of", 10], []):
        assert {id: row["score"] for id, row in marks(path, *arguments).items()} == {"1": "10", "c@d.example": "10"}
        assert [row["HW 1"] for row in table("moodle.csv")] == ["10", "10"]


def test_what_may_be_a_slip_is_listed(marks, source, sheet, queries):
    path = source({"ada/new.py": RIGHT, "ada/optimization.py": WRONG, "bob/hw.py": RIGHT})
    marks(path, "--overrides", sheet("id,exercise,score\nbob,gd_step,75\n"), "--title", "Final Score")
    for words in ("75 of 10 points", "not the other version in new.py", "Canvas ignores"):
        assert words in queries()
