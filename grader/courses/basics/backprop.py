"""Backpropagation."""

from grader.authoring import Chapter

CHAPTER = Chapter("backprop.py", "Backpropagation", [])
