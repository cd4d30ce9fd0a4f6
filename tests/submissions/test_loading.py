"""Which of a file's statements run, and what a broken one costs."""

import pytest

STEP = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"


@pytest.mark.parametrize(
    "code",
    [
        STEP + "print(gd_step(1, 2))\nwhile True: pass",
        STEP + "import os\nos._exit(0)",
        "data = np.load('missing.npy')\ninput()\n" + STEP,
        "import matplotlib.pyplot as plt\nimport ipdb, math\ndef gd_step(W, dW, lr):\n    return W - math.fabs(lr) * dW",
        "from nowhere import *\n" + STEP,
        "import torch\ndef gd_step(W: torch.Tensor, dW, lr) -> Unknown:\n    return W - lr * dW",
        "A = 2; B = A / 2\nC, D = B, 5\ndef gd_step(W, dW, lr):\n    return W - C * lr * dW",
        "T = {}\nT['sign'] = -1\nT.update(one=1)\ndef gd_step(W, dW, lr):\n    return W * T['one'] + T['sign'] * lr * dW",
        "S = []\nfor i in range(2):\n    S.append(-i)\ndef gd_step(W, dW, lr):\n    return W + S[1] * lr * dW",
        "try:\n    import cupy as xp\nexcept ImportError:\n    xp = np\ndef gd_step(W, dW, lr):\n    return xp.add(W, -lr * dW)",
        "def gd_step(W, dW, lr):\n    return W\n" + STEP,
        "def scale(a, b): return a * b\ngd_step = lambda W, dW, lr: W - scale(lr, dW)",
        "import functools\ndef step(W, dW, lr, sign): return W + sign * lr * dW\ngd_step = functools.partial(step, sign=-1)",
        "def keep(f):\n    return lambda *a: f(*a)\n@keep\n" + STEP,
        "R = {}\ndef rule(f):\n    R['sgd'] = f\n@rule\ndef sgd(W, d): return W - d\n"
        "def gd_step(W, dW, lr): return R['sgd'](W, lr * dW)",
        "from dataclasses import dataclass\n@dataclass\nclass Rate:\n    value: float\n"
        "def gd_step(W, dW, lr): return W - Rate(lr).value * dW",
        STEP + "W = np.ones(2)\nfor _ in range(10**12):\n    W = gd_step(W, W, 0.1)",
        STEP + "gd_step = gd_step(1, 2, 3)",
        STEP + "if __name__ == '__main__':\n    np = None\n    raise SystemExit",
        "!pip install numpy\n%matplotlib inline\n" + STEP,
        "def other(:\n    pass\n" + STEP + "def last(a):\nreturn a\n",
        'def other():\n    """never closed\n    return 1\n' + STEP,
        'NOTE = """\ndef gd_step(): not code\n"""\nSIGN = (\n-1\n)\ndef broken(: pass\n'
        "def gd_step(W, dW, lr): return W + SIGN * lr * dW",
        STEP + "  def indented_by_accident():\n    pass",
        STEP + "x = " + "(" * 500 + ")" * 500,
        STEP + "x = " + "1+" * 100_000 + "1",
    ],
    ids=lambda code: code[-40:],
)
def test_right_function_among_other_code(judge, code):
    result = judge(code, "gd_step")
    assert result.status == "passed", result.summary


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("def l1_distances(A, B):\n    return np.abs(A[:, None] - B.sum(axis=2)\n", 3, "never closed"),
        ("def l1_distances(A, B)\n    return A\n", 2, "SyntaxError"),
        ("def l1_distances(A, B):\n    x = 1\n      return x\n", 4, "IndentationError"),
        ("def l1_distances(A, B):\n    x = A - B\nreturn x\n", 4, "outside function"),
        ("def l1_distances(A, B):\n    return np.abs（A）\n", 3, "invalid character"),
        ("def helper(A):\n    return A +\ndef l1_distances(A, B):\n    return helper(A)\n", 3, "SyntaxError"),
        ("import torch\ndef l1_distances(A, B):\n    return torch.cdist(A, B)\n", 2, "No module named 'torch'"),
        ("SCALE = 1 / 0\ndef l1_distances(A, B):\n    return SCALE * A\n", 2, "ZeroDivisionError"),
        ("def l1_distances(A, B):\n    return np.abs(diffs)\n", 3, "'diffs' is not defined"),
    ],
)
def test_a_broken_part_costs_only_what_uses_it(judge, code, line, words):
    results = judge(code + STEP, "l1_distances,gd_step")
    broken = results["l1_distances"]
    assert (broken.status, results["gd_step"].status) == ("error", "passed")
    assert broken.suspects[0].place.line == line
    assert words in broken.summary


def test_skipped_code_is_noted(write, grade):
    done = grade("run", write(STEP + "print(gd_step(1, 2, 3))"))
    assert done.returncode == 0
    assert "Top-level code at answer.py:4 was not run" in done.stdout


def test_a_traceback_has_only_the_students_frames(judge):
    result = judge(
        "def helper(A):\n    return np.linalg.inv(A[0])\ndef gd_step(W, dW, lr):\n    return helper(W)", "gd_step"
    )
    assert [(place.file, place.line) for place in result.traceback] == [("answer.py", 5), ("answer.py", 3)]


@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("from tools import scale", "scale"),
        ("import tools", "tools.scale"),
        ("from tools import *", "scale"),
        ("from . import tools", "tools.scale"),
        ("from .tools import scale as times", "times"),
        ("import work.tools", "work.tools.scale"),
    ],
)
def test_files_of_a_folder_import_each_other(judge, write, tmp_path, imports, call):
    write("ONE = 1\ndef scale(a, b):\n    return ONE * a * b\nwhile True: pass", "work/tools.py")
    write("raise SystemExit", "work/random.py")
    write(
        f"import random\n{imports}\ndef gd_step(W, dW, lr):\n    random.seed(0)\n    return W - {call}(lr, dW)",
        "work/a.py",
    )
    assert judge(tmp_path, "gd_step").status == "passed"


@pytest.mark.parametrize(
    ("other", "status"), [("optimization (1).py", "passed"), ("solutions/optimization.py", "todo")]
)
def test_written_work_comes_before_a_stub(judge, write, tmp_path, other, status):
    write("def gd_step(W, dW, lr):\n    raise NotImplementedError", "optimization.py")
    write(STEP, other)
    assert judge(tmp_path, "gd_step").status == status


def test_a_body_without_indentation_is_an_error_and_not_a_stub(judge):
    result = judge('def gd_step(W, dW, lr):\n    """Step."""\nchange = lr * dW\nreturn W - change', "gd_step")
    assert result.status == "error" and "indentation" in result.summary
