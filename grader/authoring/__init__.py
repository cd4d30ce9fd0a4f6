"""All that a course's author imports. docs/authoring.md works through an example."""

from grader.authoring._checks import Avoids, Check, KeepsArguments, NoLoops, PeakMemory, Rule
from grader.authoring._course import Chapter, Course, Exercise
from grader.authoring._mistakes import Fragility, Mistake
from grader.authoring._numbers import show

__all__ = [
    "Avoids",
    "Chapter",
    "Check",
    "Course",
    "Exercise",
    "Fragility",
    "KeepsArguments",
    "Mistake",
    "NoLoops",
    "PeakMemory",
    "Rule",
    "show",
]
