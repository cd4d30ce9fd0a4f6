"""Each LMS's download, through the real command."""

import json
import zipfile

import pytest

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
L1 = "import numpy as np\ndef l1_distances(A, B):\n    return np.abs(A[:, None] - B).sum(axis=2)\n"
NOTEBOOK = json.dumps({"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": RIGHT}]})


def scores(rows):
    return {id: row["score"] for id, row in rows.items()}


@pytest.mark.parametrize("form", ["zip", "folder"])
def test_canvas(marks, source, zipped, queries, table, form):
    rows = marks(
        source(
            {
                "submissions/quillada_LATE_4021_998877_optimization.py": WRONG,
                "submissions/quillada_LATE_4021_998901_optimization-1.py": RIGHT,
                "submissions/raybob_4022_998878_hw-9.py": RIGHT,
                "submissions/raybob_4022_998902_hw-10.py": WRONG,
                "submissions/núñezrené_4023_998879_work.zip": zipped({"a/inner.zip": zipped({"b.ipynb": NOTEBOOK})}),
                "submissions/王芳_4024_998880_20231234_作业.py": RIGHT,
                "submissions/team_2_4025_998881_hw.py": RIGHT,
                "submissions/leeann_4026_text.html": "<p>see my email</p>",
                "submissions/notes.py": RIGHT,
                "__MACOSX/submissions/._quillada_4021_998877_optimization.py": "junk",
            },
            form,
        )
    )
    assert scores(rows) == {"4021": "10", "4022": "0", "4023": "10", "4024": "10", "4025": "10", "4026": ""}
    assert [id for id, row in rows.items() if row["late"] == "yes"] == ["4021"]
    assert (rows["4024"]["name"], rows["4025"]["name"]) == ("王芳", "team_2")
    for words in ("notes.py: Could not be placed", "found in: text.html", "hw-9.py was handed in again", "two ways"):
        assert words in queries()
    points, *students = table("canvas.csv")
    assert list(points.items()) == [
        *[("Student", "Points Possible"), ("ID", ""), ("SIS User ID", ""), ("SIS Login ID", ""), ("Section", "")],
        ("basics", "10"),
    ]
    assert {row["ID"]: row["basics"] for row in students} == {id: s for id, s in scores(rows).items() if s}


def test_canvas_keeps_numbered_parts_and_anonymous_ids(marks, source):
    files = {"anon_x7Kq2_901_part-1.py": L1, "anon_x7Kq2_902_part-2.py": RIGHT, "LATE_anon_b9Zz1_903_hw.py": RIGHT}
    rows = marks(source(files), only="gd_step,l1_distances")
    assert scores(rows) == {"x7Kq2": "20", "b9Zz1": "10"}
    assert rows["b9Zz1"]["late"] == "yes"


def test_moodle(marks, source, queries, tmp_path):
    files = {
        "Ada Quill_5512_assignsubmission_file/optimization.py": RIGHT,
        "Bob Ray_5513_assignsubmission_file_/hw.py": WRONG,
        "Bob Ray_5513_assignsubmission_onlinetext_/onlinetext.html": "hello",
        "王 芳_5514_assignsubmission_file_hw.ipynb": NOTEBOOK,
    }
    assert scores(marks(source(files), "--out-of", 10)) == {"5512": "10", "5513": "0", "5514": "10"}
    # Without the worksheet, a number could be a group's.
    assert not list((tmp_path / "out").glob("moodle*"))
    assert "give it as --roster" in queries()


def test_blackboard(marks, source, queries):
    record = "Name: Ada Quill (a_quill)\nComments:\nName: Bob Ray (bray)\n\nFiles:\n"
    files = {
        "HW_1_a_quill_attempt_2026-10-01-09-00-00_hw.py": WRONG,
        "HW_1_a_quill_attempt_2026-10-03-09-00-00.txt": f"{record}\tOriginal filename: 作业.py\n\tFilename: 4f5c\n",
        "4f5c": RIGHT,
        "HW_1_bray_attempt_2026-10-02-09-00-00_x_a_quill_attempt_2027-01-01-00-00-00_hw.py": WRONG,
    }
    rows = marks(source(files), "--due", "2026-10-02 23:59")
    assert {id: (row["name"], row["score"], row["late"]) for id, row in rows.items()} == {
        "a_quill": ("Ada Quill", "10", "yes"),
        "bray": ("bray", "0", "no"),
    }
    assert "2026-10-01 09:00:00 was followed by a later one" in queries()


def test_gradescope(marks, source, queries, table):
    metadata = """---
submission_7001:
  :submitters:
  - :name: Ada Quill
    :sid: 00417
    :email: ada@example.edu
  - :name: Bob Ray
    :sid:
    :email: bob@example.edu
  :created_at: 2026-10-02 09:00:00.123456000 Z
  :history: !ruby/object:Thing {}
submission_7002:
  :submitters:
  - :name: Bob Ray
    :email: bob@example.edu
  :created_at: 2026-10-02 03:00:00.000000000 -07:00
"""
    files = {"submission_metadata.yml": metadata, "submission_7001/hw.py": RIGHT, "submission_7002/hw.py": WRONG}
    files["submission_7003/hw.py"] = RIGHT
    path = source({f"assignment_5_export/{name}": text for name, text in files.items()})
    rows = marks(path, "--due", "2026-10-02T09:30+00:00", "--out-of", 10)
    assert {id: (row["score"], row["late"]) for id, row in rows.items()} == {
        "00417": ("10", "no"),
        "bob@example.edu": ("0", "yes"),
    }
    assert "submission_7003/hw.py: Could not be placed" in queries()
    assert table("moodle.csv")[0] == {"Email address": "ada@example.edu", "basics": "10"}


def test_folders(marks, source, zipped, queries):
    files = {
        "ada/src/hw.py": RIGHT,
        "bob.py": WRONG,
        "cy.zip": zipped({"hw.py": RIGHT}),
        "di/essay.pdf": "",
        "svm.py": "",
    }
    folder = source(files, "folder")
    (folder / "empty").mkdir()
    (folder / "thief").mkdir()
    (folder / "thief" / "hw.py").symlink_to(folder / "ada" / "src" / "hw.py")
    assert scores(marks(folder)) == {"ada": "10", "bob": "0", "cy": "10", "di": "", "empty": "", "thief": ""}
    for words in ("svm.py: Could not be placed", "essay.pdf", "It holds no file", "thief/hw.py is a link"):
        assert words in queries()


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        (["class/ada/hw.py", "class/bob/hw.py"], ["ada", "bob"]),
        (["ada/optimization.py", "ada/helpers.py"], ["ada"]),
        (["ada_2026_10_hw.py", "bob_2026_10_hw.py"], ["ada_2026_10_hw", "bob_2026_10_hw"]),
    ],
)
def test_what_only_looks_like_another_layout(marks, source, files, ids):
    assert list(marks(source(dict.fromkeys(files, RIGHT)))) == ids


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["王芳", "李明华", "张伟"]),
        ("gbk", ["王芳", "李明华", "张伟"]),
        ("gbk", ["王婧瑄", "李明华", "张伟"]),
        ("cp850", ["José", "Müller", "Søren"]),
    ],
)
@pytest.mark.parametrize("file", ["hw.py", "first_assignment_final_version.py"])
def test_names_in_a_zip_that_does_not_say_its_encoding(marks, source, encoding, names, file):
    stand_ins = {name: letter * len(name.encode(encoding)) for name, letter in zip(names, "QZJ", strict=True)}
    path = source({f"{stand_in}/{file}": RIGHT for stand_in in stand_ins.values()})
    for name, stand_in in stand_ins.items():
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), name.encode(encoding)))
    assert sorted(marks(path)) == sorted(names)


def test_no_name_writes_outside_or_acts_as_anything_but_text(marks, source, tmp_path, page):
    names = [
        "../../up",
        "/tmp/absolute",
        "..\\back",
        '=HYPERLINK("x")',
        "<img src=x onerror=alert(1)>",
        "CON",
        "Ada",
        "ada",
    ]
    before = set(tmp_path.parent.iterdir())
    rows = marks(source({f"{name}/hw.py": WRONG for name in names}))
    assert len({row["report"].lower() for row in rows.values()}) == len(names)
    assert set(tmp_path.parent.iterdir()) == before
    assert {path.name for path in tmp_path.iterdir()} == {"download.zip", "out"}
    for file in (tmp_path / "out").glob("*.csv"):
        assert ",=" not in file.read_text("utf-8-sig").replace('"', "")
    page.goto((tmp_path / "out" / "class.html").as_uri())
    assert page.locator("img").count() == 0
    page.locator("#students a", has_text="<img").click()
    assert page.locator("h1").inner_text() == "<img src=x onerror=alert(1)>"


def test_a_students_bad_archive_costs_only_that_student(marks, source, zipped, queries):
    deep = zipped({"hw.py": RIGHT})
    for _level in range(5):
        deep = zipped({"again.zip": deep})
    files = {
        "deep.zip": deep,
        "bomb.zip": zipped({"hw.py": bytes(50 * 2**20)}),
        "many.zip": zipped({f"{n}.py": "" for n in range(600)}),
        "torn.zip": zipped({"hw.py": RIGHT})[:40],
        "fine.py": RIGHT,
    }
    assert scores(marks(source(files))) == {"bomb": "", "deep": "", "fine": "10", "many": "", "torn": ""}
    for words in ("other zips", "too large", "holds too much", "damaged"):
        assert words in queries()


def test_bad_sources_are_refused_before_anything_is_written(grade, source, zipped, tmp_path):
    def refusal(path):
        done = grade("class", path, "--output", "out")
        assert (done.returncode, (tmp_path / "out").exists()) == (2, False)
        return done.stderr

    download = zipped({"ada_401_9001_hw.py": RIGHT, "bob_402_9002_hw.py": RIGHT})
    assert "the download itself" in refusal(source({"submissions.zip": download}, "folder"))
    assert "nobody's work" in refusal(source({"notes.txt": ""}))
    (tmp_path / "torn.zip").write_bytes(download[:60])
    assert "sound zip" in refusal("torn.zip")
    with zipfile.ZipFile(tmp_path / "huge.zip", "w") as archive:
        for number in range(300):
            archive.writestr(f"{number}.ipynb", "")
            archive.infolist()[-1].file_size = 30 * 2**20
    assert "past the limit" in refusal("huge.zip")


@pytest.mark.parametrize("form", ["zip", "folder"])
def test_code_may_read_a_data_file_of_its_own_hand_in_alone(marks, source, form):
    code = "def gd_step(W, dW, lr):\n    return W + int(open('sign.txt').read()) * lr * dW\n"
    files = {"ada/optimization.py": code, "ada/sign.txt": "-1", "bo/optimization.py": code}
    rows = marks(source(files, form))
    assert (rows["ada"]["score"], rows["bo"]["score"]) == ("10", "0")


def test_a_data_file_is_kept_however_its_name_is_spelt_on_disk(marks, source):
    code = 'def gd_step(W, dW, lr):\n    return W + int(open("符号.txt").read()) * lr * dW\n'
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": code}]})  # This escapes the name.
    files = {"ada/hw.py": f"# coding: gbk\n{code}".encode("gbk"), "bob/hw.ipynb": notebook}
    rows = marks(source(files | {"ada/符号.txt": "-1", "bob/符号.txt": "-1"}))
    assert [row["score"] for row in rows.values()] == ["10", "10"]
