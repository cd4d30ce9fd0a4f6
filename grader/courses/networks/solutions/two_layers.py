"""Two layers and more."""

import numpy as np
from layers import affine_backward, affine_forward, relu_backward, relu_forward, softmax_loss


def init_weights(fan_in, fan_out, rng):
    # The rule gives a variance, and normal() wants its root.
    std = np.sqrt(2 / fan_in)
    return std * rng.normal(size=(fan_in, fan_out))


class TwoLayerNet:
    def __init__(self, input_dim, hidden_dim, num_classes, weight_scale=1e-3, reg=0.0):
        self.reg = reg
        self.params = {
            "W1": weight_scale * np.random.randn(input_dim, hidden_dim),
            "b1": np.zeros(hidden_dim),
            "W2": weight_scale * np.random.randn(hidden_dim, num_classes),
            "b2": np.zeros(num_classes),
        }

    def loss(self, X, y=None):
        W1, b1 = self.params["W1"], self.params["b1"]
        W2, b2 = self.params["W2"], self.params["b2"]
        before_relu, first_cache = affine_forward(X, W1, b1)
        hidden, relu_cache = relu_forward(before_relu)
        scores, second_cache = affine_forward(hidden, W2, b2)
        if y is None:
            return scores

        data_loss, dscores = softmax_loss(scores, y)
        penalty = 0.5 * self.reg * (np.sum(W1**2) + np.sum(W2**2))
        loss = data_loss + penalty

        dhidden, dW2, db2 = affine_backward(dscores, second_cache)
        dbefore_relu = relu_backward(dhidden, relu_cache)
        _, dW1, db1 = affine_backward(dbefore_relu, first_cache)
        # The half in the penalty cancels the 2 that the square brings down.
        dW1 = dW1 + self.reg * W1
        dW2 = dW2 + self.reg * W2
        return loss, {"W1": dW1, "b1": db1, "W2": dW2, "b2": db2}


def gradient_errors(f, params, grads, h=1e-5):
    errors = {}
    for name, values in params.items():
        numerical = np.zeros(values.shape)
        for index in np.ndindex(values.shape):
            step = np.zeros(values.shape)
            step[index] = h
            # New dicts leave nothing to put back afterwards.
            raised = f({**params, name: values + step})
            lowered = f({**params, name: values - step})
            numerical[index] = (raised - lowered) / (2 * h)
        distance = np.linalg.norm(grads[name] - numerical)
        size = np.linalg.norm(grads[name]) + np.linalg.norm(numerical)
        errors[name] = distance / size if size > 0 else 0.0
    return errors


def train_network(net, X, y, lr, lr_decay, batch_size, num_epochs):
    losses = []
    rate = lr
    for _ in range(num_epochs):
        for start in range(0, len(X), batch_size):
            end = start + batch_size  # A slice may run past the end, which gives the short batch.
            loss, grads = net.loss(X[start:end], y[start:end])
            losses.append(loss)
            for name in net.params:
                net.params[name] = net.params[name] - rate * grads[name]
        rate = rate * lr_decay
    return losses


class FullyConnectedNet:
    def __init__(self, hidden_dims, input_dim, num_classes, weight_scale=1e-2, reg=0.0):
        self.reg = reg
        self.num_layers = len(hidden_dims) + 1
        # With all widths in one list, the first and the last layer need no special case.
        sizes = [input_dim, *hidden_dims, num_classes]
        self.params = {}
        for i in range(1, len(sizes)):
            self.params[f"W{i}"] = weight_scale * np.random.randn(sizes[i - 1], sizes[i])
            self.params[f"b{i}"] = np.zeros(sizes[i])

    def loss(self, X, y=None):
        last = self.num_layers
        affine_caches, relu_caches = {}, {}
        hidden = X
        for i in range(1, last):
            before_relu, affine_caches[i] = affine_forward(hidden, self.params[f"W{i}"], self.params[f"b{i}"])
            hidden, relu_caches[i] = relu_forward(before_relu)
        scores, affine_caches[last] = affine_forward(hidden, self.params[f"W{last}"], self.params[f"b{last}"])
        if y is None:
            return scores

        loss, dout = softmax_loss(scores, y)
        grads = {}
        for i in range(last, 0, -1):
            if i != last:
                dout = relu_backward(dout, relu_caches[i])
            dout, dW, db = affine_backward(dout, affine_caches[i])
            W = self.params[f"W{i}"]
            loss = loss + 0.5 * self.reg * np.sum(W**2)
            grads[f"W{i}"] = dW + self.reg * W
            grads[f"b{i}"] = db
        return loss, grads
