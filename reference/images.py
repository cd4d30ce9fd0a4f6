"""An image is a tensor of integers. Small changes to the picture are large changes to the numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from reference._types import ArrayLike, Floats, floats


def flatten_images(images: ArrayLike) -> Floats:
    """Each image as one row. (N, H, W, 3) -> (N, H * W * 3), and likewise for any image shape."""
    images = np.array(images, dtype=np.float64, order="C")
    return images.reshape(len(images), math.prod(images.shape[1:]))


def center_data(X_train: ArrayLike, X_test: ArrayLike) -> tuple[Floats, Floats]:
    """Both sets minus the mean training image; the test set's own mean would leak. (N, D), (M, D)."""
    X_train = floats(X_train)
    mean = X_train.mean(axis=0)
    return X_train - mean, floats(X_test) - mean


def accuracy(y_pred: ArrayLike, y_true: ArrayLike) -> float:
    """The fraction of labels that are right. One minus it is the empirical error. (N,), (N,)."""
    y_pred, y_true = np.asarray(y_pred), np.asarray(y_true)
    if y_pred.shape != y_true.shape:  # (N, 1) against (N,) would broadcast into a plausible number
        raise ValueError(f"predictions of shape {y_pred.shape} do not match labels of shape {y_true.shape}")
    return float(np.mean(y_pred == y_true))


def parameter_count(image_shape: Sequence[int], num_classes: int, bias: bool = True) -> int:
    """The size of a linear classifier: for each class, one weight per value of the image, and a bias."""
    return (math.prod(image_shape) + bias) * num_classes


def shift(image: ArrayLike, down: int, right: int) -> Floats:
    """The image moved by whole pixels, repeating its edge into the gap. (H, W) or (H, W, 3)."""
    image = floats(image)
    height, width = image.shape[:2]
    rows = np.clip(np.arange(height) - down, 0, height - 1)
    columns = np.clip(np.arange(width) - right, 0, width - 1)
    return floats(image[rows][:, columns])


def occlude(image: ArrayLike, top: int, left: int, height: int, width: int) -> Floats:
    """The image behind a black rectangle, which may hang over its edge. (H, W) or (H, W, 3)."""
    out = floats(image).copy()
    out[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)] = 0
    return out


def tint(image: ArrayLike, color: ArrayLike) -> Floats:
    """The image with a colour added to every pixel, kept in 0..255. (H, W, 3), and (3,) or a number."""
    return floats(np.clip(floats(image) + floats(color), 0, 255))
