def squared_hinge(scores, y):
    """For each sample, the sum over j != y of max(0, s_j - s_y + 1)^2. scores (N, C) and y (N,) give (N,)."""
    raise NotImplementedError


def slope(f, x, h):
    """The slope of f between x - h and x + h."""
    raise NotImplementedError
