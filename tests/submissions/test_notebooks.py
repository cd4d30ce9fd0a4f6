"""A notebook's function counts as it stood, and written work that does not count is pointed out."""

import csv
import json
import textwrap

import pytest

STEP = "def gd_step(W, dW, lr):\n    return W + S * lr * dW"
STUB = "def gd_step(W, dW, lr):\n    raise NotImplementedError"


def save(path, *cells, text_cells=()):
    kinds = [*(("code", cell) for cell in cells), *(("markdown", cell) for cell in text_cells)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in kinds]}))
    return path


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["S = -1", STEP, "S = 5\nprint(gd_step(1, 1, 1))"], "passed"),
        (["S = -1", STEP, "while True:\n    S += 1"], "passed"),
        (["S = 5", STEP, "S = -1", "S = 0"], "passed"),
        (["def gd_step(W, dW, lr):\n    return sum([W, -lr * dW])", "sum = 0"], "passed"),
        (["S = -1", STEP, STUB], "passed"),
        (["%time from math import pi\nS = %time -pi / pi", STEP], "passed"),
        (["if __name__ == '__main__':\n    S = -1", STEP], "passed"),
        (["%%writefile signs.py\nS = -1", "from signs import S", STEP], "passed"),
        (["S = -1", STEP + "\ngrader.check(gd_step)\nS = 5"], "passed"),
        ([STEP, *(f"S = {sign}" for sign in range(7, -2, -1)), "grader.check(gd_step)", "S = 5"], "passed"),
        (["S = -1", "S = 5", STEP], "failed"),
        (["S = -1", STEP, STEP.replace("+", "-")], "failed"),
    ],
)
def test_cells(judge, tmp_path, cells, status):
    assert judge(save(tmp_path / "work.ipynb", *cells), "gd_step").status == status


def test_a_timed_cell_defines_nothing(judge, tmp_path):
    cells = STEP.replace("S", "-1"), "%%timeit\n" + STEP.replace("S", "1")
    assert judge(save(tmp_path / "work.ipynb", *cells), "gd_step").status == "passed"


def test_work_that_does_not_count_is_shown_to_student_and_instructor(grade, write, tmp_path):
    written = STEP.replace("S", "-1")
    save(tmp_path / "in/ann/work.ipynb", STUB, text_cells=[f"```python\n{written}\n```"])
    write(STUB + "\n    return W - lr * dW", "in/bob/optimization.py")
    write(STUB, "in/cat/optimization.py")
    write(written, "in/cat/solutions/optimization.py")
    save(tmp_path / "in/dan/work.ipynb", STUB, text_cells=["Write `def gd_step(W, dW, lr)` above."])
    save(tmp_path / "in/eve/work.ipynb", STUB, "%%timeit\n" + written)
    save(tmp_path / "in/fay/work.ipynb", STUB, "class Answer:\n" + textwrap.indent(written, "    "))
    write(STUB + "\nif __name__ == '__main__':\n" + textwrap.indent(written, "    "), "in/gus/optimization.py")
    write(STUB.replace("raise", '"""Steps.\n    return W - lr * dW\n    """\n    raise'), "in/hal/optimization.py")
    write("from operator import sub as gd_step\n" + STUB, "in/ida/optimization.py")
    grade("class", "in", "--only", "gd_step", "--output", "out", "--out-of", 10)
    with open(tmp_path / "out/to-check.csv", encoding="utf-8-sig") as sheet:
        rows = [" ".join(row) for row in csv.reader(sheet)][1:]
    expected = {"ann": "cell 2 of work.ipynb", "bob": "optimization.py:3: delete", "cat": "the version in solutions"}
    expected |= {"eve": "which defines nothing", "fay": "cell 2, line 2: this gd_step", "gus": "inside other code"}
    expected |= {"hal": "inside the docstring", "ida": "the stub below replaces it"}
    assert len(rows) == len(expected)
    for student, words in expected.items():
        assert any(student in row and words in row for row in rows)
        assert words in " ".join(grade("run", f"in/{student}", "--only", "gd_step").stdout.split())
