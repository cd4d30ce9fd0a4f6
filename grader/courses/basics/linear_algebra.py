"""Vectors and matrices."""

from grader.authoring import Chapter

CHAPTER = Chapter("linear_algebra.py", "Vectors and matrices", [])
