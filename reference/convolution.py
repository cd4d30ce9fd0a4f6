"""Convolution and max pooling, on batches of images (N, C, H, W). Both slide a window over the image."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from reference._types import Floats, floats

ConvCache = tuple[Floats, Floats, Mapping[str, int]]
PoolCache = tuple[Floats, Mapping[str, int]]


def conv_output_size(size: int, kernel: int, stride: int, pad: int) -> int:
    """How many whole windows fit along one axis."""
    return 1 + (size + 2 * pad - kernel) // stride


def receptive_field(kernels: Sequence[int], strides: Sequence[int]) -> int:
    """How many input pixels, along one axis, lie under one output of these layers. The first is nearest the input."""
    field, jump = 1, 1  # jump is the distance in input pixels between neighbours in a layer's input
    for kernel, stride in zip(kernels, strides, strict=True):
        field += (kernel - 1) * jump
        jump *= stride
    return int(field)


def windows(shape: Sequence[int], height: int, width: int, stride: int) -> Iterator[tuple[int, int, slice, slice]]:
    """Yields each output position i, j with the rows and columns under it. shape ends in (H, W), padding included."""
    for i in range(conv_output_size(shape[-2], height, stride, 0)):
        for j in range(conv_output_size(shape[-1], width, stride, 0)):
            yield i, j, slice(i * stride, i * stride + height), slice(j * stride, j * stride + width)


def zero_pad(x: Floats, pad: int) -> Floats:
    """(N, C, H, W) -> (N, C, H + 2 pad, W + 2 pad)."""
    N, C, H, W = x.shape
    padded = np.zeros((N, C, H + 2 * pad, W + 2 * pad))
    padded[:, :, pad : pad + H, pad : pad + W] = x
    return padded


def conv_forward_naive(x: Floats, w: Floats, b: Floats, conv_param: Mapping[str, int]) -> tuple[Floats, ConvCache]:
    """Each filter's dot product with each window, plus its bias. w (F, C, HH, WW), b (F,) -> (N, F, H', W')."""
    stride, pad = conv_param["stride"], conv_param["pad"]
    (N, _C, H, W), (F, _C, HH, WW) = x.shape, w.shape
    padded = zero_pad(x, pad)
    out = np.zeros((N, F, conv_output_size(H, HH, stride, pad), conv_output_size(W, WW, stride, pad)))
    for i, j, rows, columns in windows(padded.shape, HH, WW, stride):
        out[:, :, i, j] = np.einsum("nchw,fchw->nf", padded[:, :, rows, columns], w) + b
    return out, (x, w, conv_param)


def conv_backward_naive(dout: Floats, cache: ConvCache) -> tuple[Floats, Floats, Floats]:
    """dx, dw, db. Windows share the filters, and may share pixels, so their gradients add up."""
    x, w, conv_param = cache
    stride, pad = conv_param["stride"], conv_param["pad"]
    (H, W), (HH, WW) = x.shape[2:], w.shape[2:]
    padded = zero_pad(x, pad)
    dpadded, dw = np.zeros(padded.shape), np.zeros(w.shape)
    for i, j, rows, columns in windows(padded.shape, HH, WW, stride):
        dpadded[:, :, rows, columns] += np.einsum("nf,fchw->nchw", dout[:, :, i, j], w)
        dw += np.einsum("nf,nchw->fchw", dout[:, :, i, j], padded[:, :, rows, columns])
    return dpadded[:, :, pad : pad + H, pad : pad + W], dw, dout.sum(axis=(0, 2, 3))


def max_pool_forward_naive(x: Floats, pool_param: Mapping[str, int]) -> tuple[Floats, PoolCache]:
    """The largest entry of each window, channel by channel. (N, C, H, W) -> (N, C, H', W')."""
    height, width, stride = pool_param["pool_height"], pool_param["pool_width"], pool_param["stride"]
    N, C, H, W = x.shape
    out = np.zeros((N, C, conv_output_size(H, height, stride, 0), conv_output_size(W, width, stride, 0)))
    for i, j, rows, columns in windows(x.shape, height, width, stride):
        out[:, :, i, j] = x[:, :, rows, columns].max(axis=(2, 3))
    return out, (x, pool_param)


def first_maximum(window: Floats) -> Floats:
    """1 at the largest entry of each channel's window, the first at a tie, and 0 elsewhere. (N, C, h, w)."""
    flat = window.reshape(*window.shape[:2], -1)
    return floats(np.eye(flat.shape[2])[flat.argmax(axis=2)]).reshape(window.shape)


def max_pool_backward_naive(dout: Floats, cache: PoolCache) -> Floats:
    """Each window routes its gradient to its maximum. One that wins several windows gets their sum."""
    x, pool_param = cache
    dx = np.zeros(x.shape)
    for i, j, rows, columns in windows(
        x.shape, pool_param["pool_height"], pool_param["pool_width"], pool_param["stride"]
    ):
        dx[:, :, rows, columns] += first_maximum(x[:, :, rows, columns]) * dout[:, :, i, j, None, None]
    return dx
