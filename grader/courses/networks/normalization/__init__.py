"""This chapter covers batch norm, layer norm and dropout."""

from grader.authoring import Chapter, ExerciseModules

_EXERCISES = [
    "batchnorm_forward",
    "batchnorm_backward",
    "batchnorm_backward_alt",
    "layernorm_forward",
    "layernorm_backward",
    "dropout_forward",
    "dropout_backward",
    "spatial_batchnorm_forward",
    "spatial_batchnorm_backward",
    "spatial_groupnorm_forward",
    "spatial_groupnorm_backward",
]

CHAPTER = Chapter(
    "normalization.py",
    "Normalising and dropout",
    ExerciseModules(__name__, _EXERCISES),
)
