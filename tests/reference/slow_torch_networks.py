"""`make test-torch` holds the networks against PyTorch's layers and its automatic gradients."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from reference import networks
from tests.reference.test_networks import random_params

REG = 0.3
NORMS = {
    None: lambda x, gamma, beta: x,
    "batchnorm": lambda x, gamma, beta: F.batch_norm(x, None, None, gamma, beta, training=True),
    "layernorm": lambda x, gamma, beta: F.layer_norm(x, x.shape[1:], gamma, beta),
}


def as_tensors(params):
    return {name: torch.tensor(values, requires_grad=True) for name, values in params.items()}


def assert_same(loss, grads, scores, y, tensors):
    penalty = sum(0.5 * REG * (tensor**2).sum() for name, tensor in tensors.items() if name.startswith("W"))
    theirs = F.cross_entropy(scores, torch.tensor(y)) + penalty
    theirs.backward()
    assert loss == pytest.approx(theirs.item(), rel=1e-10)
    for name, tensor in tensors.items():
        np.testing.assert_allclose(grads[name], tensor.grad.numpy(), rtol=1e-8, atol=1e-11, strict=True)


@pytest.mark.parametrize("norm", NORMS)
def test_a_deep_network_with_dropout(rng, norm):
    params, X, y = random_params(rng, [6, 4, 5, 3], norm), rng.normal(size=(7, 2, 3)), rng.integers(3, size=7)
    masks, tensors = 2.0 * (rng.random((7, 5)) < 0.7), as_tensors(params)
    out = torch.tensor(X).flatten(1)
    for i in (1, 2):
        out = F.linear(out, tensors[f"W{i}"].T, tensors[f"b{i}"])
        out = F.relu(NORMS[norm](out, tensors.get(f"gamma{i}"), tensors.get(f"beta{i}")))
        out = out * torch.tensor(masks[:, : out.shape[1]])
    modes = [{"mode": "train"}, {"mode": "train"}]
    loss, grads = networks.network_loss(params, X, y, REG, norm, modes, lambda shape: masks[:, : shape[1]])
    assert_same(loss, grads, F.linear(out, tensors["W3"].T, tensors["b3"]), y, tensors)


def test_the_convolutional_network(rng):
    params = random_params(rng, [1, 2, 5, 4]) | {"W1": rng.normal(size=(2, 3, 5, 5)), "W2": rng.normal(size=(12, 5))}
    X, y, tensors = rng.normal(size=(3, 3, 4, 6)), rng.integers(4, size=3), as_tensors(params)
    pooled = F.max_pool2d(F.relu(F.conv2d(torch.tensor(X), tensors["W1"], tensors["b1"], padding="same")), 2)
    hidden = F.relu(F.linear(pooled.flatten(1), tensors["W2"].T, tensors["b2"]))
    _scores, loss, grads = networks.conv_network(params, X, y, REG)
    assert_same(loss, grads, F.linear(hidden, tensors["W3"].T, tensors["b3"]), y, tensors)
