"""The default course runs from vectors to backpropagation."""

from pathlib import Path

from grader.authoring import Course
from grader.courses.basics import (
    backprop,
    distances,
    images,
    knn,
    linear,
    linear_algebra,
    optimization,
    regression,
    regularization,
    softmax,
    svm,
    training,
    validation,
)

_HERE = Path(__file__).parent

COURSE = Course(
    name="basics",
    chapters=[
        linear_algebra.CHAPTER,
        images.CHAPTER,
        distances.CHAPTER,
        knn.CHAPTER,
        validation.CHAPTER,
        linear.CHAPTER,
        regression.CHAPTER,
        optimization.CHAPTER,
        regularization.CHAPTER,
        svm.CHAPTER,
        softmax.CHAPTER,
        training.CHAPTER,
        backprop.CHAPTER,
    ],
    # A wheel carries exercises/ and solutions/ in here; a checkout has them at its root.
    folder=_HERE if (_HERE / "exercises").is_dir() else _HERE.parents[2],
    packages=("numpy", "scipy"),
    groups={"core": ["l1_distances", "l2_distances", "knn_predict", "svm_loss", "softmax_loss", "gd_step"]},
)
