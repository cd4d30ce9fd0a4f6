import numpy as np


def vector_norm(x):
    return np.linalg.norm(x.astype(np.float32))


def frobenius_norm(A):
    return np.sqrt(np.trace(A.T @ A))


def cosine_alignment(a, b):
    return np.float32(np.dot(a / np.linalg.norm(a), b / np.linalg.norm(b)))


def matmul_loops(A, B):
    # The products that its neighbours use are not held against it.
    return np.stack([(row[:, None] * B).sum(axis=0) for row in A]).astype(np.float32)
