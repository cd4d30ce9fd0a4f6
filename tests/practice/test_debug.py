import json
import os
import subprocess
import sys

import pytest

HINGE = """
def hinge_loss(scores, y):
    rows = np.arange(len(y))
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 2
    return margins.sum(axis=1)
"""
SHUFFLED = """
def minibatches(n, batch_size, rng):
    order = np.arange(n)
    return [order[start : start + batch_size].shuffle() for start in range(0, n, batch_size)]
"""
OLD_CLASS = """
from past.builtins import xrange

class KNearestNeighbor(object):
    def train(self, X, y):
        print "training"
        self.X_train = X

    def compute_distances_one_loop(self, X):
        return np.array([self.X_train - X[i] for i in xrange(len(X))]).summ(2)
"""


def run_script(path):
    return subprocess.run([sys.executable, path], cwd=path.anchor, capture_output=True, text=True, timeout=60)


def test_the_debugger_stops_at_the_suspect_line_in_a_terminal(command, workspace, write):
    pexpect = pytest.importorskip("pexpect.pty_spawn", reason="needs a pseudo-terminal")
    write(HINGE, "svm.py")
    environment = {**os.environ, "LANGUAGE": "en"}
    debugger = pexpect.spawn(command, ["debug", "hinge_loss"], cwd=workspace, env=environment, encoding="utf-8")
    debugger.timeout = 60
    debugger.expect_exact("svm.py(5)hinge_loss()\r\n-> margins[rows, y] = 2\r\n(Pdb) ")
    debugger.sendintr()
    debugger.expect_exact("(Pdb) ")
    for typed, reply in (("p rows", "array([0])"), ("n", "-> return margins"), ("ll", "def hinge_loss"), ("c", "[3]")):
        debugger.sendline(typed)
        debugger.expect_exact(reply)
    assert "Expected: losses = [1]" in debugger.read()
    assert debugger.wait() == 0


def test_a_crash_in_a_notebook_under_a_driver_can_be_looked_at_and_written_out(grade, results, tmp_path):
    cells = [{"cell_type": "code", "source": text} for text in ("import numpy as np\n%pwd", SHUFFLED, "1 / 0")]
    (tmp_path / "work.ipynb").write_text(json.dumps({"cells": cells}))
    shown = grade("debug", "minibatches", "--from", "work.ipynb", input="c\np order.shape\nq\n").stdout
    assert "work.ipynb, cell 2, line 4" in shown
    assert "(Pdb) (1,)" in shown.partition("has no attribute 'shuffle'")[2]
    assert "Pdb" not in grade("debug", "minibatches", "--from", "work.ipynb", "--output", "call.py").stdout
    assert "has no attribute 'shuffle'" in run_script(tmp_path / "call.py").stderr
    assert results(tmp_path, "minibatches")["minibatches"]["file"] == "work.ipynb"


def test_the_script_follows_the_students_edits_and_replaces_no_work(grade, write, tmp_path):
    answer, script = write(HINGE, "my work/svm.py"), tmp_path / "call.py"
    arguments = ("debug", "hinge_loss", "--from", answer, "--output")
    assert grade(*arguments, script).returncode == 0
    assert "svm.py:5" in script.read_text() and "grader" not in script.read_text()
    assert grade(*arguments, answer, "--force").returncode == 2
    script.write_text(script.read_text() + "# mine\n")
    assert "would be lost" in grade(*arguments, script).stderr
    assert run_script(script).stdout.startswith("yours: [3.]")
    write(HINGE.replace("= 2", "= 0"), "my work/svm.py")
    assert run_script(script).stdout.startswith("yours: [1.]")
    assert "hinge_loss passes" in grade("debug", "hinge_loss", "--from", answer).stdout


def test_an_old_class_is_debugged_as_it_is_graded(grade, write, tmp_path):
    arguments = ("debug", "compute_distances_one_loop", "--course", "cs231n", "--from", write(OLD_CLASS))
    assert "answer.py(10)compute_distances_one_loop()" in grade(*arguments).stdout
    grade(*arguments, "--output", "call.py")
    assert "no attribute 'summ'" in run_script(tmp_path / "call.py").stderr


def test_an_endless_loop_and_a_changed_argument_are_entered_and_a_stub_is_not(grade, workspace, write):
    assert "not written yet" in grade("debug", "gd_step").stdout
    write("def gd_step(W, dW, lr):\n    while lr:\n        W = W - dW", "optimization.py")
    assert "gd_step()" in grade("debug", "gd_step", input="q\n").stdout
    write("def gd_step(W, dW, lr):\n    new = W\n    new -= lr * dW\n    return new", "optimization.py")
    assert "-> new -= lr * dW" in grade("debug", "gd_step", input="q\n").stdout
