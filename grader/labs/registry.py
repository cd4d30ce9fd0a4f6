"""Lists the labs, and runs one. Each is a module of experiments/ whose run(context) gives its sections."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from grader.labs import drivers
from grader.labs.context import LabContext
from grader.labs.datasets import Dataset
from grader.labs.functions import Functions, Needs
from grader.labs.records import LabReport
from grader.language import _
from reference.networks import TwoLayerNet


class Lab(NamedTuple):
    title: str
    needs: Needs
    uses_images: bool = True


def _core(*exercises: str) -> Needs:
    """A lab of the basics course needs core exercises only, so that it is open as early as it can be."""
    return Needs("basics", exercises)


_RULES: dict[str, Callable[..., Any]] = dict.fromkeys(("sgd_momentum", "rmsprop", "adam"), drivers.update_each)
_NETWORK = Needs(
    "networks",
    ("TwoLayerNet.__init__", "TwoLayerNet.loss"),
    optional=list(_RULES),
    drivers={"TwoLayerNet.loss": drivers.network_loss, **_RULES},
    references={"TwoLayerNet.loss": TwoLayerNet},
)


def labs() -> dict[str, Lab]:
    return {
        "pixels": Lab(_("Pixel distance is not meaning"), _core("l1_distances", "l2_distances")),
        "knn": Lab(_("Nearest neighbours on real images"), _core("l1_distances", "l2_distances", "knn_predict")),
        "linear": Lab(_("Training linear classifiers"), _core("gd_step", "svm_loss", "softmax_loss")),
        "limits": Lab(
            _("What a straight line cannot do"),
            _core("l2_distances", "knn_predict", "gd_step", "svm_loss"),
            uses_images=False,
        ),
        "network": Lab(_("Training a two-layer network"), _NETWORK),
    }


def run_lab(name: str, functions: Functions, data: Dataset, budget: float, seed: int) -> LabReport:
    lab = labs()[name]
    context = LabContext(functions, data, budget, np.random.default_rng(seed))
    sections = import_module(f"grader.labs.experiments.{name}").run(context)
    id, about = (data.id, data.about) if lab.uses_images else ("points", _("Random points in the plane."))
    names = list(functions.names.values())
    return LabReport(name, lab.title, id, about, names, functions.isolation, context.subsampled, sections)
