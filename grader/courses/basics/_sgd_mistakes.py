"""What goes wrong in a training loop."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grader.authoring import Mistake
from grader.courses.basics._inputs import Array, Rng

Draw = Callable[[Rng, int, int, int], Array]  # (rng, N, batch_size, step) to a batch's indices


def model(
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
    for step in range(steps(num_steps, -(-len(X) // batch_size))):
        batch = draw(rng, len(X), batch_size, step) if redraws else batch
        labels = y[batch if paired else rng.integers(len(X), size=len(batch))]
        loss, dW = loss_fn(start if stale else W, X[batch], labels, passed_reg(reg, lr))
        W = keep * W + sign * rate(lr) * gradient(dW, W, reg, batch_size)
        losses.append(loss_fn(W, X[batch], labels, passed_reg(reg, lr))[0] if after else loss)
    return W, losses


MISTAKES = [
    Mistake(
        "gd_uphill",
        "It steps along the gradient, which is the direction in which the loss rises fastest. Look at the sign.",
        {"sign": 1},
    ),
    Mistake(
        "gd_no_learning_rate",
        "Each step is the whole gradient, whatever lr is. The gradient gives the direction; look at what should "
        "set the length.",
        {"rate": lambda lr: 1},
    ),
    Mistake(
        "gd_divides_by_rate",
        "It divides by lr, so a small learning rate gives a huge step. Look at how the two should combine.",
        {"rate": lambda lr: 1 / lr},
    ),
    Mistake(
        "gd_returns_step",
        "Each step replaces W instead of moving it, so all earlier progress is lost. Look at whether the old W "
        "appears in the new one.",
        {"keep": 0},
    ),
    Mistake(
        "gd_no_step",
        "The weights never move. If you calculate new ones, look at whether you keep them: gd_step returns a new "
        "array and leaves the old one as it was.",
        {"sign": 0},
    ),
    Mistake(
        "gd_gradient_stale",
        "loss_fn is always given the starting weights, so its gradient soon points the wrong way. If you train a "
        "copy of W, look at which of the two you pass.",
        {"stale": True},
    ),
    Mistake(
        "gd_steps_off_by_one",
        "It takes one step too many or too few. Look at the range of the loop, or at when you leave it.",
        {"steps": lambda num_steps, per_epoch: num_steps + 1},
        {"steps": lambda num_steps, per_epoch: num_steps - 1},
    ),
    Mistake(
        "sgd_counts_epochs",
        "It counts passes over the data, but num_steps counts batches: training may need several epochs, and may "
        "stop in the middle of one. Look at what ends your loops.",
        {"steps": lambda num_steps, per_epoch: num_steps * per_epoch},
        {"steps": lambda num_steps, per_epoch: -(-num_steps // per_epoch) * per_epoch},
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
    Mistake(
        "rng_ignored",
        "The batches do not come from rng, so the caller's seed has no say and a run cannot be repeated. Look for "
        "np.random in your code.",
        {"source": lambda rng: np.random.default_rng()},
    ),
]
