"""This course grades all of CS231n's assignment 1, in the editions of 2015 to 2026."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from grader.authoring import Chapter
from grader.courses import cs231n
from grader.courses.cs231n_assignments import fc_net, folders, layers, neural_net, optim, shared

_LINEAR = [replace(chapter, folder=cs231n.COURSE.folder) for chapter in cs231n.COURSE.editions["2024"]]
_LINEAR_FROM_2025 = [replace(chapter, folder=cs231n.COURSE.folder) for chapter in cs231n.COURSE.editions["2025"]]

_LAYERS = layers.chapter([*layers.CORE, layers.SVM_LOSS, layers.SOFTMAX_LOSS])
_TWO_LAYERS = fc_net.chapter(fc_net.TWO_LAYER_NET)

_EDITIONS: dict[tuple[int, int], list[Chapter]] = {
    (2015, 2015): _LINEAR,
    (2016, 2020): [*_LINEAR, neural_net.CHAPTER],
    (2021, 2021): [*_LINEAR, _LAYERS, optim.PLAIN_SGD, _TWO_LAYERS],
    (2022, 2024): [*_LINEAR, _LAYERS, _TWO_LAYERS],
    (2025, 2026): [
        *_LINEAR_FROM_2025,
        layers.chapter([*layers.CORE, layers.SOFTMAX_LOSS]),
        optim.RULES,
        fc_net.chapter([*fc_net.TWO_LAYER_NET, *fc_net.WITHOUT_OPTIONS]),
    ],
}


def _infer_edition(files: Mapping[str, str]) -> str:
    """Returns the last year of the run of editions that ask for the same."""
    everything = "\n".join(files.values())
    if "neural_net.py" in files or "def __init__(self, input_size" in everything:
        return "2020"
    has_svm = "linear_svm.py" in files or "def svm_loss_naive" in everything
    has_markers = "START OF YOUR CODE" in everything
    has_deep_network = "class FullyConnectedNet" in everything
    if not has_markers and ("def save(" in files.get("linear_classifier.py", "") or (has_deep_network and not has_svm)):
        return "2026"
    if "optim.py" in files and "def adam" not in files["optim.py"]:
        return "2021"
    has_networks = not files.keys().isdisjoint(["layers.py", "optim.py", "fc_net.py"])
    is_modern = has_markers or re.search(r"from (builtins|past|__future__)\b|\(D, C\)", everything)
    return "2015" if has_svm and not has_networks and not is_modern else "2024"


COURSE = shared.course("cs231n-a1", _EDITIONS, _infer_edition, partial(folders.pick, 1))
