"""This chapter covers softmax and cross-entropy."""

from grader.authoring import Chapter
from grader.courses.basics.softmax.cross_entropy import CROSS_ENTROPY
from grader.courses.basics.softmax.kl_divergence import KL_DIVERGENCE
from grader.courses.basics.softmax.softmax import SOFTMAX
from grader.courses.basics.softmax.softmax_loss import SOFTMAX_LOSS
from grader.courses.basics.softmax.softmax_loss_vectorized import SOFTMAX_LOSS_VECTORIZED

CHAPTER = Chapter(
    "softmax.py",
    "Softmax and cross-entropy",
    [SOFTMAX, CROSS_ENTROPY, KL_DIVERGENCE, SOFTMAX_LOSS, SOFTMAX_LOSS_VECTORIZED],
)
