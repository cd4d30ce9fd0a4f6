def squared_error(w, X, y):
    """Return the mean squared error of X @ w, and its gradient with respect to w."""
    raise NotImplementedError
