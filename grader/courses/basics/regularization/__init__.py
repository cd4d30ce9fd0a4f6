"""This chapter covers penalties on large weights."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "regularization.py",
    "Regularisation",
    ExerciseModules(__name__, ["l2_penalty", "l1_penalty"]),
    problems=ProblemModules(__name__, ["regularization"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
