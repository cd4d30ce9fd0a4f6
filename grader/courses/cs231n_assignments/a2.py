"""This course grades the NumPy files of CS231n's assignment 2, in the editions of 2015 to 2026."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from grader.authoring import Chapter
from grader.courses.cs231n_assignments import (
    classifier_trainer,
    cnn,
    fc_net,
    fc_net_options,
    folders,
    further_layers,
    layers,
    neural_net,
    optim,
    shared,
)


def _with_python_2(*chapters: Chapter) -> list[Chapter]:
    return [replace(chapter, python2=True) for chapter in chapters]


_LAYERS = layers.chapter([*layers.CORE, layers.SOFTMAX_LOSS, *further_layers.FROM_2018])
_NETWORK = fc_net.chapter(fc_net_options.WITH_EITHER_NORM)

_EDITIONS: dict[tuple[int, int], list[Chapter]] = {
    (2015, 2015): _with_python_2(
        neural_net.CHAPTER_OF_2015, classifier_trainer.CHAPTER, layers.chapter([*layers.CORE, *further_layers.CONV])
    ),
    (2016, 2017): _with_python_2(
        layers.chapter([*layers.CORE, *further_layers.UNTIL_2017]),
        optim.RULES,
        fc_net.chapter([*fc_net.TWO_LAYER_NET, *fc_net_options.WITH_BATCHNORM]),
        cnn.CHAPTER_UNTIL_2017,
    ),
    (2018, 2020): [
        layers.chapter([*layers.CORE, *further_layers.FROM_2018]),
        optim.RULES,
        fc_net.chapter([*fc_net.TWO_LAYER_NET, *fc_net_options.WITH_EITHER_NORM]),
        cnn.CHAPTER,
    ],
    (2021, 2024): [_LAYERS, optim.RULES, _NETWORK, cnn.CHAPTER],
    (2025, 2026): [_LAYERS, _NETWORK, cnn.CHAPTER],
}


def _infer_edition(files: Mapping[str, str]) -> str:
    """Returns the last year of the run of editions that ask for the same."""
    everything = "\n".join(files.values())
    if re.search(r"^(def two_layer_net|class ClassifierTrainer)\b", everything, re.M):
        return "2015"
    if constructor := re.search(r"\bhidden_dims\b[^:]{0,300}?\b(dropout\w*) *=[^:]{0,40}?(\w*norm\w*) *=", everything):
        if constructor[1] == "dropout_keep_ratio":
            return "2024" if "START OF YOUR CODE" in everything else "2026"
        return "2017" if constructor[2] == "use_batchnorm" else "2020"
    if "def svm_loss(" not in everything:  # It was supplied in layers.py until 2020.
        return "2024"
    if "def layernorm_forward" in everything:
        return "2020"
    return "2017" if "def batchnorm_forward" in everything else "2015"


COURSE = shared.course("cs231n-a2", _EDITIONS, _infer_edition, partial(folders.pick, 2))
