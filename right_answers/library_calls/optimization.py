import numpy as np


def gd_step(W, dW, lr):
    return np.add(W, np.multiply(dW, -lr))
