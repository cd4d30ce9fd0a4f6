"""Layers, with the signatures of CS231n's assignments. A forward pass returns (out, cache)."""

import numpy as np


def affine_forward(x, w, b):
    """Each sample as a row, times w, plus b. x (N, d1, ..., dk), w (D, M) and b (M,) give (N, M)."""
    out = None
    # START OF YOUR CODE
    cache = (x, w, b)
    return out, cache


def affine_backward(dout, cache):
    """Returns dx, dw and db, shaped like x, w and b."""
    x, w, b = cache
    dx, dw, db = None, None, None
    # START OF YOUR CODE
    return dx, dw, db


def relu_forward(x):
    """max(0, x), entry by entry."""
    out = None
    # START OF YOUR CODE
    cache = x
    return out, cache


def relu_backward(dout, cache):
    """Returns dx, shaped like x."""
    dx, x = None, cache
    # START OF YOUR CODE
    return dx


def svm_loss(x, y):
    """The mean hinge loss of the scores x (N, C), with a margin of 1. Returns (loss, dx)."""
    loss, dx = None, None
    # START OF YOUR CODE
    return loss, dx


def softmax_loss(x, y):
    """The mean softmax loss of the scores x (N, C). Returns (loss, dx)."""
    loss, dx = None, None
    # START OF YOUR CODE
    return loss, dx


def batchnorm_forward(x, gamma, beta, bn_param):
    """Normalises each column of x (N, D). Training also moves the running averages, which test mode uses."""
    mode = bn_param["mode"]
    eps = bn_param.get("eps", 1e-5)
    momentum = bn_param.get("momentum", 0.9)
    N, D = x.shape
    running_mean = bn_param.get("running_mean", np.zeros(D, dtype=x.dtype))
    running_var = bn_param.get("running_var", np.zeros(D, dtype=x.dtype))
    out, cache = None, None
    if mode == "train" or mode == "test":
        # START OF YOUR CODE
        pass
    else:
        raise ValueError(f"there is no mode {mode}")
    bn_param["running_mean"] = running_mean
    bn_param["running_var"] = running_var
    return out, cache


def batchnorm_backward(dout, cache):
    """Returns dx, dgamma and dbeta."""
    dx, dgamma, dbeta = None, None, None
    # START OF YOUR CODE
    return dx, dgamma, dbeta


def batchnorm_backward_alt(dout, cache):
    """The same from the same cache, as one short formula."""
    dx, dgamma, dbeta = None, None, None
    # START OF YOUR CODE
    return dx, dgamma, dbeta


def layernorm_forward(x, gamma, beta, ln_param):
    """Normalises each row of x (N, D)."""
    out, cache = None, None
    eps = ln_param.get("eps", 1e-5)
    # START OF YOUR CODE
    return out, cache


def layernorm_backward(dout, cache):
    """Returns dx, dgamma and dbeta."""
    dx, dgamma, dbeta = None, None, None
    # START OF YOUR CODE
    return dx, dgamma, dbeta


def dropout_forward(x, dropout_param):
    """Inverted dropout. In training, keep each entry with probability p."""
    p, mode = dropout_param["p"], dropout_param["mode"]
    if "seed" in dropout_param:
        np.random.seed(dropout_param["seed"])
    mask, out = None, None
    if mode == "train" or mode == "test":
        # START OF YOUR CODE
        pass
    cache = (dropout_param, mask)
    out = out.astype(x.dtype, copy=False)
    return out, cache


def dropout_backward(dout, cache):
    """Returns dx, shaped like x."""
    dropout_param, mask = cache
    dx = None
    if dropout_param["mode"] == "train":
        # START OF YOUR CODE
        pass
    elif dropout_param["mode"] == "test":
        dx = dout
    return dx


def conv_forward_naive(x, w, b, conv_param):
    """Slides the filters w (F, C, HH, WW) over x (N, C, H, W), by the stride and pad in conv_param."""
    out = None
    # START OF YOUR CODE
    cache = (x, w, b, conv_param)
    return out, cache


def conv_backward_naive(dout, cache):
    """Returns dx, dw and db, shaped like x, w and b."""
    dx, dw, db = None, None, None
    # START OF YOUR CODE
    return dx, dw, db


def max_pool_forward_naive(x, pool_param):
    """The largest entry of each window of x (N, C, H, W), by the pool_height, pool_width and stride in pool_param."""
    out = None
    # START OF YOUR CODE
    cache = (x, pool_param)
    return out, cache


def max_pool_backward_naive(dout, cache):
    """Returns dx, shaped like x."""
    dx = None
    # START OF YOUR CODE
    return dx


def spatial_batchnorm_forward(x, gamma, beta, bn_param):
    """Batch norm of each channel of x (N, C, H, W). gamma and beta are (C,)."""
    out, cache = None, None
    # START OF YOUR CODE
    return out, cache


def spatial_batchnorm_backward(dout, cache):
    """Returns dx, dgamma and dbeta."""
    dx, dgamma, dbeta = None, None, None
    # START OF YOUR CODE
    return dx, dgamma, dbeta


def spatial_groupnorm_forward(x, gamma, beta, G, gn_param):
    """Normalises each of a sample's G runs of channels. gamma and beta are (1, C, 1, 1)."""
    out, cache = None, None
    eps = gn_param.get("eps", 1e-5)
    # START OF YOUR CODE
    return out, cache


def spatial_groupnorm_backward(dout, cache):
    """Returns dx, dgamma and dbeta."""
    dx, dgamma, dbeta = None, None, None
    # START OF YOUR CODE
    return dx, dgamma, dbeta
