"""A course imports nothing of the grader but this. docs/authoring.md works through an example."""

from grader.authoring._checks import Avoids, Check, KeepsArguments, NoLoops, PeakMemory, Rule
from grader.authoring._course import Chapter, Course, Exercise, ExerciseModules, FollowThrough, ProblemModules
from grader.authoring._inputs import Array, Inputs, Rng, extremes_of, long_shapes, shapes, sizes
from grader.authoring._mistakes import Fragility, Mistake, unchanged
from grader.errors import InputError
from grader.language import _, listed
from grader.values.show import show

__all__ = [
    "Array",
    "Avoids",
    "Chapter",
    "Check",
    "Course",
    "Exercise",
    "ExerciseModules",
    "FollowThrough",
    "Fragility",
    "InputError",
    "Inputs",
    "KeepsArguments",
    "Mistake",
    "NoLoops",
    "PeakMemory",
    "ProblemModules",
    "Rng",
    "Rule",
    "_",
    "extremes_of",
    "listed",
    "long_shapes",
    "shapes",
    "show",
    "sizes",
    "unchanged",
]
