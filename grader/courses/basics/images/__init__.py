"""This chapter covers images as data."""

from grader.authoring import Chapter
from grader.courses.basics.images.accuracy import ACCURACY
from grader.courses.basics.images.center_data import CENTER_DATA
from grader.courses.basics.images.flatten_images import FLATTEN_IMAGES

CHAPTER = Chapter("images.py", "Images as data", [FLATTEN_IMAGES, CENTER_DATA, ACCURACY])
