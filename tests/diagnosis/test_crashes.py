"""In each answer, `#!` ends the line to fix, and the last function is the one that is graded."""

import re

import pytest

CRASHES = {
    "`scores` is (N, C) and `right` is (N,)": """
        def hinge_loss(scores, y):
            right = np.sum(scores * np.eye(scores.shape[1])[y], axis=1)  #!
            return np.maximum(0, scores - right + 2).sum(axis=1)""",
    "inner lengths must be equal, but C meets D": """
        def linear_backward(dS, X, W):
            return dS @ W, X.T @ dS, dS.sum(axis=0)  #!""",
    "`sizes` is (3,)": """
        def vector_norm(x):
            sizes = np.ones(3)
            return (x * sizes).sum()  #!""",
    "cannot be laid out as (N, H*W)": """
        def flatten_images(images):
            n, h, w, c = images.shape
            size = h * w  #!
            return images.reshape(n, size).astype(float)""",
    "`dists[i, j]` has room for one number only": """
        def l1_distances(A, B):
            dists = np.zeros((len(A), len(B)))
            for i, j in np.ndindex(dists.shape):
                dists[i, j] = np.abs(A[i] - B[j])  #!
            return dists""",
    "`/` always gives a float": """
        def kfold_indices(n, num_folds):
            size = n / num_folds  #!
            start = 1 * size
            return np.arange(n)[:start]""",
    "`i` runs over `range(len(x) + 1)`": """
        def vector_norm(x):
            total = 0
            for i in range(len(x) + 1):  #!
                total += x[i] ** 2
            return total**0.5""",
    "`rng.shuffle` changes its object in place": """
        def minibatches(n, batch_size, rng):
            order = rng.shuffle(np.arange(n))  #!
            return [order[start : start + batch_size] for start in range(0, n, batch_size)]""",
    "`squares` ends without returning": """
        def squares(x):
            result = x * x  #!
        def vector_norm(x):
            return squares(x).sum() ** 0.5""",
    "`and`, `or` and `not` need one truth value": """
        def kl_divergence(p, q):
            return p > 0 and q > 0  #!""",
    "so it reads `W` as the axis": """
        def l1_penalty(W, reg):
            return np.max(-W, W).sum(), W  #!""",
    "It got that type from `np.full(W.shape, 0)`": """
        def gd_step(W, dW, lr):
            new = np.full(W.shape, 0)  #!
            new += W - lr * dW
            return new""",
    "An earlier line sets `sqaures`": """
        def vector_norm(x):
            sqaures = x * x  #!
            return squares.sum() ** 0.5""",
    "no earlier line gives it a starting value": """
        def vector_norm(x):
            for entry in x:  #!
                square = entry * entry
                total += square""",
    "`images` is (N, H, W, C)": """
        def flatten_images(images):
            n, h, w = images.shape  #!""",
    "That does not split into 2 names": """
        def slopes(e, x):
            return 2 * np.mean(e * x), 2 * np.mean(e), e  #!
        def mse_gradients(m, b, x, y):
            dm, db = slopes(m * x + b - y, x)""",
    "It has no axis 1": """
        def vector_norm(x):
            return np.sum(x * x, axis=1) ** 0.5  #!""",
    "hides the function of the same name": """
        def vector_norm(x):
            sum = 0  #!
            return sum(x * x) ** 0.5""",
    "`queue.pop()` is (D,)": """
        def vector_norm(x):
            queue = [np.ones((2, 2, 2)), x]
            return queue.pop()[0, 0]  #!""",
    "The parameters of `gd_step`": """
        def gd_step(W, dW):  #!
            return W - dW""",
    "with the same arguments": """
        def gd_step(W, dW, lr):
            return gd_step(W, dW, lr)  #!""",
    "nothing changes `i`": """
        def vector_norm(x):
            i = total = 0
            while i < len(x):
                total += x[i] ** 2
            i += 1  #!""",
}

FACTS = {
    "`total + entry ** 2` is worked out and then thrown away": """
        def vector_norm(x):
            total = x[0] ** 2
            for entry in x[1:]:
                total + entry**2  #!
            return total**0.5""",
    "The variable that is used is spelt `total`": """
        def vector_norm(x):
            total = 1.0
            for entry in x:
                totl = total + entry**2  #!
            return total""",
    "`squares` and `entries` hold the same numbers": """
        def vector_norm(x):
            entries = x.astype(float)
            squares = entries  #!
            squares *= entries
            return (squares.sum() / 2 + entries @ entries / 2) ** 0.5""",
    "cuts off the fractions": """
        def l1_distances(A, B):
            dists = np.full((len(A), len(B)), 0)  #!
            for i, row in enumerate(A):
                dists[i] = np.abs(row - B).sum(axis=1)
            return dists""",
    "`total` is started before `for j in range(len(B))`": """
        def l1_distances(A, B):
            dists = np.zeros((len(A), len(B)))
            total = 0  #!
            for i in range(len(A)):
                for j in range(len(B)):
                    for gap in A[i] - B[j]:
                        total += abs(gap)
                    dists[i, j] = total
            return dists""",
    "ends it in its first round": """
        def l1_distances(A, B):
            rows = []
            for row in A:
                rows.append(np.abs(row - B).sum(axis=1))
                return np.array(rows)  #!""",
    "`print` only shows a value": """
        def vector_norm(x):
            print(np.sqrt(x @ x))  #!""",
}


@pytest.fixture
def explained(judge):
    return lambda code: judge(code, re.findall(r"def (\w+)", code)[-1], seconds=0.5 if "while" in code else None)


@pytest.mark.parametrize("words", CRASHES | FACTS)
def test_the_cause_is_told_and_the_line_to_fix_comes_first(explained, words):
    result = explained((CRASHES | FACTS)[words])
    assert words in f"{result.explanation} {result.summary}"
    assert result.suspects[0].place.code.endswith("#!")
    if words in CRASHES and result.status == "error" and result.traceback:
        assert result.traceback[-1] in [suspect.place for suspect in result.suspects[:2]]


def test_the_exception_that_is_shown_is_the_one_that_is_explained(explained):
    result = explained("""
        def hinge_loss(scores, y):
            return scores[np.arange(scores.shape[1]), y]""")
    assert "C meets N" in result.explanation and "broadcast" in result.summary


def test_a_fact_that_does_not_matter_is_not_called_a_cause(explained):
    result = explained("""
        def vector_norm(x):
            x.sum()
            count = len(x)
            squares = np.zeros(len(x))
            view = squares[:]
            view += x * x
            total, partial = 0, []
            for square in squares:
                total += square
                partial.append(total)
            return np.tanh(partial[-1]) + 7""")
    assert result.status == "failed"
    assert not [cause for cause in result.causes if cause.kind.startswith("fact:")]


def test_a_parameter_that_the_answer_depends_on_is_never_read(explained):
    result = explained("def gd_step(W, dW, lr):\n    return W - np.tanh(dW) / 7")
    assert "No line reads the parameter `lr`" in result.explanation
