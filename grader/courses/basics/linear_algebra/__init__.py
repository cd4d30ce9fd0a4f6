"""This chapter covers vectors and matrices."""

from grader.authoring import Chapter
from grader.courses.basics.linear_algebra.cosine_alignment import COSINE_ALIGNMENT
from grader.courses.basics.linear_algebra.frobenius_norm import FROBENIUS_NORM
from grader.courses.basics.linear_algebra.matmul_loops import MATMUL_LOOPS
from grader.courses.basics.linear_algebra.vector_norm import VECTOR_NORM

CHAPTER = Chapter(
    "linear_algebra.py", "Vectors and matrices", [VECTOR_NORM, FROBENIUS_NORM, COSINE_ALIGNMENT, MATMUL_LOOPS]
)
