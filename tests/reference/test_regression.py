import pytest
from pytest import approx
from scipy.stats import linregress
from sklearn.metrics import mean_squared_error

from reference.optimization import numerical_gradient
from reference.regression import least_squares_line, mse_gradients, mse_loss, predict_line


def test_the_model_is_a_line():
    assert predict_line(2, -1, [0, 3]).tolist() == [-1, 5]


def test_the_loss_agrees_with_scikit_learn(rng):
    x, y = rng.normal(size=(2, 9))
    assert mse_loss(1.5, -2, x, y) == approx(mean_squared_error(y, 1.5 * x - 2))


def test_the_gradients_agree_with_finite_differences(rng):
    x, y = rng.normal(size=(2, 9))
    assert mse_gradients(1.5, -2, x, y) == approx(numerical_gradient(lambda p: mse_loss(*p, x, y), [1.5, -2]))


def test_least_squares_agrees_with_scipy_and_has_no_gradient(rng):
    x, y = rng.normal(3, size=(2, 9))
    m, b = least_squares_line(x, y)
    assert (m, b) == approx(linregress(x, y)[:2])
    assert mse_gradients(m, b, x, y) == approx((0, 0), abs=1e-10)


def test_a_vertical_line_has_no_slope():
    with pytest.raises(ValueError, match="different values"):
        least_squares_line([0.1, 0.1, 0.1], [1, 2, 3])
