import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.optimize import rosen, rosen_der

from reference.optimization import fit_line, gd_step, gradient_check, numerical_gradient, random_search


def bowl(W):
    return float(((W - 1) ** 2).sum())


def test_random_search_keeps_the_best_of_its_standard_normal_tries():
    tries = np.random.default_rng(0).standard_normal((25, 2, 3))
    W, loss = random_search(bowl, (2, 3), 25, np.random.default_rng(0))
    assert loss == bowl(W) == min(map(bowl, tries))


def test_random_search_works_in_one_dimension_and_fails_in_a_hundred(rng):
    assert random_search(bowl, (1,), 300, rng)[1] < 0.01
    assert random_search(bowl, (100,), 300, rng)[1] > bowl(np.zeros(100))


def test_random_search_needs_a_try():
    with pytest.raises(ValueError, match="at least 1"):
        random_search(bowl, (1,), 0, np.random.default_rng(0))


def test_the_numerical_gradient_agrees_with_a_known_one(rng):
    x = rng.normal(size=(2, 3))
    assert_allclose(numerical_gradient(lambda x: rosen(x.ravel()), x), rosen_der(x.ravel()).reshape(2, 3), 1e-6)


def test_differences_are_central_and_use_h():
    # For x^3 a central difference is 3 x^2 + h^2; a forward one would add 3 x h.
    assert numerical_gradient(lambda x: (x**3).sum(), [2], 0.5).tolist() == [12.25]


def test_the_gradient_check_tells_right_from_wrong(rng):
    x = rng.normal(size=4)
    assert gradient_check(rosen, x, rosen_der(x)) < 1e-8
    assert gradient_check(rosen, x, rosen_der(x) / 2) == approx(1 / 3)
    assert gradient_check(rosen, x, -rosen_der(x)) == approx(1)
    assert np.isnan(gradient_check(rosen, x, x * np.nan))


def test_the_gradient_check_accepts_a_flat_function():
    assert gradient_check(lambda x: 3.0, [1, 2], [0, 0]) == 0


def test_the_gradient_check_refuses_to_broadcast():
    with pytest.raises(ValueError, match="shape"):
        gradient_check(np.sum, np.ones((2, 3)), np.ones(3))


def test_a_step_goes_against_the_gradient():
    assert_array_equal(gd_step([[1, 2]], [[4, -2]], 0.5), [[-1, 3]])


def test_fit_line_starts_at_zero_and_moves_both_parameters_at_once():
    assert fit_line([1, 2], [2, 4], 0.1, 0) == (0, 0)
    assert fit_line([1, 2], [2, 4], 0.1, 1) == approx((1.0, 0.6))


def test_fit_line_converges_to_least_squares(rng):
    x, y = rng.normal(size=(2, 30))
    assert fit_line(x, y, 0.2, 200) == approx(np.polyfit(x, y, 1))


def test_a_small_learning_rate_crawls_and_a_large_one_diverges():
    slopes = [fit_line([-1, 1], [-3, 3], lr, 40)[0] for lr in (0.001, 0.3, 1.1)]
    assert 0 < slopes[0] < 0.3 and slopes[1] == approx(3) and abs(slopes[2]) > 1000
