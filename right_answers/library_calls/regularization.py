import numpy as np


def l2_penalty(W, reg):
    return reg * np.linalg.norm(W, "fro") ** 2, (2 * reg * W).astype(np.float32)


def l1_penalty(W, reg):
    return reg * np.linalg.norm(W.ravel(), 1), np.select([W > 0, W < 0], [reg, -reg])
