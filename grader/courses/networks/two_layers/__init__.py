"""This chapter covers whole networks."""

from grader.authoring import Chapter, ExerciseModules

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
)
