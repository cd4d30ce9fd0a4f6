"""Feedback goes back. Each LMS is played by an importer that keeps the rules which its source code or manual gives."""

import csv
import html
import io
import json
import re
import zipfile

import pytest

from grader.storage import lms_comments, spreadsheets

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
WORKSHEET = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments"


@pytest.fixture
def returned(tmp_path):
    def read():
        with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}

    return read


def canvas_takes(name):
    parts = [part for part in name.split("_") if part != "LATE"]
    ids = parts[1:3] if parts[0] == "anon" else [part for part in parts if part.isdigit()][:2]
    return None if len(ids) < 2 or parts[-1].startswith("link") or name.startswith("._") else tuple(ids)


def moodle_takes(name):
    _who, number, subtype, plugin = name.partition("/")[0].split("_")[:4]
    return number if (subtype, plugin) == ("assignsubmission", "file") and name[0] not in ".~" else None


def test_canvas_gets_a_file_of_the_kind_that_each_student_uploaded(marks, source, sheet, table, queries, returned):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": RIGHT}]})
    files = {
        "quillada_LATE_401_900001_linkage.py": WRONG,
        "quillada_LATE_401_900009_notes.pdf": "",
        "team_2_402_900002_hw.ipynb": notebook,
        "anon_403_900003_hw.py": RIGHT,
        "raybob_404_text.html": "I was ill.",
        "wucy_405_900005_hw.py": RIGHT + "# This is Di's.\n",
        "madi_406_900006_hw.py": RIGHT,
    }
    sheet("file,id\n405,407\n", "out/owners.csv")
    sheet("id,score,reason\n404,5,\n406,EX,\n402,9,Only for team 2\n", "out/overrides.csv")
    marks(source(files))
    by_ids = {canvas_takes(name): (name.rpartition(".")[2], text) for name, text in returned().items()}
    kinds = {ids: kind for ids, (kind, _text) in by_ids.items()}
    assert kinds == {
        ("401", "900001"): "py",
        ("402", "900002"): "ipynb",
        ("403", "900003"): "py",
        ("406", "900006"): "py",
    }
    ada, team = by_ids["401", "900001"][1], by_ids["402", "900002"][1]
    assert "0/10" in ada and "W + lr * dW" in ada and all(line.startswith("#") for line in ada.splitlines())
    assert ada.count("It steps along the gradient") == 1
    assert "Only for team 2" in "".join(json.loads(team)["cells"][0]["source"]) and "team" not in ada
    assert re.search(r"feedback.zip: .*no upload.*404.*407", queries())
    assert {row["ID"]: row["basics"] for row in table("canvas.csv")}["406"] == "EX"


def test_moodle_gets_files_and_comments_and_keeps_the_teachers(marks, source, sheet, table, queries, returned):
    people = [("Ann Lee", "A"), ("Bo Li", "A"), ("Cy Wu", "~B_1"), ("Di Ma", "~B_1"), ("Ed Po", "Default group")]

    def worksheet(*comments):
        rows = [[f"Participant {n}", name, "", group, "", "100.00", "-"] for n, (name, group) in enumerate(people, 1)]
        text = io.StringIO()
        csv.writer(text).writerows([*row, comment] for row, comment in zip(rows, comments, strict=True))
        return sheet(f"{WORKSHEET}\n{text.getvalue()}")

    files = {"A_7_assignsubmission_file/a.py": RIGHT, "~B 1_1_assignsubmission_file_/a.py": WRONG}
    files["Default group_assignsubmission_file/a.py"] = RIGHT
    sheet("id,adjust,reason\nParticipant 2,-1,a <b> & c\n", "out/overrides.csv")
    marks(source(files), "--roster", worksheet("", "", "- <b>See me</b>", "", ""))
    ((name, page),) = returned().items()
    assert moodle_takes(name) == "1" and "gd_uphill" in page and not re.search("Cy Wu|Di Ma|Participant", page)
    assert re.search("whole group.*Ann Lee.*Bo Li", queries()) and re.search("no upload.*Ed Po", queries())
    comments = [row["Feedback comments"] for row in table("moodle-worksheet.csv")]
    assert all(comments) and "a &lt;b&gt; &amp; c" in comments[1] and "&lt;b" not in comments[0]
    assert html.unescape(comments[2]).startswith("- <b>See me</b>") and "gd_step 0/10" in comments[2]

    sheet("id,adjust,reason\n", "out/overrides.csv")
    marks("--roster", worksheet(*comments))
    again = [row["Feedback comments"] for row in table("moodle-worksheet.csv")]
    assert again == [comments[0], comments[0], *comments[2:]]
    assert sorted(map(moodle_takes, returned())) == ["1", "7"]


def test_our_comment_is_replaced_only_while_nobody_has_changed_it():
    first = lms_comments.added("Good start.", "3/10\nx >= -1; =y [a1b2c3]")
    assert spreadsheets.write([[first]]).count(b"'") == 0
    without_tags = html.unescape(re.sub("<.*?>", " ", first)).replace(">", "&gt;").replace("[a1", "&#91;a1")
    for held in (first, without_tags):
        second = lms_comments.added(held + " See me.", "9/10")
        assert "3/10" not in second and re.search("Good start.*See me.*9/10", second)
    assert "4/10" in lms_comments.added(first.replace("3/10", "4/10"), "9/10")


@pytest.mark.slow
def test_blackboards_download_is_filled_in(marks, source, sheet, table, queries, returned, tmp_path):
    heading = "Homework 1 [Total Pts: 25 Score] |664617"
    names = ["Last Name", "First Name", "Username", "Student ID", "Total [Total Pts: up to 30 Score] |1"]
    rows = [
        [*names, "Quiz [Total Pts: 5 Score] |2", heading, "Grading Notes", "Feedback to Learner", "Feedback Format"],
        ["Quill", "Adá", "aquill", "007", "4", "4", "Needs Grading", "Mine", "See me.\nSoon.", "SMART_TEXT"],
        ["Ray", "Bob", "b_ray", "", "", "", "", "", "", ""],
        ["Wu", "Cy", "cwu", "9", "", "", "12", "", "", ""],
    ]
    text = "\n".join("\t".join(f'"{cell}"' for cell in row) for row in rows)
    files = {
        f"HW 1_{who}_attempt_2026-10-02-09-00-00_a.py": code for who, code in [("aquill", RIGHT), ("b_ray", WRONG)]
    }
    marks(source(files), "--roster", sheet(text, "gc.xls", "utf-16"))
    assert re.search("blackboard.csv: .*--title.*Homework 1", queries())
    marks("--title", "homework 1")
    ada, bob = table("blackboard.csv")
    assert list(ada) == [*names[:4], *rows[0][6:]]
    assert [(row["Username"], row[heading]) for row in (ada, bob)] == [("aquill", "25"), ("b_ray", "0")]
    assert (ada["Grading Notes"], ada["Feedback Format"]) == ("Mine", "HTML")
    assert ada["Feedback to Learner"].startswith("See me.<br>Soon.") and "gd_step 0/10" in bob["Feedback to Learner"]
    assert sorted(returned()) == ["007.html", "b_ray.html"] and not (tmp_path / "out" / "canvas.csv").exists()
