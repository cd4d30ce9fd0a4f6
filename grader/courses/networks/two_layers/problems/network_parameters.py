"""The student counts the parameters of a fully connected network."""

from __future__ import annotations

from itertools import pairwise
from random import Random

from grader.authoring import Mistake, _, listed
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, distinct, require, sum_slips
from grader.authoring.problems.notation import equation, num
from grader.authoring.problems.precision import WHOLE
from grader.courses.common.arithmetic import SIZES_ADDED
from grader.courses.networks.layers.affine_forward import BIAS_LEFT_OUT
from grader.courses.networks.two_layers.random_weights import INIT_BIAS_SIZED_BY_INPUT

BIAS_SHARED = Mistake("layer_bias_shared", "A layer has a bias for each output, and not one in all.")
BIAS_PER_WEIGHT = Mistake("layer_bias_per_weight", "A layer has a bias for each output, and not for each weight.")
SCORES_COUNTED = Mistake("scores_counted_in_norm", "Only the hidden layers are normalised, and not the scores.")
INPUTS_COUNTED = Mistake("inputs_counted_in_norm", "Batch norm acts on a layer's outputs, and not on its inputs.")
NORM_ONE_PARAMETER = Mistake("norm_one_parameter", "Batch norm learns both a scale and a shift for each feature.")
NORM_PER_LAYER = Mistake("norm_per_layer", "Each feature has a scale and a shift of its own.")
RUNNING_COUNTED = Mistake("running_averages_counted", "The running mean and variance are stored, but not learned.")


def _draw(rng: Random, level: int) -> Given:
    inputs = rng.randint(4, 20) if level == EASY else rng.choice((64, 100, 256, 400, 784, 1024, 3072))
    widths = range(3, 13) if level == EASY else range(20, 201, 10)
    sizes = [inputs, *(rng.choice(widths) for _i in range(1 if level == EASY else 2)), rng.randint(3, 12)]
    require(distinct(sizes))
    return {"sizes": sizes, "has_batchnorm": level == HARD}


def _miscounts(layers: list[tuple[int, int]]) -> list[tuple[Mistake, int]]:
    weights = sum(D * M for D, M in layers)
    return [
        (BIAS_LEFT_OUT, weights),
        (INIT_BIAS_SIZED_BY_INPUT, weights + sum(D for D, _M in layers)),
        (BIAS_SHARED, weights + len(layers)),
        (BIAS_PER_WEIGHT, 2 * weights),
        (SIZES_ADDED, sum(D + 2 * M for D, M in layers)),
    ]


def _pose(sizes: list[int], has_batchnorm: bool = False) -> Draft:
    inputs, *hidden, classes = sizes
    layers = list(pairwise(sizes))
    counts, terms = [(D + 1) * M for D, M in layers], [rf"({D} + 1) \cdot {M}" for D, M in layers]
    story = _(
        "A fully connected network has {inputs} inputs and {classes} scores. Units in each hidden layer: {hidden}."
    )
    draft = Draft([story.format(inputs=inputs, classes=classes, hidden=listed(map(str, hidden)))])
    draft.ask_number(
        _("How many parameters does the first layer have, with its biases?"),
        counts[0],
        WHOLE,
        [_("Each unit has one weight for each of its inputs, and one bias."), equation(terms[0], num(counts[0]))],
        slips=_miscounts(layers[:1]),
    )
    total = sum(counts)
    draft.ask_number(
        _("How many parameters does the whole network have?"),
        total,
        WHOLE,
        [equation(" + ".join([num(counts[0]), *terms[1:]]), num(total))],
        slips=[*_miscounts(layers), *sum_slips(counts, signed=False)],
        follows=f"@a + {total - counts[0]}",
    )
    if has_batchnorm:
        units = sum(hidden)
        draft.ask_number(
            _("Batch norm is added after each hidden layer's affine step. How many parameters are learned now?"),
            total + 2 * units,
            WHOLE,
            [
                _("Each hidden unit gains a scale and a shift. The biases stay."),
                equation(rf"{num(total)} + 2 \cdot ({' + '.join(map(str, hidden))})", num(total + 2 * units)),
            ],
            slips={
                SCORES_COUNTED: total + 2 * (units + classes),
                INPUTS_COUNTED: total + 2 * sum(sizes[:-2]),
                NORM_ONE_PARAMETER: total + units,
                NORM_PER_LAYER: total + 2 * len(hidden),
                RUNNING_COUNTED: total + 4 * units,
            },
            follows=f"@b + {2 * units}",
        )
    return draft


_CIFAR_NETWORK = {"sizes": [3072, 100, 10]}
KIND = ProblemKind("network-parameters", "Counting a network's parameters", _draw, _pose, classic=_CIFAR_NETWORK)
