import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy import special, stats

from reference.optimization import gradient_check
from reference.softmax import (
    cross_entropy,
    kl_divergence,
    likelihood,
    log_loss,
    log_loss_gradient,
    one_hot,
    softmax,
    softmax_loss,
)


@pytest.mark.parametrize("reg", [0, 3.5])
def test_agrees_with_scipy_and_finite_differences(batch, reg):
    W, X, y = batch
    loss, dW = softmax_loss(W, X, y, reg)
    assert loss == approx(-special.log_softmax(X @ W, axis=1)[range(len(y)), y].mean() + reg * (W**2).sum())
    assert gradient_check(lambda W: softmax_loss(W, X, y, reg)[0], W, dW) < 1e-8


def test_large_offsets_that_differ_between_rows_change_nothing(rng):
    scores, y = rng.uniform(-15, 15, size=(3, 5)), [0, 4, 2]
    shifted = scores + [[1e4], [-1e4], [0]]
    assert_allclose(softmax(shifted), special.softmax(scores, axis=1))
    assert_allclose(log_loss(shifted, y), log_loss(scores, y))


def test_syllabus_table(table):
    scores, y = table
    assert softmax(scores[0]).round(2).tolist() == [0.13, 0.87, 0.00]
    assert log_loss(scores, y).round(2).tolist() == [2.04, 0.08, 6.16]


def test_syllabus_figure_never_satisfied():
    scores, y = [[10, -2, 3], [20, -2, 3]], [0, 0]
    assert [f"{loss:.2e}" for loss in log_loss(scores, y)] == ["9.18e-04", "4.17e-08"]
    assert (log_loss_gradient(scores, y)[:, 0] < 0).all()


def test_syllabus_figure_equal_scores():
    assert log_loss(np.full((1, 10), 4.0), [3]).round(2).tolist() == [2.30]


@pytest.mark.parametrize("C", [2, 10])
def test_the_loss_starts_at_log_c(C, rng):
    W, X, y = 1e-6 * rng.normal(size=(5, C)), rng.normal(size=(8, 5)), rng.integers(C, size=8)
    assert softmax_loss(W, X, y, 0)[0] == approx(math.log(C), abs=1e-4)


def test_the_loss_runs_from_nearly_zero_to_unbounded():
    assert_allclose(log_loss([[100, 0], [0, 1e6]], [0, 0]), [math.exp(-100), 1e6])


def test_cross_entropy_is_log_likelihood_and_kl_from_one_hot(batch):
    W, X, y = batch
    probs = softmax(X @ W)
    expected = log_loss(X @ W, y).mean()
    assert cross_entropy(probs, y) == approx(expected)
    assert -math.log(likelihood(probs, y)) / len(y) == approx(expected)
    assert np.mean(list(map(kl_divergence, one_hot(y, 4), probs))) == approx(expected)


def test_kl_agrees_with_scipy_and_is_zero_only_for_equal_distributions(rng):
    p, q = rng.dirichlet(np.ones(5), size=2)
    assert kl_divergence(p, q) == approx(stats.entropy(p, q))
    assert kl_divergence(p, p) == 0 < kl_divergence(p, q)


@pytest.mark.filterwarnings("error")
def test_ruling_out_the_truth_costs_infinity():
    assert cross_entropy([[0, 1]], [0]) == kl_divergence([1, 0], [0, 1]) == math.inf
