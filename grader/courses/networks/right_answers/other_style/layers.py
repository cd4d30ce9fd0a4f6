import numpy as np


def affine_forward(x, w, b):
    rows = np.array([sample.flatten() for sample in x])
    return np.einsum("nd,dm->nm", rows, w) + b[None, :], {"rows": rows, "w": w, "shape": x.shape}


def affine_backward(dout, cache):
    dx = np.dot(cache["w"], dout.T).T.reshape(cache["shape"])
    dw = sum(np.outer(row, upstream) for row, upstream in zip(cache["rows"], dout, strict=True))
    return [dx, dw, np.ones(len(dout)) @ dout]


def relu_forward(x):
    blocked = x < 0
    x[blocked] = 0
    return x, lambda: blocked


def relu_backward(dout, cache):
    dout[cache()] = 0
    return dout


def sigmoid_forward(x):
    return 0.5 * (1 + np.tanh(x / 2)), x


def sigmoid_backward(dout, cache):
    small = np.exp(-np.abs(cache))
    return dout * small / (1 + small) ** 2


def softmax_loss(x, y):
    loss, dx = 0.0, np.zeros_like(x)
    for i, label in enumerate(y):
        p = np.exp(x[i]) / np.sum(np.exp(x[i]))
        loss -= np.log(p[label] + 1e-8)
        dx[i] = p - (np.arange(len(p)) == label)
    return loss / len(y), dx / len(y)


def svm_loss(x, y):
    loss, dx = 0.0, np.zeros_like(x)
    for i, j in np.ndindex(x.shape):
        margin = x[i, j] - x[i, y[i]] + 1
        if j != y[i] and margin >= 0:
            loss += margin
            dx[i, j] += 1
            dx[i, y[i]] -= 1
    return loss / len(y), dx / len(y)
