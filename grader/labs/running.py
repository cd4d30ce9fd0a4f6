"""Runs a lab by its name, and gives its report."""

from __future__ import annotations

from importlib import import_module

import numpy as np

from grader.labs.context import LabContext
from grader.labs.datasets import Dataset
from grader.labs.functions import Functions
from grader.labs.records import LabReport
from grader.labs.registry import labs
from grader.language import _


def run_lab(name: str, functions: Functions, data: Dataset, budget: float, seed: int) -> LabReport:
    lab = labs()[name]
    context = LabContext(functions, data, budget, np.random.default_rng(seed))
    sections = import_module(f"grader.labs.experiments.{name}").run(context)
    id, about = (data.id, data.about) if lab.uses_images else ("points", _("Random points in the plane."))
    names = list(functions.names.values())
    return LabReport(name, lab.title, id, about, names, functions.isolation, context.subsampled, sections)
