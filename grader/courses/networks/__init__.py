"""This course follows `basics`, and builds neural networks layer by layer."""

from pathlib import Path

from grader.authoring import Course
from grader.courses.networks import convolution, layers, normalization, optimizers, two_layers

COURSE = Course(
    name="networks",
    chapters=[layers.CHAPTER, two_layers.CHAPTER, optimizers.CHAPTER, normalization.CHAPTER, convolution.CHAPTER],
    folder=Path(__file__).parent,
    packages=("numpy", "scipy"),
)
