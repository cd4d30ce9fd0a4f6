"""This chapter covers finding weights with a low loss."""

from grader.authoring import Chapter
from grader.courses.basics.optimization.fit_line import FIT_LINE
from grader.courses.basics.optimization.gd_step import GD_STEP
from grader.courses.basics.optimization.numerical_gradient import NUMERICAL_GRADIENT
from grader.courses.basics.optimization.random_search import RANDOM_SEARCH

CHAPTER = Chapter("optimization.py", "Optimisation", [RANDOM_SEARCH, NUMERICAL_GRADIENT, GD_STEP, FIT_LINE])
