"""This chapter covers the multiclass SVM."""

from grader.authoring import Chapter
from grader.courses.basics.svm.hinge_loss import HINGE_LOSS
from grader.courses.basics.svm.svm_loss import SVM_LOSS
from grader.courses.basics.svm.svm_loss_vectorized import SVM_LOSS_VECTORIZED

CHAPTER = Chapter("svm.py", "The multiclass SVM", [HINGE_LOSS, SVM_LOSS, SVM_LOSS_VECTORIZED])
