from pathlib import Path

import torch

from grader.authoring import Chapter, Check, Course, Exercise, KeepsArguments, Mistake


def squared_error(w, X, y, *, reduction="mean"):
    loss = torch.nn.functional.mse_loss(X @ w, y, reduction=reduction)
    loss.backward()
    return loss, w.grad


def batches(rng):
    for N, D in [(5, 3), (300, 200)]:
        w, X, y = (torch.tensor(rng.normal(size=shape), dtype=torch.float32) for shape in (D, (N, D), N))
        yield w.requires_grad_(), X, y


SQUARED_ERROR = Exercise(
    id="squared_error",
    reference=squared_error,
    takes={"w": "D", "X": "N D", "y": "N"},
    returns=["loss", "dw"],
    tolerance=1e-3,
    checks=[Check("values", 9, batches), KeepsArguments(1)],
    model=squared_error,
    mistakes=[Mistake("sum_for_mean", "The errors are added up.", {"reduction": "sum"})],
)
CHAPTERS = [Chapter("work.py", "Work", [SQUARED_ERROR])]
COURSE = Course(name="tensors", folder=Path(__file__).parent, chapters=CHAPTERS, packages=["torch"])
