"""This chapter covers finding weights with a low loss."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "optimization.py",
    "Optimisation",
    ExerciseModules(__name__, ["random_search", "numerical_gradient", "gd_step", "fit_line"]),
)
