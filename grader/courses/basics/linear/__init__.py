"""This chapter covers linear classifiers."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "linear.py",
    "Linear classifiers",
    ExerciseModules(
        __name__, ["linear_scores", "linear_predict", "bias_trick", "weight_templates", "decision_boundary"]
    ),
)
