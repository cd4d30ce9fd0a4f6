"""This chapter covers the multiclass SVM, which editions from 2025 leave out."""

from grader.authoring import Chapter
from grader.courses.cs231n.linear_svm.svm_loss_naive import SVM_LOSS_NAIVE
from grader.courses.cs231n.linear_svm.svm_loss_vectorized import SVM_LOSS_VECTORIZED

CHAPTER = Chapter("linear_svm.py", "The multiclass SVM", [SVM_LOSS_NAIVE, SVM_LOSS_VECTORIZED], topic="svm")
