"""This chapter covers vectors and matrices."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "linear_algebra.py",
    "Vectors and matrices",
    ExerciseModules(__name__, ["vector_norm", "frobenius_norm", "cosine_alignment", "matmul_loops"]),
)
