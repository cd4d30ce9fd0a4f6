import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.linear_model import LogisticRegression

from reference.softmax import softmax_loss
from reference.svm import svm_loss
from reference.training import LinearClassifier, minibatches, train_linear_classifier

both = pytest.mark.parametrize("loss_fn", [svm_loss, softmax_loss])


@pytest.mark.parametrize("batch_size, sizes", [(10, [10, 10]), (8, [8, 8, 4]), (50, [20])])
def test_an_epoch_shuffles_every_sample_in_once(batch_size, sizes, rng):
    batches = minibatches(20, batch_size, rng)
    assert [len(batch) for batch in batches] == sizes
    indices = np.concatenate(batches).tolist()
    assert indices != sorted(indices) == list(range(20))


@both
def test_minibatch_gradients_average_to_the_full_gradient(loss_fn, batch, rng):
    W, X, y = batch
    total = sum(len(i) * loss_fn(W, X[i], y[i], 0.2)[1] for i in minibatches(len(X), 3, rng))
    assert_allclose(total / len(X), loss_fn(W, X, y, 0.2)[1])


@both
def test_a_full_batch_is_plain_gradient_descent(loss_fn, batch, rng):
    W, X, y = batch
    trained, losses = train_linear_classifier(loss_fn, W, X, y, 0.1, 0.2, len(X), 4, rng)
    assert len(losses) == 4
    for recorded in losses:
        loss, dW = loss_fn(W, X, y, 0.2)
        assert recorded == approx(loss)
        W = W - 0.1 * dW
    assert_allclose(trained, W)


def test_training_reshuffles_each_epoch_and_can_stop_inside_one(rng):
    seen = []

    def spy(W, X, y, reg):
        assert_array_equal(X[:, 0], y)
        seen.extend(y)
        return 0.0, 0 * W

    train_linear_classifier(spy, [[0]], np.arange(10)[:, None], np.arange(10), 1, 0, 4, 7, rng)
    assert len(seen) == 24 and seen[:10] != seen[10:20]
    assert sorted(seen[:10]) == sorted(seen[10:20]) == list(range(10))


def test_softmax_converges_to_scikit_learns_logistic_regression(rng):
    X, y, reg = rng.normal(size=(30, 4)), np.arange(30) % 3, 0.1
    W, _ = train_linear_classifier(softmax_loss, np.zeros((4, 3)), X, y, 0.8, reg, 30, 100, rng)
    model = LogisticRegression(C=1 / (2 * reg * len(X)), fit_intercept=False, tol=1e-8).fit(X, y)
    assert_allclose(W, model.coef_.T, atol=1e-5)


@both
def test_the_classifier_learns_classes_that_need_a_bias_far_from_the_origin(loss_fn, rng):
    y = np.arange(120) % 3
    X = 100 + 3.0 * y[:, None] + rng.normal(scale=0.2, size=(120, 2))
    model = LinearClassifier(loss_fn, lr=0.3, batch_size=20, num_steps=150).train(X[:90], y[:90], rng)
    assert_array_equal(model.predict(X[90:]), y[90:])
    assert model.losses[-1] < model.losses[0] / 5


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda rng: minibatches(5, 0, rng), "at least 1"),
        (lambda rng: train_linear_classifier(svm_loss, [[0]], [], [], 1, 0, 1, 1, rng), "some samples"),
        (lambda rng: LinearClassifier(svm_loss, 1).train([[0]], [0, 1], rng), "a label for each"),
        (lambda rng: LinearClassifier(svm_loss, 1).predict([[0]]), "before predicting"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.random.default_rng(0))
