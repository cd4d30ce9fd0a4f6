"""The built-in course, from vectors to backpropagation."""

from importlib import import_module
from pathlib import Path

from grader.authoring import Course

_CHAPTERS = """
    linear_algebra images distances knn validation linear regression optimization regularization svm softmax
    training backprop
"""
_HERE = Path(__file__).parent

COURSE = Course(
    name="basics",
    chapters=[import_module(f"{__name__}.{chapter}").CHAPTER for chapter in _CHAPTERS.split()],
    # A wheel carries exercises/ and solutions/ in here; a checkout has them at its root.
    folder=_HERE if (_HERE / "exercises").is_dir() else _HERE.parents[2],
    packages=("numpy", "scipy"),
    groups={"core": ["l1_distances", "l2_distances", "knn_predict", "svm_loss", "softmax_loss", "gd_step"]},
)
