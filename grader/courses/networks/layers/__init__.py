"""This chapter covers the layers of a network, forward and backward."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

_EXERCISES = [
    "affine_forward",
    "affine_backward",
    "relu_forward",
    "relu_backward",
    "sigmoid_forward",
    "sigmoid_backward",
    "softmax_loss",
    "svm_loss",
]

CHAPTER = Chapter(
    "layers.py",
    "Layers",
    ExerciseModules(__name__, _EXERCISES),
    problems=ProblemModules(__name__, ["layer-pass", "sigmoid-neuron"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
