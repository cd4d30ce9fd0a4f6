"""Layers that normalise, and dropout. The four norms differ only in the axes over which they take statistics."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from reference._types import Floats, floats

EPS, MOMENTUM = 1e-5, 0.9

Axes = tuple[int, ...]
Gradients = tuple[Floats, Floats, Floats]


class NormCache(NamedTuple):
    x: Floats
    gamma: Floats
    eps: float


def standardize(x: Floats, axes: Axes, eps: float) -> tuple[Floats, Floats]:
    """x_hat = (x - mean) / std over these axes, and std = sqrt(variance + eps). The variance divides by the count."""
    std = np.sqrt(x.var(axes, keepdims=True) + eps)
    return (x - x.mean(axes, keepdims=True)) / std, std


def standardize_backward(dx_hat: Floats, x_hat: Floats, std: Floats, axes: Axes) -> Floats:
    """x reaches x_hat by three paths: directly, through the mean and through the variance."""
    through_mean = dx_hat.mean(axes, keepdims=True)
    through_variance = x_hat * (dx_hat * x_hat).mean(axes, keepdims=True)
    return floats((dx_hat - through_mean - through_variance) / std)


def batchnorm_forward(x: Floats, gamma: Floats, beta: Floats, bn_param: dict[str, Any]) -> tuple[Floats, NormCache]:
    """Normalises each column. x (N, D), gamma and beta (D,) -> (N, D). Writes the running averages into bn_param."""
    eps, momentum = bn_param.get("eps", EPS), bn_param.get("momentum", MOMENTUM)
    mean = bn_param.get("running_mean", np.zeros(x.shape[1]))
    var = bn_param.get("running_var", np.zeros(x.shape[1]))
    if bn_param["mode"] == "train":
        x_hat, _std = standardize(x, (0,), eps)
        mean = momentum * mean + (1 - momentum) * x.mean(axis=0)
        var = momentum * var + (1 - momentum) * x.var(axis=0)
    else:
        x_hat = (x - mean) / np.sqrt(var + eps)
    bn_param["running_mean"], bn_param["running_var"] = mean, var
    return gamma * x_hat + beta, NormCache(x, gamma, eps)


def batchnorm_backward(dout: Floats, cache: NormCache) -> Gradients:
    """dx, dgamma, dbeta, after a forward pass in training mode."""
    x, gamma, eps = cache
    x_hat, std = standardize(x, (0,), eps)
    return standardize_backward(dout * gamma, x_hat, std, (0,)), (dout * x_hat).sum(axis=0), dout.sum(axis=0)


def layernorm_forward(x: Floats, gamma: Floats, beta: Floats, ln_param: dict[str, Any]) -> tuple[Floats, NormCache]:
    """Normalises each row, in training and at test time alike. x (N, D), gamma and beta (D,) -> (N, D)."""
    eps = ln_param.get("eps", EPS)
    x_hat, _std = standardize(x, (1,), eps)
    return gamma * x_hat + beta, NormCache(x, gamma, eps)


def layernorm_backward(dout: Floats, cache: NormCache) -> Gradients:
    """dx, dgamma, dbeta. gamma and beta still belong to the columns."""
    x, gamma, eps = cache
    x_hat, std = standardize(x, (1,), eps)
    return standardize_backward(dout * gamma, x_hat, std, (1,)), (dout * x_hat).sum(axis=0), dout.sum(axis=0)


def pixels_as_rows(images: Floats) -> Floats:
    """(N, C, H, W) -> (N * H * W, C)."""
    return images.transpose(0, 2, 3, 1).reshape(-1, images.shape[1])


def rows_as_pixels(rows: Floats, shape: tuple[int, ...]) -> Floats:
    """(N * H * W, C) -> shape, which is (N, C, H, W)."""
    N, C, H, W = shape
    return rows.reshape(N, H, W, C).transpose(0, 3, 1, 2)


def spatial_batchnorm_forward(
    x: Floats, gamma: Floats, beta: Floats, bn_param: dict[str, Any]
) -> tuple[Floats, NormCache]:
    """Batch norm of each channel, with every pixel as a sample. x (N, C, H, W), gamma and beta (C,)."""
    out, cache = batchnorm_forward(pixels_as_rows(x), gamma, beta, bn_param)
    return rows_as_pixels(out, x.shape), cache


def spatial_batchnorm_backward(dout: Floats, cache: NormCache) -> Gradients:
    """dx (N, C, H, W), dgamma and dbeta (C,)."""
    dx, dgamma, dbeta = batchnorm_backward(pixels_as_rows(dout), cache)
    return rows_as_pixels(dx, dout.shape), dgamma, dbeta


def spatial_groupnorm_forward(
    x: Floats, gamma: Floats, beta: Floats, G: int, gn_param: dict[str, Any]
) -> tuple[Floats, NormCache]:
    """Normalises each of a sample's G runs of channels. x (N, C, H, W), gamma and beta (1, C, 1, 1) or (C,)."""
    groups, eps = x.reshape(len(x), G, -1), gn_param.get("eps", EPS)
    x_hat, _std = standardize(groups, (2,), eps)
    return gamma.reshape(-1, 1, 1) * x_hat.reshape(x.shape) + beta.reshape(-1, 1, 1), NormCache(groups, gamma, eps)


def spatial_groupnorm_backward(dout: Floats, cache: NormCache) -> Gradients:
    """dx (N, C, H, W), and dgamma and dbeta shaped like gamma."""
    groups, gamma, eps = cache
    x_hat, std = standardize(groups, (2,), eps)
    dx = standardize_backward((dout * gamma.reshape(-1, 1, 1)).reshape(x_hat.shape), x_hat, std, (2,))
    dgamma, dbeta = (dout * x_hat.reshape(dout.shape)).sum(axis=(0, 2, 3)), dout.sum(axis=(0, 2, 3))
    return dx.reshape(dout.shape), dgamma.reshape(gamma.shape), dbeta.reshape(gamma.shape)


def dropout_forward(x: Floats, dropout_param: dict[str, Any]) -> tuple[Floats, Floats]:
    """Inverted dropout: in training it keeps each entry with chance p and divides it by p. The cache is that mask."""
    p = dropout_param["p"]
    if "seed" in dropout_param:
        np.random.seed(dropout_param["seed"])
    mask = (np.random.rand(*x.shape) < p) / p if dropout_param["mode"] == "train" else np.ones(x.shape)
    return x * mask, mask


def dropout_backward(dout: Floats, cache: Floats) -> Floats:
    """The gradient goes through the same mask."""
    return dout * cache
