"""Regression."""

from grader.authoring import Chapter

CHAPTER = Chapter("regression.py", "Regression", [])
