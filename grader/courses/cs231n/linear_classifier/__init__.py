"""This chapter covers the methods of LinearClassifier."""

from grader.authoring import Chapter
from grader.courses.cs231n.linear_classifier.classifier_predict import CLASSIFIER_PREDICT
from grader.courses.cs231n.linear_classifier.classifier_train import CLASSIFIER_TRAIN

CHAPTER = Chapter(
    "linear_classifier.py", "Training a linear classifier", [CLASSIFIER_TRAIN, CLASSIFIER_PREDICT], topic="training"
)
