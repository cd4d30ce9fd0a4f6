"""The learner writes update rules in optim.py."""

from grader.authoring import Chapter, ExerciseModules

_PACKAGE = "grader.courses.networks.optimizers"

PLAIN_SGD = Chapter("optim.py", "Optimisers", ExerciseModules(_PACKAGE, ["sgd"]), topic="optimizers")
RULES = Chapter(
    "optim.py", "Optimisers", ExerciseModules(_PACKAGE, ["sgd_momentum", "rmsprop", "adam"]), topic="optimizers"
)
