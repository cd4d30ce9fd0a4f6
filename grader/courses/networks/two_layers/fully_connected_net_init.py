"""The student writes the constructor of a network of any depth."""

from __future__ import annotations

from typing import Any

from grader.authoring import Exercise, Inputs, KeepsArguments, Rng, long_shapes
from grader.courses.networks.two_layers import drivers, random_weights
from reference import networks


def sizes(rng: Rng) -> Inputs:
    yield [3], 4, 2, 0.5
    for hidden_count, weight_scale in ((2, 0.2), (1, 0.05), (7, 2.5)):
        input_dim, num_classes, *hidden_dims = (45 + rng.permutation(12)[: hidden_count + 2]).tolist()
        yield hidden_dims, input_dim, num_classes, weight_scale * rng.uniform(0.95, 1.05)


def boundaries(rng: Rng) -> Inputs:
    yield [1], 3, 2, 0.5
    yield [3, 3, 1, 3, 2, 4, 2], 1, 4, 0.5
    for input_dim, hidden_dim, num_classes in long_shapes(3, 521):
        yield [hidden_dim], input_dim, num_classes, 0.5


def is_valid(hidden_dims: list[int], input_dim: int, num_classes: int, weight_scale: float) -> bool:
    widths = (input_dim, *hidden_dims, num_classes)
    return 1 <= len(hidden_dims) <= 20 and min(widths) >= 1 and max(widths) <= 2000 and 1e-9 < weight_scale < 1e9


def _observe(seen: Any, hidden_dims: list[int], input_dim: int, num_classes: int, weight_scale: float) -> Any:
    shapes = random_weights.dense_shapes([input_dim, *hidden_dims, num_classes])
    return random_weights.observe_params(seen["params"], shapes, weight_scale)


def _reference(hidden_dims: list[int], input_dim: int, num_classes: int, weight_scale: float) -> Any:
    return {"params": networks.init_params([input_dim, *hidden_dims, num_classes], weight_scale)}


def _model(hidden_dims: list[int], input_dim: int, num_classes: int, weight_scale: float, **steps: Any) -> Any:
    shapes = random_weights.dense_shapes([input_dim, *hidden_dims, num_classes])
    return random_weights.start(shapes, weight_scale, **steps)


FULLY_CONNECTED_NET_INIT = Exercise(
    id="FullyConnectedNet.__init__",
    title="Starting parameters for any depth",
    target="FullyConnectedNet.__init__",
    reference=_reference,
    takes={"hidden_dims": "L", "input_dim": "", "num_classes": "", "weight_scale": ""},
    returns="self.params",
    valid=is_valid,
    driver=drivers.deep_params,
    drives_reference=False,
    observe=_observe,
    checks=[*random_weights.init_checks(sizes, boundaries), KeepsArguments(0)],
    model=_model,
    mistakes=[*random_weights.PARAMS_MISTAKES, random_weights.BIAS_AS_ROW, random_weights.LAST_LAYER_MISSING],
    hints=[
        "With L hidden layers, how many matrices of weights are there?",
        "Put input_dim, the hidden widths and num_classes in one list. Each pair of neighbours in it is a layer.",
    ],
)
