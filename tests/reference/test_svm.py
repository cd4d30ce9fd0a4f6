import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from reference.optimization import gradient_check
from reference.svm import geometric_margin, hinge_gradient, hinge_loss, margins, svm_loss


def svm_by_loops(W, X, y, reg):
    loss, dW = 0.0, np.zeros_like(W)
    for x, true in zip(X, y, strict=True):
        for j in set(range(W.shape[1])) - {true}:
            violation = x @ W[:, j] - x @ W[:, true] + 1
            if violation > 0:
                loss += violation
                dW[:, j] += x
                dW[:, true] -= x
    return loss / len(X) + reg * sum(w * w for w in W.flat), dW / len(X) + 2 * reg * W


@pytest.mark.parametrize("reg", [0, 3.5])
def test_agrees_with_loops_and_finite_differences(batch, reg):
    W, X, y = batch
    loss, dW = svm_loss(W, X, y, reg)
    expected_loss, expected_dW = svm_by_loops(W, X, y, reg)
    assert loss == approx(expected_loss)
    assert_allclose(dW, expected_dW, atol=1e-12)
    assert gradient_check(lambda W: svm_loss(W, X, y, reg)[0], W, dW) < 1e-8


def test_syllabus_table(table):
    scores, y = table
    assert_allclose(margins(scores, y), [[0, 2.9, 0], [0, 0, 0], [6.3, 6.6, 0]])
    assert_allclose(hinge_loss(scores, y), [2.9, 0, 12.9])
    assert round(svm_loss(scores, np.eye(3), y, 0)[0], 2) == 5.27
    assert_array_equal(hinge_gradient(scores, y), [[-1, 1, 0], [0, 0, 0], [1, 1, -2]])


def test_syllabus_figure_satisfied_past_the_margin():
    assert hinge_loss([[10, -2, 3], [20, -2, 3]], [0, 0]).tolist() == [0, 0]


def test_syllabus_figure_equal_scores():
    assert hinge_loss(np.full((1, 10), 4.0), [3]).tolist() == [9]


@pytest.mark.parametrize("C", [2, 10])
def test_the_loss_starts_at_c_minus_one(C, rng):
    W, X, y = 1e-6 * rng.normal(size=(5, C)), rng.normal(size=(8, 5)), rng.integers(C, size=8)
    assert svm_loss(W, X, y, 0)[0] == approx(C - 1, abs=1e-3)


def test_the_loss_is_unbounded():
    assert hinge_loss([[0, 1e12]], [0]).tolist() == [1e12 + 1]


def test_a_margin_of_exactly_zero_is_no_violation():
    assert hinge_gradient([[1, 0]], [0]).tolist() == [[0, 0]]


def test_counting_the_true_class_adds_one(batch):
    W, X, y = batch
    scores = X @ W
    with_true = [sum(max(0, s - row[true] + 1) for s in row) for row, true in zip(scores, y, strict=True)]
    assert_allclose(with_true, hinge_loss(scores, y) + 1)


def test_a_mean_over_classes_only_rescales_the_data_term(batch):
    W, X, y = batch
    C = W.shape[1]
    assert margins(X @ W, y).mean() + 0.3 * (W**2).sum() == approx(svm_loss(W, X, y, 0.3 * C)[0] / C)


def test_zero_loss_at_w_is_zero_at_2w_and_the_penalty_prefers_w(batch):
    W, X, _ = batch
    y, ranked = (X @ W).argmax(axis=1), np.sort(X @ W)
    W = 1.01 * W / (ranked[:, -1] - ranked[:, -2]).min()
    assert svm_loss(W, X, y, 0)[0] == svm_loss(2 * W, X, y, 0)[0] == 0 < svm_loss(W / 2, X, y, 0)[0]
    assert svm_loss(2 * W, X, y, 0.1)[0] == approx(4 * svm_loss(W, X, y, 0.1)[0])


def test_the_hinge_reaches_zero_at_the_geometric_margin():
    W, direction = np.array([[3, 0], [4, 0]]), np.array([0.6, 0.8])
    points = np.outer([0.5, 1], geometric_margin([3, 4]) * direction)
    assert hinge_loss(points @ W, [0, 0]) == approx([0.5, 0])


def test_smaller_weights_have_a_wider_margin():
    assert [geometric_margin(w) for w in ([6, 8], [3, 4], [0, 0])] == [0.1, 0.2, np.inf]
