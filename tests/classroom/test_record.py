"""A class folder remembers its settings and its students, and says whose marks each run changed."""

import shutil

import pytest

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
L1 = "import numpy as np\ndef l1_distances(A, B):\n    return np.abs(A[:, None] - B).sum(axis=2)\n"


def scores(rows):
    return {id: row["score"] for id, row in rows.items()}


@pytest.fixture
def changes(table):
    return lambda: {row["id"]: (row["before"], row["after"]) for row in table("changes.csv")}


def test_a_rerun_needs_no_flag_and_no_source(marks, source, sheet, table, changes, tmp_path):
    files = {
        "HW_ada_attempt_2026-10-03-09-00-00_hw.py": RIGHT,
        "HW_bob_attempt_2026-10-01-09-00-00_hw.py": "import time\ndef gd_step(*args):\n    time.sleep(2)\n",
    }
    path, roster = source(files), sheet("username,name\nada,Иван\nbob,Bob\n", encoding="cp1251")
    flags = ["--roster", roster, "--encoding", "cp1251", "--timeout", 0.2, "--due", "2026-10-02 23:59", "--out-of", 50]
    first, canvas = marks(path, *flags), table("canvas.csv")
    assert (first["ada"]["name"], first["ada"]["late"], canvas[1]["basics"]) == ("Иван", "yes", "50")
    assert marks(path, only=None) == first
    path.unlink()
    roster.unlink()
    assert marks(only=None) == first
    assert "Newly graded: 0." in marks.printed and "--only gd_step --timeout 0.2" in marks.printed
    assert (table("canvas.csv"), changes()) == (canvas, {})
    assert marks(only="gd_step,l1_distances")["ada"]["max_score"] == "20"
    assert "Иван (ada): 10/10 → 10/20" in marks.printed


@pytest.mark.parametrize("late_name", ["late", "download"])
def test_late_work_adds_to_the_class(marks, source, changes, tmp_path, late_name):
    on_time = {"ada_401_9001_hw.py": WRONG, "bob_402_9002_hw.py": RIGHT}
    marks(source(on_time))
    rows = marks(source({"ada_LATE_401_9005_hw-1.py": RIGHT, "cy_LATE_403_9006_hw.py": WRONG}, called=late_name))
    assert scores(rows) == {"401": "10", "402": "10", "403": "0"}
    assert changes() == {"401": ("0", "10"), "403": ("", "0")}
    assert "ada (401): 0/10 → 10/10" in marks.printed
    assert marks(source(on_time)) == rows
    assert changes() == {}


def test_the_later_of_several_sources_counts_and_keeps_what_it_does_not_replace(marks, source, queries):
    first = source({"ada/optimization.py": WRONG, "ada/distances.py": L1, "bob/hw.py": RIGHT}, "folder")
    late = source({"late/ada/mended.py": RIGHT}, called="late")
    assert scores(marks(first, late, only="gd_step,l1_distances")) == {"ada": "20", "bob": "10"}
    assert "ada: The work in late.zip replaces that in download." in queries()
    assert scores(marks(shutil.copytree(first, first.with_name("copy")), only=None))["ada"] == "20"
    assert scores(marks("--forget", "late.zip", only=None))["ada"] == "10"


def test_a_person_says_whose_a_file_is(grade, marks, source, sheet, queries):
    files = {"adaa/hw.py": RIGHT, "bob/distances.py": L1, "optimization.py": RIGHT, "sample/hw.py": RIGHT}
    marks(source(files), "--roster", sheet("id\nada\nbob\n"), "--out-of", "20", only="gd_step,l1_distances")
    assert "optimization.py: Could not be placed" in queries() and "adaa: Not on the roster" in queries()
    sheet("File;ID\nadaa;Ada\noptimization.py;bob\nsample;nobody\n", "out/owners.csv")
    assert (scores(marks(only=None)), queries()) == ({"ada": "10", "bob": "20"}, "")
    for row, words in (("adda,ada", "Did you mean adaa?"), ("adaa,eve", "eve is not the id")):
        sheet(f"file,id\n{row}\n", "out/owners.csv")
        done = grade("class", "--output", "out")
        assert (done.returncode, "row 2" in done.stderr, words in done.stderr) == (2, True, True)


def test_mending_what_the_course_imports_regrades(grade, marks, source, changes, tmp_path):
    grade("new-course", "term/course")
    code = tmp_path / "term" / "course" / "course.py"
    code.write_text(
        "from maths.scale import SCALE\n" + code.read_text().replace("return combine", "return SCALE * combine")
    )
    (code.parent / "maths").mkdir()
    (code.parent / "maths" / "scale.py").write_text("SCALE = 2\n")
    answer = (code.parent / "solutions" / "errors.py").read_text()
    assert scores(marks(source({"ada.py": answer}), "--course", "term/course", only=None)) == {"ada": "0"}
    (code.parent / "maths" / "scale.py").write_text("SCALE = 1\n")
    marks(only=None)
    assert changes() == {"ada": ("0", "10")}

    moved = tmp_path / "moved"
    moved.mkdir()
    for name in ("term", "out"):
        (tmp_path / name).rename(moved / name)
    assert "Newly graded: 0." in grade("class", "--output", "moved/out").stdout


def test_edited_pages_and_lists_are_set_aside(marks, source, queries, tmp_path):
    marks(source({"ada.py": RIGHT, "bob.py": WRONG}))
    names = ["reports/ada.html", "to-check.csv", "class.html", "changes.csv", "canvas.csv"]
    for name in names:
        (tmp_path / "out" / name).write_text(f"My {name}")
    marks()
    for name in names:
        copy = name.replace(".", "-edited-1.")
        assert ((tmp_path / "out" / copy).read_text(), copy in queries()) == (f"My {name}", True)


@pytest.mark.parametrize("heading", ["function", "练习", "", "points"])
def test_a_column_of_overrides_that_is_not_understood_is_an_error(grade, source, sheet, heading):
    by_hand = sheet(f"id,{heading},score\nada,gd_step,7.5\n")
    done = grade("class", source({"ada.py": RIGHT, "bob.py": RIGHT}), "--output", "out", "--overrides", by_hand)
    assert (done.returncode, f"column “{heading}”" in done.stderr) == (2, True)


def test_an_id_that_looks_like_a_formula_can_be_copied_into_the_overrides(marks, source, sheet):
    (id,) = marks(source({"a;=1+1/hw.py": WRONG}))
    sheet(f"id,score\n{id},4\n", "out/overrides.csv")
    assert scores(marks()) == {id: "4"}


SOFTMAX = "def softmax_loss_naive(W, X, y, reg):\n    pass\n"
OLD = {"softmax.py": SOFTMAX, "linear_svm.py": "def svm_loss_naive(W, X, y, reg):\n    pass\n"}
EITHER = {"k_nearest_neighbor.py": "class KNearestNeighbor:\n    pass\n"}


def of(students):
    return {f"{id}/{name}": text for id, files in students.items() for name, text in files.items()}


def test_the_edition_is_decided_once_by_those_who_show_one(marks, source, queries):
    students = {"ada": {"softmax.py": SOFTMAX}, "bob": EITHER, "cy": EITHER}
    assert marks(source(of(students)), "--course", "cs231n", only=None)["ada"]["max_score"] == "80"
    assert "--edition 2026" in marks.printed
    rows = marks(source(of(dict.fromkeys(["a1", "a2", "a3"], OLD)), called="late"), only=None)
    assert {row["max_score"] for row in rows.values()} == {"80"}
    assert queries().count("but is graded as 2026") == 3


def test_editions_that_differ_in_their_exercises_are_asked_about(grade, marks, source):
    path = source(of({**{f"s{n}": OLD for n in range(30)}, "zed": {"softmax.py": SOFTMAX}}))
    done = grade("class", path, "--output", "out", "--course", "cs231n")
    assert (done.returncode, "--edition 2026 (8 exercises): 1 of them, such as zed" in done.stderr) == (2, True)
    assert marks(path, "--course", "cs231n", only="predict_labels")["zed"]["max_score"] == "10"
