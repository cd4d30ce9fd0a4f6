"""The course's own exercises. Students never get this file."""

from pathlib import Path

import numpy as np

from grader.authoring import Chapter, Check, Course, Exercise, KeepsArguments, Mistake


def mean_absolute_error(predictions, targets, *, size=np.abs, combine=np.mean):
    """The reference. Each keyword is a step that a mistake can alter."""
    return combine(size(predictions - targets))


def batches(rng):
    for N in (12, 5, 2, 1):
        predictions, targets = rng.normal(size=(2, N))
        yield predictions, targets
        yield targets, predictions  # so that errors of both signs occur with every seed


MEAN_ABSOLUTE_ERROR = Exercise(
    id="mean_absolute_error",
    title="The average size of the errors",
    reference=mean_absolute_error,
    takes={"predictions": "N", "targets": "N"},
    returns="error",
    checks=[Check("error", 9, batches), KeepsArguments(1)],
    hints=["An error of -2 is as bad as one of 2."],
    model=mean_absolute_error,
    mistakes=[
        Mistake("errors_cancel", "Errors of opposite sign cancel. Look at what you average.", {"size": np.positive}),
        Mistake("loss_not_averaged", "The errors are added up, but not averaged. Look at N.", {"combine": np.sum}),
    ],
)

CHAPTERS = [Chapter("errors.py", "Measuring errors", [MEAN_ABSOLUTE_ERROR])]
COURSE = Course(name="My course", folder=Path(__file__).parent, chapters=CHAPTERS)
