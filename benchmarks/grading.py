"""A cold `grade run`, against plain pytest on the same functions and against importing NumPy."""

from __future__ import annotations

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import GRADE, IMPORT_NUMPY, ROOT, as_installed, median_seconds, peak_megabytes, show

_CORE_CHAPTERS = ("distances", "knn", "svm", "softmax", "optimization")
# Plain pytest: the plugins of our own test suite would flatter us.
PYTEST = ["env", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", sys.executable, "-m", "pytest", "-q"]
PLAIN_TESTS = """
import numpy as np
import pytest

import answer
from reference import distances, knn, optimization, softmax, svm


def arguments(name, rng):
    W, X, y = rng.normal(size=(4, 3)), rng.normal(size=(5, 4)), rng.integers(3, size=5)
    if "distances" in name:
        return W.T, X
    return {"knn_predict": (rng.random((3, 5)), y, 3), "gd_step": (W, 2 * W, 0.1)}.get(name, (W, X, y, 0.1))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("right", [distances.l1_distances, distances.l2_distances, knn.knn_predict,
                                   svm.svm_loss, softmax.softmax_loss, optimization.gd_step])
def test(right, seed):
    args = arguments(right.__name__, np.random.default_rng(seed))
    actual, expected = getattr(answer, right.__name__)(*args), right(*args)
    for mine, theirs in zip(actual, expected):
        assert np.allclose(mine, theirs)
"""


def core_solutions() -> str:
    solutions = [(ROOT / "solutions" / f"{chapter}.py").read_text() for chapter in _CORE_CHAPTERS]
    return "\n".join(line for text in solutions for line in text.splitlines() if not line.startswith("from "))


def _assignment_2(folder: Path) -> list[str]:
    """Writes a right assignment 2 of 2020, which asks for the most, and returns the command that grades it."""
    ours = ROOT / "grader" / "courses" / "cs231n_assignments"
    (folder / "cs231n" / "classifiers").mkdir(parents=True)
    for name in ("layers.py", "optim.py", "classifiers/fc_net.py", "classifiers/cnn.py"):
        shutil.copy(ours / "solutions" / Path(name).name, folder / "cs231n" / name)
    shutil.copy(ours / "exercises" / "layer_utils.py", folder / "cs231n")
    return [GRADE, "run", str(folder), "--course", "cs231n-a2", "--edition", "2020"]


def main() -> None:
    as_installed()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "answer.py").write_text(core_solutions())
        (folder / "test_answer.py").write_text(PLAIN_TESTS)
        commands = {
            "import numpy": IMPORT_NUMPY,
            "libraries": [sys.executable, "-c", "import numpy.random, rich.console, rich.table, typer"],
            "pytest, 60 cases": PYTEST,
            "core": [GRADE, "run", "answer.py", "--only", "core"],
            "all solutions": [GRADE, "run", str(ROOT / "solutions")],
            "assignment 2": _assignment_2(folder / "assignment2"),
        }
        seconds = median_seconds(commands, rounds=21, cwd=folder)
        megabytes = peak_megabytes(commands["assignment 2"], pause=0.005)
    for what, value in seconds.items():
        print(f"{what}: {value:.3f} s")
    print(f"our libraries alone / import numpy: {seconds['libraries'] / seconds['import numpy']:.2f}x")
    show("core / pytest", seconds["core"] / seconds["pytest, 60 cases"], 0.75)
    show("core / import numpy", seconds["core"] / seconds["import numpy"], 2.5)
    show("all solutions / import numpy", seconds["all solutions"] / seconds["import numpy"], 10)
    show("assignment 2 / import numpy", seconds["assignment 2"] / seconds["import numpy"], 15)
    show("assignment 2, all processes at their peak", megabytes, 500, " MB")


if __name__ == "__main__":
    main()
