"""Axes and broadcasting.

A sum, a mean or an argmax runs along the axis that you name, and *that axis disappears*. Of a matrix (N, D), axis=0
leaves (D,), a number for each column, and axis=1 leaves (N,), a number for each row. With no axis, one number is
left. keepdims=True keeps the axis with length 1, so that the rows' numbers form a column (N, 1).

Arrays of different shapes are combined by *broadcasting*. Write the shapes one below the other, lined up on the
right. Where a length is 1 or missing, that array is repeated. All other lengths must agree.

    (N, D) with (D,)      the vector meets every row
    (N, D) with (N, 1)    the column meets every column
    (N, D) with (N,)      an error or, if D is N or 1, quietly the wrong numbers
    (M, 1) with (N,)      all pairs, (M, N)

A * B multiplies entry by entry. A @ B is the matrix product: (M, K) @ (K, N) gives (M, N), and K is summed away.

From here on, write no loops. A comprehension, map, np.vectorize, np.apply_along_axis and Python's own sum or max
over an array are loops too.

NumPy for this chapter:

    a.sum(axis=1), a.mean(axis=0)    along one axis
    a.max(axis=1), a.argmax(axis=1)  the largest value, and where it is
    v[:, None]                       a vector (N,) as a column (N, 1); v.T does nothing to a vector
"""

import numpy as np


def sums_and_means(X):
    """The sum of each row, and the mean of each column.

        sums[i]  = sum over j of X[i, j]
        means[j] = (sum over i of X[i, j]) / N

    X: floats (N, D).  Any length may be 1.
    Returns (sums, means): floats (N,) and floats (D,).  Use no loop.  Leave X unchanged.

    Example: X = [[1, 2, 3], [5, 6, 7]] gives sums = [6, 18] and means = [3, 4, 5].
    """
    raise NotImplementedError  # replace this line with your code


def best_columns(S):
    """For each row, the column that holds its largest value.

    S: floats (N, C), of either sign.  Any length may be 1.
    Returns columns: integers (N,), counted from 0.  At a tie, the first column wins.  Use no loop.  Leave S unchanged.

    Example: S = [[1, 9, 2], [7, -8, 7]] gives [1, 0].
    """
    raise NotImplementedError  # replace this line with your code


def normalize_rows(X):
    """Scale each row so that it adds up to 1.

        P[i, j] = X[i, j] / (sum over k of X[i, k])

    X: floats (N, D), all above 0, and perhaps tiny or huge.  Any length may be 1.
    Returns P: floats (N, D).  Use no loop.  Leave X unchanged.

    Example: X = [[1, 3], [5, 5]] gives [[0.25, 0.75], [0.5, 0.5]].
    """
    raise NotImplementedError  # replace this line with your code


def scale_and_shift(X, scale, shift):
    """Multiply each row by its own number, then add to each column its own number.

        Y[i, j] = X[i, j] * scale[i] + shift[j]

    X: floats (N, D).  scale: floats (N,).  shift: floats (D,).  Any length may be 1.
    Returns Y: floats (N, D).  Use no loop.  Leave the arguments unchanged.

    Example: X = [[1, 2], [3, 4]], scale = [10, 100] and shift = [1, 2] give [[11, 22], [301, 402]].
    """
    raise NotImplementedError  # replace this line with your code


def pairwise_differences(A, B):
    """Every point of A minus every point of B. A point is a row.

        differences[i, j, d] = A[i, d] - B[j, d]

    A: floats (M, D).  B: floats (N, D).  Any length may be 1.
    Returns differences: floats (M, N, D), with their signs.  Use no loop.  Leave A and B unchanged.

    Example: A = [[5, 7]] and B = [[1, 2], [6, 6]] give [[[4, 5], [-1, 1]]].
    """
    raise NotImplementedError  # replace this line with your code


def two_products(A, B):
    """Multiply two matrices entry by entry, and take the dot product of every row of A with every row of B.

        entries[i, d] = A[i, d] * B[i, d]
        dots[i, j]    = sum over d of A[i, d] * B[j, d]

    A, B: floats (N, D).  Any length may be 1.
    Returns (entries, dots): floats (N, D) and floats (N, N).  Use no loop.  Leave A and B unchanged.

    Example: A = [[1, 2], [3, 4]] and B = [[1, 0], [1, 1]] give entries = [[1, 0], [3, 4]] and dots = [[1, 3], [3, 7]].
    """
    raise NotImplementedError  # replace this line with your code
