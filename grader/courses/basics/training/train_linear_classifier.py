"""The student writes the training loop.

The loss that it is given notes each batch but depends on W alone. So the weights and losses are the same for
every way of sampling, and the batches are judged apart from them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    _,
    show,
)
from grader.courses.basics.training import drivers
from grader.courses.common import descent, randomness
from grader.courses.common.inputs import (
    CIFAR,
    LONG,
    probing_check,
    random_seed,
)
from reference import training

Draw = Callable[[Rng, int, int, int], Array]  # (rng, N, batch_size, step) to a batch's indices

_CALLED = "loss_fn is called"
_COUNT = "number of losses"
_LARGEST = "size of the largest batch"
_SIZES = "every batch has an allowed size"
_PAIRED = "every sample comes with its own label"
_REG = "reg as loss_fn got it"
_VARIED = "the batch changes between steps"
_MIXED = "a batch mixes samples from all over the data"
_COVERED = "every sample gets used"
_RESHUFFLED = "later epochs have new batches"
_FAIR = "every sample has the same chance"
_REPEATABLE = "the same seed gives the same batches"
_FRESH = "a second run gives new batches"


def _case(rng: Rng, N: int, D: int, C: int, lr: float, batch_size: int, num_steps: int) -> tuple[Any, ...]:
    W, X = rng.uniform(2, 4, size=(D, C)), rng.permutation(N * D).reshape(N, D).astype(float)
    y = rng.permutation(np.arange(N) % C)
    return W, X, y, lr * rng.uniform(0.9, 1.1), rng.uniform(0.3, 0.6), batch_size, num_steps, random_seed(rng)


def _runs(rng: Rng) -> Inputs:
    """Each draws enough samples that labels which are drawn apart from them are all but sure to differ."""
    yield _case(rng, 12, 2, 6, 0.1, 10, 1)
    yield _case(rng, 7, 3, 4, 0.06, 3, 5)  # it ends inside an epoch, after a short batch
    W, *rest = _case(rng, 16, 2, 4, 0.02, 8, 55)
    yield -W, *rest


def _boundaries(rng: Rng) -> Inputs:
    yield _case(rng, 6, 3, 3, 0.15, 6, 3)
    yield _case(rng, 1, 2, 3, 0.2, 1, 2)
    W, *rest = _case(rng, 3, 2, 2, 0.1, 2, 0)
    yield W * [1, -1], *rest


def _extremes(rng: Rng) -> Inputs:
    W, X, y, _lr, _reg, batch_size, _num_steps, seed = _case(rng, 3, 2, 2, 0.1, 2, 3)
    for start, lr, reg, num_steps in (
        (W, 0.1, 0.0, 3),
        (1e-18 * W, 1e-18, 1e-18, 3),
        (1e15 * W, 0.1, 1e15, 3),
        (np.ones_like(W), 0.1, 0.5, 30),  # The loss is 0 from the start.
        (np.full_like(W, 1 + 2.0**-36), 0.25, 0.5, 3),  # The loss is tiny, and nothing is rounded.
        (np.zeros_like(W), 0.1, 1.0, 3),
        (np.round(W), 0.5, 0.5, 4),  # The first step reaches the minimum.
        (np.round(W), 1.0, 0.5, 25),  # The weights jump to and fro, and the loss stays the same.
        (W, 1e9, 0.5, 2),
        (W, 1.5, 0.5, 60),  # The loss explodes.
        (W, 1e-7, 0.5, 200),  # The loss all but stalls.
    ):
        yield start, X / 7, y, lr, reg, batch_size, num_steps, seed
    # One sample is blank, one feature is constant, and every label is the same.
    yield W, np.outer(range(8), [1.0, 0]), np.zeros(8, dtype=int), 0.01, 0.5, 4, 60, seed
    yield _case(rng, 4, 2, 2, 0.01, 1, 100)
    yield _case(rng, 301, 2, 2, 0.1, 300, 2)
    yield _case(rng, 6007, 1, 2, 0.1, 1000, 12)  # Most samples get used, unless the batches come from a pool.
    for D, C in ((CIFAR + 1, 2), (2, 521)):
        W, X, *rest = _case(rng, 3, D, C, 0.1, 2, 2)
        yield W, 1e15 * X, *rest
    # Most samples have one label, so that evening out the classes shows too.
    W, X, _y, *rest = _case(rng, LONG, 2, 300, 0.1, 600, 2)
    yield W, X, np.where(np.arange(LONG) < 200, 0, 299), *rest


def _is_valid(W: Array, X: Array, y: Array, lr: float, reg: float, batch_size: int, num_steps: int, seed: int) -> bool:
    """Samples are told apart by their rows."""
    distinct = len({tuple(row) for row in X.tolist()}) == len(X)
    labelled = y.min() >= 0 and y.max() < W.shape[1]
    return bool(distinct and labelled and lr > 0 and min(reg, num_steps, seed) >= 0 and 1 <= batch_size <= len(X))


def _is_long(N: int, batch_size: int, num_steps: int) -> bool:
    """Says whether even draws with replacement miss a sample less than once in 10^11 runs.

    That takes over 20 epochs, each with 6 or more ways to go, so two runs that agree by chance are rarer still.
    """
    return N >= 4 and 2 * batch_size <= N and N * (1 - 1 / N) ** (batch_size * num_steps) < 1e-11


def _is_scattered(batch: Array, X: Array) -> bool:
    """Says whether a batch is more than one run of neighbouring rows. Of random 8s out of 16, 1 in 800 is not."""
    is_in = (batch[:, None] == X).all(axis=2).any(axis=0)
    return bool(np.count_nonzero(is_in != np.roll(is_in, 1)) > 2)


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
    position_of = {tuple(row): position for position, row in enumerate(X.tolist())}
    drawn = np.array([position_of.get(tuple(row), -1) for row in rows.tolist()], dtype=int)
    used = sorted(set(drawn.tolist()) - {-1})
    last_of_an_epoch = len(X) % batch_size or batch_size
    facts |= {
        _SIZES: np.isin(sizes, [batch_size, last_of_an_epoch]).all(),
        _PAIRED: ((drawn >= 0) & (batches["y"] == y[drawn])).all(),
        _REG: next((given for given in batches["reg"] if given != reg), reg),
    }
    if num_steps > 1:  # a lone batch may be an epoch's short one
        facts[_LARGEST] = sizes.max(initial=0)
    if _is_long(len(X), batch_size, num_steps):
        samples = [*np.split(rows, np.cumsum(sizes)[:-1]), seen["second run"][:batch_size]]
        facts |= {
            _VARIED: len(used) > sizes.max(initial=0),
            _COVERED: len(used) == len(X),
            _REPEATABLE: np.array_equal(rows, seen["same seed"]),
            _FRESH: not np.array_equal(rows, seen["second run"]),
            _MIXED: batch_size < 8 or any(_is_scattered(batch, X) for batch in samples),
        }
        if batch_size >= 8:  # An order that is shuffled just once has no more different batches than samples.
            different = {frozenset(batch.tolist()) for batch in np.split(drawn, np.cumsum(sizes)[:-1])}
            facts[_RESHUFFLED] = len(different) > min(len(X), num_steps // 2)
    if len(X) > 1000:
        # One batch may be short, and the notes may hold each twice, for its loss and for its gradient.
        is_from_all = randomness.has_enough_distinct(len(used), batch_size * (num_steps - 1), len(X))
        facts[_FAIR] = is_from_all and randomness.is_random_subset(used, len(X))
    return facts


def _model(
    loss_fn: Callable[..., tuple[float, Array]],
    W: Array,
    X: Array,
    y: Array,
    lr: float,
    reg: float,
    batch_size: int,
    num_steps: int,
    rng: Rng,
    *,
    source: Callable[[Rng], Rng] = lambda rng: rng,
    draw: Draw = lambda rng, N, size, step: rng.integers(N, size=size),
    redraws: bool = True,
    paired: bool = True,
    steps: Callable[[int, int], int] = lambda num_steps, per_epoch: num_steps,
    passed_reg: Callable[[float, float], float] = lambda reg, lr: reg,
    gradient: Callable[[Array, Array, float, int], Array] = lambda dW, W, reg, size: dW,
    sign: int = -1,
    rate: Callable[[float], float] = lambda lr: lr,
    keep: int = 1,
    stale: bool = False,
    after: bool = False,
) -> tuple[Array, list[float]]:
    rng, start, losses = source(rng), W, []
    batch = draw(rng, len(X), batch_size, 0)
    for step in range(steps(num_steps, math.ceil(len(X) / batch_size))):
        batch = draw(rng, len(X), batch_size, step) if redraws else batch
        labels = y[batch if paired else rng.integers(len(X), size=len(batch))]
        loss, dW = loss_fn(start if stale else W, X[batch], labels, passed_reg(reg, lr))
        W = keep * W + sign * rate(lr) * gradient(dW, W, reg, batch_size)
        losses.append(loss_fn(W, X[batch], labels, passed_reg(reg, lr))[0] if after else loss)
    return W, losses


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


_MISTAKES = [
    descent.GD_UPHILL,
    descent.GD_NO_LEARNING_RATE,
    descent.GD_DIVIDES_BY_RATE,
    descent.GD_RETURNS_STEP,
    descent.GD_NO_STEP.with_forms({"sign": 0}),
    descent.GD_GRADIENT_STALE,
    descent.GD_STEPS_OFF_BY_ONE.with_forms(
        {"steps": lambda num_steps, per_epoch: num_steps + 1}, {"steps": lambda num_steps, per_epoch: num_steps - 1}
    ),
    Mistake(
        "sgd_counts_epochs",
        "It counts passes over the data, but num_steps counts batches: training may need several epochs, and may "
        "stop in the middle of one. Look at what ends your loops.",
        {"steps": lambda num_steps, per_epoch: num_steps * per_epoch},
        {"steps": lambda num_steps, per_epoch: math.ceil(num_steps / per_epoch) * per_epoch},
        {"steps": lambda num_steps, per_epoch: min(num_steps, per_epoch)},
    ),
    Mistake(
        "sgd_loss_after_step",
        "It records the loss after the step, which flatters it: the weights have just been fitted to that very "
        "batch. Look at what else the call that gave you dW returned.",
        {"after": True},
    ),
    Mistake(
        "sgd_averaged_twice",
        "dW is divided by the size of the batch, but loss_fn has already taken the mean, so the steps are too short. "
        "Look at what you do to dW before the step.",
        {"gradient": lambda dW, W, reg, size: dW / size},
    ),
    Mistake(
        "sgd_penalty_twice",
        "It adds a penalty's gradient to dW, but loss_fn has already done so. Look at where you use reg.",
        {"gradient": lambda dW, W, reg, size: dW + 2 * reg * W},
        {"gradient": lambda dW, W, reg, size: dW + reg * W},
    ),
    Mistake(
        "sgd_reg_not_passed",
        "loss_fn does not get reg, so the penalty has the wrong strength. Look at the last argument of the call.",
        {"passed_reg": lambda reg, lr: 0.0},
        {"passed_reg": lambda reg, lr: lr},
    ),
    Mistake(
        "sgd_full_batch",
        "loss_fn is given the whole training set, so a step costs as much as an epoch should. Look at whether the "
        "batch that you draw is what you pass.",
        {"draw": lambda rng, N, size, step: np.arange(N)},
    ),
    Mistake(
        "sgd_labels_mismatched",
        "The samples of a batch come with other samples' labels, so there is nothing true to learn. Look at whether "
        "X and y are picked by the very same indices.",
        {"paired": False},
    ),
    Mistake(
        "sgd_same_batch",
        "Every step uses the same batch, so the rest of the data is never seen. Look at whether the batch is chosen "
        "inside the loop, and at random.",
        {"redraws": False},
        {"draw": lambda rng, N, size, step: np.arange(size)},
        {"draw": lambda rng, N, size, step: rng.permutation(size)},
    ),
    Mistake(
        "sgd_samples_left_out",
        "Some samples can never be drawn. Look at the range that the indices come from: rng.integers already leaves "
        "out its upper end.",
        {"draw": lambda rng, N, size, step: rng.integers(max(N - 1, 1), size=size)},
    ),
    Mistake(
        "sgd_not_random",
        "The batches follow the order of the data. If that is sorted by class, each batch pulls towards one class "
        "alone. Look at where you use rng.",
        {"draw": lambda rng, N, size, step: (step * size + np.arange(size)) % N},
    ),
    Mistake(
        "batch_of_neighbours",
        "Each batch is a run of neighbouring rows, or one row repeated. Data is often sorted by class, so such a "
        "batch may hold one class alone. Look at how many indices you draw.",
        {"draw": lambda rng, N, size, step: (rng.integers(N) + np.arange(size)) % N},
    ),
    randomness.RNG_IGNORED.with_forms({"source": lambda rng: np.random.default_rng()}),
]

TRAIN_LINEAR_CLASSIFIER = Exercise(
    id="train_linear_classifier",
    title="Stochastic gradient descent with any loss",
    reference=training.train_linear_classifier,
    takes={"W": "D C", "X": "N D", "y": "N < C", "lr": "", "reg": "", "batch_size": "", "num_steps": "", "seed": ""},
    returns=("W", "losses"),
    valid=_is_valid,
    driver=drivers.train_and_note_batches,
    observe=_observe,
    checks=[
        Check("the trained weights", 2, _runs, [_CALLED, "W", _REG]),
        Check("the loss before each step", 2, _runs, [_COUNT, "losses"]),
        Check("batches of samples with their labels", 1, _runs, [_CALLED, _LARGEST, _SIZES, _PAIRED]),
        Check(
            "random batches from all of the data",
            2,
            _runs,
            [_VARIED, _MIXED, _COVERED, _RESHUFFLED, _REPEATABLE, _FRESH],
        ),
        Check("no steps, one sample, or one batch", 1, _boundaries),
        probing_check(_extremes, longest=10_000),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working=dict.fromkeys(("W", "losses"), _working),
    hints=[
        "This is the loop of fit_line again. What is new is that each step sees only some rows of X and y.",
        "Draw the indices of a batch once, and use them for both X and y. One call of loss_fn then gives the loss to "
        "record and the gradient to follow.",
        "Repeat num_steps times: batch = rng.choice(N, batch_size), call loss_fn on X[batch] and y[batch], append the "
        "loss, and step. `W -= ...` would alter the caller's array.",
    ],
)
