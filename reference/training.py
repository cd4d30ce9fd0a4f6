"""Stochastic gradient descent: a small random batch gives a cheap, unbiased estimate of the gradient."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Floats, Ints, LossFunction, floats, ints
from reference.linear import bias_trick, linear_predict
from reference.optimization import gd_step


def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[Ints]:
    """One epoch: the indices 0..n-1, shuffled and cut into batches, of which the last may be short."""
    if batch_size < 1:
        raise ValueError(f"batch_size must be at least 1, got {batch_size}")
    order = ints(rng.permutation(n))
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]


def train_linear_classifier(
    loss_fn: LossFunction,
    W: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    lr: float,
    reg: float,
    batch_size: int,
    num_steps: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """SGD from W, one step per minibatch, shuffling anew each epoch. W (D, C), X (N, D), y (N,).

    Gives the final W and each batch's loss before its step, (num_steps,).
    """
    W, X, y = floats(W).copy(), np.asarray(X), ints(y)
    if len(X) != len(y) or len(X) == 0:
        raise ValueError(f"need some samples and a label for each, got {len(X)} and {len(y)}")
    losses: list[float] = []
    while len(losses) < num_steps:
        for batch in minibatches(len(X), batch_size, rng)[: num_steps - len(losses)]:
            loss, dW = loss_fn(W, floats(X[batch]), y[batch], reg)
            W = gd_step(W, dW, lr)
            losses.append(loss)
    return W, floats(losses)


class LinearClassifier:
    """Scores X @ W + b, learnt with svm_loss or softmax_loss. Training is slow and prediction is cheap.

    >>> from reference.svm import svm_loss
    >>> model = LinearClassifier(svm_loss, lr=0.1)
    >>> model.train([[0, 0], [9, 9]], [0, 1], np.random.default_rng(0)).predict([[8, 7]])
    array([1])
    """

    def __init__(
        self, loss_fn: LossFunction, lr: float, reg: float = 0.0, batch_size: int = 200, num_steps: int = 1500
    ) -> None:
        self.loss_fn, self.lr, self.reg = loss_fn, lr, reg
        self.batch_size, self.num_steps = batch_size, num_steps
        self.W, self.b, self.losses = floats([[]]), floats([]), floats([])

    def train(self, X: ArrayLike, y: ArrayLike, rng: np.random.Generator) -> LinearClassifier:
        """Set W, b and losses by SGD from zero, on centred data with the bias trick. X (N, D), y (N,)."""
        X, y = floats(X), ints(y)
        mean, num_classes = X.mean(axis=0), int(y.max()) + 1
        X1, W1 = bias_trick(X - mean, np.zeros((X.shape[1], num_classes)), np.zeros(num_classes))
        W1, self.losses = train_linear_classifier(
            self.loss_fn, W1, X1, y, self.lr, self.reg, self.batch_size, self.num_steps, rng
        )
        # (x - mean) @ W + b = x @ W + (b - mean @ W), so the model applies to images as they come.
        self.W, self.b = W1[:-1], W1[-1] - mean @ W1[:-1]
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The class with the highest score. The training set is no longer needed. (M, D) -> (M,)."""
        if self.b.size == 0:
            raise ValueError("train the classifier before predicting")
        return linear_predict(X, self.W, self.b)
