"""This chapter covers nearest neighbours."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "knn.py",
    "Nearest neighbours",
    ExerciseModules(__name__, ["nearest_neighbor", "knn_predict", "knn_classify"]),
    problems=ProblemModules(__name__, ["knn-vote", "knn-cost"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
