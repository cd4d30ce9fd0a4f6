import numpy as np


def l1_distances(A, B):
    return np.linalg.norm(A[:, None] - B, ord=1, axis=-1).astype(np.float32)


def l2_distances(A, B):
    return np.sqrt(np.einsum("md,md->m", A, A)[:, None] + np.einsum("nd,nd->n", B, B) - 2 * A.dot(B.T))


def l2_distances_vectorized(A, B):
    squares = np.add.outer(np.square(A).sum(1), np.square(B).sum(1)) - 2 * np.inner(A, B)
    return np.abs(squares) ** 0.5
