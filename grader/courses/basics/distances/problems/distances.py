"""The student finds the nearer of two points, by the L1 and by the L2 distance."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import _
from grader.authoring.problems import Draft, Given, Matrix, ProblemKind, Vector, distinct
from grader.authoring.problems.notation import definitions, vec
from grader.authoring.problems.precision import HUNDREDTHS, WHOLE
from grader.courses.basics.distances.l1_distances import DIST_L2_FOR_L1
from grader.courses.basics.distances.problems.metrics import DIAGONAL, METRICS, distance_slips, distance_working, exact
from grader.courses.common.distances import DIST_L1_FOR_L2
from reference.knn import nearest_neighbor


def _draw(rng: Random, level: int) -> Given:
    # The two metrics seldom disagree by chance, and that they can is the lesson.
    should_disagree = rng.random() < 0.5
    while True:
        gaps = [[rng.randint(1, 7) for _i in range(2 + level)] for _point in "uv"]
        (u1, v1), (u2, v2) = ([sum(gap**power for gap in row) for row in gaps] for power in (1, 2))
        if u1 != v1 and u2 != v2 and ((u1 < v1) != (u2 < v2)) == should_disagree:
            break
    query = [rng.randint(-3, 3) for _i in range(2 + level)]
    # Each point differs from the query in both directions, so that a missing absolute value shows.
    signs = [rng.sample([-1, 1, *rng.choices((-1, 1), k=level)], 2 + level) for _point in "uv"]
    return {"query": query, "points": (query + np.multiply(gaps, signs)).tolist()}


def _pose(query: Vector, points: Matrix) -> Draft:
    draft = Draft([definitions(q=vec(query), u=vec(points[0], exact), v=vec(points[1], exact))])
    found = {metric: measure([query], points)[0] for metric, measure in METRICS.items()}
    for metric, distances in found.items():
        precision = WHOLE if metric == "l1" and all(d.is_integer() for d in distances.tolist()) else HUNDREDTHS
        for name, point, distance in zip("uv", points, distances, strict=True):
            slips, optional = distance_slips(metric, point, query)
            draft.ask_number(
                _("Find the {metric} distance from $q$ to {point}.").format(metric=metric.upper(), point=f"${name}$"),
                distance,
                precision,
                [distance_working(f"d_{metric[1]}({name}, q)", metric, point, query, distance)],
                slips=slips,
                optional_slips=optional,
            )
    for (metric, distances), sources in zip(found.items(), ("-@a; -@b", "-@c; -@d"), strict=True):
        prompt = _("Which point is nearer to $q$ by the {metric} distance?").format(metric=metric.upper())
        if not distinct(distances):
            draft.ask_choice(prompt, ["$u$", "$v$", _("neither")], 2, [_("The two distances are equal.")])
            continue
        nearer = int(nearest_neighbor([distances], [0, 1])[0])
        names = [f"d_{metric[1]}({name}, q)" for name in "uv"]
        draft.ask_choice(
            prompt,
            ["$u$", "$v$"],
            nearer,
            [f"${names[nearer]} < {names[1 - nearer]}$"],
            optional_slips=[(DIST_L2_FOR_L1, found["l2"].argmin()), (DIST_L1_FOR_L2, found["l1"].argmin())],
            follows=f"argmax({sources})",
        )
    return draft


_UNIT_CIRCLE = {"query": [0, 0], "points": [[1, 0], [DIAGONAL, DIAGONAL]]}
KIND = ProblemKind("distances", "L1 and L2 distances", _draw, _pose, classic=_UNIT_CIRCLE)
