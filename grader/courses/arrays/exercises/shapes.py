"""Shapes and types.

An *array* is a grid of numbers of one type. Each direction of the grid is an *axis*, and axes are numbered from 0.
The *shape* is the tuple of their lengths. A vector of three numbers has shape (3,), and a matrix of two rows and
three columns has shape (2, 3). The shapes (3,), (1, 3) and (3, 1) all differ. When NumPy surprises you, print the
shapes first.

The type, or *dtype*, is fixed when an array is made. An array of integers cuts off any fraction that is stored in
it. Images come as uint8, which holds 0 to 255 and wraps around without a warning: 3 - 5 is 254.

Values are read like a book, with the last index changing fastest. A *reshape* keeps that order, and only breaks the
lines elsewhere. A *transpose* exchanges axes, and so changes the order. Both can give the same shape, with the
numbers in different places.

NumPy for this chapter:

    a.shape, a.size, len(a)    the lengths of all axes, the number of values, and the length of the first axis
    a.astype(float)            a copy of another type; a itself stays as it is
    a.reshape(2, 6)            a new shape; one length may be -1, for "the rest"
    a.T, a.transpose(1, 0, 2)  the axes reversed, or in the order that you name
    np.vstack([a, b])          one below the other
    np.column_stack([a, b])    side by side, with a vector as a column
"""

import numpy as np


def samples_and_features(X):
    """How many samples a batch holds, and how many values each has.

    X: floats (N, d1, ..., dk), with two or more axes. The first counts the samples.  Any length may be 1.
    Returns (N, D): two integers, where D = d1 * ... * dk.  Leave X unchanged.

    Example: an X of shape (5, 4, 3) gives (5, 12).
    """
    raise NotImplementedError  # replace this line with your code


def pixel_difference(a, b):
    """How much brighter a is than b, pixel by pixel.

        difference[i, j] = a[i, j] - b[i, j], which lies from -255 to 255

    a, b: uint8 (H, W).  Any length may be 1.
    Returns difference: integers or floats (H, W).  Leave a and b unchanged.

    Example: a = [[3, 200]] and b = [[5, 10]] give [[-2, 190]].
    """
    raise NotImplementedError  # replace this line with your code


def shares(counts):
    """Each count as a share of their total.

        shares[c] = counts[c] / (the sum of all counts)

    counts: integers (C,), 0 or more, and not all 0.  C may be 1.
    Returns shares: floats (C,), which add up to 1 and are not rounded.  Leave counts unchanged.

    Example: counts = [1, 0, 3] gives [0.25, 0.0, 0.75].
    """
    raise NotImplementedError  # replace this line with your code


def as_rows(values, width):
    """Break a vector into rows of a given width, in reading order.

        rows[i, j] = values[i * width + j]

    values: floats (N * width,).  width: an integer.  N and width are 1 or more.
    Returns rows: floats (N, width).  Leave values unchanged.

    Example: values = [1, 2, 3, 4, 5, 6] and width = 3 give [[1, 2, 3], [4, 5, 6]].
    """
    raise NotImplementedError  # replace this line with your code


def channels_first(image):
    """Turn an image into one plane for each colour channel.

        planes[c, i, j] = image[i, j, c]

    image: floats (H, W, C).  Any length may be 1, and C need not be 3.
    Returns planes: floats (C, H, W).  Leave image unchanged.

    Example: one row of two pixels, [[[1, 2, 3], [4, 5, 6]]], gives [[[1, 4]], [[2, 5]], [[3, 6]]].
    """
    raise NotImplementedError  # replace this line with your code


def append_column(X, v):
    """A matrix with one more column, on the right.

    X: floats (N, D).  v: floats (N,), the new column.  Any length may be 1.
    Returns wider: floats (N, D + 1).  Leave X and v unchanged.

    Example: X = [[1, 2], [3, 4]] and v = [5, 6] give [[1, 2, 5], [3, 4, 6]].
    """
    raise NotImplementedError  # replace this line with your code
