"""Convolution and pooling.

A fully connected layer has a weight for every pixel, and has to learn an edge anew in every place. A *convolution*
slides one small *filter* over the image and takes its dot product with each window. So it needs few weights, and what
it learns in one place holds everywhere. F filters on C channels have F * (C * HH * WW + 1) parameters with their
biases, however large the image is.

    stride     how far the window moves in each step
    padding    a border of zeros, so that the windows can reach the edge

*Max pooling* keeps only the largest entry of each window, channel by channel. It shrinks the image and has no weights.

Images are (N, C, H, W): samples, channels, rows and columns. Neither an image nor a window need be square. Loops are
fine. As before, a cache may hold anything, and a wrong forward pass is not charged again in its backward pass.
"""

import numpy as np


def conv_output_size(size, kernel, stride, pad):
    """How many windows fit along one axis of an image.

    size, kernel, stride: positive integers, the lengths of the axis, of a window and of a step.
    pad: an integer from 0 up, the number of zeros that is added at each end.
    Returns an integer.  At least one window fits. One that would hang over the padded edge does not count.

    Example: size 7, kernel 3, stride 2 and pad 0 give 3, and so does size 8. With pad 1, size 7 gives 4.
    """
    raise NotImplementedError  # replace this line with your code


def receptive_field(kernels, strides):
    """How many input pixels, along one axis, lie under one output of a stack of convolutions or poolings.

    kernels, strides: lists of positive integers, one for each of up to 200 layers. The first is nearest the input.
    Returns an integer: the span from the first such pixel to the last, on an image so large that no edge is near.
    It is below a billion.

    Example: kernels [3, 3] give 5 with strides [1, 1], and 7 with strides [2, 1].
    """
    raise NotImplementedError  # replace this line with your code


def conv_forward_naive(x, w, b, conv_param):
    """A convolution. With `padded` for x inside a border of zeros, and s for the stride:

        out[n, f, i, j] = b[f] + sum over c, u and v of w[f, c, u, v] * padded[n, c, i*s + u, j*s + v]

    x: floats (N, C, H, W).  w: floats (F, C, HH, WW).  b: floats (F,).
    conv_param: a dict with "stride", and "pad", the width of the border on all four sides, which may be 0.
    Returns (out, cache): out is floats (N, F, H', W'), where H' = 1 + (H + 2*pad - HH) / stride, and W' likewise.

    The stride always fits exactly. The filter is not flipped.

    Example: the image [[1, 2, 3], [4, 5, 6]], the filter [[1, 0], [0, 2]], b = [1], stride 1 and pad 0 give [[12, 15]].
    """
    raise NotImplementedError  # replace this line with your code


def conv_backward_naive(dout, cache):
    """The gradients of the loss for the x, w and b of conv_forward_naive.

    dout: floats shaped like out.  cache: from your conv_forward_naive.
    Returns (dx, dw, db), shaped like x, w and b.  dx has no border.

    Example: after the example above, a dout of [[1, 1]] gives a dx of [[1, 1, 0], [0, 2, 2]], a dw of [[3, 5], [9, 11]]
    and db = [2].
    """
    raise NotImplementedError  # replace this line with your code


def max_pool_forward_naive(x, pool_param):
    """Max pooling: the largest entry of each window, for each channel of each sample.

    x: floats (N, C, H, W).  pool_param: a dict with "pool_height", "pool_width" and "stride".
    Returns (out, cache): out is floats (N, C, H', W'), where H' = 1 + (H - pool_height) / stride, and W' likewise.

    There is no padding, and the stride always fits exactly. Windows may overlap, or leave gaps.

    Example: the image [[1, 9, 3], [4, 5, 6]], with windows of 2 by 2 and stride 1, gives [[9, 9]].
    """
    raise NotImplementedError  # replace this line with your code


def max_pool_backward_naive(dout, cache):
    """The gradient of the loss for the x of max_pool_forward_naive. Each window's goes to its maximum.

    dout: floats shaped like out.  cache: from your max_pool_forward_naive.
    Returns dx, shaped like x.  Windows whose maximum is tied are not graded.

    Example: after the example above, a dout of [[1, 2]] gives [[0, 3, 0], [0, 0, 0]].
    """
    raise NotImplementedError  # replace this line with your code
