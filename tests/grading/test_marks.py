import pytest


def step(body):
    return f"def gd_step(W, dW, lr):\n    {body}"


@pytest.mark.parametrize(
    ("body", "status", "score"),
    [
        ("return (W - lr * dW).tolist()", "passed", 10),
        ("return (W - lr * dW).astype(np.float32)", "passed", 10),
        ("return (W - lr * dW).astype(object)", "passed", 10),
        ("return (W - lr * dW)[None]", "failed", 0),
        ("return (W - lr * dW) * 1.001", "failed", 0),
        ("return (W - lr * dW).astype(str)", "failed", 0),
        ("return str(W - lr * dW)", "failed", 0),
        ("print(W - lr * dW)", "failed", 0),
        ("return np.full_like(W, np.nan)", "failed", 0),
        ("return np.full_like(W, np.inf)", "failed", 0),
        ("return np.squeeze(W - lr * dW)", "failed", 8),
        ("W -= lr * dW; return W", "failed", 8),
        ("dW *= lr; return W - dW", "failed", 8),
        ("D, C = W.shape; return W - lr * dW", "error", 8),
        ("raise NotImplementedError", "todo", 0),
        ("pass", "todo", 0),
        ("return np.zeros_like(W)", "todo", 0),
        ("W - lr * dW", "failed", 0),
    ],
)
def test_status_and_score(judge, body, status, score):
    result = judge(step(body), "gd_step")
    assert (result.status, result.score) == (status, score)


def test_a_changed_argument_is_named(judge):
    (mistake,) = judge(step("dW *= lr; return W - dW"), "gd_step").mistakes
    assert mistake.id == "argument_changed"
    assert "changes dW," in mistake.message


def test_a_leftover_raise_is_pointed_out(judge):
    result = judge(step("new = W - lr * dW\n    raise NotImplementedError\n    return new"), "gd_step")
    assert (result.status, result.suspects[0].place.line) == ("todo", 4)


def test_fragility_is_a_note_that_costs_nothing(judge):
    expanded = "np.sqrt((A * A).sum(1)[:, None] + (B * B).sum(1) - 2 * A @ B.T)"
    fragile = judge(f"def l2_distances(A, B): return {expanded}", "l2_distances")
    sturdy = judge("def l2_distances(A, B): return np.linalg.norm(1.0 * A[:, None] - B, axis=2)", "l2_distances")
    assert (fragile.score, [note.id for note in fragile.notes]) == (10, ["uint8_input", "duplicate_points"])
    assert (sturdy.score, sturdy.notes) == (10, [])


SQUARES = "(A * A).sum(1)[:, None] + (B * B).sum(1) - 2 * A @ B.T"


@pytest.mark.parametrize(
    ("result", "mistake"),
    [
        ("np.array([np.linalg.norm(B - a, axis=1) for a in A])", "python_loop"),
        ("np.apply_along_axis(lambda a: np.linalg.norm(B - a, axis=1), 1, A)", "python_loop"),
        (f"np.vectorize(__import__('math').sqrt)(np.abs({SQUARES}))", "python_loop"),
        ("np.sqrt(sum((a[:, None] - b) ** 2 for a, b in zip(A.T, B.T)))", "python_loop"),
        ("np.linalg.norm(A[:, None] - B, axis=2)", "too_much_memory"),
        (f"np.sqrt({SQUARES})", "dist_negative_under_root"),
    ],
)
def test_what_a_vectorised_exercise_asks_for(judge, result, mistake):
    graded = judge(f"def l2_distances_vectorized(A, B):\n    return {result}", "l2_distances_vectorized")
    score = 9 if mistake == "dist_negative_under_root" else 8
    assert (graded.score, [found.id for found in graded.mistakes]) == (score, [mistake])


def test_a_loop_of_fixed_length_is_no_loop_over_the_input(judge):
    code = """
        def l2_distances_vectorized(A, B):
            a, b = [(points**2).sum(axis=1) for points in (A, B)]
            return np.sqrt(np.abs(a[:, None] + b - 2 * A @ B.T))
    """
    assert judge(code, "l2_distances_vectorized").status == "passed"


@pytest.mark.parametrize(
    "code",
    [
        "def matmul_loops(A, B):\n    return A @ B",
        "def matmul_loops(A, B):\n    return [[a.dot(b) for b in B.T] for a in A]",
        "from numpy import einsum as e\ndef matmul_loops(A, B):\n    return e('ik,kj', A, B)",
        "def product(A, B): return np.matmul(A, B)\ndef matmul_loops(A, B):\n    return product(A, B)",
    ],
)
def test_matmul_loops_may_not_call_a_library_product(judge, code):
    result = judge(code, "matmul_loops")
    assert (result.status, [mistake.id for mistake in result.mistakes]) == ("failed", ["library_call"])


def test_a_product_of_ones_own_is_allowed(judge):
    code = """
        def dot(a, b):
            return sum(x * y for x, y in zip(a, b))
        def matmul_loops(A, B):
            return [[dot(a, b) for b in B.T] for a in A]
        print(np.ones(2) @ np.ones(2))
    """
    assert judge(code, "matmul_loops").status == "passed"


def test_a_cache_and_honest_rounding_cost_nothing(judge):
    code = """
        import functools
        identity = functools.cache(lambda size: np.diag(np.identity(size).sum(axis=0)))
        def l2_distances_vectorized(A, B):
            a, b = np.linalg.norm(A, axis=1) ** 2, np.linalg.norm(B, axis=1) ** 2
            return np.sqrt(np.maximum(a[:, None] + b - 2 * A @ B.T, 0)) + 0 * identity(len(B) % 50).sum()
    """
    assert judge(code, "l2_distances_vectorized").status == "passed"


def test_numpys_own_walk_through_its_arguments_is_no_loop(judge, root):
    code = (root / "solutions" / "svm.py").read_text().replace("def svm_loss_vectorized", "def right")
    code += (
        "def svm_loss_vectorized(W, X, y, reg):\n    np.choose(0 * y, (X @ W).T[:31])\n    return right(W, X, y, reg)"
    )
    assert judge(code, "svm_loss_vectorized").status == "passed"


@pytest.mark.parametrize(
    ("batch", "status"),
    [
        ("np.arange(size) + rng.integers(len(X) - size + 1)", "failed"),
        ("[rng.integers(len(X))] * size", "failed"),
        ("(queue := queue or np.split(rng.permutation(len(X)), range(size, len(X), size))).pop()", "passed"),
    ],
)
def test_ways_to_draw_a_batch(judge, batch, status):
    code = f"""
    def train_linear_classifier(loss_fn, W, X, y, lr, reg, size, num_steps, rng):
        losses, queue = [], []
        for _ in range(num_steps):
            rows = {batch}
            loss, dW = loss_fn(W, X[rows], y[rows], reg)
            losses, W = [*losses, loss], W - lr * dW
        return W, losses
    """
    assert judge(code, "train_linear_classifier").status == status
