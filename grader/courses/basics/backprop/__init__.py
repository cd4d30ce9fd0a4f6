"""This chapter covers backpropagation."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "backprop.py",
    "Backpropagation",
    ExerciseModules(__name__, ["graph_backward", "linear_backward", "Value"]),
    problems=ProblemModules(__name__, ["backprop-graph"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
