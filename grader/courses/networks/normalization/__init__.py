"""This chapter covers batch norm, layer norm and dropout."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

_EXERCISES = [
    "batchnorm_forward",
    "batchnorm_backward",
    "batchnorm_backward_alt",
    "layernorm_forward",
    "layernorm_backward",
    "dropout_forward",
    "dropout_backward",
    "spatial_batchnorm_forward",
    "spatial_batchnorm_backward",
    "spatial_groupnorm_forward",
    "spatial_groupnorm_backward",
]

CHAPTER = Chapter(
    "normalization.py",
    "Normalising and dropout",
    ExerciseModules(__name__, _EXERCISES),
    problems=ProblemModules(__name__, ["batch-norm", "dropout-scale"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
