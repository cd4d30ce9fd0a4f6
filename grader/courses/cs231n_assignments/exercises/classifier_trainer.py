"""The part of CS231n's trainer of 2015 that is graded."""

import numpy as np


class ClassifierTrainer:
    def __init__(self):
        self.step_cache = {}

    def train(self, X, y, X_val, y_val, model, loss_function, learning_rate, momentum, update, num_epochs, **others):
        """Change the model in place, by "momentum", or by "rmsprop" with a decay of 0.99 and an epsilon of 1e-8."""
        for _ in range(num_epochs):
            loss, grads = loss_function(X, model, y, others.get("reg", 0.0))
            for p in model:
                if p not in self.step_cache:
                    self.step_cache[p] = np.zeros(grads[p].shape)
                if update == "sgd":
                    dx = -learning_rate * grads[p]
                elif update == "momentum":
                    dx = np.zeros_like(grads[p])
                    # START OF YOUR CODE
                elif update == "rmsprop":
                    dx = np.zeros_like(grads[p])
                    # START OF YOUR CODE
                model[p] += dx
        return model
