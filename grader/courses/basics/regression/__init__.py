"""This chapter covers fitting a line."""

from grader.authoring import Chapter
from grader.courses.basics.regression.mse_gradients import MSE_GRADIENTS
from grader.courses.basics.regression.mse_loss import MSE_LOSS

CHAPTER = Chapter("regression.py", "Regression", [MSE_LOSS, MSE_GRADIENTS])
