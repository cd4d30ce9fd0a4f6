"""Two layers and more.

A network is layers in a row. The forward pass hands each layer's output to the next and keeps every cache. The
backward pass visits the same layers from last to first, and hands each the gradient that the one after it gave.
With one hidden layer, that is:

    X -> affine -> ReLU -> affine -> scores -> softmax loss

No ReLU follows the last layer, since a score has to be free to go below 0.

The weights cannot start at 0, or at any one value: all units of a layer would then compute the same thing, get
the same gradient, and stay alike for ever. So they start at random. Their scale matters too. Each layer multiplies
the spread of its input by a factor, and after many layers any factor but 1 has made the signal vanish or explode.

A network keeps its parameters in a dict, and returns their gradients in a dict with the same keys. Code that
checks gradients, or takes a step, can then loop over the keys and need know nothing about the layers.

Use your layers from layers.py. If one of them does not pass yet, a network here is graded with right ones.

NumPy for this chapter: `np.random.randn(D, H)` and `rng.normal(size=(D, H))` draw normal numbers with mean 0 and
standard deviation 1. `f"W{i}"` is "W2" when i is 2. `np.ndindex(A.shape)` yields the index of each entry of A.
"""

import numpy as np
from layers import affine_backward, affine_forward, relu_backward, relu_forward, softmax_loss


def init_weights(fan_in, fan_out, rng):
    """Starting weights for a layer that a ReLU follows, at the scale that keeps the signal's size (He's rule).

    fan_in, fan_out: the layer's numbers of inputs and outputs, each 1 or more.  rng: a NumPy random generator.
    Returns floats (fan_in, fan_out): independent normal draws with mean 0 and variance 2 / fan_in.

    An output adds up fan_in terms, and the ReLU then drops half of the signal: hence the fan_in and the 2.
    Draw from rng alone, not from np.random, so that the same seed gives the same weights and a second call gives
    new ones. Which numbers you get from it is not graded.

    Example: fan_in = 8 and fan_out = 3 give a matrix (8, 3) of draws with standard deviation 0.5.
    """
    raise NotImplementedError  # replace this line with your code


class TwoLayerNet:
    """A classifier with one hidden layer: affine, ReLU, affine."""

    def __init__(self, input_dim, hidden_dim, num_classes, weight_scale=1e-3, reg=0.0):
        """Keep reg for the loss, and put the starting parameters in the dict self.params.

        input_dim, hidden_dim, num_classes: the sizes D, H and C, each 1 or more.  weight_scale: a float above 0.
        self.params has just the keys "W1" (D, H), "b1" (H,), "W2" (H, C) and "b2" (C,).

        The weights are independent normal draws with mean 0 and standard deviation weight_scale, which you may
        take from np.random. The biases are 0.

        Example: TwoLayerNet(4, 3, 2).params["W2"] has the shape (3, 2), and its "b2" is [0, 0].
        """
        raise NotImplementedError  # replace this line with your code

    def loss(self, X, y=None):
        """The scores of a batch, or with labels its loss and the gradients.

            scores = max(0, X @ W1 + b1) @ W2 + b2
            loss = the mean softmax loss of the scores + 0.5 * reg * (sum(W1^2) + sum(W2^2))

        X: floats (N, d1, ..., dk), where d1 * ... * dk = D, so that each sample is first flattened to a row.
        y: integers (N,) from 0 to C - 1, or None.
        Returns the scores (N, C) if y is None. Otherwise returns (loss, grads): a float, and a dict with the keys
        of self.params, each with the gradient of the loss, shaped like that parameter.

        The penalty has a half here, unlike in the basics course, and leaves the biases out. Read the parameters
        from self.params in every call, since the grader puts its own there. Leave them and the arguments unchanged.

        Example: with W1 = [[1, -1]], W2 = [[1, 0], [0, 1]] and biases of 0, X = [[2]] gives the scores [[2, 0]].
        With y = [0] and reg = 0, the loss is 0.127 and grads["b2"] is [-0.119, 0.119].
        """
        raise NotImplementedError  # replace this line with your code


def gradient_errors(f, params, grads, h=1e-5):
    """A gradient check: for each parameter, how far its claimed gradient is from a numerical one.

        numerical = (f with that entry raised by h - f with it lowered by h) / 2h, for one entry at a time
        error = norm(claimed - numerical) / (norm(claimed) + norm(numerical)), or 0 if both norms are 0

    f: a function from a dict like params to a float.  params: a dict of float arrays, of any shapes.
    grads: the claimed gradients, with the same keys and shapes.  h: a float above 0.
    Returns a dict with the same keys, and a float for each.  Leave the arguments as you found them.

    norm is the root of the sum of the squares of all entries. With the default h, an error below 1e-6 means that
    the gradient is right, and one above 1e-3 that it is not. To check a network, let f set net.params and return
    net.loss(X, y)[0].

    Example: if f gives the sum of the squares of "w", then params = {"w": [3]} and grads = {"w": [2]} give
    {"w": 0.5}, since the numerical gradient is [6].
    """
    raise NotImplementedError  # replace this line with your code


def train_network(net, X, y, lr, lr_decay, batch_size, num_epochs):
    """Train a network by SGD, and return the loss at each step. One step is:

        loss, grads = net.loss(X_batch, y_batch)
        every entry of net.params moves by -rate * its gradient

    net: any object with .params and .loss like those of TwoLayerNet, whatever its keys are.
    X: floats (N, D).  y: integers (N,).  lr: a float above 0.  lr_decay: a float above 0, and at most 1.
    batch_size: 1 or more, perhaps above N.  num_epochs: 0 or more.
    Returns a list or array with the loss of each batch, from before its step.  Leave X and y unchanged.

    The data is already shuffled, so every epoch takes it in order: the first batch_size samples, then the next, and
    so on. The last batch is shorter if fewer are left. The rate is lr in the first epoch, and is multiplied by
    lr_decay after each epoch.

    Example: N = 5, batch_size = 2 and num_epochs = 2 give 6 losses. With lr = 0.1 and lr_decay = 0.5, the first
    3 steps have the rate 0.1 and the others 0.05.
    """
    raise NotImplementedError  # replace this line with your code


class FullyConnectedNet:
    """A classifier of any depth: affine and ReLU for each hidden layer, and then one more affine layer."""

    def __init__(self, hidden_dims, input_dim, num_classes, weight_scale=1e-2, reg=0.0):
        """Keep reg for the loss, and put the starting parameters in the dict self.params.

        hidden_dims: a list with the width of each hidden layer, of which there is at least one.
        The other arguments are those of TwoLayerNet.
        self.params has just "W1" and "b1" for the first layer, "W2" and "b2" for the second, and so on to the last.
        Each W is (its inputs, its outputs) and each b is (its outputs,). They start as in TwoLayerNet.

        Example: FullyConnectedNet([5, 3], 4, 2) has W1 (4, 5), W2 (5, 3) and W3 (3, 2).
        """
        raise NotImplementedError  # replace this line with your code

    def loss(self, X, y=None):
        """The scores of a batch, or with labels its loss and the gradients, just as in TwoLayerNet.loss.

            loss = the mean softmax loss of the scores + 0.5 * reg * (sum(W1^2) + sum(W2^2) + ...)

        X: floats (N, d1, ..., dk).  y: integers (N,), or None.
        Returns the scores (N, C) if y is None, and otherwise (loss, grads), where grads has the keys of self.params.

        Every W is penalised, the last one too, and no bias. Read the parameters from self.params in every call.
        Leave them and the arguments unchanged.

        Example: with W1 = [[1, -1]], W2 = [[2], [2]], W3 = [[1, -1]] and biases of 0, X = [[1]] gives the scores
        [[2, -2]].
        """
        raise NotImplementedError  # replace this line with your code
