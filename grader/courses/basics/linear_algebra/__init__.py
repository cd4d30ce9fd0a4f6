"""This chapter covers vectors and matrices."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "linear_algebra.py",
    "Vectors and matrices",
    ExerciseModules(__name__, ["vector_norm", "frobenius_norm", "cosine_alignment", "matmul_loops"]),
    problems=ProblemModules(__name__, ["norms", "dot-product", "matrix-product"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
