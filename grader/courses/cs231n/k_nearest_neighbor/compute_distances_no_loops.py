"""The learner measures L2 distances with no loop."""

from __future__ import annotations

from grader.authoring import NoLoops
from grader.courses.common import distances
from grader.courses.cs231n.k_nearest_neighbor.distance_methods import distance_exercise

COMPUTE_DISTANCES_NO_LOOPS = distance_exercise(
    id="compute_distances_no_loops",
    title="L2 distances with no loop",
    notes=[NoLoops(0, distances.small_then_large)],
    hints=distances.L2_VECTORIZED_HINTS,
)
