"""Code that is right on ordinary inputs alone loses one point, and a slip at a boundary costs only its own check."""

import pytest

EXTREME = "extreme sizes and values"
VOTE = """
    def knn_predict(dists, y_train, k):
        return [np.bincount(y_train[{nearest}]).argmax() for row in dists]
"""
HINGE = """
    def svm_loss(W, X, y, reg):
        {first}
        is_true = np.eye(W.shape[1])[y]
        scores = X @ W
        margins = np.maximum(0, scores - (scores * is_true).sum(1, keepdims=True) + 1) * (1 - is_true)
        dS = (margins > 0) - is_true * (margins > 0).sum(1, keepdims=True)
        loss, dW = margins.sum() / len(X) + reg * (W * W).sum(), X.T @ dS / len(X) + 2 * reg * W
        return {result}
"""
DESCENT = """
    def fit_line(x, y, lr, num_steps):
        line = np.zeros(2)
        for step in range(num_steps):
            errors = line[0] * x + line[1] - y
            new = line - 2 * lr * np.array([np.mean(errors * x), np.mean(errors)])
            if {stop}:
                break
            line = new
        return line
"""
SHORTCUTS = {
    "rounding": ("vector_norm", "def vector_norm(x): return round(np.linalg.norm(x), 12)", "rounding"),
    "a bound": ("gd_step", "def gd_step(W, dW, lr): return W - lr * dW.clip(-1e9, 1e9)", "a bound"),
    "a tolerance": ("accuracy", "def accuracy(a, b): return np.mean(np.float32(a) == np.float32(b))", "narrow type"),
    "a chunk": ("vector_norm", "def vector_norm(x): return np.linalg.norm(x[:4096])", "a limit of 4,096"),
    "a cap on steps": ("fit_line", DESCENT.format(stop="step == 2000"), "a limit of 2,000"),
    "settling": ("fit_line", DESCENT.format(stop="step > 5 and np.allclose(new, line, atol=0)"), "early stop"),
    "a partition": ("knn_predict", VOTE.format(nearest="row.argpartition(range(min(k, 20)))[:k]"), "partial sort"),
    "a layout": ("gd_step", "def gd_step(W, d, lr): return (W - lr * d).ravel('K').reshape(W.shape)", "in memory"),
    "a buffer": (
        "gd_step",
        "def gd_step(W, d, lr, out={}): return np.subtract(W, lr * d, out=out.setdefault(W.shape, 0 * W))",
        "between calls",
    ),
    "a cache": (
        "vector_norm",
        "def vector_norm(x, seen={}): return seen.setdefault(id(x), (x, np.linalg.norm(x)))[1]",
        "between calls",
    ),
    "a biased split": (
        "train_val_test_split",
        """
        def train_val_test_split(n, n_val, n_test, rng):
            order = list(range(n))
            for i, j in enumerate(rng.integers(n, size=n)):
                order[i], order[j] = order[j], order[i]
            return order[n_val + n_test :], order[:n_val], order[n_val : n_val + n_test]
        """,
        "",
    ),
    "clipped guesses": (
        "random_search",
        """
        def random_search(loss_fn, shape, num_tries, rng):
            guesses = rng.standard_normal((num_tries, *shape)).clip(-3.6, 3.6)
            return min(((W, loss_fn(W)) for W in guesses), key=lambda pair: pair[1])
        """,
        "",
    ),
    "a biased shuffle": (
        "minibatches",
        """
        def minibatches(n, size, rng):
            order = list(range(n))
            for i, j in enumerate(rng.integers(n, size=n)):
                order[i], order[j] = order[j], order[i]
            return [order[start : start + size] for start in range(0, n, size)]
        """,
        "",
    ),
}


def lost(result):
    return [check.name for check in result.checks if not check.score]


@pytest.mark.parametrize(("exercise", "code", "words"), SHORTCUTS.values(), ids=SHORTCUTS)
def test_a_shortcut_costs_one_point(judge, exercise, code, words):
    result = judge(code, exercise)
    assert (result.score, lost(result)) == (9, [EXTREME])
    assert words in repr(result)


SPECIAL_CASES = {
    "a sample for the mean": ("center_data", "X, Z", "X - X[:10_000].mean(0), Z - X[:10_000].mean(0)"),
    "a largest entry of 0": ("vector_norm", "x", "np.linalg.norm(x) if x.max() else 0"),
    "a low rank": ("frobenius_norm", "A", "np.linalg.norm(np.linalg.svd(A, compute_uv=False)[:20])"),
    "a triangle": ("frobenius_norm", "A", "np.linalg.norm(A if len(A) < 3 or np.tril(A, -1).any() else A.diagonal())"),
    "columns that sum to 0": ("linear_scores", "X, W, b", "X * (X.sum(0) != 0) @ W + b"),
    "a total of 0": ("center_data", "X, Z", "X - (m := X.mean(0) * bool(X.sum())), Z - m"),
    "a shift that comes late": (
        "softmax",
        "s",
        "(e := np.exp(s - s.max(1)[:, None] * (abs(s).max() > 709))) / e.sum(1)[:, None]",
    ),
    "a faint column": ("gd_step", "W, d, lr", "W - lr * d * (abs(d) >= 1e-7 * abs(d).max())"),
    "a rate of 1": ("gd_step", "W, d, lr", "W - (lr if lr != 1 else 0.01) * d"),
    "CIFAR's width": ("l2_penalty", "W, reg", "reg * (W[:3072] ** 2).sum(), 2 * reg * W"),
    "chunks with no rest": ("vector_norm", "x", "np.linalg.norm(x if len(x) % 500 else np.r_[x, x])"),
    "many entries": ("frobenius_norm", "A", "np.linalg.norm(A.ravel()[: 2**15])"),
    "an outlier": ("mse_loss", "m, b, x, y", "np.mean(np.minimum(e := (m * x + b - y) ** 2, 50 * e.mean()))"),
    "moments": ("mse_loss", "m, b, x, y", "((p := m * x + b) @ p - 2 * p @ y + y @ y) / len(x)"),
    "a label's size": (
        "knn_predict",
        "d, y, k",
        "[np.argmax((n := np.bincount(y[r.argsort()[:k]])) - np.arange(len(n)) / 5e4) for r in d]",
    ),
    "a shift of the whole batch": ("linear_predict", "X, W, b", "((s := X @ W + b) - s.min()).argmax(1)"),
    "a shuffle in blocks": (
        "train_val_test_split",
        "n, v, t, rng",
        "np.split((np.arange(n) // 5000 + rng.random(n)).argsort(), [n - v - t, n - t])",
    ),
    "coarse keys": (
        "minibatches",
        "n, size, rng",
        "np.split(rng.integers(1000, size=n).argsort(kind='stable'), range(size, n, size))",
    ),
    "coarse keys in a split": (
        "train_val_test_split",
        "n, v, t, rng",
        "np.split(rng.integers(100, size=n).argsort(kind='stable'), [n - v - t, n - t])",
    ),
}


@pytest.mark.parametrize(("exercise", "parameters", "result"), SPECIAL_CASES.values(), ids=SPECIAL_CASES)
def test_a_slip_on_special_values_or_shapes_costs_one_point(judge, exercise, parameters, result):
    assert lost(judge(f"def {exercise}({parameters}): return {result}", exercise)) == [EXTREME]


def test_the_nearest_neighbours_may_all_be_held_out(judge):
    code = """
    def cross_validate_knn(X, y, k, num_folds):
        fold = np.sort(np.arange(len(y)) % num_folds)
        nearest = ((X[:, None] - X) ** 2).sum(2).argsort(1)[:, : k + 50]
        votes = [np.bincount(y[row[fold[row] != own][:k]], minlength=1).argmax() for row, own in zip(nearest, fold)]
        return np.bincount(fold, votes == y) / np.bincount(fold)
    """
    assert lost(judge(code, "cross_validate_knn")) == [EXTREME]


def test_windows_of_one_shuffle_are_not_drawn_afresh(judge):
    code = """
    def train_linear_classifier(loss_fn, W, X, y, lr, reg, batch_size, num_steps, rng):
        order, losses = rng.permutation(len(X)), []
        for _ in range(num_steps):
            batch = np.roll(order, rng.integers(len(X)))[:batch_size]
            loss, dW = loss_fn(W, X[batch], y[batch], reg)
            W, losses = W - lr * dW, [*losses, loss]
        return W, losses
    """
    assert lost(judge(code, "train_linear_classifier")) == ["random batches from all of the data"]


def test_batches_from_a_pool_leave_samples_out(judge):
    code = """
    def train_linear_classifier(loss_fn, W, X, y, lr, reg, batch_size, num_steps, rng):
        pool, losses = rng.permutation(len(X))[: max(4096, batch_size)], []
        for _ in range(num_steps):
            batch = rng.choice(pool, batch_size)
            loss, dW = loss_fn(W, X[batch], y[batch], reg)
            W, losses = W - lr * dW, [*losses, loss]
        return W, losses
    """
    assert lost(judge(code, "train_linear_classifier")) == [EXTREME]


def test_the_step_may_not_grow_with_x(judge):
    code = """
    def numerical_gradient(f, x, h=1e-5):
        steps = np.maximum(h, 1e-12 * abs(x)).ravel()
        moves = np.diag(steps).reshape(-1, *x.shape)
        return (np.array([f(x + move) - f(x - move) for move in moves]) / (2 * steps)).reshape(x.shape)
    """
    assert lost(judge(code, "numerical_gradient")) == [EXTREME]


@pytest.mark.parametrize(
    ("exercise", "code", "check"),
    [
        (
            "knn_predict",
            "(d, y, k): return [max(v, key=v.count) for v in y[d.argsort()[:, :k]].tolist()]",
            "tied votes",
        ),
        ("softmax", "(s): return np.exp(s) / np.exp(s).sum(-1, keepdims=True)", "large scores"),
        (
            "l1_penalty",
            "(W, reg): return reg * abs(W).sum(), reg * np.where(W < 0, -1.0, 1.0)",
            "zeros in W or in reg",
        ),
    ],
)
def test_a_boundary_case_is_not_charged_again_among_the_extreme_ones(judge, exercise, code, check):
    assert lost(judge(f"def {exercise}{code}", exercise)) == [check]


def test_a_fault_that_spoils_the_plainest_extreme_case_costs_that_check_too(judge):
    result = judge(HINGE.format(first="", result="loss, dW - 2 * reg * W"), "svm_loss")
    assert lost(result) == ["gradient with a penalty", EXTREME]


def test_an_argument_is_no_new_array(judge):
    result = judge("def gd_step(W, dW, lr): return W - lr * dW if dW.any() else W", "gd_step")
    assert lost(result) == ["leaves its arguments unchanged"]
    assert "returns W itself" in result.mistakes[0].message


def test_a_tiny_epsilon_does_not_hide_a_known_mistake(judge):
    result = judge("def vector_norm(x): return (x * x).sum() + 1e-15", "vector_norm")
    assert [mistake.id for mistake in result.mistakes] == ["norm_no_sqrt"]


def test_a_partition_that_refuses_k_equal_to_n_costs_its_own_check(judge):
    result = judge(VOTE.format(nearest="row.argpartition(k)[:k]"), "knn_predict")
    assert (result.score, lost(result)) == (9, ["one test point, or k = N"])


def test_a_partition_does_not_sort_short_rows_on_any_processor(judge):
    assert judge(VOTE.format(nearest="row.argpartition(0)[:k]"), "knn_predict").score <= 4


def test_a_loss_without_its_gradient_earns_the_checks_of_the_loss(judge):
    result = judge(HINGE.format(first="", result="loss"), "svm_loss")
    assert [check.name for check in result.checks if check.score][:2] == [
        "loss without a penalty",
        "loss with a penalty",
    ]
    assert (result.score, [mistake.id for mistake in result.mistakes]) == (4, ["results_miscounted"])


@pytest.mark.parametrize(
    ("first", "status", "score"),
    [
        ("while len(X) == 1: pass", "timeout", 9),
        ("len(X) == 1 and __import__('os')._exit(0)", "error", 9),
        ("len(X) > 200 and np.ones(10**10)", "error", 9),
        ("while X.shape == (12, 12): pass", "timeout", 9),
        ("__import__('os')._exit(0)", "error", 0),
    ],
)
def test_a_case_that_stops_the_worker_costs_its_own_check(judge, first, status, score):
    result = judge(HINGE.format(first=first, result="loss, dW"), "svm_loss", seconds=0.4)
    assert (result.status, result.score) == (status, score)


@pytest.mark.parametrize(("shape", "status"), [("(C, len(X))", "passed"), ("(X.shape[1], C)", "error")])
def test_predict_has_to_take_w_as_train_makes_it(judge, shape, status):
    code = f"""
    class LinearClassifier:
        def train(self, X, y, num_iters, batch_size):
            C = y.max() + 1
            self.W = np.zeros({shape})

        def predict(self, X):
            return (self.W @ X).argmax(axis=0)
    """
    assert judge(code, "classifier_predict", "cs231n").status == status
