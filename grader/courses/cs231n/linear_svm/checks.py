"""The loss earns the same points with and without loops."""

from __future__ import annotations

from functools import partial

from grader.authoring import Check, KeepsArguments, Rule
from grader.courses.common import linear_loss, svm
from grader.courses.common.inputs import probing_check

CHECKS: list[Check | Rule] = [
    Check("loss without a penalty", 2, svm.without_penalty, ["loss"]),
    Check("gradient without a penalty", 2, svm.without_penalty, ["dW"]),
    Check("loss with a penalty", 2, linear_loss.with_penalty, ["loss"]),
    Check("gradient with a penalty", 2, linear_loss.with_penalty, ["dW"]),
    Check("one sample, one feature or two classes", 1, svm.boundaries),
    probing_check(partial(svm.extremes, N=1031)),
    KeepsArguments(0),
]
