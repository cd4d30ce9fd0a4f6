"""Axes and broadcasting."""


def sums_and_means(X):
    sums = X.sum(axis=1)  # The axis that is named disappears, so N is left.
    means = X.mean(axis=0)
    return sums, means


def best_columns(S):
    # argmax gives positions where max gives values, and it takes the first at a tie.
    return S.argmax(axis=1)


def normalize_rows(X):
    # Without keepdims the sums would be (N,), which lines up with the columns.
    sums = X.sum(axis=1, keepdims=True)
    return X / sums


def scale_and_shift(X, scale, shift):
    # A vector lines up with the last axis. That suits shift, but scale has to become a column.
    scaled = X * scale[:, None]
    return scaled + shift


def pairwise_differences(A, B):
    # (M, 1, D) and (1, N, D) are each repeated along their axis of length 1.
    return A[:, None, :] - B[None, :, :]


def two_products(A, B):
    entries = A * B
    dots = A @ B.T  # (N, D) @ (D, N): the lengths that touch must agree, and are summed away.
    return entries, dots
