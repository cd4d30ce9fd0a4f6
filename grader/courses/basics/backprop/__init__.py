"""This chapter covers backpropagation."""

from grader.authoring import Chapter
from grader.courses.basics.backprop.graph_backward import GRAPH_BACKWARD
from grader.courses.basics.backprop.linear_backward import LINEAR_BACKWARD
from grader.courses.basics.backprop.Value import VALUE

CHAPTER = Chapter("backprop.py", "Backpropagation", [GRAPH_BACKWARD, LINEAR_BACKWARD, VALUE])
