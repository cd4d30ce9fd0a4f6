"""Picking entries.

An index has one part for each axis, with commas between them. Each part is one of these:

    2         one position, counted from 0. The axis disappears. -1 is the last
    1:4       a *slice*: from 1 up to, but without, 4. A bare : takes all
    x > 0     a *mask* of True and False. Join masks with & and |, and put brackets around each comparison
    [2, 0]    an array of positions. Two such arrays are read in pairs: a[[0, 1], [2, 0]] is a[0, 2] and a[1, 0]

b = a is only a second name for the same array. A row, a slice, a reshape or a transpose is a *view*: it shares its
numbers with the original, so writing to one changes both. Reading through a mask or an array of positions gives
a copy, and so does a.copy().

To be rid of a loop, ask what its body does to one entry, and do that to whole arrays. An `if` becomes a mask, and
"the next entry" becomes a slice that starts one later. As before, a comprehension, map, np.vectorize and Python's
own sum over an array count as loops.

NumPy for this chapter:

    np.arange(n)           the positions 0 to n - 1
    np.zeros((n, m))       a new array to fill
    np.maximum(a, 0)       the larger of the two, entry by entry
    np.add.at(a, idx, v)   like a[idx] += v, except that a position which repeats gets all its values
"""

import numpy as np


def crop(image, top, left, height, width):
    """Cut a rectangle out of an image.

        patch[i, j] = image[top + i, left + j]

    image: floats (H, W).  top, left: integers, 0 or more.  height, width: integers, 1 or more.
    The rectangle lies inside the image, and may touch its edges.
    Returns patch: floats (height, width).  Use no loop.  Leave image unchanged.

    Example: image = [[1, 2, 3], [4, 5, 6]], top = 1, left = 0, height = 1 and width = 2 give [[4, 5]].
    """
    raise NotImplementedError  # replace this line with your code


def values_between(x, low, high):
    """The values that lie from low to high, both included, in the order that they have in x.

    x: floats (N,), with N at least 1.  low, high: floats, with low <= high.
    Returns kept: floats (K,), with repeats kept. It is empty if none lies there.  Use no loop.  Leave x unchanged.

    Example: x = [5, 1, 9, 2, 5], low = 2 and high = 5 give [5, 2, 5].
    """
    raise NotImplementedError  # replace this line with your code


def pick_per_row(S, y):
    """From each row, the entry in the column that y names.

        picked[i] = S[i, y[i]]

    S: floats (N, C).  y: integers (N,), from 0 to C - 1.  Any length may be 1.
    Returns picked: floats (N,).  Use no loop.  Leave S and y unchanged.

    Example: S = [[1, 2, 3], [4, 5, 6]] and y = [2, 0] give [3, 4].
    """
    raise NotImplementedError  # replace this line with your code


def one_hot(y, C):
    """Each label as a row that is 1 in the label's column, and 0 elsewhere.

    y: integers (N,), from 0 to C - 1. Some classes may not occur.  C: an integer.  N and C are 1 or more.
    Returns Y: numbers (N, C), of any type.  Use no loop.  Leave y unchanged.

    Example: y = [2, 0] and C = 4 give [[0, 0, 1, 0], [1, 0, 0, 0]].
    """
    raise NotImplementedError  # replace this line with your code


def swap_rows(X, i, j):
    """A new matrix that is X with rows i and j exchanged.

    X: floats (N, D).  i, j: integers from 0 to N - 1, in either order, and perhaps equal.  D may be 1.
    Returns swapped: floats (N, D).  Use no loop.  Leave X unchanged: the caller still needs it.

    Example: X = [[1, 2], [3, 4], [5, 6]], i = 0 and j = 2 give [[5, 6], [3, 4], [1, 2]].
    """
    raise NotImplementedError  # replace this line with your code


def sums_by_label(x, y, C):
    """Add up the values that share a label.

        sums[c] = the sum of x[i] over all i for which y[i] equals c, or 0 if there is none

    x: floats (N,).  y: integers (N,), from 0 to C - 1.  C: an integer.  N and C are 1 or more.
    Returns sums: floats (C,).  Use no loop.  Leave x and y unchanged.

    Example: x = [1, 2, 4], y = [1, 0, 1] and C = 3 give [2, 5, 0].
    """
    raise NotImplementedError  # replace this line with your code


def total_rise(x):
    """How far a walk climbs in all. Write this without the loop:

        total = 0
        for i in range(len(x) - 1):
            if x[i + 1] > x[i]:
                total += x[i + 1] - x[i]

    x: floats (N,), the heights.  N is at least 1.
    Returns total: a number.  Use no loop.  Leave x unchanged.

    Example: x = [1, 4, 2, 3] rises by 3, falls, and rises by 1, which gives 4.
    """
    raise NotImplementedError  # replace this line with your code
