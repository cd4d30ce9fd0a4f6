"""This chapter covers linear classifiers."""

from grader.authoring import Chapter
from grader.courses.basics.linear.bias_trick import BIAS_TRICK
from grader.courses.basics.linear.decision_boundary import DECISION_BOUNDARY
from grader.courses.basics.linear.linear_predict import LINEAR_PREDICT
from grader.courses.basics.linear.linear_scores import LINEAR_SCORES
from grader.courses.basics.linear.weight_templates import WEIGHT_TEMPLATES

CHAPTER = Chapter(
    "linear.py", "Linear classifiers", [LINEAR_SCORES, LINEAR_PREDICT, BIAS_TRICK, WEIGHT_TEMPLATES, DECISION_BOUNDARY]
)
