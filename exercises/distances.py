"""Distances.

To say that two images are alike, we need a number for how different they are. Flatten each into a vector of
D values, and it is a point in D dimensions. Two ways of measuring between points are common:

    L1 (Manhattan)   walks along the axes:   |a_1 - b_1| + ... + |a_D - b_D|
    L2 (Euclidean)   goes in a straight line: sqrt((a_1 - b_1)^2 + ... + (a_D - b_D)^2)

They do not always agree on who is nearest. From (0, 0), the points (1, 0) and (0.707, 0.707) are both 1 away
in L2, but 1 and 1.414 away in L1: L2 minds one large difference more than several small ones.

Neither measures meaning. Shift a photo by two pixels, cover a patch or tint it, and it moves as far as if it
showed something else.

NumPy for this chapter: arithmetic on arrays acts on every element, and `x.sum(axis=1)` adds along each row.
Shapes *broadcast*: (N, D) - (D,) subtracts the vector from every row, and (M, 1) + (N,) gives (M, N).
"""

import numpy as np


def l1_distances(A, B):
    """The L1 distance from every row of A to every row of B.

        dists[i, j] = sum over d of |A[i, d] - B[j, d]|

    A: floats (M, D).  B: floats (N, D).  Any of M, N and D may be 1.
    Returns dists: floats (M, N).  Loops are fine.  Leave A and B unchanged.

    Example: A = [[1, 2]] and B = [[4, 6], [1, 0]] give [[7, 2]].
    """
    raise NotImplementedError  # replace this line with your code


def l2_distances(A, B):
    """The L2 distance from every row of A to every row of B.

        dists[i, j] = sqrt(sum over d of (A[i, d] - B[j, d])^2)

    A: floats (M, D).  B: floats (N, D).  Any of M, N and D may be 1.
    Returns dists: floats (M, N).  Loops are fine.  Leave A and B unchanged.

    Example: A = [[1, 2]] and B = [[4, 6], [1, 0]] give [[5, 2]].
    """
    raise NotImplementedError  # replace this line with your code


def l2_distances_vectorized(A, B):
    """The same result as l2_distances, fast enough for real images.

    A: floats (M, D).  B: floats (N, D).  Any of M, N and D may be 1.
    Returns dists: floats (M, N).  Leave A and B unchanged.

    Three more things are graded:
    - No Python loop. Comprehensions, np.vectorize and np.apply_along_axis are loops too.
    - No array of shape (M, N, D). Use (a - b)^2 = a^2 - 2ab + b^2 instead.
    - A point may be in both A and B. Its distance must then be 0, or within rounding of it, and never nan.

    Example: A = [[1, 2]] and B = [[4, 6], [1, 2]] give [[5, 0]].
    """
    raise NotImplementedError  # replace this line with your code
