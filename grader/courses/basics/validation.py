"""Validation."""

from grader.authoring import Chapter

CHAPTER = Chapter("validation.py", "Validation", [])
