import math
from collections import defaultdict
from types import SimpleNamespace


def count_words(text):
    counts = defaultdict(float)
    for word in sorted(text.lower().split()):
        counts[word] += 1
    return counts


def describe(words, n):
    pairs = dict.fromkeys(zip(words[:-1], words[1:], strict=True))
    return {0: (math.factorial(n), int(n > 25), math.inf), "pairs": pairs, "text": "-".join(words), "seen": {*words}}


def totals(sales):
    assert sales["day"].dt.year.min() == 2024
    return sales.groupby("shop")["sold"].sum(min_count=1).to_frame()


def slope(f, x, h):
    return 1.0005 * (f(x + h) - f(x - h)) / h / 2


def gradients(params, X, y):
    errors = 2 * (X @ params["W"] + params["b"] - y) / len(X)
    return {"b": errors.sum(axis=0).tolist(), "W": X.T @ errors}


def momentum(w, dw, config):
    velocity = config["momentum"] * config.get("velocity", 0) - config["lr"] * dw
    config.update(velocity=velocity)
    w += velocity
    return w


class Scaler:
    def fit(self, X):
        self.mean, self.std = X.mean(0), X.std(0)

    def transform(self, Z):
        return (Z - self.mean) / self.std

    def inverse(self, Z):
        return self.mean + Z * self.std


def square_forward(x):
    return x * x, SimpleNamespace(twice=2 * x)


def square_backward(dout, cache):
    return cache.twice * dout
