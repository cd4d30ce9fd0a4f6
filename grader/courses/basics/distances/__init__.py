"""This chapter covers distances between two sets of points."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "distances.py",
    "Distances",
    ExerciseModules(__name__, ["l1_distances", "l2_distances", "l2_distances_vectorized"]),
)
