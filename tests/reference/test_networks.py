import numpy as np
import pytest

from reference import networks
from reference.optimization import numerical_gradient


def random_params(rng, widths, norm=None):
    params = {name: rng.normal(size=values.shape) for name, values in networks.init_params(widths, 1.0).items()}
    for i, width in enumerate(widths[1:-1] if norm else [], start=1):
        params |= {f"gamma{i}": rng.normal(size=width), f"beta{i}": rng.normal(size=width)}
    return params


def assert_gradients(loss_and_grads, params):
    grads = loss_and_grads(params)[1]
    assert grads.keys() == params.keys()
    for name, values in params.items():
        numerical = numerical_gradient(lambda new, name=name: loss_and_grads(params | {name: new})[0], values)
        np.testing.assert_allclose(grads[name], numerical, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("norm", [None, "batchnorm", "layernorm"])
def test_a_deep_network_has_the_gradients_of_its_loss(rng, norm):
    X, y, masks = rng.normal(size=(6, 1, 2)), rng.integers(3, size=6), 2.0 * (rng.random((6, 5)) < 0.7)

    def loss_and_grads(params):
        modes = [{"mode": "train"}, {"mode": "train"}]
        return networks.network_loss(params, X, y, 0.3, norm, modes, lambda shape: masks[:, : shape[1]])

    assert_gradients(loss_and_grads, random_params(rng, [2, 4, 5, 3], norm))


def test_a_convolutional_network_has_the_gradients_of_its_loss(rng):
    params = random_params(rng, [1, 2, 3, 4]) | {"W1": rng.normal(size=(2, 1, 3, 3)), "W2": rng.normal(size=(4, 3))}
    X, y = rng.normal(size=(2, 1, 2, 4)), np.array([3, 1])
    assert_gradients(lambda params: networks.conv_network(params, X, y, 0.3)[1:], params)


def test_the_example_of_the_stub():
    net = networks.TwoLayerNet(1, 2, 2, reg=0.5)
    net.params |= {"W1": np.array([[1.0, -1.0]]), "W2": np.eye(2)}
    loss, grads = net.loss(np.array([[2.0]]), np.array([0]))
    assert net.loss(np.array([[2.0]])).tolist() == [[2, 0]]
    assert loss == pytest.approx(np.log(1 + np.exp(-2)) + 0.5 * 0.5 * 4)
    assert grads["b2"].round(3).tolist() == [-0.119, 0.119]


def test_hes_start_keeps_the_signal_through_many_layers(rng):
    x = rng.normal(size=(50, 400))
    for _layer in range(8):
        x = np.maximum(0, x @ networks.init_weights(400, 400, rng))
    assert 0.3 < np.mean(x**2) < 3


def test_a_gradient_check_tells_right_from_wrong():
    params, grads = {"w": np.array([3.0]), "b": np.array([1.0, 2.0])}, {"w": np.array([2.0]), "b": np.ones(2)}
    errors = networks.gradient_errors(lambda p: (p["w"] ** 2).sum() + p["b"].sum(), params, grads)
    assert errors == pytest.approx({"w": 0.5, "b": 0}, abs=1e-9)


def test_training_learns_xor(rng):
    X, y = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([0, 1, 1, 0])
    net = networks.FullyConnectedNet([20], 2, 2)
    net.params |= {"W1": networks.init_weights(2, 20, rng), "W2": networks.init_weights(20, 2, rng)}
    assert len(networks.train_network(net, X, y, 0.2, 0.99, batch_size=3, num_epochs=60)) == 120
    assert net.loss(X).argmax(axis=1).tolist() == y.tolist()
