import numpy as np


def random_search(loss_fn, shape, num_tries, rng):
    guesses = rng.standard_normal((num_tries, *shape), dtype=np.float32)
    losses = np.array([loss_fn(guess) for guess in guesses])
    return guesses[losses.argmin()], losses.min()


def numerical_gradient(f, x, h=1e-5):
    nudges = h * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([f(x + nudge) - f(x - nudge) for nudge in nudges], x.shape) / (2 * h)


def gd_step(W, dW, lr):
    return np.add(W, np.multiply(dW, -lr))


def fit_line(x, y, lr, num_steps):
    A = np.column_stack([x, np.ones_like(x)])
    line = np.zeros(2)
    for _ in range(num_steps):
        line = gd_step(line, 2 * A.T @ (A @ line - y) / len(x), lr)
    return line
