"""This chapter covers distances between two sets of points."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "distances.py",
    "Distances",
    ExerciseModules(__name__, ["l1_distances", "l2_distances", "l2_distances_vectorized"]),
    problems=ProblemModules(__name__, ["distances"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
