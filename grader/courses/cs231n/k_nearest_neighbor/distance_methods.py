"""The three ways of computing distances are graded alike."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from grader.authoring import Avoids, Check, Exercise, Inputs, KeepsArguments, Rng, Rule
from grader.courses.common import distances
from grader.courses.common.inputs import length_probing_check
from grader.courses.cs231n.k_nearest_neighbor import drivers
from reference.distances import l2_distances


def _extremes(rng: Rng) -> Inputs:
    """No distance is tiny, since many learners put an epsilon under the root, and nothing forbids it."""
    yield from (pair for pair in distances.extremes(rng, 1031) if l2_distances(*pair).min() > 0.4)
    far = np.outer(2e5 + np.array([0, 7, 1, 5, 20]), [3, 4])  # These are close for their size, yet nothing is rounded.
    yield far[:2], far[2:]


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
            length_probing_check(_extremes, longest=2**16),
            KeepsArguments(0),
            Avoids(0, ["norm", "cdist"]),
            *notes,
        ],
        hints=hints,
    )
