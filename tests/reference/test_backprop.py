import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from reference.backprop import (
    Value,
    add_backward,
    graph_backward,
    linear_backward,
    max_backward,
    multiply_backward,
)
from reference.optimization import gradient_check, numerical_gradient
from reference.softmax import softmax_loss


@pytest.mark.parametrize("backward, gate", [(add_backward, sum), (multiply_backward, np.prod), (max_backward, max)])
@pytest.mark.parametrize("inputs", [(2, -3), (-3, 2)])
def test_gates_agree_with_finite_differences(backward, gate, inputs):
    assert backward(1.5, *inputs) == approx(numerical_gradient(lambda p: 1.5 * gate(p), inputs))


def test_a_tied_max_routes_the_gradient_once():
    assert max_backward(3, 1, 1) == (3, 0)


def test_the_graph_agrees_with_finite_differences(rng):
    def f(p):
        x, y, z, w = p
        return (x * y + max(z, w)) * x

    for point in rng.normal(size=(10, 4)):
        assert gradient_check(f, point, graph_backward(*point)) < 1e-8


def test_the_linear_layer_agrees_with_finite_differences(batch, rng):
    (W, X, _), b, dS = batch, rng.normal(size=4), rng.normal(size=(7, 4))
    dX, dW, db = linear_backward(dS, X, W)
    assert gradient_check(lambda X: (dS * (X @ W + b)).sum(), X, dX) < 1e-8
    assert gradient_check(lambda W: (dS * (X @ W + b)).sum(), W, dW) < 1e-8
    assert gradient_check(lambda b: (dS * (X @ W + b)).sum(), b, db) < 1e-8


EXPRESSIONS = {
    "arithmetic": lambda a, b: (a + b) * (a - b) / b,
    "numbers on the right": lambda a, b: (a + 2) * 3 - (b - 5) / 4,
    "numbers on the left": lambda a, b: (2 + a) * (5 - b) + 3 * a + 4 / b,
    "numpy numbers": lambda a, b: np.float64(2) * a - b * np.int64(3),
    "powers": lambda a, b: (-a) ** 3 + b**-0.5 + a**0 + 2**b,
    "one value on both sides": lambda a, b: a * a + (b + b) - a / a,
    "a fork of unequal depth": lambda a, b: (c := a * b) + (c * c + a) * c,
}


@pytest.mark.parametrize("f", EXPRESSIONS.values(), ids=EXPRESSIONS)
def test_values_agree_with_floats_and_finite_differences(f, rng):
    point = rng.uniform(0.5, 2, size=2)
    a, b = map(Value, point)
    out = f(a, b)
    out.backward()
    assert out.data == approx(f(*point))
    assert gradient_check(lambda p: f(*p), point, [a.grad, b.grad]) < 1e-8


@pytest.mark.parametrize("x, data, grad", [(2, 6, 3), (-2, 0, 0), (0, 0, 0)])
def test_relu(x, data, grad):
    x = Value(x)
    out = 3 * x.relu()
    out.backward()
    assert (out.data, x.grad) == (data, grad)


def test_powers_of_zero():
    x = Value(0)
    (x**0 + x**1 + x**2).backward()
    assert x.grad == 1


def test_autograd_rediscovers_the_softmax_gradient(batch):
    W, X, y = batch
    weights = np.array([[Value(w) for w in row] for row in W])
    losses = [sum(s.exp() for s in row).log() - row[true] for row, true in zip(X @ weights, y, strict=True)]
    loss = sum(losses) / len(X)
    loss.backward()
    expected_loss, dW = softmax_loss(W, X, y, 0)
    assert loss.data == approx(expected_loss)
    assert_allclose([[w.grad for w in row] for row in weights], dW)


def test_a_graph_deeper_than_the_stack():
    x, depth = Value(1), 3 * sys.getrecursionlimit()
    sum([x] * depth).backward()
    assert x.grad == depth


def test_repeated_forks_take_linear_time():
    x = out = Value(1)
    for _ in range(100):
        out = out + out
    out.backward()
    assert x.grad == 2.0**100


def test_a_second_backward_replaces_the_first():
    x = Value(3)
    out = 2 * (x * x)
    out.backward()
    out.backward()
    assert repr(x) == "Value(data=3.0, grad=12.0)"
