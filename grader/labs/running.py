"""The one way from a lab's name to its report."""

from __future__ import annotations

from importlib import import_module

import numpy as np

from grader.labs.bench import Bench
from grader.labs.catalogue import labs
from grader.labs.datasets import Dataset
from grader.labs.functions import Functions
from grader.labs.records import LabReport
from grader.language import _


def run_lab(name: str, functions: Functions, data: Dataset, budget: float, seed: int) -> LabReport:
    lab, bench = labs()[name], Bench(functions, data, budget, np.random.default_rng(seed))
    sections = import_module(f"grader.labs.experiments.{name}").run(bench)
    id, about = (data.id, data.about) if lab.uses_images else ("points", _("Random points in the plane."))
    names = list(functions.names.values())
    return LabReport(name, lab.title, id, about, names, functions.isolation, bench.subsampled, sections)
