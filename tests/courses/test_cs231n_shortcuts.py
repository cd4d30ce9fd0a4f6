"""In CS231n's assignment 1, a fault that ordinary inputs hide costs one point, and an epsilon costs none."""

import pytest

EXTREME = "extreme sizes and values"
DISTANCES = """
    class KNearestNeighbor:
        def train(self, X, y):
            self.X_train = X

        def compute_distances_no_loops(self, X):
            B = self.X_train
            {first}
            squares = ((X[:, None] - B) ** 2).sum(axis=2)
            return {result}
"""
TRAINING = """
    class LinearClassifier:
        def __init__(self):
            self.W, self.history = None, []

        def train(self, X, y, learning_rate, reg, num_iters, batch_size):
            self.W, losses = np.zeros((X.shape[1], y.max() + 1)), {losses}
            for step, rows in enumerate(np.random.choice({pool}, (num_iters, batch_size))):
                loss, dW = self.loss(X[rows], y[rows], reg)
                losses.append(loss)
                self.W -= learning_rate * {gradient}
                if {stop}:
                    break
            return losses
"""
SOFTMAX = """
    def softmax_loss_vectorized(W, X, y, reg):
        scores, is_true = X @ W, np.eye(W.shape[1])[y]
        exps = np.exp(scores - {shift})
        p = exps / exps.sum(axis=1, keepdims=True)
        loss = -np.log((p * is_true).sum(axis=1) + 1e-8)[:{rows}].mean()
        return loss + reg * (W * W).sum(), X.T @ (p - is_true) / len(X) + 2 * reg * W
"""
ROW_SHIFT = "scores.max(axis=1, keepdims=True)"


def lost(judge, code, exercise):
    return [check.name for check in judge(code, exercise, "cs231n").checks if not check.score]


@pytest.mark.parametrize(
    ("first", "result", "checks"),
    [
        ("pass", "np.sqrt(squares + 1e-8)", []),
        ("pass", "np.sqrt(squares) * ~np.isclose(X[:, None], B).all(axis=2)", [EXTREME]),
        ("if (varies := np.ptp(B, axis=0) > 0).any(): X, B = X[:, varies], B[:, varies]", "squares**0.5", [EXTREME]),
        ("B = vars(self).setdefault(f'kept{B.shape}', B.copy())", "squares**0.5", [EXTREME]),
        ("pass", "np.sqrt(squares, out=vars(self).setdefault('out', 0 * squares))", [EXTREME]),
        ("pass", "np.sqrt(squares) * (squares.size < 200_000)", [EXTREME]),
    ],
)
def test_distances(judge, first, result, checks):
    assert lost(judge, DISTANCES.format(first=first, result=result), "compute_distances_no_loops") == checks


def test_a_stale_value_is_told_as_such_and_not_as_the_edit_that_defeats_the_cache(judge):
    first = 'if len(vars(self).get("kept", ())) != len(B): self.kept = B.copy()\n            B = self.kept'
    result = judge(DISTANCES.format(first=first, result="squares**0.5"), "compute_distances_no_loops", "cs231n")
    assert [cause.kind for cause in result.causes] == ["kept_between_calls"]
    assert "self.kept" in result.suspects[0].place.code


@pytest.mark.parametrize(
    "slip",
    [
        {"losses": "self.history"},
        {"pool": "min(len(y), 5000)"},
        {"gradient": "dW.clip(-1e6, 1e6)"},
        {"gradient": "dW / (1 + step // 1000)"},
        {"stop": "step > 300 and losses[-1] == losses[-2]"},
        {"stop": "np.abs(dW).max() < 1e-9"},
    ],
    ids=repr,
)
def test_training_takes_every_step_as_it_is_given(judge, slip):
    code = TRAINING.format(**{"losses": "[]", "gradient": "dW", "stop": "False", "pool": "len(y)"} | slip)
    assert lost(judge, code, "classifier_train") == [EXTREME]


def test_a_prediction_is_tried_past_its_chunk(judge):
    code = "class LinearClassifier:\n    def predict(self, X): return (X[:5000] @ self.W).argmax(axis=1)"
    assert lost(judge, code, "classifier_predict") == [EXTREME]


@pytest.mark.parametrize(
    ("shift", "rows", "checks"),
    [
        (ROW_SHIFT, "10**7", []),
        (ROW_SHIFT, "5000", [EXTREME]),
        (ROW_SHIFT + ".clip(-1e6, 1e6)", "None", [EXTREME]),
        (ROW_SHIFT + " * (abs(scores.max()) > 30)", "None", ["large scores"]),
    ],
)
def test_softmax(judge, shift, rows, checks):
    assert lost(judge, SOFTMAX.format(shift=shift, rows=rows), "softmax_loss_vectorized") == checks
