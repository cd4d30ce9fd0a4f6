"""`grade class` against one pytest process for each submission, and how it grows from 500 students to 5,000."""

from __future__ import annotations

import csv
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.grading import PLAIN_TESTS, PYTEST
from benchmarks.timing import GRADE, as_installed, peak_megabytes, show

_RIGHT = """
import numpy as np

STUDENT = {number}


def l1_distances(A, B):
    return np.abs(A[:, None] - B).sum(axis=2)


def l2_distances(A, B):
    dists_{number} = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        dists_{number}[i] = np.sqrt(((B - A[i]) ** 2).sum(axis=1))
    return dists_{number}


def knn_predict(dists, y_train, k):
    votes_{number} = y_train[np.argsort(dists, axis=1)[:, :k]]
    return np.array([np.bincount(row).argmax() for row in votes_{number}])


def svm_loss(W, X, y, reg):
    rows, scores_{number} = np.arange(len(X)), X @ W
    margins = np.maximum(0, scores_{number} - scores_{number}[rows, y][:, None] + 1)
    margins[rows, y] = 0
    dS = 1.0 * (margins > 0)
    dS[rows, y] = -dS.sum(axis=1)
    return margins.sum() / len(X) + reg * np.sum(W * W), X.T @ dS / len(X) + 2 * reg * W


def softmax_loss(W, X, y, reg):
    rows, scores_{number} = np.arange(len(X)), X @ W
    p = np.exp(scores_{number} - scores_{number}.max(axis=1, keepdims=True))
    p /= p.sum(axis=1, keepdims=True)
    loss = -np.log(p[rows, y]).mean() + reg * np.sum(W * W)
    p[rows, y] -= 1
    return loss, X.T @ p / len(X) + reg * W * 2


def gd_step(W, dW, lr):
    return W - lr * dW
"""
_MISTAKES = [
    ("np.sqrt", ""),
    ("[:, :k]", "[:, :1]"),
    ("2 * reg * W", "reg * W"),
    ("[:, None] + 1", "[:, None]"),
    (".max(axis=1, keepdims=True)", ".max()"),
    ("p / len(X)", "p"),
    ("W - lr", "W + lr"),
]
_PYTEST_SAMPLE = 40


def submission(number: int) -> str:
    code = _RIGHT.format(number=number)
    return code.replace(*_MISTAKES[number % len(_MISTAKES)]) if number % 10 < 3 else code


def pytest_rate(folder: Path) -> float:
    folders = [folder / f"pytest-{number}" for number in range(_PYTEST_SAMPLE)]
    for number, one in enumerate(folders):
        one.mkdir()
        (one / "answer.py").write_text(submission(number))
        (one / "test_answer.py").write_text(PLAIN_TESTS)
    started = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        codes = set(
            threads.map(lambda one: subprocess.call([*PYTEST, "--tb=no"], cwd=one, stdout=subprocess.DEVNULL), folders)
        )
    assert codes == {0, 1}
    return len(folders) / (time.perf_counter() - started)


def grade_class(folder: Path, count: int) -> tuple[float, float]:
    """Seconds, and the peak memory of all processes together in MB, with shared pages counted once."""
    source, output = folder / f"{count}.zip", folder / f"results-{count}"
    with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"student{number}_{10_000 + number}_{900_000 + number}_answer.py", submission(number))
    started = time.perf_counter()
    command = [GRADE, "class", str(source), "--output", str(output), "--only", "core"]
    megabytes = peak_megabytes(command, pause=0.5)
    seconds = time.perf_counter() - started
    with open(output / "gradebook.csv", encoding="utf-8-sig") as file:
        assert sum(row["score"] == "60" for row in csv.DictReader(file)) == count * 7 // 10
    return seconds, megabytes


def main() -> None:
    as_installed()
    with tempfile.TemporaryDirectory() as name:
        baseline = pytest_rate(Path(name))
        seconds, _peak = grade_class(Path(name), 500)
        print(f"pytest: {baseline:.1f} a second. 500 submissions: {seconds:.1f} s, {500 / seconds:.1f} a second")
        ratio = 500 / seconds / baseline
        print(f"rate / pytest's: {ratio:.1f}x (target 10x, {'met' if ratio >= 10 else 'MISSED'}; toward 20x)")
        if "--quick" not in sys.argv:
            longer, peak = grade_class(Path(name), 5000)
            show(f"5,000 ({longer:.0f} s) / 500", longer / seconds, 11)
            show("peak memory at 5,000", peak, 500, " MB")


if __name__ == "__main__":
    main()
