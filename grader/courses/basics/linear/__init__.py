"""This chapter covers linear classifiers."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "linear.py",
    "Linear classifiers",
    ExerciseModules(
        __name__, ["linear_scores", "linear_predict", "bias_trick", "weight_templates", "decision_boundary"]
    ),
    problems=ProblemModules(__name__, ["linear-scores", "decision-boundary"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
