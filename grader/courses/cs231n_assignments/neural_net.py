"""Until 2020 the learner writes a two-layer network with no layers to call, in neural_net.py."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import Array, Chapter, Check, Exercise, Inputs, Rng, sizes, unchanged
from grader.courses.common import prediction
from grader.courses.common.inputs import extreme_check
from grader.courses.cs231n.linear_classifier import classifier_predict, classifier_train
from grader.courses.cs231n_assignments import drivers, networks
from grader.courses.networks.two_layers import network_cases, network_mistakes, network_model
from grader.courses.networks.two_layers.train_network import BIASES_NOT_UPDATED
from grader.courses.networks.two_layers.two_layer_net_loss import TWO_LAYER_NET_LOSS
from reference import networks as reference
from reference.networks import Params

_LOSS = networks.loss_exercise(
    TWO_LAYER_NET_LOSS,
    networks.checks_of(network_cases.Batches([1, 1, 1], takes_images=False)),
    builds_on={},
    hints=[
        "Get the scores right first: a ReLU follows the first layer, and none follows the second.",
        "The gradient of the scores is the probabilities, less 1 at each true class, over N. Take it back through W2, "
        "then through the ReLU, which passes it only where its input was positive.",
    ],
)


def _leaves_the_half_open(definition: str) -> bool:
    """The stub of 2016 asks for the 0.5, and is the only one that trains with reg=1e-5."""
    return not (re.search(r"reg *= *1e-5", definition) and re.search(r"\b(by|factor|of)[\s#]+0\.5", definition))


def _samples(rng: Rng) -> Inputs:
    for _case in range(3):
        D, H, C = sizes(rng, 3, smallest=3)
        params = network_cases.draw_params(rng, [D, 3 * H, C])
        X = rng.normal(size=(60, D))
        params["b2"] = params["b2"] - reference.forward(params, X)[0].mean(axis=0)  # Every class wins somewhere.
        yield params, X[reference.forward(params, X)[0].max(axis=1) > 0]  # The others have a check of their own.


def _negative_scores(rng: Rng) -> Inputs:
    for params, X in _samples(rng):
        yield params | {"b2": params["b2"] - 30}, X


def _one_sample(rng: Rng) -> Inputs:
    params = {"W1": np.eye(3, 4), "b1": np.full(4, 0.1), "W2": np.eye(4, 2), "b2": np.full(2, 0.1)}
    yield params, rng.uniform(1, 2, size=(1, 3)) * [1, 3, 1]


def _extremes(rng: Rng) -> Inputs:
    for params, X, _y, _reg in network_cases.long_cases(rng):
        yield params | {"b2": params["b2"] + 20}, X  # Negative scores have a check of their own.
    params, X = next(_samples(rng))
    yield from (case[:2] for case in network_cases.rescaled(params, X, np.zeros(len(X), dtype=int)))
    params, _X = next(_one_sample(rng))
    yield params, np.array([[5, 5.00002, 1], [5.00002, 5, 1]])  # The winners only just lead.


def _has_clear_winners(params: Params, X: Array) -> bool:
    scores = np.sort(reference.forward(params, X)[0], axis=1)
    return bool(scores.shape[1] >= 2 and (scores[:, -1] - scores[:, -2]).min() > 1e-7 and np.abs(scores).max() < 99)


def _predict(
    params: Params, X: Array, *, choose: Callable[..., Any] = np.argmax, axis: int | None = 1, **steps: Any
) -> Any:
    return choose(network_model.network(params, X, np.zeros(len(X), dtype=int), 0.0, **steps)["scores"], axis=axis)


def _right_scores(self: Any, X: Array, y: Array | None = None, reg: float = 0.0) -> Array:
    """This stands in for a loss method that is wrong, as far as `predict` needs one."""
    hidden = np.maximum(0, X @ self.params["W1"] + self.params["b1"])
    return np.asarray(hidden @ self.params["W2"] + self.params["b2"])


_PREDICT = Exercise(
    id="TwoLayerNet.predict",
    title="The class with the highest score",
    target="TwoLayerNet.predict",
    reference=lambda params, X: reference.forward(params, X)[0].argmax(axis=1),
    takes={"params": TWO_LAYER_NET_LOSS.takes["params"], "X": "N D"},
    returns="y_pred",
    valid=_has_clear_winners,
    driver=drivers.predict,
    drives_reference=False,
    builds_on={"TwoLayerNet.loss": _right_scores},
    checks=[
        Check("predictions", 6, _samples),
        Check("negative scores", 2, _negative_scores),
        Check("one sample", 1, _one_sample),
        extreme_check(_extremes),
    ],
    model=_predict,
    mistakes=[
        network_mistakes.RELU_ON_SCORES.with_forms({"last": ("affine", "relu")}),
        network_mistakes.RELU_MISSING,
        network_mistakes.BIASES_UNUSED,
        prediction.PREDICT_WRONG_AXIS.with_forms({"axis": 0}, {"axis": None}),
        prediction.PREDICT_LOWEST_SCORE.with_forms({"choose": np.argmin}),
        classifier_predict.RETURNS_SCORE,
    ],
    hints=["self.loss(X) has a row of scores for each sample. Which position in that row is the prediction?"],
)


class _Trainer(classifier_train.Trainer):
    """This is the linear classifier's model of training, with the network's parameters as its one matrix."""

    def __init__(self, input_size: int, hidden_size: int, output_size: int, *, moves: Any = unchanged, **steps: Any):
        super().__init__(axis=0, **steps)
        self.params, self.moves = reference.init_params([input_size, hidden_size, output_size], 0.0), moves

    def train(self, X: Array, y: Array, *validation: Array, **settings: Any) -> None:  # type: ignore[override]
        for X_batch, y_batch, rate in self.steps(
            X, y, settings["learning_rate"], settings["num_iters"], settings["batch_size"]
        ):
            grads: Any = self.loss(X_batch, y_batch, settings["reg"])[1]
            for name in filter(self.moves, self.params):
                self.params[name] = self.params[name] + rate * grads[name]


_LINEAR = classifier_train.CLASSIFIER_TRAIN
_BATCHES, _RANDOM, _STEP, _LOSSES, _EXTREMES, _KEEPS = _LINEAR.checks

_TRAIN = replace(
    _LINEAR,
    id="TwoLayerNet.train",
    target="TwoLayerNet.train",
    reference=_Trainer,
    returns="self.params",
    driver=drivers.train_and_note_batches,
    checks=[_BATCHES, _RANDOM, replace(_STEP, points=4), _EXTREMES],  # The list of losses is supplied code.
    model=_Trainer,
    mistakes=[*_LINEAR.mistakes, BIASES_NOT_UPDATED],
    hints=[_LINEAR.hints[0], "Draw the indices once, and use them for both X and y. Then move all four parameters."],
    alternatives=[],
)

CHAPTER = Chapter(
    "neural_net.py",
    "A two-layer network",
    [networks.with_either_penalty(_LOSS, _leaves_the_half_open), _TRAIN, _PREDICT],
    topic="two_layers",
)
CHAPTER_OF_2015 = replace(CHAPTER, exercises=[replace(_LOSS, id="two_layer_net", target="")])
