"""Lists the labs, and runs one. Each is a module of experiments/ whose run(context) gives its sections."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.datasets import Dataset
from grader.labs.functions import Functions
from grader.labs.records import LabReport
from grader.language import _


class Lab(NamedTuple):
    title: str
    needs: tuple[str, ...]  # These are core exercises only, so that a lab is open as early as it can be.
    uses_images: bool = True


def labs() -> dict[str, Lab]:
    return {
        "pixels": Lab(_("Pixel distance is not meaning"), ("l1_distances", "l2_distances")),
        "knn": Lab(_("Nearest neighbours on real images"), ("l1_distances", "l2_distances", "knn_predict")),
        "linear": Lab(_("Training linear classifiers"), ("gd_step", "svm_loss", "softmax_loss")),
        "limits": Lab(
            _("What a straight line cannot do"),
            ("l2_distances", "knn_predict", "gd_step", "svm_loss"),
            uses_images=False,
        ),
    }


def run_lab(name: str, functions: Functions, data: Dataset, budget: float, seed: int) -> LabReport:
    lab = labs()[name]
    context = LabContext(functions, data, budget, np.random.default_rng(seed))
    sections = import_module(f"grader.labs.experiments.{name}").run(context)
    id, about = (data.id, data.about) if lab.uses_images else ("points", _("Random points in the plane."))
    names = list(functions.names.values())
    return LabReport(name, lab.title, id, about, names, functions.isolation, context.subsampled, sections)
