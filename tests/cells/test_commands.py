"""Bad cells, hidden tests and faulty source notebooks, through the real commands."""

import csv
import json

import pandas as pd
import pytest

from tests.cells.notebooks import nbgrader, otter
from tests.source_notebooks.samples import code, hidden, save


def results_of(done):
    return {result["id"]: result for result in json.loads(done.stdout)["exercises"]}


def marks_in(done):
    return {id: (result["status"], result["score"]) for id, result in results_of(done).items()}


@pytest.mark.slow
def test_a_bad_cell_costs_only_what_depends_on_it(grade, tmp_path):
    answers = {
        "raises": ("a = 1 / 0", "error"),
        "exits": ("import sys\nsys.exit()\nb = 1", "error"),
        "kills": ("import os\nos._exit(3)\nc = 1", "error"),
        "endless": ("while True: pass\nd = 1", "timeout"),
        "endless_later": ("e = 1\nwhile True: pass", "passed"),
        "does_not_parse": ("f = 1\nif", "error"),
        "magics": ("%matplotlib inline\n!pip install it\nimport absent\nabsent.go()\ndisplay(1)\ng = 1", "passed"),
        "unwritten": ("# YOUR CODE HERE\nraise NotImplementedError()", "todo"),
        "endless_function": ("def i():\n    while True: pass", "timeout"),
        "last": ("%%time\nj = 1", "passed"),
        "changes_in_place": ("k = [0]\nk[0] = k[1]", "error"),
    }
    right, theirs = [], []
    for name, (id, (answer, _status)) in zip("abcdefghijk", answers.items(), strict=True):
        solution, test = ("i = lambda: 1", "assert i()") if name == "i" else (f"{name} = 1", f"assert {name} == 1")
        right.append((id, solution, test))
        theirs.append((id, answer, test))
    source, student = nbgrader(tmp_path / "c" / "a.ipynb", "", right), nbgrader(tmp_path / "a.ipynb", "", theirs)
    done = grade("run", student, "--course", source, "--format", "json", "--timeout", "0.4")
    assert marks_in(done) == {id: (status, int(status == "passed")) for id, (_answer, status) in answers.items()}
    assert results_of(done)["raises"]["suspects"][0]["line"] == 1
    assert results_of(done)["changes_in_place"]["suspects"][0]["line"] == 2
    assert "cell 10, line 2 had to be stopped" in done.stdout


@pytest.mark.parametrize("format", ["text", "json"])
def test_nothing_of_a_hidden_test_reaches_the_report(grade, tmp_path, format):
    tests = {
        "prints": "assert f(1) == 2\n" + hidden("expected = 7777\nassert f(7776) == expected"),
        "raises": hidden("assert g(7776) == 7777, 'SECRET'"),
        "in_kernel": hidden("assert id(f) and f(7776) == 7777, 'SECRET'"),
        "public": "assert h() == 5",
    }
    solutions = ["def f(x): return x + 1", "g = f", "pass", "def h(): return 5"]
    answers = [
        "kept = []\ndef f(x):\n    kept.append(x)\n    print(x)\n    return globals().get('expected', 2)",
        "def g(x): raise ValueError(x)",
        "pass",
        "def h():\n    print(kept)\n    return kept",
    ]
    source = nbgrader(tmp_path / "c" / "a.ipynb", "", zip(tests, solutions, tests.values(), strict=True))
    questions = [*zip(tests, answers, tests.values(), strict=True)]
    student = nbgrader(tmp_path / "a.ipynb", "", [*questions[:3], "raise KeyError(kept)", questions[3]])
    done = grade("run", student, "--course", source, "--format", format)
    assert "777" not in done.stdout + done.stderr and "SECRET" not in done.stdout + done.stderr
    assert "h() = [1]" in done.stdout and "A hidden test fails." in done.stdout
    assert "0/4" in done.stdout if format == "text" else json.loads(done.stdout)["score"] == 0


def test_a_file_that_only_hidden_tests_name_does_not_reach_the_report(grade, tmp_path):
    test = "assert read('shown.txt') == 'shown'\n" + hidden("assert read('other.txt') == 'SECRET'")
    source = nbgrader(tmp_path / "c" / "a.ipynb", "", [("q", "def read(name): return open(name).read()", test)])
    source.with_name("shown.txt").write_text("shown")
    source.with_name("other.txt").write_text("SECRET")
    answer = "import glob\nraise KeyError([open(name).read() for name in glob.glob('*.txt')])\nread = 0"
    done = grade("run", nbgrader(tmp_path / "a.ipynb", "", [("q", answer, "")]), "--course", source)
    assert "KeyError: ['shown']" in done.stdout and "SECRET" not in done.stdout


def test_a_hidden_test_never_enters_the_students_process(grade, tmp_path):
    search = """\
import gc, sys
def f():
    objects = [*gc.get_objects(), *(frame.f_locals for frame in sys._current_frames().values())]
    texts = [one for holder in objects for one in gc.get_referents(holder) if isinstance(one, (str, bytes))]
    return any("needle" + "_" * len("x") in repr(text) for text in texts)"""
    test = hidden("assert f() is False, 'needle_'")
    source = nbgrader(tmp_path / "c" / "a.ipynb", "", [("q", "def f(): return False", test)])
    student = nbgrader(tmp_path / "a.ipynb", "", [("q", search, "")])
    assert marks_in(grade("run", student, "--course", source, "--format", "json")) == {"q": ("passed", 1)}


def test_prairielearn_spends_an_attempt_only_on_the_notebook(grade, tmp_path):
    source = nbgrader(tmp_path / "c" / "a.ipynb", "", [("q", "x = 2", "assert x == 2")])
    (tmp_path / "empty").mkdir()
    handed_in = nbgrader(tmp_path / "a.ipynb", "", [("q", "x = 2", "")]), "empty"
    results = [
        json.loads(grade("run", one, "--course", source, "--format", "prairielearn").stdout) for one in handed_in
    ]
    assert [(result["gradable"], result.get("score")) for result in results] == [(True, 1), (False, None)]


def test_nbgraders_partial_credit(grade, tmp_path):
    tests = {"half": "x / 2", "false": "x == 2", "hidden_value": "x / 2;", "above": "x * 5"}
    source = nbgrader(tmp_path / "c" / "a.ipynb", "", [(id, "x = 2", test) for id, test in tests.items()])
    student = nbgrader(tmp_path / "a.ipynb", "", [(id, "x = 1", test) for id, test in tests.items()])
    done = grade("run", student, "--course", source, "--format", "json")
    assert [score for _status, score in marks_in(done).values()] == [0.5, 1, 1, 1]
    assert "cell 9 (above): the test ends in a number above its points" in done.stderr


@pytest.mark.slow
def test_a_class_is_told_first_what_the_solution_fails_and_nobody_gets_a_zero_for_it(grade, tmp_path):
    source = otter(
        tmp_path / "c" / "a.ipynb",
        [
            ("name: thirds", "import numpy as np\nx = np.float64(2) # SOLUTION", *[("x > 1", "True")] * 3),
            ("name: stale", "y = 0.1 + 0.2 # SOLUTION", ("y", "0.3")),
            ("name: broken", "z = 1 # SOLUTION", ("z == 2", "True")),
            ("name: whole\npoints: 2\nall_or_nothing: true", "w = 2 # SOLUTION", ("w > 0", "True"), ("w", "2")),
        ],
    )
    for name, z, w in (("ada", 1, 2), ("bo", 2, 1)):
        cells = ["import numpy as np\nx = 2", "y = 0.1 + 0.2", f"z = {z}", f"w = {w}"]
        save(tmp_path / "in" / name / "a.ipynb", list(map(code, cells)))
    done = grade("class", "in", "--course", source, "--output", "out", "--jobs", "1", "--allow-unconfined")
    assert done.returncode == 0
    assert done.stderr.count("(broken): the solution fails this test: it shows 'False'") == 1
    assert "(stale): the saved output is out of date" in done.stderr
    with open(tmp_path / "out" / "gradebook.csv", encoding="utf-8-sig") as file:
        rows = [(row["id"], row["score"], row["status"], row["broken"]) for row in csv.DictReader(file)]
    assert rows == [("ada", "4", "needs_marking", ""), ("bo", "3", "graded", "1")]


def test_a_folder_of_notebooks_is_no_course_and_the_error_names_one(grade, tmp_path):
    source = nbgrader(tmp_path / "ps1" / "a.ipynb", "", [("q", "x = 1", "assert x")])
    done = grade("run", source, "--course", "ps1")
    assert done.returncode == 2 and "One notebook is one course" in done.stderr and "a.ipynb" in done.stderr


def test_nobody_is_graded_if_the_solution_passes_no_test(grade, tmp_path):
    source = nbgrader(tmp_path / "a.ipynb", "import no_such_package as it", [("q", "x = it.x", "assert x")])
    done = grade("run", source, "--course", source)
    assert done.returncode == 2 and not done.stdout
    assert "cell 1: this cell of the solution fails: ModuleNotFoundError" in done.stderr


@pytest.mark.slow
def test_a_wide_table_is_shown_as_jupyter_saved_it(grade, tmp_path):
    table = pd.DataFrame({f"a_long_name_{number}": [number] for number in range(8)})
    with pd.option_context("display.max_columns", 20):
        saved = repr(table)
    solution = f"import pandas as pd\ntable = pd.DataFrame({table.to_dict('list')}) # SOLUTION"
    source = otter(tmp_path / "a.ipynb", [("name: wide", solution, ("table", saved))])
    done = grade("run", save(tmp_path / "b.ipynb", [code(solution)]), "--course", source)
    assert (done.returncode, done.stderr) == (0, "")
