"""`make test-torch` holds the layers and the update rules against PyTorch's."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from reference import convolution, layers, normalization, optimizers

EPS = 0.1
TRAINING = {"mode": "train", "eps": EPS}


def batch_norm(x, gamma, beta):
    return F.batch_norm(x, None, None, gamma, beta, training=True, eps=EPS)


LAYERS = {
    "affine": (layers, [(3, 2, 2), (4, 5), (5,)], [], lambda x, w, b: F.linear(x.flatten(1), w.T, b)),
    "relu": (layers, [(3, 4)], [], F.relu),
    "sigmoid": (layers, [(3, 4)], [], torch.sigmoid),
    "batchnorm": (normalization, [(5, 3), (3,), (3,)], [TRAINING], batch_norm),
    "spatial_batchnorm": (normalization, [(2, 3, 2, 4), (3,), (3,)], [TRAINING], batch_norm),
    "layernorm": (normalization, [(3, 5), (5,), (5,)], [TRAINING], lambda x, g, b: F.layer_norm(x, (5,), g, b, EPS)),
    "spatial_groupnorm": (
        normalization,
        [(2, 6, 4, 3), (6,), (6,)],
        [2, TRAINING],
        lambda x, gamma, beta: F.group_norm(x, 2, gamma, beta, EPS),
    ),
    "conv": (
        convolution,
        [(2, 3, 6, 7), (4, 3, 3, 2), (4,)],
        [{"stride": 2, "pad": 2}],
        lambda x, w, b: F.conv2d(x, w, b, stride=2, padding=2),
    ),
    "max_pool": (
        convolution,
        [(2, 3, 7, 6)],
        [{"pool_height": 3, "pool_width": 4, "stride": 2}],
        lambda x: F.max_pool2d(x, (3, 4), stride=2),
    ),
}


def assert_same(ours, theirs):
    np.testing.assert_allclose(ours, theirs.detach().numpy(), rtol=1e-9, atol=1e-12, strict=True)


@pytest.mark.parametrize("name", LAYERS)
def test_a_layer_and_its_gradients(name, rng):
    module, shapes, settings, theirs = LAYERS[name]
    suffix = "_naive" if module is convolution else ""
    forward, backward = (getattr(module, f"{name}_{way}{suffix}") for way in ("forward", "backward"))
    arrays = [rng.normal(size=shape) for shape in shapes]
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    out, cache = forward(*arrays, *(dict(one) if isinstance(one, dict) else one for one in settings))
    assert_same(out, theirs(*tensors))
    dout = rng.normal(size=out.shape)
    theirs(*tensors).backward(torch.tensor(dout))
    gradients = backward(dout, cache) if len(arrays) > 1 else [backward(dout, cache)]
    for gradient, tensor in zip(gradients, tensors, strict=True):
        assert_same(gradient, tensor.grad)


def test_batch_norm_at_test_time(rng):
    x, (gamma, beta, mean, var) = rng.normal(size=(2, 3)), rng.uniform(1, 2, size=(4, 3))
    param = {"mode": "test", "eps": EPS, "running_mean": mean, "running_var": var}
    theirs = F.batch_norm(*map(torch.tensor, (x, mean, var, gamma, beta)), eps=EPS)
    assert_same(normalization.batchnorm_forward(x, gamma, beta, param)[0], theirs)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(layers.softmax_loss, F.cross_entropy), (layers.svm_loss, lambda x, y: x.shape[1] * F.multi_margin_loss(x, y))],
)
def test_a_loss(ours, theirs, rng):
    x, y = 2 * rng.normal(size=(6, 4)), rng.integers(4, size=6)
    scores = torch.tensor(x, requires_grad=True)
    loss = theirs(scores, torch.tensor(y))
    loss.backward()
    assert ours(x, y)[0] == pytest.approx(loss.item())
    assert_same(ours(x, y)[1], scores.grad)


@pytest.mark.parametrize(
    ("rule", "optimizer"),
    [
        (optimizers.sgd, lambda params: torch.optim.SGD(params, lr=0.01)),
        (optimizers.sgd_momentum, lambda params: torch.optim.SGD(params, lr=0.01, momentum=0.9)),
        (optimizers.rmsprop, torch.optim.RMSprop),
        (optimizers.adam, torch.optim.Adam),
    ],
)
def test_an_update_rule_over_many_steps(rule, optimizer, rng):
    w, config = rng.normal(size=(2, 3)), None
    tensor = torch.tensor(w, requires_grad=True)
    theirs = optimizer([tensor])
    for dw in rng.normal(size=(20, 2, 3)):
        w, config = rule(w, dw, config)
        tensor.grad = torch.tensor(dw)
        theirs.step()
        assert_same(w, tensor)
