"""The student trains any network that has a dict of parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from grader.authoring import Array, Check, Exercise, Inputs, KeepsArguments, Mistake, Rng, unchanged
from grader.courses.common import descent
from grader.courses.common.inputs import extreme_check, mixed_signs
from grader.courses.networks.two_layers import drivers
from reference import networks
from reference.networks import Params


def _case(rng: Rng, N: int, D: int, lr_decay: float, batch_size: int, num_epochs: int) -> tuple[Any, ...]:
    params = {"W": mixed_signs(rng, D), "b": mixed_signs(rng, 1)}
    X, y = mixed_signs(rng, N, D) / 3, rng.permutation(N) % 5
    return params, X, y, rng.uniform(0.1, 0.2) / D, lr_decay, batch_size, num_epochs


def _steady(rng: Rng) -> Inputs:
    yield _case(rng, 6, 2, 1.0, 3, 1)
    yield _case(rng, 8, 3, 1.0, 2, 2)


def _decaying(rng: Rng) -> Inputs:
    yield _case(rng, 6, 2, rng.uniform(0.4, 0.7), 2, 3)


def _boundaries(rng: Rng) -> Inputs:
    yield from (_case(rng, 7, 2, 0.5, 3, 2), _case(rng, 2, 3, 0.5, 5, 2), _case(rng, 3, 1, 0.5, 1, 1))
    yield _case(rng, 3, 2, 0.5, 2, 0)
    params, *rest = _case(rng, 4, 2, 0.5, 2, 1)
    yield {"gamma1": params["W"], "beta1": params["b"]}, *rest


def _extremes(rng: Rng) -> Inputs:
    params, X, y, lr, *rest = _case(rng, 5, 2, 0.5, 2, 2)
    yield params, X, y, lr, *rest
    yield params, X, 300 * y, 1e9, 0.5, 5, 1
    yield {name: 1e-18 * values for name, values in params.items()}, X, y, 1e-18, *rest
    yield {name: 1e15 * values for name, values in params.items()}, X, y, lr, *rest
    yield {"W": 1e-9 * params["W"], "b": params["b"]}, 1e9 * X, y, 1e-18 * lr, *rest
    yield _case(rng, 3, 521, 0.5, 2, 1)
    yield from (_case(rng, 1031, 2, 0.5, 600, 1), _case(rng, 521, 2, 0.5, 1, 1), _case(rng, 3, 2, 0.9, 3, 521))


def _is_valid(params: Params, X: Array, y: Array, lr: float, lr_decay: float, batch_size: int, epochs: int) -> bool:
    return lr > 0 and 0 < lr_decay <= 1 and batch_size >= 1 and epochs >= 0 and len(X) == len(y)


def _model(
    net: Any,
    X: Array,
    y: Array,
    lr: float,
    lr_decay: float,
    batch_size: int,
    num_epochs: int,
    *,
    starts: Callable[[int, int], Any] = lambda N, size: range(0, N, size),
    rows: Callable[[int, int], slice] = lambda start, size: slice(start, start + size),
    decays: Callable[[int, int], int] = lambda epoch, step: epoch,
    moves: Callable[[str], bool] = lambda name: True,
    sign: int = -1,
    rate: Callable[[float], float] = unchanged,
    keep: int = 1,
    after: bool = False,
) -> list[float]:
    losses: list[float] = []
    for epoch in range(num_epochs):
        for start in starts(len(X), batch_size):
            batch = X[rows(start, batch_size)], y[rows(start, batch_size)]
            loss, grads = net.loss(*batch)
            length = rate(lr * lr_decay ** decays(epoch, len(losses)))
            for name in filter(moves, net.params):
                net.params[name] = keep * net.params[name] + sign * length * grads[name]
            losses.append(net.loss(*batch)[0] if after else loss)
    return losses


BIASES_NOT_UPDATED = Mistake(
    "train_biases_not_updated",
    "The step moves the weights but not the biases, which are learnt just as the weights are. Look at which entries "
    "of params you update.",
    {"moves": lambda name: not name.startswith("b")},
    lines=[r"params\b.*=.*grads"],
)

_MISTAKES = [
    descent.GD_UPHILL,
    descent.GD_NO_LEARNING_RATE,
    descent.GD_RETURNS_STEP,
    descent.GD_NO_STEP.with_forms({"sign": 0}),
    BIASES_NOT_UPDATED,
    Mistake(
        "train_decay_every_step",
        "The rate decays after every batch, so it is soon too small to learn with. Look at which loop that line is in.",
        {"decays": lambda epoch, step: step},
    ),
    Mistake(
        "train_decay_too_early",
        "The rate has decayed before the first epoch has begun. Look at where in the loop it changes.",
        {"decays": lambda epoch, step: epoch + 1},
    ),
    Mistake(
        "train_decay_not_kept",
        "The rate does not go on shrinking from epoch to epoch. Look at whether each new rate is made from the last "
        "one, and is the one that the step uses.",
        {"decays": lambda epoch, step: 0},
        {"decays": lambda epoch, step: min(epoch, 1)},
    ),
    Mistake(
        "train_short_batch_dropped",
        "The samples that do not fill a whole batch are never learnt from. Look at how you count the batches.",
        {"starts": lambda N, size: range(0, N - size + 1, size)},
    ),
    Mistake(
        "train_batch_never_moves",
        "Every step is given the same samples. Look at what you pass to net.loss.",
        {"rows": lambda start, size: slice(size)},
        {"rows": lambda start, size: slice(None)},
    ),
    Mistake(
        "train_loss_after_step",
        "It records the loss after the step, which flatters it: the network has just been fitted to that very batch. "
        "Look at what else the call that gave you the gradients returned.",
        {"after": True},
    ),
]

TRAIN_NETWORK = Exercise(
    id="train_network",
    title="Training with a rate that decays",
    reference=networks.train_network,
    takes={
        "params": {"W": "D", "gamma1": "D"},
        "X": "N D",
        "y": "N",
        "lr": "",
        "lr_decay": "",
        "batch_size": "",
        "num_epochs": "",
    },
    returns=["losses", "net.params"],
    valid=_is_valid,
    driver=drivers.train,
    checks=[
        Check("the trained parameters", 3, _steady, ["net.params"]),
        Check("the loss before each step", 2, _steady, ["losses"]),
        Check("a rate that decays", 2, _decaying),
        Check("a short batch, no epochs, or other keys", 1, _boundaries),
        extreme_check(_extremes),
        KeepsArguments(),
    ],
    in_place=[],
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "There are three loops, one inside the other: over the epochs, the batches and the keys of net.params.",
        "range(0, N, batch_size) gives the start of each batch, and a slice may run past the end of an array.",
    ],
)
