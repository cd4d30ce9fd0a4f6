"""This chapter covers the multiclass SVM."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "svm.py",
    "The multiclass SVM",
    ExerciseModules(__name__, ["hinge_loss", "svm_loss", "svm_loss_vectorized"]),
)
