"""This course grades assignment 1 of Stanford's CS231n, as learners have it in the editions of 2015 to 2026."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from grader.authoring import Course
from grader.courses.cs231n import k_nearest_neighbor, linear_classifier, linear_svm, softmax

_UNTIL_2024 = [k_nearest_neighbor.CHAPTER, linear_svm.CHAPTER, softmax.CHAPTER, linear_classifier.CHAPTER]
_FROM_2025 = [k_nearest_neighbor.CHAPTER, softmax.CHAPTER_FROM_2025, linear_classifier.CHAPTER]


def _infer_edition(files: Mapping[str, str]) -> str:
    """Returns the last year of the run of editions that look alike."""
    everything = "\n".join(files.values())
    if re.search(r"def save\(.*def load\(", files.get("linear_classifier.py", "")[:100_000], re.S):
        return "2026"
    chapters = [files[chapter.file] for chapter in _UNTIL_2024 if chapter.file in files]
    if any("START OF YOUR CODE" in text for text in chapters or files.values()):
        return "2024"
    has_svm = "linear_svm.py" in files or "svm.ipynb" in files or "def svm_loss_" in everything
    if not has_svm and "def softmax_loss_" in everything:
        return "2026"
    return "2024" if "from builtins import" in everything else "2018"


COURSE = Course(
    name="cs231n",
    chapters=_UNTIL_2024,
    folder=Path(__file__).parent,
    packages=("numpy", "scipy"),
    legacy=True,
    import_folders=("cs231n", "classifiers"),
    editions={str(year): _UNTIL_2024 if year <= 2024 else _FROM_2025 for year in range(2015, 2027)},
    infer_edition=_infer_edition,
)
