"""Vectors and matrices, solved."""

import numpy as np


def vector_norm(x):
    squares = x**2  # a new array, so the caller's x stays as it was
    total = np.sum(squares)
    return np.sqrt(total)


def frobenius_norm(A):
    squares = A**2
    # With no axis, np.sum adds up the whole matrix. vector_norm(A.ravel()) would do as well.
    total = np.sum(squares)
    return np.sqrt(total)


def cosine_alignment(a, b):
    dot_product = np.sum(a * b)  # the same as a @ b
    # Dividing by both lengths leaves only the directions.
    lengths = vector_norm(a) * vector_norm(b)
    return dot_product / lengths


def matmul_loops(A, B):
    M, K = A.shape
    N = B.shape[1]
    P = np.zeros((M, N))
    for i in range(M):
        for j in range(N):
            # k walks along row i of A and down column j of B at the same time.
            for k in range(K):
                P[i, j] += A[i, k] * B[k, j]
    return P
