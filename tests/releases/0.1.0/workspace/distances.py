def l2_distances(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)
