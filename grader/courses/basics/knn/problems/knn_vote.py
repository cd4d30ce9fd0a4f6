"""The student classifies a point by the vote of its nearest neighbours."""

from __future__ import annotations

from collections import Counter
from random import Random

import numpy as np

from grader.authoring import Mistake, _, listed
from grader.authoring.problems import DataTable, Draft, Given, Matrix, ProblemKind, Vector, distinct, results_of
from grader.authoring.problems.figures import GLYPHS, MARKERS, Figure, Plot
from grader.authoring.problems.notation import vec
from grader.authoring.problems.precision import HUNDREDTHS
from grader.courses.basics.distances.problems.metrics import METRICS, distance_slips, distance_working
from grader.courses.basics.knn.knn_predict import KNN_PREDICT
from grader.courses.common.score_tables import class_names
from grader.courses.common.voting import KNN_ALL_VOTE, KNN_FARTHEST, VOTE_SKIPPED
from reference.knn import knn_predict, nearest_neighbor

KNN_WRONG_RANK = Mistake(
    "knn_wrong_rank", "That is the distance to another neighbour. Sort all of the distances, and count."
)


def _draw(rng: Random, level: int) -> Given:
    count, k, metric = (7, 8, 10)[level], (3, 3, 5)[level], ("l1", "l2", rng.choice(("l1", "l2")))[level]
    while True:
        query, *points = ([cell % 8, cell // 8] for cell in rng.sample(range(64), count + 1))
        distances = METRICS[metric]([query], points)[0]
        order, nearest = np.argsort(distances, kind="stable"), np.sort(distances)
        is_diagonal = np.all(np.not_equal(points[order[k - 1]], query))  # Otherwise L1 and L2 agree on it.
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


def _outright(votes: list[int]) -> int | None:
    most = max(map(votes.count, votes))
    leaders = {label for label in votes if votes.count(label) == most}
    return leaders.pop() if len(leaders) == 1 else None


def _scatter(points: Matrix, labels: list[int], query: Vector, neighbours: list[int]) -> Figure:
    plot = Plot(_("The training points, numbered, and the test point q."), [*points, query], ("x₁", "x₂"))
    for i in neighbours:
        plot.line([query, points[i]], "bold")
    for i, (point, label) in enumerate(zip(points, labels, strict=True), 1):
        plot.spot(MARKERS[label], point, str(i))
    plot.spot("cross", query, "q")
    return plot.figure


def _pose(points: Matrix, labels: list[int], query: Vector, k: int, metric: str) -> Draft:
    names = class_names(3)
    story = _("Classify the test point {query} from these training points, by the {metric} distance.")
    rows = [
        [f"${i}$", f"${vec(point)}$", f"{GLYPHS[MARKERS[label]]} {names[label]}"]
        for i, (point, label) in enumerate(zip(points, labels, strict=True), 1)
    ]
    draft = Draft(
        [
            story.format(query=f"$q = {vec(query)}$", metric=metric.upper()),
            DataTable([_("Point"), "$(x_1, x_2)$", _("Class")], rows),
            _scatter(points, labels, query, []),
        ]
    )
    dists = METRICS[metric]([query], points)
    order = np.argsort(dists[0], kind="stable").tolist()
    ranked, last = dists[0, order], order[k - 1]
    slips, optional = distance_slips(metric, points[last], query)
    draft.ask_number(
        _("How far from $q$ is the farthest of its {k} nearest neighbours?").format(k=k),
        ranked[k - 1],
        HUNDREDTHS,
        [
            *(distance_working(f"d_{{{i + 1}}}", metric, point, query, dists[0, i]) for i, point in enumerate(points)),
            _("The {k} nearest are, in order, the points {points}.").format(
                k=k, points=listed(str(i + 1) for i in order[:k])
            ),
        ],
        slips=[(KNN_WRONG_RANK, ranked[k - 2]), (KNN_WRONG_RANK, ranked[k]), *slips],
        optional_slips=[(KNN_FARTHEST, ranked[-1]), *optional],
    )
    arguments = dists, np.array(labels)
    draft.ask_choice(
        _("Which class does 1-NN predict?"),
        names,
        nearest_neighbor(*arguments),
        [_("The nearest is point {point}, of class {name}.").format(point=order[0] + 1, name=names[labels[order[0]]])],
        optional_slips=results_of(KNN_PREDICT, [KNN_FARTHEST], *arguments, 1),
    )
    votes = Counter(labels[i] for i in order[:k]).most_common()
    draft.ask_choice(
        _("Which class does kNN predict with {k}?").format(k=f"$k = {k}$"),
        names,
        knn_predict(*arguments, k),
        [_("The votes are: {votes}.").format(votes=listed(f"{names[label]} {count}" for label, count in votes))],
        slips=[
            (VOTE_SKIPPED, nearest_neighbor(*arguments)),
            *results_of(KNN_PREDICT, [KNN_ALL_VOTE, KNN_FARTHEST], *arguments, k),
        ],
        figure=_scatter(points, labels, query, order[:k]),
    )
    return draft


KIND = ProblemKind("knn-vote", "The vote of the nearest neighbours", _draw, _pose)
