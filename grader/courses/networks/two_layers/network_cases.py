"""These draw networks whose parameters are all of a size near 1, since small weights and zero biases hide mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Fragility, Inputs, Rng, long_shapes, sizes
from grader.courses.common.inputs import extreme_check
from reference import layers, networks
from reference.networks import Params
from reference.softmax import softmax

Case = tuple[Params, Array, Array, float]

LAYERS: dict[str, Callable[..., Any]] = {
    "affine_forward": layers.affine_forward,
    "affine_backward": layers.affine_backward,
    "relu_forward": layers.relu_forward,
    "relu_backward": layers.relu_backward,
    "softmax_loss": layers.softmax_loss,
}


def draw_params(rng: Rng, widths: Sequence[int]) -> Params:
    params = {}
    for i in range(1, len(widths)):
        params[f"W{i}"] = rng.normal(scale=1.2 / np.sqrt(widths[i - 1]), size=widths[i - 1 : i + 1])
        params[f"b{i}"] = rng.choice([-1, 1], widths[i]) * rng.uniform(0.2, 0.6, widths[i])
    return params


def is_lively(scores: Array, before_relus: Sequence[Array]) -> bool:
    """Says whether every layer has units on and off, and no class is so far ahead that the gradients vanish."""
    has_both_signs = all(values.min() < -0.05 and values.max() > 0.05 for values in (scores, *before_relus))
    is_reached = np.all([(values > 0).any(axis=1) for values in before_relus if values.ndim == 2], axis=0).any()
    return bool(has_both_signs and is_reached and np.ptp(scores, axis=1).max() < 6 + np.log(scores.size))


def draw_labels(rng: Rng, scores: Array) -> Array:
    """No true class is so unlikely that an epsilon of 1e-8 in the logarithm would matter."""
    return np.asarray((rng.random(scores.shape) + (softmax(scores) > 5e-3)).argmax(axis=1))


def draw_case(rng: Rng, N: int, widths: Sequence[int], reg: float) -> Case:
    """`widths` are those of the input and of each layer."""
    while True:
        params, X = draw_params(rng, widths), rng.normal(size=(N, widths[0]))
        scores, caches = networks.forward(params, X)
        if is_lively(scores, [cache["relu"] for cache in caches[:-1]]):
            return params, X, draw_labels(rng, scores), reg


def long_cases(rng: Rng) -> Iterator[Case]:
    """Each axis is long in turn, and the batch longest. The classes are rotated so that the first label is the last."""
    for N, *widths in (*long_shapes(4, 521), (5003, 2, 3, 2)):
        params, X, y, reg = draw_case(rng, N, widths, 1e-3)
        turn = widths[-1] - 1 - y[0]
        rotated = {name: np.roll(params[name], turn, axis=-1) for name in ("W2", "b2")}
        yield params | rotated, X, (y + turn) % widths[-1], reg


def rescaled(params: Params, X: Array, y: Array) -> Inputs:
    """Yields tiny and huge samples, with first weights that make up for it, so that the scores stay as they are."""
    for factor in (1e-12, 1e9):
        yield params | {"W1": params["W1"] / factor}, factor * X, y, 0.5 * factor**2


def is_valid(params: Params, X: Array, y: Array, reg: float) -> bool:
    scores, caches = networks.forward(params, X)
    return is_graded(scores, [cache["relu"] for cache in caches[:-1]], y, reg)


def is_graded(scores: Array, before_relus: Sequence[Array], y: Array, reg: float) -> bool:
    """At a ReLU's input of exactly 0, right answers differ."""
    are_labels_valid = y.shape == (len(scores),) and y.min() >= 0 and y.max() < scores.shape[1]
    is_smooth = all(np.abs(values).min() > 1e-7 for values in before_relus)
    is_moderate = np.abs(scores).max() < 30 and scores.shape[1] >= 2
    return bool(are_labels_valid and is_smooth and is_moderate and reg >= 0)


def reference(params: Params, X: Array, y: Array, reg: float) -> dict[str, Any]:
    loss, grads = networks.network_loss(params, X, y, reg)
    return {"scores": networks.forward(params, X)[0], "loss": loss, "grads": grads}


def terms_of(reference: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, dict[str, Any]]]:
    def terms(params: Params, X: Array, y: Array, reg: float, *options: Any) -> dict[str, dict[str, Any]]:
        data, whole = reference(params, X, y, 0.0, *options), reference(params, X, y, reg, *options)
        found = {"loss": {"the data loss": data["loss"], "the penalty": whole["loss"] - data["loss"]}}
        for name in filter(lambda name: name.startswith("W"), params):
            share = whole["grads"][name] - data["grads"][name]
            found[f'grads["{name}"]'] = {"the data loss": data["grads"][name], "the penalty": share}
        return found

    return terms


class Batches:
    """These are the cases of a network with any of the given numbers of hidden layers."""

    def __init__(self, hidden_counts: Sequence[int], *, deepest: int = 1, takes_images: bool = True) -> None:
        self.hidden_counts, self.deepest, self.takes_images = hidden_counts, deepest, takes_images

    def _ordinary(self, rng: Rng, strength: float) -> Inputs:
        for count in self.hidden_counts:
            N, *widths = sizes(rng, count + 3)
            yield draw_case(rng, N, widths, strength * rng.uniform(0.3, 0.8))
        yield draw_case(rng, 4, [4] * (self.hidden_counts[0] + 2), strength * rng.uniform(0.3, 0.8))

    def without_penalty(self, rng: Rng) -> Inputs:
        return self._ordinary(rng, 0.0)

    def with_penalty(self, rng: Rng) -> Inputs:
        return self._ordinary(rng, 1.0)

    def boundaries(self, rng: Rng) -> Inputs:
        yield draw_case(rng, 1, [3, *[4] * max(self.hidden_counts), 2], 0.7)
        yield draw_case(rng, 5, [1, 1, 3], 0.0)
        if self.takes_images:
            params, X, y, reg = draw_case(rng, 4, [12, 5, 3], 0.4)
            yield params, X.reshape(4, 2, 3, 2), y, reg
        if self.deepest > 1:
            yield draw_case(rng, 3, [2, *[4] * self.deepest, 3], 0.3)

    def extremes(self, rng: Rng) -> Inputs:
        yield from long_cases(rng)
        params, X, y, _reg = draw_case(rng, 9, [8, 7, 3], 0.0)
        yield params | {"b1": params["b1"] - 100}, X, y, 0.5  # Every hidden unit is off.
        yield params, X.copy("F"), y, 2.5e4
        yield from rescaled(params, X, y)
        W1 = params["W1"] / 25  # The samples become pixels, and the scores stay as they are.
        yield params | {"W1": W1, "b1": params["b1"] - 128 * W1.sum(axis=0)}, 128 + 25 * X, y, 0.5

    def large_scores(self, rng: Rng) -> Inputs:
        params, X, y, reg = draw_case(rng, 4, [3, 5, 2], 0.0)
        yield params | {"b2": params["b2"] + 1000}, X, y, reg

    def checks(self) -> list[Check]:
        """The two with a penalty are worth the same, so that a mismatch scores alike under either factor."""
        plain, penalised = self.without_penalty, self.with_penalty
        return [
            Check("scores", 2, plain, ["scores"]),
            Check("loss without a penalty", 1, plain, ["loss"]),
            Check("gradients without a penalty", 2, plain, ["grads"]),
            Check("loss with a penalty", 1, penalised, ["loss"]),
            Check("gradients with a penalty", 1, penalised, ["grads"]),
            Check("unusual shapes", 1, self.boundaries),
            extreme_check(self.extremes),
        ]

    def overflow(self) -> Fragility:
        message = "The loss overflows when the scores are in the thousands. That is not graded here."
        return Fragility("net_large_scores", message, self.large_scores)
