"""How long 300 papers of 10 problems take as HTML, with their key, record and response sheet."""

from __future__ import annotations

import tempfile
from pathlib import Path

from benchmarks.timing import GRADE, IMPORT_NUMPY, as_installed, median_seconds, show

_STUDENTS = 300
# Among the costliest kinds to draw, with every kind that has a picture.
_KINDS = (
    "norms,distances,knn-vote,cross-validation,decision-boundary,regression-step,svm-table,svm-gradient,"
    "softmax-loss,backprop-graph"
)


def main() -> None:
    as_installed()
    with tempfile.TemporaryDirectory() as name:
        roster = "id,name\n" + "".join(f"{number:05},Student {number}\n" for number in range(_STUDENTS))
        Path(name, "roster.csv").write_text(roster, encoding="utf-8")
        exam = [GRADE, "problemset", "--roster", "roster.csv", "--problems", _KINDS, "--seed", "1", "--output"]
        commands = {"numpy": IMPORT_NUMPY, "typed": [*exam, "typed"], "choices": [*exam, "choices", "--choices"]}
        seconds = median_seconds(commands, rounds=3, cwd=Path(name))
    print(f"import numpy: {seconds['numpy']:.3f} s")
    for style, words in (("typed", "typed answers"), ("choices", "multiple choice")):
        show(f"{_STUDENTS} papers, {words} ({seconds[style]:.1f} s)", seconds[style] / seconds["numpy"], 150)


if __name__ == "__main__":
    main()
