"""The student measures the Euclidean distance between every pair of points."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments
from grader.courses.common import distances
from grader.courses.common.inputs import probing_check

L2_DISTANCES = distances.l2_exercise(
    id="l2_distances",
    title="Euclidean distance between every pair of points",
    checks=[
        Check("distances", 6, distances.points),
        Check("one point or one feature", 2, distances.single_points),
        probing_check(distances.extremes),
        KeepsArguments(),
    ],
    hints=distances.L2_HINTS,
)
