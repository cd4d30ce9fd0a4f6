"""The other TwoLayerNet, with keys in lower case, and with no layers to call."""

import numpy as np


class TwoLayerNet:
    def __init__(self, input_dim=3072, hidden_dim=100, num_classes=10, weight_scale=1e-3, reg=0.0):
        self.reg, self.params = reg, {}
        for i, shape in enumerate([(input_dim, hidden_dim), (hidden_dim, num_classes)], start=1):
            self.params[f"w{i}"] = np.random.standard_normal(shape) * weight_scale
            self.params[f"b{i}"] = np.zeros(shape[1])

    def loss(self, X, y=None):
        p = self.params
        flat = X.reshape(len(X), -1)
        h = np.clip(flat @ p["w1"] + p["b1"], 0, None)
        s = h @ p["w2"] + p["b2"]
        if y is None:
            return s
        log_p = s - np.logaddexp.reduce(s, axis=1, keepdims=True)
        is_true = np.arange(s.shape[1]) == y[:, None]
        total = -log_p[is_true].mean() + self.reg / 2 * (np.vdot(p["w1"], p["w1"]) + np.vdot(p["w2"], p["w2"]))
        ds = (np.exp(log_p) - is_true) / len(y)
        dh = np.where(h > 0, ds @ p["w2"].T, 0)
        weights = {"w1": flat.T @ dh + self.reg * p["w1"], "w2": h.T @ ds + self.reg * p["w2"]}
        return total, {**weights, "b1": dh.sum(0), "b2": ds.sum(0)}
