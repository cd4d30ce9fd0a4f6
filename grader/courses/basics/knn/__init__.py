"""This chapter covers nearest neighbours."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "knn.py",
    "Nearest neighbours",
    ExerciseModules(__name__, ["nearest_neighbor", "knn_predict", "knn_classify"]),
)
