"""These use none of the layers, work in place where they may, and draw their numbers in other ways."""

import math

import numpy as np


def init_weights(fan_in, fan_out, rng):
    return rng.standard_normal((fan_out, fan_in)).T / math.sqrt(fan_in / 2)


class FullyConnectedNet:
    def __init__(self, hidden_dims, input_dim, num_classes, weight_scale=1e-2, reg=0.0):
        generator = np.random.default_rng()
        self.strength, self.params = reg, {}
        width = input_dim
        for number, next_width in enumerate(hidden_dims + [num_classes], 1):
            self.params["W" + str(number)] = generator.normal(0, weight_scale, (width, next_width))
            self.params["b" + str(number)] = np.zeros(next_width)
            width = next_width

    def loss(self, X, y=None):
        count = len(self.params) // 2
        inputs = [X.reshape(X.shape[0], -1)]
        for number in range(1, count + 1):
            z = inputs[-1].dot(self.params["W" + str(number)]) + self.params["b" + str(number)]
            inputs.append(z.clip(min=0))
        if y is None:
            return z
        p = np.exp(z - z.max(1, keepdims=True))
        p /= p.sum(1, keepdims=True)
        total = -np.mean(np.log(p[range(len(y)), y] + 1e-12))
        delta = (p - np.eye(p.shape[1])[y]) / len(y)
        grads = {}
        for number in reversed(range(1, count + 1)):
            W, below = self.params["W" + str(number)], inputs[number - 1]
            total += self.strength / 2 * np.linalg.norm(W) ** 2
            grads["W" + str(number)] = below.T.dot(delta) + self.strength * W
            grads["b" + str(number)] = delta.sum(0)
            delta = delta.dot(W.T) * (below > 0)
        return [total, grads]


class TwoLayerNet(FullyConnectedNet):
    def __init__(self, input_dim, hidden_dim, num_classes, weight_scale=1e-3, reg=0.0):
        super().__init__([hidden_dim], input_dim, num_classes, weight_scale, reg)


def gradient_errors(f, params, grads, h=1e-5):
    def slope(array, i):
        old = array.flat[i]
        array.flat[i] = old + h
        up = f(params)
        array.flat[i] = old - h
        down = f(params)
        array.flat[i] = old
        return (up - down) / h / 2

    errors = dict.fromkeys(params, 0)
    for key in sorted(params):
        numerical = [slope(params[key], i) for i in range(params[key].size)]
        claimed = list(grads[key].flat)
        if any(numerical) or any(claimed):
            errors[key] = math.dist(claimed, numerical) / (math.hypot(*claimed) + math.hypot(*numerical))
    return errors


def train_network(net, X, y, lr, lr_decay, batch_size, num_epochs):
    per_epoch = math.ceil(len(y) / batch_size)
    history = np.zeros(num_epochs * per_epoch)
    for step in range(len(history)):
        epoch, batch = divmod(step, per_epoch)
        rows = np.arange(len(y)) // batch_size == batch
        history[step], grads = net.loss(X[rows], y[rows])
        for key, value in net.params.items():
            value -= lr * lr_decay**epoch * grads[key]
    return history
