"""This chapter covers whole networks."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

_EXERCISES = [
    "init_weights",
    "TwoLayerNet.__init__",
    "TwoLayerNet.loss",
    "gradient_errors",
    "train_network",
    "FullyConnectedNet.__init__",
    "FullyConnectedNet.loss",
]

CHAPTER = Chapter(
    "two_layers.py",
    "Two layers and more",
    ExerciseModules(__name__, _EXERCISES),
    problems=ProblemModules(__name__, ["network-parameters", "network-pass"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
