"""The student writes the constructor of TwoLayerNet."""

from __future__ import annotations

from typing import Any

from grader.authoring import Exercise, Inputs, Rng, long_shapes
from grader.courses.networks.two_layers import drivers, random_weights
from reference import networks


def _sizes(rng: Rng) -> Inputs:
    for sizes, weight_scale in (((70, 60, 50), 0.2), ((45, 55, 65), 0.05), ((55, 45, 50), 2.5)):
        yield *(size + int(rng.integers(5)) for size in sizes), weight_scale * rng.uniform(0.95, 1.05)


def _boundaries(rng: Rng) -> Inputs:
    yield from ((3, 1, 2, 0.5), (1, 4, 3, 0.5))
    yield from ((*sizes, 0.5) for sizes in long_shapes(3, 521))


def _observe(seen: Any, input_dim: int, hidden_dim: int, num_classes: int, weight_scale: float) -> dict[str, Any]:
    shapes = random_weights.dense_shapes([input_dim, hidden_dim, num_classes])
    return random_weights.observe_params(seen["params"], shapes, weight_scale)


def _reference(input_dim: int, hidden_dim: int, num_classes: int, weight_scale: float) -> Any:
    return {"params": networks.init_params([input_dim, hidden_dim, num_classes], weight_scale)}


def _model(input_dim: int, hidden_dim: int, num_classes: int, weight_scale: float, **steps: Any) -> Any:
    shapes = random_weights.dense_shapes([input_dim, hidden_dim, num_classes])
    return random_weights.start(shapes, weight_scale, **steps)


def _is_valid(input_dim: int, hidden_dim: int, num_classes: int, weight_scale: float) -> bool:
    sizes = (input_dim, hidden_dim, num_classes)
    return min(sizes) >= 1 and max(sizes) <= 2000 and 1e-9 < weight_scale < 1e9


TWO_LAYER_NET_INIT = Exercise(
    id="TwoLayerNet.__init__",
    title="A network's starting parameters",
    target="TwoLayerNet.__init__",
    reference=_reference,
    takes={"input_dim": "", "hidden_dim": "", "num_classes": "", "weight_scale": ""},
    returns="self.params",
    valid=_is_valid,
    driver=drivers.two_layer_params,
    drives_reference=False,
    observe=_observe,
    checks=random_weights.init_checks(_sizes, _boundaries),
    model=_model,
    mistakes=[*random_weights.PARAMS_MISTAKES, random_weights.BIAS_AS_ROW],
    hints=[
        "The first layer turns D numbers into H, and the second H into C. What shapes let X @ W + b do that?",
        "weight_scale * np.random.randn(rows, columns) gives weights, and np.zeros(columns) a bias.",
    ],
)
