"""This chapter covers nearest neighbours."""

from grader.authoring import Chapter
from grader.courses.basics.knn.knn_classify import KNN_CLASSIFY
from grader.courses.basics.knn.knn_predict import KNN_PREDICT
from grader.courses.basics.knn.nearest_neighbor import NEAREST_NEIGHBOR

CHAPTER = Chapter("knn.py", "Nearest neighbours", [NEAREST_NEIGHBOR, KNN_PREDICT, KNN_CLASSIFY])
