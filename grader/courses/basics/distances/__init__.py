"""This chapter covers distances between two sets of points."""

from grader.authoring import Chapter
from grader.courses.basics.distances.l1_distances import L1_DISTANCES
from grader.courses.basics.distances.l2_distances import L2_DISTANCES
from grader.courses.basics.distances.l2_distances_vectorized import L2_DISTANCES_VECTORIZED

CHAPTER = Chapter("distances.py", "Distances", [L1_DISTANCES, L2_DISTANCES, L2_DISTANCES_VECTORIZED])
