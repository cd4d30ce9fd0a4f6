import pytest
from pytest import approx

from reference.optimization import gradient_check
from reference.regularization import l1_penalty, l2_penalty


@pytest.mark.parametrize("penalty, power", [(l1_penalty, 1), (l2_penalty, 2)])
def test_agrees_with_a_loop_and_finite_differences(penalty, power, rng):
    W = rng.normal(size=(3, 4))
    value, dW = penalty(W, 0.7)
    assert value == approx(0.7 * sum(abs(w) ** power for w in W.flat))
    assert gradient_check(lambda W: penalty(W, 0.7)[0], W, dW) < 1e-8


def test_l1_has_slope_zero_at_zero():
    assert l1_penalty([-3, 0, 5], 2)[1].tolist() == [-2, 0, 2]


def test_of_two_equal_fits_l2_prefers_the_spread_one_and_l1_the_sparse_one():
    sparse, spread = [0, 2.5], [1, 2]  # both score 5 on x = (1, 2)
    assert l2_penalty(spread, 1)[0] < l2_penalty(sparse, 1)[0]
    assert l1_penalty(sparse, 1)[0] < l1_penalty(spread, 1)[0]
