"""Images as data."""

from grader.authoring import Chapter

CHAPTER = Chapter("images.py", "Images as data", [])
