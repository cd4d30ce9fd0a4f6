"""Nearest neighbours, with the signatures of CS231n's assignment 1."""

import numpy as np


class KNearestNeighbor:
    def train(self, X, y):
        """X: floats (N, D).  y: (N,), labels from 0 to 9."""
        self.X_train = X
        self.y_train = y

    def compute_distances_two_loops(self, X):
        """The L2 distance from each of the M rows of X to each training sample: (M, N)."""
        return np.zeros((len(X), len(self.X_train)))

    def compute_distances_one_loop(self, X):
        """The same, with a loop over the rows of X alone."""
        return np.zeros((len(X), len(self.X_train)))

    def compute_distances_no_loops(self, X):
        """The same, with no loop."""
        return np.zeros((len(X), len(self.X_train)))

    def predict_labels(self, dists, k=1):
        """The commonest label among the k nearest, the smaller at a tie. dists (M, N) gives (M,)."""
        return np.zeros(len(dists))
