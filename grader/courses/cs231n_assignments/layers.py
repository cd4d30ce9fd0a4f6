"""Both assignments ask for these functions in layers.py."""

from __future__ import annotations

from collections.abc import Sequence

from grader.authoring import Chapter, Exercise
from grader.courses.networks.layers.affine_backward import AFFINE_BACKWARD
from grader.courses.networks.layers.affine_forward import AFFINE_FORWARD
from grader.courses.networks.layers.relu_backward import RELU_BACKWARD
from grader.courses.networks.layers.relu_forward import RELU_FORWARD
from grader.courses.networks.layers.softmax_loss import SOFTMAX_LOSS as SOFTMAX_LOSS
from grader.courses.networks.layers.svm_loss import SVM_LOSS as SVM_LOSS

CORE = [AFFINE_FORWARD, AFFINE_BACKWARD, RELU_FORWARD, RELU_BACKWARD]


def chapter(exercises: Sequence[Exercise]) -> Chapter:
    return Chapter("layers.py", "Layers", exercises)
