"""Vectors and matrices.

This course builds programs that learn to recognise images. To a program an image is a list of numbers, so we
begin with the arithmetic of such lists. A *scalar* is one number, a *vector* is a row of them, and a *matrix*
is a table. The library NumPy holds vectors and matrices in *arrays*, and your functions are given arrays:

    x = np.array([3.0, 4.0])               x.shape is (2,): one axis, with 2 entries
    A = np.array([[1.0, 2.0, 3.0],         A.shape is (2, 3): two axes, with 2 rows and 3 columns
                  [4.0, 5.0, 6.0]])
    x[0]   A[1, 2]   A[1]   A[:, 2]        an entry (3), an entry (6), a row ([4, 5, 6]), a column ([3, 6])
    np.zeros((2, 3))                       a new matrix of that shape, full of 0
    np.sum(A)   np.sqrt(x)                 all entries added up (21), the root of each entry

Unlike with lists, arithmetic is *element-wise*: x + 1 is [4, 5], and x * x and x ** 2 are both [9, 16]. These
make new arrays. But `x[0] = 1` and `x *= 2` change the array itself, for the caller too, so do not do that to
an argument. Below, "floats (M, N)" means an array of that shape, and the examples write arrays as lists.

A vector is also an arrow from the origin. Its length |x|, the *Euclidean norm*, comes from Pythagoras: square
the entries, add them, take the root. The same recipe on a matrix gives its *Frobenius norm*. Both behave as a
length should: only zeros have norm 0, scaling by c scales the norm by |c|, and a detour is never shorter,
|a + b| <= |a| + |b| (the *triangle inequality*).

The *dot product* a . b = a[0] * b[0] + a[1] * b[1] + ... measures alignment. It equals |a| |b| times the cosine
of the angle between the arrows: positive when they point the same way, negative when they oppose each other,
and 0 when they are at right angles, or *orthogonal*.

The *matrix product* is a table of dot products: every row of A with every column of B. Those must be equally
long, so shapes (M, K) and (K, N) give (M, N), and the order of A and B matters. NumPy writes it A @ B, and
a @ b is the dot product of two vectors. A * B is something else: it is element-wise.
"""

import numpy as np


def vector_norm(x):
    """The Euclidean length of a vector.

        length = sqrt(x[0]^2 + x[1]^2 + ... + x[D - 1]^2)        (Python writes ^2 as ** 2)

    x: floats (D,).  D may be 1, and any entry may be 0.
    Returns length: a number.  Loops are fine.  Leave x unchanged.

    np.linalg.norm does this in one call, and is accepted, but you will learn more by writing it out once.

    Example: x = [3, -4] gives 5.
    """
    raise NotImplementedError  # replace this line with your code


def frobenius_norm(A):
    """The Frobenius norm of a matrix: its length, if all its entries were one long vector.

        norm = sqrt(sum over i and j of A[i, j]^2)

    A: floats (M, N).  M or N may be 1, and any entry may be 0.
    Returns norm: a number.  Loops are fine, and so is np.linalg.norm.  Leave A unchanged.

    Example: A = [[1, -2], [2, 4]] gives sqrt(1 + 4 + 4 + 16) = 5.
    """
    raise NotImplementedError  # replace this line with your code


def cosine_alignment(a, b):
    """The cosine of the angle between two vectors: 1 if they point the same way, 0 if orthogonal, -1 if opposite.

        cosine = (a . b) / (|a| |b|)        where |a| is the length of a

    a, b: floats (D,).  D may be 1.  Neither is all zeros.
    Returns cosine: a number from -1 to 1.  Loops are fine.  Leave a and b unchanged.

    You may call your own functions, such as vector_norm, here and in every later exercise.

    Example: a = [3, 4] and b = [-2, 0] give -6 / (5 * 2) = -0.6.
    """
    raise NotImplementedError  # replace this line with your code


def matmul_loops(A, B):
    """The matrix product of A and B, worked out with your own loops.

        P[i, j] = sum over k of A[i, k] * B[k, j]

    A: floats (M, K).  B: floats (K, N).  Any of M, K and N may be 1.
    Returns P: floats (M, N).  Leave A and B unchanged.

    Half of the points are for using no library product, here or in a function that you call: no @, dot, matmul,
    einsum, tensordot, inner, outer, np.matrix or their relatives, not even for one row and one column.
    *, + and sums are fine. After this exercise, always use @: it is hundreds of times faster.

    Example: A = [[1, 2]] and B = [[3, 4, 5], [6, 7, 8]] give [[15, 18, 21]], since 1 * 3 + 2 * 6 = 15.
    """
    raise NotImplementedError  # replace this line with your code
