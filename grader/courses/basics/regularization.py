"""Regularisation."""

from grader.authoring import Chapter

CHAPTER = Chapter("regularization.py", "Regularisation", [])
