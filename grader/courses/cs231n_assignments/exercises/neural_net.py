"""A two-layer network that calls no layers, with the signatures of CS231n's editions until 2020."""

import numpy as np


class TwoLayerNet:
    def __init__(self, input_size, hidden_size, output_size, std=1e-4):
        self.params = {
            "W1": std * np.random.randn(input_size, hidden_size),
            "b1": np.zeros(hidden_size),
            "W2": std * np.random.randn(hidden_size, output_size),
            "b2": np.zeros(output_size),
        }

    def loss(self, X, y=None, reg=0.0):
        """Returns the scores if y is None, and otherwise (loss, grads), with the keys of params."""
        W1, b1 = self.params["W1"], self.params["b1"]
        W2, b2 = self.params["W2"], self.params["b2"]
        N, D = X.shape
        scores = None
        # START OF YOUR CODE
        if y is None:
            return scores
        loss = None
        # START OF YOUR CODE
        grads = {}
        # START OF YOUR CODE
        return loss, grads

    def train(
        self,
        X,
        y,
        X_val,
        y_val,
        learning_rate=1e-3,
        learning_rate_decay=0.95,
        reg=5e-6,
        num_iters=100,
        batch_size=200,
        verbose=False,
    ):
        """Take num_iters steps of gradient descent on all of params, each on a random batch."""
        steps_in_an_epoch = max(len(X) // batch_size, 1)
        history = {"loss_history": [], "train_acc_history": [], "val_acc_history": []}
        for step in range(num_iters):
            X_batch, y_batch = None, None  # draw batch_size samples here
            loss, grads = self.loss(X_batch, y=y_batch, reg=reg)
            history["loss_history"].append(loss)
            # take the step here
            if step % steps_in_an_epoch == 0:
                history["train_acc_history"].append((self.predict(X_batch) == y_batch).mean())
                history["val_acc_history"].append((self.predict(X_val) == y_val).mean())
                learning_rate *= learning_rate_decay
        return history

    def predict(self, X):
        """The class with the highest score. X (N, D) gives (N,)."""
        y_pred = None
        # START OF YOUR CODE
        return y_pred


def two_layer_net(X, model, y=None, reg=0.0):
    """In 2015 the loss was a function, with the parameters in model. The penalty is 0.5 * reg * sum(W²)."""
    W1, b1, W2, b2 = model["W1"], model["b1"], model["W2"], model["b2"]
    scores = None
    # START OF YOUR CODE
    if y is None:
        return scores
    loss, grads = None, {}
    # START OF YOUR CODE
    return loss, grads
