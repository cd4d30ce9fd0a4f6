"""This course comes before `basics`, and drills the NumPy that the others take for granted."""

from pathlib import Path

from grader.authoring import Course
from grader.courses.arrays import axes, picking, shapes

COURSE = Course(
    name="arrays",
    chapters=[shapes.CHAPTER, axes.CHAPTER, picking.CHAPTER],
    folder=Path(__file__).parent,
    packages=("numpy", "scipy"),
)
