"""Measuring errors."""

import numpy as np


def mean_absolute_error(predictions, targets):
    return np.abs(predictions - targets).mean()
