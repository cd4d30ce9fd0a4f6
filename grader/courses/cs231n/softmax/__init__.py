"""This chapter covers the softmax loss."""

from grader.authoring import Chapter
from grader.courses.cs231n.softmax.softmax_loss_naive import SOFTMAX_LOSS_NAIVE, SOFTMAX_LOSS_NAIVE_WITH_LOSS_GIVEN
from grader.courses.cs231n.softmax.softmax_loss_vectorized import SOFTMAX_LOSS_VECTORIZED

CHAPTER = Chapter("softmax.py", "Softmax", [SOFTMAX_LOSS_NAIVE, SOFTMAX_LOSS_VECTORIZED])
# From 2025, the naive softmax comes with its loss written.
CHAPTER_FROM_2025 = Chapter("softmax.py", "Softmax", [SOFTMAX_LOSS_NAIVE_WITH_LOSS_GIVEN, SOFTMAX_LOSS_VECTORIZED])
