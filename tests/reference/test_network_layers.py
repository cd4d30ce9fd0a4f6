"""Each forward pass is held against its definition, written out, and each backward pass against finite differences."""

import numpy as np
import pytest
import scipy.signal
import scipy.special
import scipy.stats

from reference import convolution, layers, normalization, optimizers
from reference.optimization import numerical_gradient

POOL = {"pool_height": 3, "pool_width": 2, "stride": 1}
TRAINING = {"mode": "train", "eps": 0.1}
LAYERS = {
    "affine": (layers, [(3, 2, 2), (4, 5), (5,)], []),
    "relu": (layers, [(3, 4)], []),
    "sigmoid": (layers, [(3, 4)], []),
    "batchnorm": (normalization, [(5, 3), (3,), (3,)], [TRAINING]),
    "layernorm": (normalization, [(3, 5), (5,), (5,)], [TRAINING]),
    "spatial_batchnorm": (normalization, [(2, 3, 2, 4), (3,), (3,)], [TRAINING]),
    "spatial_groupnorm": (normalization, [(2, 6, 1, 3), (1, 6, 1, 1), (1, 6, 1, 1)], [2, TRAINING]),
    "dropout": (normalization, [(4, 5)], [{"mode": "train", "p": 0.3, "seed": 1}]),
    "conv": (convolution, [(2, 2, 3, 4), (3, 2, 3, 2), (3,)], [{"stride": 2, "pad": 1}]),
    "max_pool": (convolution, [(2, 2, 4, 5)], [POOL]),
}


@pytest.mark.parametrize("name", LAYERS)
def test_a_backward_pass_is_the_gradient_of_its_forward_pass(name, rng):
    module, shapes, settings = LAYERS[name]
    suffix = "_naive" if module is convolution else ""
    forward, backward = (getattr(module, f"{name}_{way}{suffix}") for way in ("forward", "backward"))
    arrays = [rng.normal(size=shape) for shape in shapes]

    def run(arrays):
        return forward(*arrays, *(dict(one) if isinstance(one, dict) else one for one in settings))

    out, cache = run(arrays)
    dout = rng.normal(size=out.shape)
    gradients = backward(dout, cache) if len(arrays) > 1 else [backward(dout, cache)]
    for at, gradient in enumerate(gradients):

        def total(array, at=at):
            return (run([*arrays[:at], array, *arrays[at + 1 :]])[0] * dout).sum()

        assert gradient.shape == shapes[at]
        np.testing.assert_allclose(gradient, numerical_gradient(total, arrays[at]), atol=1e-7)


@pytest.mark.parametrize(("loss", "expected"), [(layers.svm_loss, 5.27), (layers.softmax_loss, 2.76)])
def test_the_losses_of_scores(loss, expected, table):
    x, y = map(np.array, table)
    assert loss(x, y)[0] == pytest.approx(expected, abs=0.005)
    np.testing.assert_allclose(loss(x, y)[1], numerical_gradient(lambda x: loss(x, y)[0], x), atol=1e-8)


def test_affine_and_the_activations(rng):
    x, w, b = rng.normal(size=(3, 2, 4)), rng.normal(size=(8, 5)), rng.normal(size=5)
    np.testing.assert_allclose(layers.affine_forward(x, w, b)[0], np.tensordot(x, w.reshape(2, 4, 5)) + b)
    np.testing.assert_array_equal(layers.relu_forward(x)[0], (x + np.abs(x)) / 2)
    np.testing.assert_allclose(layers.sigmoid_forward(400 * x)[0], scipy.special.expit(400 * x), atol=1e-300)


def test_each_norm_standardizes_its_own_numbers(rng):
    x, gamma, beta = rng.normal(3, 2, size=(3, 4, 2, 5)), rng.normal(size=(4, 1, 1)), rng.normal(size=(4, 1, 1))
    rows, vectors, param = x[:, :, 0, 0], (gamma.ravel(), beta.ravel()), {"mode": "train", "eps": 0.0}
    for forward, axis in ((normalization.batchnorm_forward, 0), (normalization.layernorm_forward, 1)):
        expected = vectors[0] * scipy.stats.zscore(rows, axis) + vectors[1]
        np.testing.assert_allclose(forward(rows, *vectors, dict(param))[0], expected)
    channels = np.stack([scipy.stats.zscore(x[:, c], None) for c in range(4)], axis=1)
    np.testing.assert_allclose(normalization.spatial_batchnorm_forward(x, *vectors, param)[0], gamma * channels + beta)
    groups = np.array([[*scipy.stats.zscore(image[:2], None), *scipy.stats.zscore(image[2:], None)] for image in x])
    np.testing.assert_allclose(normalization.spatial_groupnorm_forward(x, *vectors, 2, param)[0], gamma * groups + beta)


def test_the_running_averages_approach_a_batch_that_repeats(rng):
    x, gamma, beta, param = rng.normal(3, 2, size=(6, 2)), np.full(2, 2.0), np.ones(2), {"mode": "train"}
    normalization.batchnorm_forward(x, gamma, beta, param)
    np.testing.assert_allclose(param["running_var"], 0.1 * x.var(axis=0))
    for _step in range(300):
        out, _cache = normalization.batchnorm_forward(x, gamma, beta, param)
    alone, _cache = normalization.batchnorm_forward(x[:1], gamma, beta, {**param, "mode": "test"})
    np.testing.assert_allclose(alone, out[:1])


def test_dropout_keeps_the_mean():
    x = np.ones((200, 200))
    out, _mask = normalization.dropout_forward(x, {"mode": "train", "p": 0.25, "seed": 0})
    assert set(out.flat) == {0, 4} and out.mean() == pytest.approx(1, abs=0.05)
    np.testing.assert_array_equal(normalization.dropout_forward(x, {"mode": "test", "p": 0.25})[0], x)


@pytest.mark.parametrize(("stride", "pad"), [(1, 0), (2, 1), (3, 2)])
def test_convolution_is_a_correlation(stride, pad, rng):
    x, w, b = rng.normal(size=(2, 3, 5, 6)), rng.normal(size=(4, 3, 3, 2)), rng.normal(size=4)
    padded = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)])
    every_place = np.array([[scipy.signal.correlate(image, f, "valid")[0] for f in w] for image in padded])
    out, _cache = convolution.conv_forward_naive(x, w, b, {"stride": stride, "pad": pad})
    np.testing.assert_allclose(out, every_place[:, :, ::stride, ::stride] + b[:, None, None])


def test_pooling_takes_each_window_s_maximum(rng):
    x = rng.normal(size=(2, 3, 7, 6))
    windows = np.lib.stride_tricks.sliding_window_view(x, (3, 2), axis=(2, 3))[:, :, ::2, ::2]
    out, _cache = convolution.max_pool_forward_naive(x, {**POOL, "stride": 2})
    np.testing.assert_array_equal(out, windows.max(axis=(4, 5)))


def test_the_receptive_field_is_the_span_that_one_output_reaches(rng):
    kernels, strides, reached = rng.integers(1, 6, size=4), rng.integers(1, 4, size=4), {0}
    for kernel, stride in zip(kernels[::-1], strides[::-1], strict=True):
        reached = {place * stride + offset for place in reached for offset in range(kernel)}
    assert convolution.receptive_field(kernels, strides) == max(reached) + 1


@pytest.mark.parametrize(
    ("rule", "length"),
    [
        (optimizers.sgd, lambda t: 0.01 * 3),
        (optimizers.sgd_momentum, lambda t: 0.01 * 3 * (1 - 0.9**t) / (1 - 0.9)),
        (optimizers.rmsprop, lambda t: 0.01 / (1 - 0.99**t) ** 0.5),
        (optimizers.adam, lambda t: 0.001),
    ],
)
def test_the_steps_under_a_steady_gradient_have_a_closed_form(rule, length):
    w, config = np.zeros(2), None
    for t in range(1, 30):
        next_w, config = rule(w, np.array([3.0, -3.0]), config)
        np.testing.assert_allclose(next_w - w, [-length(t), length(t)], rtol=1e-6)
        w = next_w
