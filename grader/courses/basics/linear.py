"""Linear classifiers."""

from grader.authoring import Chapter

CHAPTER = Chapter("linear.py", "Linear classifiers", [])
