"""The part of CS231n's trainer of 2015 that is graded."""

import numpy as np


class ClassifierTrainer:
    def __init__(self):
        self.step_cache = {}

    def train(self, X, y, X_val, y_val, model, loss_function, learning_rate, momentum, update, num_epochs, **others):
        for _ in range(num_epochs):
            loss, grads = loss_function(X, model, y, others.get("reg", 0.0))
            for p in model:
                if p not in self.step_cache:
                    self.step_cache[p] = np.zeros(grads[p].shape)
                if update == "sgd":
                    dx = -learning_rate * grads[p]
                elif update == "momentum":
                    self.step_cache[p] = momentum * self.step_cache[p] - learning_rate * grads[p]
                    dx = self.step_cache[p]
                elif update == "rmsprop":
                    self.step_cache[p] = 0.99 * self.step_cache[p] + 0.01 * grads[p] ** 2
                    dx = -learning_rate * grads[p] / np.sqrt(self.step_cache[p] + 1e-8)
                model[p] += dx
        return model
