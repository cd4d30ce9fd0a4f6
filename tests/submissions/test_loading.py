"""Which of a file's statements run, and what a broken one costs."""

import json
import time

import pytest

from grader.catalog.loading import load_course
from grader.catalog.selection import one_exercise
from grader.pipeline import Grader
from grader.submissions.reading import read

STEP = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
STUB = "def gd_step(W, dW, lr):\n    raise NotImplementedError\n"
SIGN = "def gd_step(W, dW, lr):\n    return W + S * lr * dW\n"
SIGNED = "def signed(W, dW, lr, sign):\n    return W + sign * lr * dW\n"
# No name links the last statement to the function, so only running the whole file shows that it matters.
UNLINKED = "import os\ndef gd_step(W, dW, lr):\n    return W + int(os.environ.get('S', 1)) * lr * dW\n"
SETS_SIGN = "os.environ['S'] = '-1'\n"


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
        STUB + "from functools import partial\n" + SIGNED + "gd_step = partial(signed, sign=-1)",
        STEP.replace("gd_step", "mine") + STUB + "gd_step = mine",
        STEP.replace("gd_step", "mine") + "gd_step, other = mine, None",
        STEP.replace("gd_step", "mine") + "if np.pi > 3:\n    gd_step = mine\nelse:\n    gd_step = None",
        STEP.replace("gd_step", "mine") + "for kind in ['gd']:\n    globals()[kind + '_step'] = mine",
        STEP.replace("gd_step", "mine") + "def setup():\n    global gd_step\n    gd_step = mine\nsetup()",
        STEP + STUB,
        "def gd_step(W, dW, lr: float):\n    return W - gd_step.__annotations__['lr'](lr) * dW",
        SIGN + "def setup():\n    global S\n    S = -1\nwhile True: pass\ninput()\nexit()\nsetup()",
        SIGN + "S = -1\nS = np.load('missing.npy')",
        SIGN + "import os\nS = -1\nS = os._exit(0)",
        SIGN + "import time\ndef slow():\n    time.sleep(0.6)\n    return -1\nS = slow()",
        SIGN + "S = np.ones(1)\ndef flip(a):\n    a *= -1\nalso = S\nflip(also)",
        "from functools import singledispatch\n@singledispatch\ndef times(a, b):\n    return 0\n"
        "@times.register\ndef _(a: np.ndarray, b):\n    return a * b\ndef gd_step(W, dW, lr):\n    return W - times(dW, lr)",
        "class Rate(float): pass\nfor name in ['times']:\n    setattr(Rate, name, lambda a, b: a * b)\n"
        "def gd_step(W, dW, lr):\n    return W - Rate(lr).times(dW)",
        "def gd_step(W, dW, lr):\n    %timeit lr * dW\n    change = %time lr * dW\n    return W - change",
        "import asyncio\nasync def change(dW, lr):\n    return await asyncio.to_thread(np.multiply, dW, lr)\n"
        "def gd_step(W, dW, lr):\n    return W - asyncio.run(change(dW, lr))",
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


@pytest.mark.parametrize(
    "spoiler",
    [
        "S = float(1)",
        "for S in (-1, 1):\n    print(gd_step(1, 1, 1))",
        "def reset():\n    global S\n    S = 1\nreset()",
        "globals().update(S=1)",
        "gd_step = (lambda f: lambda *args: 2 * f(*args))(gd_step)",
        "setattr(gd_step, '__code__', (lambda W, dW, lr: W).__code__)",
        "del S",
    ],
)
def test_top_level_code_that_spoils_a_function_does_so_here_too(judge, spoiler):
    assert judge("S = -1\n" + SIGN + spoiler, "gd_step").score == 0


def test_the_whole_file_runs_without_the_statements_that_stop_it(write, grade):
    strays = "while True: pass\nos._exit(0)\ninput()\nimport time\ntime.sleep(60)\n"
    done = grade("run", write(UNLINKED + strays + SETS_SIGN))
    assert done.returncode == 0
    assert "Top-level code at answer.py:5, answer.py:6, answer.py:7 raised" in done.stdout


def test_slow_trials_share_one_budget(judge):
    started = time.monotonic()
    results = judge(
        "import time\ndef accuracy(a, b):\n    return 0.5\n" + SIGN + "time.sleep(60)\n" * 200,
        "gd_step,accuracy",
        seconds=1,
    )
    assert [result.status for result in results.values()] == ["failed", "error"]
    assert time.monotonic() - started < 30  # Trying each of them would take a minute.


def test_a_fingerprint_covers_what_the_mark_rests_on(judge, write, sandbox):
    grader = Grader(load_course("basics"), sandbox)

    def is_current(before, after):
        fingerprint = judge(before, "gd_step").fingerprint
        return grader.is_current(fingerprint, grader.open(read(write(after))), one_exercise(grader.course, "gd_step"))

    through_helper = UNLINKED + "def sign():\n    return '-1'\nos.environ['S'] = sign()\n"
    assert is_current(STEP, STEP + SIGNED) and is_current(through_helper, through_helper)
    assert not is_current(UNLINKED, UNLINKED + SETS_SIGN)
    assert not is_current(through_helper, through_helper.replace("'-1'", "'2'"))


def test_the_line_is_found_behind_an_alias_and_a_set_up(judge):
    result = judge(
        "from functools import partial\ndef norm(x, power):\n    return np.max(x**power) ** ROOT\n"
        "def setup():\n    global ROOT\n    ROOT = 0.5\nsetup()\nvector_norm = partial(norm, power=2)",
        "vector_norm",
    )
    assert result.suspects[0].place.line == 4


def test_a_process_costs_only_itself_at_the_top_level_and_is_named_in_a_function(write, grade):
    strays = "import os, subprocess\nS = subprocess.run('ls')\nS = os.fork()\nS = -1\n"
    needs_one = "def accuracy(a, b):\n    os.system('echo 1 > out')\n    return float(open('out').read())\n"
    report = json.loads(
        grade("run", write(needs_one + strays + SIGN), "--only", "accuracy,gd_step", "--format=json").stdout
    )
    assert [result["status"] for result in report["exercises"]] == ["error", "passed"]
    (note,) = [note["message"] for note in report["notes"] if note["id"] == "no_processes"]
    assert "os.system cannot work here" in note


def test_a_pause_costs_nothing_only_where_there_is_something_to_see(judge):
    code = "import time, tqdm\ndef gd_step(W, dW, lr):\n    for _ in {}(99): time.sleep(0.1)\n    return W - lr * dW"
    assert judge(code.format("tqdm.trange"), "gd_step", seconds=0.3).status == "passed"
    assert judge(code.format("range"), "gd_step", seconds=0.3).status == "timeout"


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


SCALE = "def scale(a, b):\n    return a * b\n"
USES_SCALE = "\ndef gd_step(W, dW, lr):\n    return W - scale(lr, dW)"
WRONG_STEP = "def gd_step(W, dW, lr):\n    return W\n"
FOLDERS = {
    "computed import": {
        "a.py": "import importlib\nscale = importlib.import_module('ops.' + 'times').scale" + USES_SCALE,
        "ops/times.py": SCALE,
    },
    "package": {"a.py": "from util import scale" + USES_SCALE, "util/__init__.py": SCALE},
    "passed on": {
        "a.py": "import util\nfrom util.scale import np\nscale = util.scale" + USES_SCALE,
        "util/__init__.py": "from .scale import scale",
        "util/scale.py": SCALE,
    },
    "from its own package": {
        "ml/a.py": "from . import scale" + USES_SCALE,
        "ml/__init__.py": SCALE + "from .a import gd_step",
    },
    "two levels up": {"ml/steps/a.py": "from ..tools import scale" + USES_SCALE, "ml/tools.py": SCALE},
    "one stem twice": {
        "a.py": "from y.tools import scale" + USES_SCALE,
        "x/tools.py": "scale = 0",
        "y/tools.py": SCALE,
    },
    "its own stem": {
        "optimization.py": "from lib.optimization import scale" + USES_SCALE,
        "lib/optimization.py": SCALE,
    },
    "a library's name": {"a.py": "from scipy import special\nspecial.erf\n" + STEP, "notes/scipy/special.py": "1 / 0"},
    "a standard name": {"a.py": "from colorsys import scale" + USES_SCALE, "colorsys.py": SCALE},
    "by a string": {"a.py": "import importlib\nscale = importlib.import_module('b').scale" + USES_SCALE, "b.py": SCALE},
    "registry": {
        "a.py": "import rules\nfrom table import RULES\ndef gd_step(W, dW, lr):\n    return W - RULES['scale'](lr, dW)",
        "table.py": "RULES = {}\ndef rule(f):\n    RULES[f.__name__] = f",
        "rules.py": "from table import rule\nwhile True: pass\n@rule\n" + SCALE,
    },
    "imported under try": {
        "optimization.py": "try:\n    from fast import gd_step\nexcept ImportError:\n    from b import step as gd_step",
        "b.py": STEP.replace("gd_step", "step"),
    },
    "tests": {"work.py": STEP, "conftest.py": WRONG_STEP, "test_work.py": WRONG_STEP, "tests/a.py": WRONG_STEP},
}


@pytest.mark.parametrize("files", FOLDERS.values(), ids=FOLDERS)
def test_packages_mean_what_they_do_in_python(judge, write, tmp_path, files):
    for name, code in files.items():
        write(code, name)
    result = judge(tmp_path, "gd_step")
    assert result.status == "passed", result.summary


@pytest.mark.parametrize(
    ("other", "status"),
    [("optimization (1).py", "passed"), ("solutions/optimization.py", "todo"), ("test_it.py", "todo")],
)
def test_written_work_comes_before_a_stub(judge, write, tmp_path, other, status):
    write("def gd_step(W, dW, lr):\n    raise NotImplementedError", "optimization.py")
    write(STEP, other)
    assert judge(tmp_path, "gd_step").status == status


def test_a_body_without_indentation_is_an_error_and_not_a_stub(judge):
    result = judge('def gd_step(W, dW, lr):\n    """Step."""\nchange = lr * dW\nreturn W - change', "gd_step")
    assert result.status == "error" and "indentation" in result.summary
