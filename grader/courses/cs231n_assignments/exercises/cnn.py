"""A convolutional network, with the signatures of CS231n's assignment 2. The penalty is 0.5 * reg * sum(W²)."""

import numpy as np
from layer_utils import *
from layers import *


class ThreeLayerConvNet:
    """A convolution that keeps the size, ReLU, 2x2 max pooling, affine, ReLU, affine."""

    def __init__(
        self,
        input_dim=(3, 32, 32),
        num_filters=32,
        filter_size=7,
        hidden_dim=100,
        num_classes=10,
        weight_scale=1e-3,
        reg=0.0,
        dtype=np.float32,
    ):
        """Put normal weights W1, W2, ... with the deviation weight_scale, and biases b1, b2, ... of 0, in params."""
        self.params = {}
        self.reg = reg
        # START OF YOUR CODE
        for name, values in self.params.items():
            self.params[name] = values.astype(dtype)

    def loss(self, X, y=None):
        """Returns the scores if y is None, and otherwise (loss, grads), with the keys of params."""
        W1, b1 = self.params["W1"], self.params["b1"]
        W2, b2 = self.params["W2"], self.params["b2"]
        W3, b3 = self.params["W3"], self.params["b3"]
        conv_param = {"stride": 1, "pad": (W1.shape[2] - 1) // 2}
        pool_param = {"pool_height": 2, "pool_width": 2, "stride": 2}
        scores = None
        # START OF YOUR CODE
        if y is None:
            return scores
        loss, grads = 0, {}
        # START OF YOUR CODE
        return loss, grads
