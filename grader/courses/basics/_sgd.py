"""The training loop.

The loss that it is given notes each batch but depends on W alone. So the weights and losses are the same for
every way of sampling, and the batches are judged apart from them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Check, Exercise, KeepsArguments, show
from grader.courses.basics._inputs import Array, Inputs, Rng
from grader.courses.basics._sgd_mistakes import MISTAKES, model
from grader.language import _
from reference import training

_CALLED = "loss_fn is called"
_COUNT = "number of losses"
_LARGEST = "size of the largest batch"
_SIZES = "every batch has an allowed size"
_PAIRED = "every sample comes with its own label"
_REG = "reg as loss_fn got it"
_VARIED = "the batch changes between steps"
_MIXED = "a batch mixes samples from all over the data"
_COVERED = "every sample gets used"
_REPEATABLE = "the same seed gives the same batches"
_FRESH = "a second run gives new batches"


def _drive(train: Callable[..., Any], W: Array, X: Array, y: Array, *rest: Any) -> Any:
    *settings, seed = rest
    shape = W.shape

    def run(W: Array, X: Array, y: Array, rng: Rng) -> tuple[Any, dict[str, Any]]:
        rows, labels, regs = [X[:0].copy()], [y[:0].copy()], []

        def loss_fn(W: Any, X: Any, y: Any, reg: float) -> tuple[float, Array]:
            W, X, y = np.asarray(W), np.array(X), np.array(y)
            if W.shape != shape or y.ndim != 1 or X.shape != (len(y), shape[0]):
                raise ValueError(
                    "loss_fn(W, X, y, reg) needs the shapes (D, C), (B, D) and (B,) for a batch of B samples, "
                    f"but got {W.shape}, {X.shape} and {y.shape}"
                )
            rows.append(X)
            labels.append(y)
            regs.append(reg)
            offset = W - 1.0
            return float(np.vdot(offset, offset)), 2 * offset

        result = train(loss_fn, W, X, y, *settings, rng)
        sizes = np.array([len(batch) for batch in labels[1:]], dtype=int)
        return result, {"sizes": sizes, "X": np.concatenate(rows), "y": np.concatenate(labels), "reg": np.array(regs)}

    second, third = ((W.copy(), X.copy(), y.copy()) for _ in range(2))
    rng = np.random.default_rng(seed)
    result, batches = run(W, X, y, rng)
    if not isinstance(result, tuple | list) or len(result) != 2:
        return result
    return {
        "W": result[0],
        "losses": result[1],
        "batches": batches,
        "second run": run(*second, rng)[1]["X"],
        "same seed": run(*third, np.random.default_rng(seed))[1]["X"],
    }


def _is_long(N: int, batch_size: int, num_steps: int) -> bool:
    """Whether even draws with replacement miss a sample less than once in 10^11 runs.

    That takes over 20 epochs, each with 6 or more ways to go, so two runs that agree by chance are rarer still.
    """
    return N >= 4 and 2 * batch_size <= N and N * (1 - 1 / N) ** (batch_size * num_steps) < 1e-11


def _observe(
    seen: Any, W: Array, X: Array, y: Array, lr: float, reg: float, batch_size: int, num_steps: int, seed: int
) -> dict[str, Any]:
    batches = seen["batches"]
    sizes, rows = batches["sizes"], batches["X"]
    facts: dict[str, Any] = {_CALLED: len(sizes) > 0} if num_steps else {}
    facts |= {_COUNT: len(seen["losses"]), "W": seen["W"], "losses": seen["losses"]}
    if not num_steps:
        return facts
    if rows.shape[1:] != X.shape[1:] or batches["y"].shape != rows.shape[:1]:
        raise ValueError("these are not the driver's notes")
    is_sample = (rows[:, None] == X).all(axis=2)  # (rows drawn, N)
    facts |= {
        _SIZES: ((sizes == batch_size) | (sizes == (len(X) % batch_size or batch_size))).all(),
        _PAIRED: (is_sample & (batches["y"][:, None] == y)).any(axis=1).all(),
        _REG: next((given for given in batches["reg"] if given != reg), reg),
    }
    if num_steps > 1:  # a lone batch may be an epoch's short one
        facts[_LARGEST] = sizes.max(initial=0)
    if _is_long(len(X), batch_size, num_steps):
        samples = [*np.split(rows, np.cumsum(sizes)[:-1]), seen["second run"][:batch_size]]
        facts |= {
            _VARIED: is_sample.any(axis=0).sum() > sizes.max(initial=0),
            _COVERED: is_sample.any(axis=0).all(),
            _REPEATABLE: np.array_equal(rows, seen["same seed"]),
            _FRESH: not np.array_equal(rows, seen["second run"]),
            _MIXED: batch_size < 8 or any(_is_scattered(batch, X) for batch in samples),
        }
    return facts


def _is_scattered(batch: Array, X: Array) -> bool:
    """Whether it is more than one run of neighbouring rows. A random 8 of 16 or more is, but for 1 in 800."""
    is_in = (batch[:, None] == X).all(axis=2).any(axis=0)
    return bool(np.count_nonzero(is_in != np.roll(is_in, 1)) > 2)


def _is_valid(W: Array, X: Array, y: Array, lr: float, reg: float, batch_size: int, num_steps: int, seed: int) -> bool:
    """Samples are told apart by their rows."""
    distinct = len({tuple(row) for row in X.tolist()}) == len(X)
    labelled = y.min() >= 0 and y.max() < W.shape[1]
    return bool(distinct and labelled and lr > 0 and min(reg, num_steps, seed) >= 0 and 1 <= batch_size <= len(X))


def _case(rng: Rng, N: int, D: int, C: int, lr: float, batch_size: int, num_steps: int) -> tuple[Any, ...]:
    W, X = rng.uniform(2, 4, size=(D, C)), rng.permutation(N * D).reshape(N, D).astype(float)
    y = rng.permutation(np.arange(N) % C)
    return W, X, y, lr * rng.uniform(0.9, 1.1), rng.uniform(0.3, 0.6), batch_size, num_steps, int(rng.integers(2**31))


def _runs(rng: Rng) -> Inputs:
    """Each draws enough samples that labels which are drawn apart from them are all but sure to differ."""
    yield _case(rng, 12, 2, 6, 0.1, 10, 1)
    yield _case(rng, 7, 3, 4, 0.06, 3, 5)  # it ends inside an epoch, after a short batch
    W, *rest = _case(rng, 6, 3, 3, 0.15, 6, 3)
    yield -W, *rest
    yield _case(rng, 1, 2, 3, 0.2, 1, 2)
    yield _case(rng, 3, 2, 2, 0.1, 2, 0)
    yield _case(rng, 16, 2, 4, 0.02, 8, 55)


def _working(
    W: Array, X: Array, y: Array, lr: float, reg: float, size: int, num_steps: int, seed: int
) -> Iterator[str]:
    yield _("this loss_fn gives loss = sum((W - 1)²) and dW = 2(W - 1), for any batch")
    for step in range(1, num_steps + 1):
        loss, dW = ((W - 1) ** 2).sum(), 2 * (W - 1)
        yield _("step {0}: loss = {1}, W = {2} - {3} · {4} = {5}").format(
            step, show(loss), show(W), show(lr), show(dW), show(W - lr * dW)
        )
        W = W - lr * dW


TRAIN_LINEAR_CLASSIFIER = Exercise(
    id="train_linear_classifier",
    title="Stochastic gradient descent with any loss",
    reference=training.train_linear_classifier,
    takes={"W": "D C", "X": "N D", "y": "N < C", "lr": "", "reg": "", "batch_size": "", "num_steps": "", "seed": ""},
    returns=("W", "losses"),
    valid=_is_valid,
    driver=_drive,
    observe=_observe,
    checks=[
        Check("the trained weights", 3, _runs, [_CALLED, "W", _REG]),
        Check("the loss before each step", 2, _runs, [_COUNT, "losses"]),
        Check("batches of samples with their labels", 2, _runs, [_CALLED, _LARGEST, _SIZES, _PAIRED]),
        Check("random batches from all of the data", 2, _runs, [_VARIED, _MIXED, _COVERED, _REPEATABLE, _FRESH]),
        KeepsArguments(),
    ],
    model=model,
    mistakes=MISTAKES,
    working=dict.fromkeys(("W", "losses"), _working),
    hints=[
        "This is the loop of fit_line again. What is new is that each step sees only some rows of X and y.",
        "Draw the indices of a batch once, and use them for both X and y. One call of loss_fn then gives the loss to "
        "record and the gradient to follow.",
        "Repeat num_steps times: batch = rng.choice(N, batch_size), call loss_fn on X[batch] and y[batch], append the "
        "loss, and step. `W -= ...` would alter the caller's array.",
    ],
)
