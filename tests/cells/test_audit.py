"""`grade audit` of a source notebook."""

import json

from tests.cells.notebooks import nbgrader


def solution(code):
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


QUESTIONS = [
    ("strong", solution("total = x.sum()"), "assert np.shape(total) == () and total == 7"),
    ("weak", solution("ordered = np.sort(x)[::-1]"), "assert len(ordered) == 3"),
    (
        "one_sided",
        "def is_big(n):\n" + solution("    return n >= 5"),
        "assert is_big(6) is True\nassert is_big(2) is False",
    ),
    "def given():\n    return 1",
    ("free", solution("y = 1"), "import inspect\nassert inspect.isfunction(given)"),
    ("broken", solution("z = 1"), "assert z == 2"),
    ("random", solution("coin = np.random.rand()"), "assert coin < 0.5"),
]


def test_it_finds_each_weakness_of_the_tests(grade, tmp_path):
    nbgrader(tmp_path / "a.ipynb", "import numpy as np\nx = np.array([2, 4, 1])", QUESTIONS)
    done = grade("audit", "--course", "a.ipynb", "--format", "json", "--seeds", "6")
    audit = json.loads(done.stdout)
    assert (done.returncode, audit["passed"]) == (1, False)
    complaints = {claim["id"]: [one["exercise"] for one in claim["complaints"]] for claim in audit["claims"]}
    assert "broken" in complaints.pop("solutions")
    assert complaints == {"stubs": ["free"], "seeds": ["random"]}
    assert audit["in_worker"] == [{"exercise": "free", "place": "a.ipynb, cell 10"}]
    survivors = {(one["exercise"], one["cell"], one["line"], one["change"]) for one in audit["mutants"]["survivors"]}
    assert {one[0] for one in survivors} == {"weak", "one_sided"}
    assert ("weak", 4, 2, "np.sort(x)[::-1] → np.sort(x)") in survivors
    assert ("one_sided", 6, 3, "n >= 5 → n > 5") in survivors
    assert not [one for one in survivors if "np.abs" in one[3]]  # It changes nothing here.


def test_sound_tests_pass(grade, tmp_path):
    nbgrader(tmp_path / "a.ipynb", "import numpy as np\nx = np.array([2, 4, 1])", QUESTIONS)
    done = grade("audit", "--course", "a.ipynb", "--only", "strong", "--quick")
    assert done.returncode == 0
    assert "a passes the audit" in done.stdout
    assert "broken" not in done.stdout
