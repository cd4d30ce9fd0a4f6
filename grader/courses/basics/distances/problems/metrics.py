"""These work one L1 or L2 distance term by term."""

from __future__ import annotations

import math

import numpy as np

from grader.authoring.problems import Slips, Vector, results_of, sum_slips
from grader.authoring.problems.notation import equation, final_value, frac, num, root
from grader.authoring.problems.precision import HUNDREDTHS, clean
from grader.courses.basics.distances.l1_distances import DIST_ABS_BEFORE_DIFFERENCE, DIST_L2_FOR_L1, L1_DISTANCES
from grader.courses.basics.distances.l2_distances import L2_DISTANCES
from grader.courses.common.distances import (
    DIST_ABS_AFTER_SUM,
    DIST_L1_FOR_L2,
    DIST_MEAN_NOT_SUM,
    DIST_NO_ABS,
    DIST_NO_SQRT,
    DIST_NOT_SQUARED,
    DIST_POINTS_ADDED,
    DIST_SQUARE_AFTER_SUM,
)
from reference.distances import l1_distances, l2_distances

DIAGONAL = math.sqrt(0.5)
METRICS = {"l1": l1_distances, "l2": l2_distances}


def exact(value: float) -> str:
    return frac(1, root("2")) if clean(value) == clean(DIAGONAL) else num(value)


def distance_working(name: str, metric: str, point: Vector, query: Vector, distance: float) -> str:
    gaps = [f"{exact(a)} - {f'({num(b)})' if b < 0 else num(b)}" for a, b in zip(point, query, strict=True)]
    sizes = np.abs(np.subtract(point, query))
    if metric == "l1":
        links = [" + ".join(f"|{gap}|" for gap in gaps), " + ".join(map(exact, sizes))]
    else:
        links = [root(" + ".join(f"({gap})^2" for gap in gaps)), root(num(float(sizes @ sizes)))]
    return equation(name, *links, final_value(distance, HUNDREDTHS))


def distance_slips(metric: str, point: Vector, query: Vector) -> tuple[Slips, Slips]:
    """Returns the slips that have to show, and those that may."""
    pair, gaps = (np.array([point], dtype=float), np.array([query], dtype=float)), np.abs(np.subtract(point, query))
    if metric == "l1":
        others = [DIST_ABS_AFTER_SUM, DIST_POINTS_ADDED, DIST_ABS_BEFORE_DIFFERENCE, DIST_MEAN_NOT_SUM]
        return (
            results_of(L1_DISTANCES, [DIST_L2_FOR_L1, DIST_NO_ABS], *pair),
            [*results_of(L1_DISTANCES, others, *pair), *sum_slips(gaps, signed=False)],
        )
    others = [DIST_SQUARE_AFTER_SUM, DIST_NOT_SQUARED, DIST_POINTS_ADDED, DIST_MEAN_NOT_SUM]
    return (
        results_of(L2_DISTANCES, [DIST_NO_SQRT, DIST_L1_FOR_L2], *pair),
        [*results_of(L2_DISTANCES, others, *pair), *sum_slips(gaps**2, math.sqrt, signed=False)],
    )
