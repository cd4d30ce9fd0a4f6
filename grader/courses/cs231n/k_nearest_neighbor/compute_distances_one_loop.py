"""The learner measures L2 distances with one loop."""

from __future__ import annotations

from grader.courses.common import distances
from grader.courses.cs231n.k_nearest_neighbor.distance_methods import distance_exercise

COMPUTE_DISTANCES_ONE_LOOP = distance_exercise(
    id="compute_distances_one_loop",
    title="L2 distances with one loop",
    hints=distances.L2_HINTS,
)
