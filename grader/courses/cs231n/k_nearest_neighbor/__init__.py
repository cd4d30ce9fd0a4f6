"""This chapter covers the methods of KNearestNeighbor."""

from grader.authoring import Chapter
from grader.courses.cs231n.k_nearest_neighbor.compute_distances_no_loops import COMPUTE_DISTANCES_NO_LOOPS
from grader.courses.cs231n.k_nearest_neighbor.compute_distances_one_loop import COMPUTE_DISTANCES_ONE_LOOP
from grader.courses.cs231n.k_nearest_neighbor.compute_distances_two_loops import COMPUTE_DISTANCES_TWO_LOOPS
from grader.courses.cs231n.k_nearest_neighbor.predict_labels import PREDICT_LABELS

CHAPTER = Chapter(
    "k_nearest_neighbor.py",
    "Nearest neighbours",
    [COMPUTE_DISTANCES_TWO_LOOPS, COMPUTE_DISTANCES_ONE_LOOP, COMPUTE_DISTANCES_NO_LOOPS, PREDICT_LABELS],
    topic="knn",
)
