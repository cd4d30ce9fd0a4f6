"""These mistakes can be made in any network's `loss`. Their forms are for `network_model.network`."""

from __future__ import annotations

from typing import Any

import numpy as np

from grader.authoring import Array, Mistake
from grader.courses.common import averaging, penalty
from grader.courses.networks.two_layers.network_model import BACKWARD, FORWARD, weights
from reference import softmax


def without(steps: tuple[str, ...], left_out: str) -> tuple[str, ...]:
    return tuple(step for step in steps if step != left_out)


def _whole_penalty(W: Array, reg: float, N: int) -> float:
    return float(reg * (W * W).sum())


def _whole_gradient(W: Array, reg: float, N: int) -> Array:
    return 2 * reg * W


def _weights_and_biases(name: str, depth: int) -> bool:
    return name[1:].isdigit()


def _all_but_last(name: str, depth: int) -> bool:
    return weights(name, depth) and name != f"W{depth}"


def _all_but_first(name: str, depth: int) -> bool:
    return weights(name, depth) and name != "W1"


def _last_alone(name: str, depth: int) -> bool:
    return name == f"W{depth}"


def _no_biases(params: dict[str, Array]) -> dict[str, Array]:
    return params | {name: 0 * values for name, values in params.items() if name[0] == "b" and name[1:].isdigit()}


def _on_either_side(penalised: Any) -> list[dict[str, Any]]:
    return [{"in_loss": penalised, "in_grads": penalised}, {"in_loss": penalised}, {"in_grads": penalised}]


RELU_ON_SCORES = Mistake(
    "relu_on_scores",
    "A ReLU follows the last layer too, so no score can be below 0, and classes whose scores are cut off all tie. "
    "The last layer is a bare affine one. Look at what you do last to the scores.",
    {"last": ("affine", "relu")},
    {"last": ("affine", "relu"), "last_undone": ("affine",)},
    by_hand="There is no ReLU after the last layer, so a score may be negative.",
    lines=[r"^\W*scores\b.*=.*(relu|maximum)", r"\bscores\[.*<", r"(relu|maximum).*(scores|[Ww]2)"],
)

RELU_MISSING = Mistake(
    "net_relu_missing",
    "No ReLU stands between the layers in the forward pass, so together they are just one linear map. Look at what "
    "the next layer is given.",
    {"hidden": without(FORWARD, "relu")},
    by_hand="The ReLU is left out. It turns a negative hidden value into 0.",
)

BIASES_UNUSED = Mistake(
    "net_biases_unused",
    "The biases are never added, which goes unseen while they are still 0. Look at each layer's forward step.",
    {"used": _no_biases},
)

OF_THE_LAYERS = [
    RELU_ON_SCORES,
    RELU_MISSING,
    BIASES_UNUSED,
    Mistake(
        "net_relu_not_undone",
        "The gradient goes back past a ReLU as if it were not there, so units that were off still pass it on. Every "
        "step of the forward pass needs its step in the backward pass. Look between two layers' gradients.",
        {"undone": without(BACKWARD, "relu")},
    ),
    Mistake(
        "net_relu_gates_by_gradient",
        "Going back through a ReLU, it keeps the gradients that are positive. What decides is whether the unit was "
        "on in the forward pass. Look at which array you compare with 0.",
        {"gate": lambda dout, x: np.maximum(0, dout)},
    ),
    Mistake(
        "net_returns_probabilities",
        "Without labels it returns the softmax's probabilities, but it should return the scores that go into the "
        "softmax. Look at what you have done to them by then.",
        {"returned": softmax.softmax},
        lines=[r"^\W*scores\b.*=.*(exp|soft|prob)", r"return\b.*prob"],
    ),
    averaging.LOSS_NOT_AVERAGED.with_forms({"loss_share": lambda N: N}),
    averaging.GRAD_NOT_AVERAGED.with_forms({"grad_share": lambda N: N}),
    Mistake(
        "net_averaged_twice",
        "It divides by N once more, although the softmax loss and its gradient are already means over the batch. "
        "Look at each place where N comes in.",
        {"grad_share": lambda N: 1 / N},
        {"loss_share": lambda N: 1 / N},
        {"grad_share": lambda N: 1 / N, "loss_share": lambda N: 1 / N},
        {"bias_share": lambda N: 1 / N},
    ),
]

# Each of these sets both sides, or else two of them would together "explain" the other convention.
REG_NO_HALF = Mistake(
    "reg_no_half",
    "The penalty is reg * sum(W²), and the gradients agree with that, but here it has a factor of 0.5. Look at the "
    "factor in front of both.",
    {"penalty": _whole_penalty, "dpenalty": _whole_gradient},
    by_hand="The half cancels the 2 from the square, which leaves $\\lambda$ times the weight.",
)
FACTOR_MISTAKES = [
    REG_NO_HALF,
    penalty.REG_GRAD_HALF.reworded(
        "The penalty in the loss is reg * sum(W²), but the gradients get reg * W, which belongs to half of that. So "
        "the two disagree whenever reg is not 0. Look at the factor in front of the penalty."
    ).with_forms({"penalty": _whole_penalty, "dpenalty": penalty.half_gradient}),
    penalty.REG_GRAD_DOUBLE.reworded(
        "The penalty in the loss is halved, but its share of the gradients is not, so that is twice what your loss "
        "calls for. Differentiate 0.5 * reg * w² by hand for a single weight, and compare."
    ).with_forms({"penalty": penalty.half_penalty, "dpenalty": _whole_gradient}),
]

REG_GRAD_HALVED_AGAIN = Mistake(
    "reg_grad_halved_again",
    "The gradients get 0.5 * reg * W, but the half in the penalty cancels against the 2 from its square. "
    "Differentiate the penalty by hand for a single weight, and compare.",
    {"dpenalty": lambda W, reg, N: 0.5 * reg * W},
)

OF_THE_PENALTY = [
    penalty.REG_OMITTED,
    penalty.REG_GRAD_MISSING,
    penalty.REG_LOSS_MISSING,
    penalty.REG_AVERAGED.with_forms(
        {"penalty": lambda W, reg, N: 0.5 * reg * (W * W).sum() / N, "dpenalty": lambda W, reg, N: reg * W / N},
        {"penalty": lambda W, reg, N: 0.5 * reg * (W * W).sum() / N},
        {"dpenalty": lambda W, reg, N: reg * W / N},
    ),
    penalty.REG_LOSS_NO_LAMBDA.with_forms({"penalty": lambda W, reg, N: 0.5 * (W * W).sum()}),
    penalty.REG_GRAD_NO_LAMBDA.with_forms({"dpenalty": lambda W, reg, N: W}),
    penalty.REG_LOSS_NOT_SQUARES.with_forms(
        {"penalty": lambda W, reg, N: 0.5 * reg * np.linalg.norm(W)},
        {"penalty": lambda W, reg, N: 0.5 * reg * W.sum() ** 2},
    ),
    REG_GRAD_HALVED_AGAIN,
    Mistake(
        "reg_on_biases",
        "The biases are penalised along with the weights. That goes unseen while they are 0, but the penalty is on "
        "the weights alone. Look at which parameters it covers.",
        {"in_loss": _weights_and_biases, "in_grads": _weights_and_biases},
        lines=[r"(loss|cost|penalty|reg)\w* *\+?=.*\bb\d?\b", r"(loss|cost|penalty)\w* *\+?=.*\breg\b"],
    ),
    Mistake(
        "reg_on_biases_loss_only",
        "The loss penalises the biases too, and their gradients know nothing of it. The penalty is on the weights "
        "alone. Look at which parameters you add up.",
        {"in_loss": _weights_and_biases, "in_grads": weights},
        lines=[r"(loss|cost|penalty|reg)\w* *\+?=.*\bb\d?\b", r"(loss|cost|penalty)\w* *\+?=.*\breg\b"],
    ),
    Mistake(
        "reg_on_bias_grads_only",
        "The gradients of the biases get a share of the penalty, although the loss rightly leaves the biases out. "
        "That goes unseen while they are 0. Look at which gradients reg appears in.",
        {"in_loss": weights, "in_grads": _weights_and_biases},
        lines=[r"^\W*(grads\W+|d)b.*=.*\breg\b", r"^\W*grads\[\w+\].*\breg\b"],
    ),
    Mistake(
        "reg_skips_last_layer",
        "The last layer's weights are left out of the penalty, or of its gradient. It covers every W. Look at the "
        "range of your loop, or at what you do for the layer outside it.",
        *_on_either_side(_all_but_last),
    ),
    Mistake(
        "reg_skips_first_layer",
        "The first layer's weights are left out of the penalty, or of its gradient. It covers every W. Look at "
        "which of them you add up.",
        *_on_either_side(_all_but_first),
    ),
]

REG_LAST_LAYER_ONLY = Mistake(
    "reg_last_layer_only",
    "Only the last layer's weights count in the penalty, or in its gradient. It covers every W. Look at whether your "
    "loop adds to a total or replaces it.",
    *_on_either_side(_last_alone),
)

OF_ANY_NETWORK = [*OF_THE_LAYERS, *FACTOR_MISTAKES, *OF_THE_PENALTY]
