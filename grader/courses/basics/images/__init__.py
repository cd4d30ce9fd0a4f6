"""This chapter covers images as data."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "images.py",
    "Images as data",
    ExerciseModules(__name__, ["flatten_images", "center_data", "accuracy"]),
)
