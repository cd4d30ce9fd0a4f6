"""This chapter covers penalties on large weights."""

from grader.authoring import Chapter
from grader.courses.basics.regularization.l1_penalty import L1_PENALTY
from grader.courses.basics.regularization.l2_penalty import L2_PENALTY

CHAPTER = Chapter("regularization.py", "Regularisation", [L2_PENALTY, L1_PENALTY])
