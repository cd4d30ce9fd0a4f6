"""Training.

The loss is a mean over all N training samples, and so is its gradient. With 50,000 images, that is a lot of
work for one small step. But a mean can be estimated from a sample: the gradient of a few hundred images, chosen
at random, is right on average and costs a fraction as much. Such a sample is a *minibatch*, and gradient
descent on minibatches is *stochastic gradient descent* (SGD). Its steps are noisy, so the loss wobbles on its
way down, but it takes hundreds of them for the price of one exact step.

The batches have to be random. Data is often stored class by class, and a batch of cats alone would teach the
classifier that everything is a cat. A common way is to shuffle the data and deal it out in batches. One such
pass is an *epoch*, and the next one shuffles anew.

The training loop needs to know nothing about the loss, except how to call it. Hand it svm_loss and it trains an
SVM; hand it softmax_loss and it trains a softmax classifier.

NumPy for this chapter: with `rng = np.random.default_rng(seed)`, `rng.permutation(n)` gives 0 to n - 1 in a
random order, and `rng.choice(n, size)` draws from them with replacement. `X[indices]` picks those rows of X.
"""

import numpy as np


def minibatches(n, batch_size, rng):
    """The batches of one epoch: the indices 0 to n - 1, shuffled, and then cut into pieces.

    n: the number of samples, 1 or more.  batch_size: 1 or more, perhaps above n.  rng: a NumPy random generator.
    Returns a list of batches, each an array (or a list) of integers.

    Every index appears exactly once. Every batch holds batch_size of them, except that the last is shorter if
    fewer are left. No batch is empty. Draw from rng alone, not from np.random, so that the same seed gives the
    same batches and a second call gives new ones. Which order you get from it is not graded.

    Example: n = 5 and batch_size = 2 might give [[3, 0], [4, 1], [2]].
    """
    raise NotImplementedError  # replace this line with your code


def train_linear_classifier(loss_fn, W, X, y, lr, reg, batch_size, num_steps, rng):
    """The weights after num_steps steps of SGD from W, and the loss at each step. One step is:

        choose a random batch of samples, each with its own label
        loss, dW = loss_fn(W, X_batch, y_batch, reg)
        new W = W - lr * dW

    loss_fn: a function like svm_loss, which takes care of the mean and the penalty.  W: floats (D, C).
    X: floats (N, D).  y: integers (N,).  lr: a float above 0.  reg: a float, 0 or more.
    batch_size: from 1 to N.  num_steps: an integer, 0 or more.  rng: a NumPy random generator.
    Returns (W, losses): floats (D, C), and a list or array of num_steps numbers, each the loss of a batch before
    its step.  Leave the arguments unchanged.

    num_steps counts batches, not epochs. Either draw batch_size samples afresh for each step, with or without
    replacement, or go through epochs, each shuffled anew, whose last batch may be short: you may use your
    minibatches, and `from optimization import gd_step`. Every sample must have the same chance. Draw from rng alone.

    So that your draws do not affect the result, the grader's loss_fn only takes note of the batch and of reg,
    and returns loss = sum((W - 1)^2) and dW = 2(W - 1).

    Example: with that loss_fn, W = [[3]], lr = 0.25 and num_steps = 2 give W = [[1.5]] and losses = [4, 1].
    """
    raise NotImplementedError  # replace this line with your code
