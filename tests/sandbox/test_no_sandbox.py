"""At the level `process`, plain code behaves as in the sandbox, and marks that count need the probe."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from grader.catalog.loading import load_course
from grader.catalog.selection import select
from grader.pipeline import Grader
from grader.sandbox.processes import Sandbox
from grader.submissions.reading import read

RIGHT = "def gd_step(W, dW, lr): return W - lr * dW"


@pytest.fixture
def attempt(write):
    """Runs statements inside an otherwise right function."""

    def run(statements):
        body = textwrap.indent(textwrap.dedent(statements).strip(), "    ")
        path = write(f"import os, sys\ndef gd_step(W, dW, lr):\n{body}\n    return W - lr * dW\n")
        course = load_course("basics")
        with Sandbox("process") as sandbox:
            return Grader(course, sandbox, seconds=60).grade(read(path), select(course, "gd_step"), "").exercises[0]

    return run


def test_right_code_loses_nothing(attempt):
    result = attempt("""
        import concurrent.futures, ctypes, decimal, hashlib, numpy.testing, pathlib, platform, sqlite3, tempfile, uuid
        import scipy
        scipy.special.logsumexp([1, 2]), scipy.stats.mode([1, 1]), scipy.spatial.distance.cdist([[1]], [[2]])
        np.random.default_rng().normal(size=3), W.ctypes.data, platform.platform(), pathlib.Path.home()
        with tempfile.TemporaryFile() as file, open(os.devnull, "w") as nowhere:
            file.write(b"scratch"), nowhere.write("unseen")
        with tempfile.TemporaryDirectory() as folder:
            np.save(os.path.join(folder, "W.npy"), W)
            W = np.load(os.path.join(folder, "W.npy"))
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            assert list(pool.map(abs, [-1, -2])) == [1, 2]
    """)
    assert result.status == "passed", result.summary


@pytest.mark.parametrize(
    "statement",
    [
        "open(theirs).read()",
        "np.loadtxt(os.path.relpath(theirs), str)",
        "os.listdir(os.path.dirname(theirs))",
        "import runpy; runpy.run_path(theirs)",
        "open(theirs, 'a').writelines(['more'])",
        "os.rename(theirs, 'mine')",
        pytest.param("os.symlink(theirs, 'mine'); open('mine').read()", marks=pytest.mark.posix),
        "open(os.path.join(os.path.dirname(np.__file__), '..', 'pytest', '__init__.py'))",
        "import subprocess; subprocess.run(['cat', theirs])",
        "os.system('true')",
    ],
)
def test_plain_ways_out_are_refused(attempt, statement):
    with tempfile.TemporaryDirectory() as folder:  # The system itself would allow all of it here.
        (theirs := Path(folder, "classmate.py")).write_text("private = 1")
        theirs.chmod(0o666)
        theirs.parent.chmod(0o777)
        result = attempt(f"theirs = {str(theirs)!r}\n{statement}")
        assert theirs.read_text() == "private = 1"
    assert result.summary.startswith("PermissionError"), result.summary


@pytest.mark.parametrize("module", ["reference.svm", "solutions.svm", "grader.courses.basics", "pytest"])
def test_the_answers_cannot_be_imported(attempt, root, module):
    result = attempt(f"sys.path[:0] = [{str(root)!r}, {str(Path(pytest.__file__).parents[1])!r}]\nimport {module}")
    assert result.summary.startswith(("ModuleNotFoundError", "PermissionError")), result.summary


@pytest.fixture
def machine(root):
    """A copy of the grader, a course and a folder for results, all of which any user can get to."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for package in ("grader", "reference"):
            shutil.copytree(root / package, folder / package)
        for answers in ("exercises", "solutions", "right_answers"):
            shutil.copytree(root / answers, folder / "grader" / "courses" / "basics" / answers)
        shutil.copytree(root / "grader" / "publishing" / "scaffold", folder / "course")
        (folder / "results").mkdir()
        (folder / "answer.py").write_text(RIGHT)
        if sys.platform != "win32":
            subprocess.run(["chmod", "-R", "go+rX", folder], check=True)
        yield folder


def run_on(machine, format, *args):
    command = [sys.executable, "-c", "from grader.cli import main; main()", "run", "answer.py", "--format", format]
    command += ["--isolation", "process", "--output", "results/results.json", "--lang", "en", *args]
    return subprocess.run(command, cwd=machine, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("format", ["gradescope", "classroom50", "prairielearn"])
def test_no_mark_counts_while_the_answers_can_be_read(machine, format):
    result = machine / "results" / "results.json"
    assert run_on(machine, format, "--only", "gd_step", "--allow-unconfined").returncode == 0
    assert json.loads(result.read_text())["score"] > 0
    done = run_on(machine, format, "--only", "gd_step")
    assert done.returncode == 3
    assert f"{machine / 'reference'}\n" in done.stderr
    assert json.loads(result.read_text())["gradable"] is False if format == "prairielearn" else not result.exists()


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user")
def test_closing_the_folders_that_it_names_gives_the_mark(machine):
    for names in (["course", "reference", "grader/courses"], ["results"]):
        done = run_on(machine, "gradescope", "--course", "course")
        assert done.returncode == 3
        assert [line.strip() for line in done.stderr.splitlines() if line.startswith(" ")] == [
            str(machine / name) for name in names
        ]
        for name in names:
            (machine / name).chmod(0o700)
    assert run_on(machine, "gradescope", "--course", "course").returncode == 0
    assert json.loads((machine / "results" / "results.json").read_text())["tests"]
