"""The learner measures L2 distances with two loops."""

from __future__ import annotations

from grader.courses.common import distances
from grader.courses.cs231n.k_nearest_neighbor.distance_methods import distance_exercise

COMPUTE_DISTANCES_TWO_LOOPS = distance_exercise(
    id="compute_distances_two_loops",
    title="L2 distances with two loops",
    hints=distances.L2_HINTS,
)
