"""Distances, and the vote of the nearest neighbours."""

from __future__ import annotations

import math
from collections import Counter
from random import Random

import numpy as np

from grader.courses.basics.distances.l1_distances import L1_DISTANCES
from grader.courses.basics.distances.l2_distances import L2_DISTANCES
from grader.courses.basics.knn.knn_predict import KNN_PREDICT
from grader.language import _, listed
from grader.problems.figures import GLYPHS, MARKERS, Figure, Plot
from grader.problems.kinds._parts import (
    Draft,
    Given,
    Kind,
    Matrix,
    Results,
    Vector,
    catalogued,
    class_names,
    distinct,
    miscounts,
    these,
)
from grader.problems.model import Table
from grader.problems.notation import eq, frac, let, num, result, root, vec
from grader.problems.precision import HUNDREDTHS, WHOLE, clean
from reference.distances import l1_distances, l2_distances
from reference.knn import knn_predict, nearest_neighbor

_DIAGONAL = math.sqrt(0.5)
_DISTANCES = {"l1": l1_distances, "l2": l2_distances}


def _exact(value: float) -> str:
    return frac(1, root("2")) if clean(value) == clean(_DIAGONAL) else num(value)


def _working(name: str, metric: str, point: Vector, query: Vector, distance: float) -> str:
    gaps = [f"{_exact(a)} - {f'({num(b)})' if b < 0 else num(b)}" for a, b in zip(point, query, strict=True)]
    sizes = np.abs(np.subtract(point, query))
    if metric == "l1":
        links = [" + ".join(f"|{gap}|" for gap in gaps), " + ".join(map(_exact, sizes))]
    else:
        links = [root(" + ".join(f"({gap})^2" for gap in gaps)), root(num(float(sizes @ sizes)))]
    return eq(name, *links, result(distance, HUNDREDTHS))


def _slips(metric: str, point: Vector, query: Vector) -> tuple[Results, Results]:
    """Those that have to show, and those that may."""
    pair, gaps = (np.array([point], dtype=float), np.array([query], dtype=float)), np.abs(np.subtract(point, query))
    if metric == "l1":
        others = "dist_abs_after_sum dist_points_added dist_abs_before_difference dist_mean_not_sum"
        return (
            catalogued(L1_DISTANCES, "dist_l2_for_l1 dist_no_abs", *pair),
            [*catalogued(L1_DISTANCES, others, *pair), *miscounts(gaps, signed=False)],
        )
    others = "dist_square_after_sum dist_not_squared dist_points_added dist_mean_not_sum"
    return (
        catalogued(L2_DISTANCES, "dist_no_sqrt dist_l1_for_l2", *pair),
        [*catalogued(L2_DISTANCES, others, *pair), *miscounts(gaps**2, math.sqrt, signed=False)],
    )


def _draw_distances(rng: Random, level: int) -> Given:
    # The two metrics seldom disagree by chance, and that they can is the lesson.
    should_disagree = rng.random() < 0.5
    while True:
        gaps = [[rng.randint(1, 7) for _i in range(2 + level)] for _point in "uv"]
        (u1, v1), (u2, v2) = ([sum(gap**power for gap in row) for row in gaps] for power in (1, 2))
        if u1 != v1 and u2 != v2 and ((u1 < v1) != (u2 < v2)) == should_disagree:
            break
    query = [rng.randint(-3, 3) for _i in range(2 + level)]
    signs = [rng.sample([-1, 1, *rng.choices((-1, 1), k=level)], 2 + level) for _point in "uv"]  # both, in each
    return {"query": query, "points": (query + np.multiply(gaps, signs)).tolist()}


def _distances(query: Vector, points: Matrix) -> Draft:
    draft = Draft([let(q=vec(query), u=vec(points[0], _exact), v=vec(points[1], _exact))])
    found = {metric: measure([query], points)[0] for metric, measure in _DISTANCES.items()}
    for metric, distances in found.items():
        precision = WHOLE if metric == "l1" and all(d.is_integer() for d in distances.tolist()) else HUNDREDTHS
        for name, point, distance in zip("uv", points, distances, strict=True):
            slips, maybe = _slips(metric, point, query)
            draft.number(
                _("Find the {metric} distance from $q$ to {point}.").format(metric=metric.upper(), point=f"${name}$"),
                distance,
                precision,
                [_working(f"d_{metric[1]}({name}, q)", metric, point, query, distance)],
                slips=slips,
                maybe=maybe,
            )
    for (metric, distances), sources in zip(found.items(), ("-@a; -@b", "-@c; -@d"), strict=True):
        prompt = _("Which point is nearer to $q$ by the {metric} distance?").format(metric=metric.upper())
        if not distinct(distances):
            draft.choice(prompt, ["$u$", "$v$", _("neither")], 2, [_("The two distances are equal.")])
            continue
        nearer = int(nearest_neighbor([distances], [0, 1])[0])
        names = [f"d_{metric[1]}({name}, q)" for name in "uv"]
        draft.choice(
            prompt,
            ["$u$", "$v$"],
            nearer,
            [f"${names[nearer]} < {names[1 - nearer]}$"],
            maybe=[("dist_l2_for_l1", found["l2"].argmin()), ("dist_l1_for_l2", found["l1"].argmin())],
            follows=f"argmax({sources})",
        )
    return draft


def _outright(votes: list[int]) -> int | None:
    most = max(map(votes.count, votes))
    leaders = {label for label in votes if votes.count(label) == most}
    return leaders.pop() if len(leaders) == 1 else None


def _draw_vote(rng: Random, level: int) -> Given:
    count, k, metric = (7, 8, 10)[level], (3, 3, 5)[level], ("l1", "l2", rng.choice(("l1", "l2")))[level]
    while True:
        query, *points = ([cell % 8, cell // 8] for cell in rng.sample(range(64), count + 1))
        distances = _DISTANCES[metric]([query], points)[0]
        order, nearest = np.argsort(distances, kind="stable"), np.sort(distances)
        is_diagonal = np.all(np.not_equal(points[order[k - 1]], query))  # or L1 and L2 would agree on it
        if distinct(nearest[:2]) and distinct(nearest[k - 2 : k + 1]) and is_diagonal:
            break
    while True:
        ranked = [rng.randrange(3) for _point in points]
        # No tie even in a mistaken vote: the rule for ties would make the first class the right answer less often.
        winner, *by_mistake = winners = [_outright(votes) for votes in (ranked[:k], ranked[:1], ranked, ranked[-k:])]
        if len(set(ranked)) == 3 and None not in winners and winner not in by_mistake:
            break
    labels = [ranked[rank] for rank in np.argsort(order)]
    return {"points": points, "labels": labels, "query": query, "k": k, "metric": metric}


def _scatter(points: Matrix, labels: list[int], query: Vector, neighbours: list[int]) -> Figure:
    plot = Plot(_("The training points, numbered, and the test point q."), [*points, query], ("x₁", "x₂"))
    for i in neighbours:
        plot.line([query, points[i]], "bold")
    for i, (point, label) in enumerate(zip(points, labels, strict=True), 1):
        plot.spot(MARKERS[label], point, str(i))
    plot.spot("cross", query, "q")
    return plot.figure


def _vote(points: Matrix, labels: list[int], query: Vector, k: int, metric: str) -> Draft:
    names = class_names(3)
    story = _("Classify the test point {query} from these training points, by the {metric} distance.")
    rows = [
        [f"${i}$", f"${vec(point)}$", f"{GLYPHS[MARKERS[label]]} {names[label]}"]
        for i, (point, label) in enumerate(zip(points, labels, strict=True), 1)
    ]
    draft = Draft(
        [
            story.format(query=f"$q = {vec(query)}$", metric=metric.upper()),
            Table([_("Point"), "$(x_1, x_2)$", _("Class")], rows),
            _scatter(points, labels, query, []),
        ]
    )
    dists = _DISTANCES[metric]([query], points)
    order = np.argsort(dists[0], kind="stable").tolist()
    ranked, last = dists[0, order], order[k - 1]
    slips, maybe = _slips(metric, points[last], query)
    draft.number(
        _("How far from $q$ is the farthest of its {k} nearest neighbours?").format(k=k),
        ranked[k - 1],
        HUNDREDTHS,
        [
            *(_working(f"d_{{{i + 1}}}", metric, point, query, dists[0, i]) for i, point in enumerate(points)),
            _("The {k} nearest are, in order, the points {points}.").format(
                k=k, points=listed(str(i + 1) for i in order[:k])
            ),
        ],
        slips=[("knn_wrong_rank", ranked[k - 2]), ("knn_wrong_rank", ranked[k]), *slips],
        maybe=[("knn_farthest", ranked[-1]), *maybe],
    )
    arguments = dists, np.array(labels)
    draft.choice(
        _("Which class does 1-NN predict?"),
        names,
        nearest_neighbor(*arguments),
        [_("The nearest is point {point}, of class {name}.").format(point=order[0] + 1, name=names[labels[order[0]]])],
        maybe=catalogued(KNN_PREDICT, "knn_farthest", *arguments, 1),
    )
    votes = Counter(labels[i] for i in order[:k]).most_common()
    draft.choice(
        _("Which class does kNN predict with {k}?").format(k=f"$k = {k}$"),
        names,
        knn_predict(*arguments, k),
        [_("The votes are: {votes}.").format(votes=listed(f"{names[label]} {count}" for label, count in votes))],
        slips=[
            *these(vote_skipped=nearest_neighbor(*arguments)),
            *catalogued(KNN_PREDICT, "knn_all_vote knn_farthest", *arguments, k),
        ],
        figure=_scatter(points, labels, query, order[:k]),
    )
    return draft


_UNIT_CIRCLE = {"query": [0, 0], "points": [[1, 0], [_DIAGONAL, _DIAGONAL]]}
KINDS = [
    Kind("distances", "distances", _("L1 and L2 distances"), _draw_distances, _distances, _UNIT_CIRCLE),
    Kind("knn-vote", "knn", _("The vote of the nearest neighbours"), _draw_vote, _vote),
]
