"""This chapter covers finding weights with a low loss."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "optimization.py",
    "Optimisation",
    ExerciseModules(__name__, ["random_search", "numerical_gradient", "gd_step", "fit_line"]),
    problems=ProblemModules(__name__, ["gd-step", "numerical-gradient"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
