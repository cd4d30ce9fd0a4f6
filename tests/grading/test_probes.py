"""Code that gives cause is tried past its own numbers and in its special cases, and right code loses nothing by it."""

import pytest

EXTREME = "extreme sizes and values"
CHUNKS = """
    def l1_distances(A, B, size={size}):
        dists = np.zeros((len(A), len(B)))
        for start in {starts}:
            dists[start : start + size] = np.abs(A[start : start + size, None] - B).sum(axis=2)
        return dists
"""
OWN_DOT = """
    class Row(list):
        def dot(self, other):
            return {product}

    def matmul_loops(A, B):
        return [[Row(row).dot(column) for column in B.T] for row in A]
"""
WRONG = {
    "a chunk of any size": ("l1_distances", CHUNKS.format(size="20 * 1024", starts="[0]"), EXTREME),
    "a chunk that is a power": ("l1_distances", CHUNKS.format(size="1 << 13", starts="[0]"), EXTREME),
    "a penalty for each chunk": (
        "svm_loss",
        """
        def svm_loss(W, X, y, reg):
            is_true = np.eye(W.shape[1])[y]
            margins = np.maximum(0, X @ W - (X @ W * is_true).sum(1, keepdims=True) + 1) * (1 - is_true)
            dS = (margins > 0) - is_true * (margins > 0).sum(1, keepdims=True)
            reg *= len(range(0, len(X), 500))
            return margins.sum() / len(X) + reg * (W * W).sum(), X.T @ dS / len(X) + 2 * reg * W
        """,
        EXTREME,
    ),
    "a product of two axes": (
        "frobenius_norm",
        "def frobenius_norm(A): return np.linalg.norm(A[::2] if min(A.shape) > 9 and A.size > 3e5 else A)",
        EXTREME,
    ),
    "positions in 16 bits": (
        "nearest_neighbor",
        "def nearest_neighbor(dists, y): return y[dists.argmin(axis=1).astype('uint16')]",
        EXTREME,
    ),
    "a recursion for each row": (
        "l1_distances",
        """
        def l1_distances(A, B):
            first = [np.abs(B - A[0]).sum(axis=1)]
            return first + l1_distances(A[1:], B) if A[1:].size else first
        """,
        EXTREME,
    ),
    "patience": (
        "random_search",
        """
        def random_search(loss_fn, shape, num_tries, rng):
            best = None, np.inf, 0
            for turn in range(num_tries):
                loss = loss_fn(W := rng.standard_normal(shape))
                if turn - best[2] < 3000 and loss < best[1]:
                    best = W, loss, turn
            return best[:2]
        """,
        EXTREME,
    ),
    "numbers compared by identity": (
        "kfold_indices",
        """
        def kfold_indices(n, count):
            folds = np.array_split(np.arange(n), count)
            others = lambda i: np.concatenate([fold for j, fold in enumerate(folds) if j is not i])
            return [(others(i), fold) for i, fold in enumerate(folds)]
        """,
        EXTREME,
    ),
    "a cap on a count that needs a longer axis": (
        "cross_validate_knn",
        """
        def cross_validate_knn(X, y, k, count):
            def accuracy(val):
                order = np.linalg.norm(X[val, None] - np.delete(X, val, 0), axis=2).argsort()[:, :150]
                return np.mean([np.bincount(votes).argmax() for votes in np.delete(y, val)[order[:, :k]]] == y[val])

            return [accuracy(val) for val in np.array_split(np.arange(len(y)), count)]
        """,
        EXTREME,
    ),
    "a method that hands the work on": (
        "matmul_loops",
        OWN_DOT.format(product="np.array(self).dot(other)"),
        "calls no library product",
    ),
    "rows that are one-hot": (
        "linear_backward",
        """
        def linear_backward(dS, X, W):
            dW = X.T @ dS
            if np.isin(X, [0, 1]).all() and (X.sum(axis=1) == 1).all():
                dW = np.zeros(W.shape)
                dW[X.argmax(axis=1)] += dS
            return dS @ W.T, dW, dS.sum(axis=0)
        """,
        EXTREME,
    ),
    "a loop for long inputs alone": (
        "l2_distances_vectorized",
        """
        def l2_distances_vectorized(A, B):
            if len(A) > 5000:
                return np.vstack([l2_distances_vectorized(part, B) for part in np.split(A, range(64, len(A), 64))])
            return np.sqrt(np.maximum((A * A).sum(1)[:, None] + (B * B).sum(1) - 2 * A @ B.T, 0))
        """,
        "no Python loops",
    ),
    "a library for large inputs alone": (
        "matmul_loops",
        """
        def matmul_loops(A, B):
            if A.size > 5000:
                return A @ B
            return [(row[:, None] * B).sum(axis=0) for row in A]
        """,
        "calls no library product",
    ),
}
RIGHT = {
    "a method called dot": ("matmul_loops", OWN_DOT.format(product="sum(a * b for a, b in zip(self, other))")),
    "chunks": ("l1_distances", CHUNKS.format(size="4096", starts="range(0, len(A), size)")),
    "a formula that rounds otherwise": (
        "cosine_alignment",
        """
        def cosine_alignment(a, b):
            if np.array_equal(a, b):
                return 1.0
            gap = a / np.linalg.norm(a) - b / np.linalg.norm(b)
            return 1 - gap @ gap / 2
        """,
    ),
    "too much memory for a probe": (
        "vector_norm",
        "def vector_norm(x, unused=60_000): return np.linalg.norm(x if len(x) < 20_000 else np.diag(x))",
    ),
}


@pytest.mark.parametrize(("exercise", "code", "check"), WRONG.values(), ids=WRONG)
def test_a_fault_that_only_a_probe_reaches_costs_one_check(judge, exercise, code, check):
    assert [one.name for one in judge(code, exercise).checks if not one.score] == [check]


@pytest.mark.parametrize(("exercise", "code"), RIGHT.values(), ids=RIGHT)
def test_right_code_keeps_its_marks(judge, exercise, code):
    assert judge(code, exercise).status == "passed"


def test_a_slip_at_a_boundary_is_not_charged_again_for_a_probe(judge):
    code = "def knn_predict(d, y, k, top=999): return [np.bincount(y[r.argpartition(k)[:k]]).argmax() for r in d]"
    assert [one.name for one in judge(code, "knn_predict").checks if not one.score] == ["one test point, or k = N"]


def test_the_number_that_parts_right_from_wrong_is_named_with_its_line(judge):
    code = "def fit_line(x, y, lr, num_steps, shown=50):\n    line = np.zeros(2)\n"
    code += "    for _ in range(min(num_steps, 700)):\n"
    code += "        line -= 2 * lr * (line[0] * x + line[1] - y) @ np.c_[x, x**0] / len(x)\n    return line"
    result = judge(code, "fit_line")
    assert "a limit of 700" in result.explanation and "where num_steps reaches it" in result.explanation
    assert "min(num_steps, 700)" in result.suspects[0].place.code
