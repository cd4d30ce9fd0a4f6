"""Notebooks in format 3, which IPython saved until 2015."""

import json

import nbformat
import pytest
from nbformat import v3

RIGHT = "%matplotlib inline\ndef gd_step(W, dW, lr):\n    step = lr * dW\n    return W - step"


def notebook(code):
    first = [v3.new_heading_cell("Homework"), v3.new_code_cell("import numpy as np"), v3.new_code_cell()]
    second = [v3.new_text_cell("markdown", "def gd_step(W, dW, lr): return 0"), v3.new_code_cell(code)]
    sheets = [v3.new_worksheet(cells=first), v3.new_worksheet(cells=second)]
    return json.loads(v3.writes_json(v3.new_notebook(worksheets=sheets)))


@pytest.mark.parametrize("saved", [RIGHT, RIGHT.splitlines(keepends=True), RIGHT.splitlines()])
def test_code_is_read_however_its_lines_were_saved(results, tmp_path, saved):
    old = notebook("")
    old["worksheets"][1]["cells"][1]["input"] = saved
    (tmp_path / "old.ipynb").write_text(json.dumps(old))
    assert results("old.ipynb", "gd_step")["gd_step"]["status"] == "passed"


def test_cells_are_numbered_as_jupyter_shows_them(results, tmp_path):
    text = json.dumps(notebook(RIGHT.replace("- step", "- stpe")))
    (tmp_path / "old.ipynb").write_text(text)
    place = results("old.ipynb", "gd_step")["gd_step"]["traceback"][-1]
    shown = nbformat.reads(text, as_version=4).cells[place["cell"] - 1].source
    assert shown.splitlines()[place["line"] - 1] == "    return W - stpe"


@pytest.mark.parametrize("sheets", [3, [[]], [{"cells": ["x"]}], [{"cells": [{"cell_type": "code", "input": [1]}]}]])
def test_a_damaged_one_is_named(grade, tmp_path, sheets):
    (tmp_path / "old.ipynb").write_text(json.dumps({"nbformat": 3, "worksheets": sheets}))
    done = grade("run", "old.ipynb")
    assert (done.returncode, "old.ipynb is not a notebook" in done.stderr) == (2, True)
