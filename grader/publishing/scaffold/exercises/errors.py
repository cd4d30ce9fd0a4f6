"""Measuring errors."""

import numpy as np


def mean_absolute_error(predictions, targets):
    """The mean of |prediction - target|. Both have shape (N,), and neither may be changed.

    >>> mean_absolute_error(np.array([1.0, 5.0]), np.array([2.0, 2.0]))
    2.0
    """
    raise NotImplementedError
