"""The three ways of computing distances are graded alike."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from grader.authoring import Avoids, Check, Exercise, Inputs, KeepsArguments, Rng, Rule
from grader.courses.common import distances
from grader.courses.common.inputs import length_probing_check, mixed_signs
from grader.courses.cs231n.k_nearest_neighbor import drivers


def _extremes(rng: Rng) -> Inputs:
    """None is tiny, since many learners keep the root from a negative square by an epsilon, and nothing forbids it."""
    A, B = mixed_signs(rng, 2, 3), 2 * mixed_signs(rng, 3, 3)
    yield from ((A, B), (1e15 * A, 1e15 * B))
    yield from distances.long_sets(rng, 1031)


def distance_exercise(*, id: str, title: str, hints: Sequence[str], notes: Sequence[Rule] = ()) -> Exercise:
    return distances.l2_exercise(
        id=id,
        title=title,
        target=f"KNearestNeighbor.{id}",
        driver=partial(drivers.compute_distances, method=id),
        drives_reference=False,
        takes={"X": "M D", "X_train": "N D"},
        checks=[
            Check("distances", 7, distances.points),
            Check("one point or one feature", 2, distances.single_points),
            length_probing_check(_extremes),
            KeepsArguments(0),
            Avoids(0, ["norm", "cdist"]),
            *notes,
        ],
        hints=hints,
    )
