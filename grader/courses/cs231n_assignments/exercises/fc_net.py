"""Fully connected networks, with the signatures of CS231n's assignments. The penalty is 0.5 * reg * sum(W²)."""

import numpy as np
from layer_utils import *
from layers import *


class TwoLayerNet:
    def __init__(self, input_dim=3 * 32 * 32, hidden_dim=100, num_classes=10, weight_scale=1e-3, reg=0.0):
        """Put normal weights W1, W2, ... with the deviation weight_scale, and biases b1, b2, ... of 0, in params."""
        self.params = {}
        self.reg = reg
        # START OF YOUR CODE

    def loss(self, X, y=None):
        """Returns the scores if y is None, and otherwise (loss, grads), with the keys of params."""
        scores = None
        # START OF YOUR CODE
        if y is None:
            return scores
        loss, grads = 0, {}
        # START OF YOUR CODE
        return loss, grads


class FullyConnectedNet:
    """A hidden layer is affine, norm, ReLU, dropout. A norm's gamma1, beta1, ... start at 1 and 0."""

    def __init__(
        self,
        hidden_dims,
        input_dim=3 * 32 * 32,
        num_classes=10,
        dropout_keep_ratio=1,
        normalization=None,
        reg=0.0,
        weight_scale=1e-2,
        dtype=np.float32,
        seed=None,
    ):
        """Put normal weights W1, W2, ... with the deviation weight_scale, and biases b1, b2, ... of 0, in params."""
        self.normalization = normalization
        self.use_dropout = dropout_keep_ratio != 1
        self.reg = reg
        self.num_layers = 1 + len(hidden_dims)
        self.dtype = dtype
        self.params = {}
        # START OF YOUR CODE
        self.dropout_param = {"p": dropout_keep_ratio} if self.use_dropout else {}
        if seed is not None:
            self.dropout_param["seed"] = seed
        self.bn_params = [{} for _ in hidden_dims]
        for name, values in self.params.items():
            self.params[name] = values.astype(dtype)

    def loss(self, X, y=None):
        """Returns the scores if y is None, and otherwise (loss, grads), with the keys of params."""
        X = X.astype(self.dtype)
        mode = "test" if y is None else "train"
        self.dropout_param["mode"] = mode
        for bn_param in self.bn_params:
            bn_param["mode"] = mode
        scores = None
        # START OF YOUR CODE
        if mode == "test":
            return scores
        loss, grads = 0.0, {}
        # START OF YOUR CODE
        return loss, grads
