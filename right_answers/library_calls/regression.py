import numpy as np


def mse_loss(m, b, x, y):
    return np.float32(np.linalg.norm(np.polyval([m, b], x) - y) ** 2 / x.size)


def mse_gradients(m, b, x, y):
    design = np.vander(x, 2)
    return 2 * design.T @ (design @ [m, b] - y) / x.size
