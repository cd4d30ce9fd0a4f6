"""Normalising and dropout.

In a deep network the size of the activations drifts from layer to layer, which makes training touchy. A *norm* resets
them to mean 0 and variance 1, and then lets the network choose a scale gamma and a shift beta:

    x_hat = (x - mean) / sqrt(var + eps)        out = gamma * x_hat + beta

var is the plain mean of (x - mean)^2, with no - 1 in its count. eps keeps 0 / 0 away when the numbers are all equal.
The norms differ only in which numbers share a mean and a variance, of which there are always three or more:

    batch norm    one feature, over all samples             layer norm    one sample, over all features
    for images    one channel, over samples and pixels      group norm    one sample, over some channels' pixels

The mean and the variance are made of x, so the gradient flows back through them too. dout has the shape of out.

*Dropout* fights overfitting: in training it zeroes units at random, so that none can rely on another.

As before, a cache may hold anything, and a wrong forward pass is not charged again in its backward pass. The last four
exercises are for images, and may wait until you have done the chapter on convolution.
"""

import numpy as np


def batchnorm_forward(x, gamma, beta, bn_param):
    """Batch norm: normalise each column of x, then scale and shift it.

    x: floats (N, D).  gamma, beta: floats (D,).
    bn_param: a dict with "mode", which is "train" or "test". It may have "eps" (default 1e-5), "momentum" (0.9), and
    "running_mean" and "running_var" (floats (D,), both zeros by default).
    Returns (out, cache): out is floats (N, D).

    In training, use the batch's own mean and variance, and write both running averages into bn_param:

        running_mean = momentum * running_mean + (1 - momentum) * mean        and running_var likewise, from var

    At test time, use the running averages in their place, and leave them as they are.

    Example: x = [[1], [3]], gamma = [2] and beta = [5] give out = [[3], [7]], running_mean [0.2] and running_var [0.1].
    """
    raise NotImplementedError  # replace this line with your code


def batchnorm_backward(dout, cache):
    """The gradients of the loss for the x, gamma and beta of batchnorm_forward, in training.

    dout: floats (N, D).  cache: from your batchnorm_forward.
    Returns (dx, dgamma, dbeta): floats (N, D), (D,) and (D,).

    Go back through the forward pass one small step at a time. Keep eps wherever the variance appears.

    Example: after x = [[0], [0], [3]] and gamma = [1], dout = [[1], [0], [0]] gives dx = [[0.354], [-0.354], [0]],
    dgamma = [-0.707] and dbeta = [1].
    """
    raise NotImplementedError  # replace this line with your code


def batchnorm_backward_alt(dout, cache):
    """The same gradients as batchnorm_backward gives, from the same cache.

    Simplify your steps on paper until dx is one line. Only the result is graded, but the next norms will be far easier
    with that line.

    Example: as for batchnorm_backward.
    """
    raise NotImplementedError  # replace this line with your code


def layernorm_forward(x, gamma, beta, ln_param):
    """Layer norm: normalise each row of x, then scale and shift each column.

    x: floats (N, D).  gamma, beta: floats (D,).  ln_param: a dict that may have "eps" (default 1e-5).
    Returns (out, cache): out is floats (N, D).

    No sample depends on another, so there are no running averages, and a "mode" in ln_param makes no difference.

    Example: x = [[1, 3]], gamma = [1, 2] and beta = [0, 5] give out = [[-1, 7]].
    """
    raise NotImplementedError  # replace this line with your code


def layernorm_backward(dout, cache):
    """The gradients of the loss for the x, gamma and beta of layernorm_forward.

    dout: floats (N, D).  cache: from your layernorm_forward.
    Returns (dx, dgamma, dbeta): floats (N, D), (D,) and (D,).

    Example: after x = [[0, 0, 3]] and gamma = [1, 1, 1], dout = [[1, 0, 0]] gives dx = [[0.354, -0.354, 0]],
    dgamma = [-0.707, 0, 0] and dbeta = [1, 0, 0].
    """
    raise NotImplementedError  # replace this line with your code


def dropout_forward(x, dropout_param):
    """Inverted dropout.

    x: floats of any shape.
    dropout_param: a dict with "p", the chance to keep a unit, and "mode", which is "train" or "test". It may have
    "seed", an integer.
    Returns (out, cache): out is shaped like x.

    In training, keep each entry with chance p, independently, and divide it by p. The others become 0. At test time
    out is x. Draw the mask in any way, and anew in each call, except that the same seed has to give the same mask.

    Example: x = [1, 2, 3, 4] and p = 0.25 might give out = [0, 8, 0, 0] in training.
    """
    raise NotImplementedError  # replace this line with your code


def dropout_backward(dout, cache):
    """The gradient of the loss for the x of dropout_forward, in either mode.

    dout: floats shaped like x.  cache: from your dropout_forward.
    Returns dx, shaped like x.

    Example: after the example above, dout = [1, 1, 1, 1] gives [0, 4, 0, 0].
    """
    raise NotImplementedError  # replace this line with your code


def spatial_batchnorm_forward(x, gamma, beta, bn_param):
    """Batch norm for images: each channel has one mean and one variance, over all samples and all pixels.

    x: floats (N, C, H, W).  gamma, beta: floats (C,).  bn_param: as in batchnorm_forward, with averages (C,).
    Returns (out, cache): out is floats (N, C, H, W).  You may call your batchnorm_forward.

    Example: x = [[[[1, 3]], [[8, 0]]]], gamma = [1, 1] and beta = [0, 0] give out = [[[[-1, 1]], [[1, -1]]]].
    """
    raise NotImplementedError  # replace this line with your code


def spatial_batchnorm_backward(dout, cache):
    """The gradients of the loss for the x, gamma and beta of spatial_batchnorm_forward, in training.

    dout: floats (N, C, H, W).  cache: from your spatial_batchnorm_forward.
    Returns (dx, dgamma, dbeta): floats (N, C, H, W), (C,) and (C,).

    Example: after x = [[[[0, 0, 3]]]] and gamma = [1], dout = [[[[1, 0, 0]]]] gives dx = [[[[0.354, -0.354, 0]]]].
    """
    raise NotImplementedError  # replace this line with your code


def spatial_groupnorm_forward(x, gamma, beta, G, gn_param):
    """Group norm: split each sample's channels into G runs of C / G neighbours, and normalise each run as a whole.

    x: floats (N, C, H, W).  gamma, beta: floats (1, C, 1, 1).  G: an integer that divides C.
    gn_param: a dict that may have "eps" (default 1e-5).
    Returns (out, cache): out is floats (N, C, H, W).

    Example: one pixel with the channels 1, 3, 8 and 0, with G = 2, gamma 1 and beta 0, gives -1, 1, 1 and -1.
    """
    raise NotImplementedError  # replace this line with your code


def spatial_groupnorm_backward(dout, cache):
    """The gradients of the loss for the x, gamma and beta of spatial_groupnorm_forward.

    dout: floats (N, C, H, W).  cache: from your spatial_groupnorm_forward.
    Returns (dx, dgamma, dbeta): floats (N, C, H, W), (1, C, 1, 1) and (1, C, 1, 1).  The last two may be (C,).

    Example: after one pixel with the channels 0, 0 and 3, with G = 1 and gamma 1, a dout of 1, 0 and 0 gives a dx of
    0.354, -0.354 and 0.
    """
    raise NotImplementedError  # replace this line with your code
