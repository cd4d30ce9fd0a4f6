"""This chapter covers convolution and max pooling."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

_EXERCISES = [
    "conv_output_size",
    "receptive_field",
    "conv_forward_naive",
    "conv_backward_naive",
    "max_pool_forward_naive",
    "max_pool_backward_naive",
]

CHAPTER = Chapter(
    "convolution.py",
    "Convolution and pooling",
    ExerciseModules(__name__, _EXERCISES),
    problems=ProblemModules(__name__, ["conv-size", "receptive-field", "conv-pass", "max-pool"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
