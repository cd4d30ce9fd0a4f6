"""This chapter covers training on minibatches."""

from grader.authoring import Chapter
from grader.courses.basics.training.minibatches import MINIBATCHES
from grader.courses.basics.training.train_linear_classifier import TRAIN_LINEAR_CLASSIFIER

CHAPTER = Chapter("training.py", "Training", [MINIBATCHES, TRAIN_LINEAR_CLASSIFIER])
