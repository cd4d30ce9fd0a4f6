"""Training."""

from grader.authoring import Chapter

CHAPTER = Chapter("training.py", "Training", [])
