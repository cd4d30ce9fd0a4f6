"""Mistakes as a learner would type them, which shares no code with the catalogue's own forms."""

import pytest

SVM = """
def svm_loss(W, X, y, reg):
    loss, dW = 0.0, np.zeros(W.shape)
    for i in range(len(X)):
        s = X[i] @ W
        count = 0
        for j in range(len(s)):
            margin = s[j] - s[y[i]] + 1
            if j != y[i] and margin > 0:
                loss += margin
                dW[:, j] += X[i]
                count += 1
        dW[:, y[i]] -= count * X[i]
    loss /= len(X)
    dW /= len(X)
    loss += reg * np.sum(W * W)
    dW += 2 * reg * W
    return loss, dW
"""
SVM_VECTORIZED = """
def svm_loss(W, X, y, reg):
    rows, s = np.arange(len(X)), X @ W
    margins = np.maximum(0, s - s[rows, y][:, None] + 1)
    margins[rows, y] = 0
    dS = 1.0 * (margins > 0)
    dS[rows, y] = -dS.sum(axis=1)
    return margins.sum() / len(X) + reg * np.sum(W * W), X.T @ dS / len(X) + 2 * reg * W
"""
SOFTMAX = """
def softmax_loss(W, X, y, reg):
    rows = np.arange(len(X))
    s = X @ W
    e = np.exp(s - s.max(axis=1, keepdims=True))
    p = e / e.sum(axis=1, keepdims=True)
    loss = -np.log(p[rows, y]).mean() + reg * np.sum(W * W)
    p[rows, y] -= 1
    return loss, X.T @ p / len(X) + 2 * reg * W
"""
KNN = """
from collections import Counter
def knn_predict(dists, y_train, k):
    labels = []
    for row in dists:
        votes = list(y_train[np.argsort(row)[:k]])
        labels.append(np.bincount(votes).argmax())
    return labels
"""
L2 = """
def l2_distances(A, B):
    dists = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        dists[i] = np.sqrt(np.sum((B - A[i]) ** 2, axis=1))
    return dists
"""
IDS = {SVM: "svm_loss", SVM_VECTORIZED: "svm_loss", SOFTMAX: "softmax_loss", KNN: "knn_predict", L2: "l2_distances"}
VOTE, SHIFT = "np.bincount(votes).argmax()", "s.max(axis=1, keepdims=True)"
NO_SHIFT, GRAD_HALF = (f" - {SHIFT}", ""), ("2 * reg * W", "reg * W")
FIRST_TO_REACH = "next(v for n, v in enumerate(votes) if votes[: n + 1].count(v) == max(Counter(votes).values()))"


@pytest.fixture
def edited(judge):
    def run(code, *edits):
        id = IDS[code]
        for old, new in edits:
            assert old in code
            code = code.replace(old, new)
        return judge(code, id)

    return run


def line_of(code, text):
    return next(number for number, line in enumerate(code.split("\n"), start=1) if text in line)


NAMED = {
    "softmax_no_shift": (SOFTMAX, NO_SHIFT),
    "softmax_global_shift": (SOFTMAX, (SHIFT, "s.max()")),
    "softmax_max_starts_at_zero": (SOFTMAX, (SHIFT, "s.max(axis=1, keepdims=True, initial=0)")),
    "softmax_sum_no_axis": (SOFTMAX, ("e.sum(axis=1, keepdims=True)", "e.sum()")),
    "softmax_true_prob_twice": (SOFTMAX, ("p[rows, y] -= 1", "p[rows, y] += p[rows, y] - 1")),
    "softmax_true_entry_set_minus_1": (SOFTMAX, ("-= 1", "= -1")),
    "softmax_onehot_in_class_loop": (SOFTMAX, ("p[rows, y] -= 1", "for j in W.T: p[rows, y] -= 1")),
    "softmax_grad_true_class_only": (SOFTMAX, ("p[rows, y] -= 1", "p = p * np.eye(len(W.T))[y]")),
    "dist_no_sqrt": (L2, ("np.sqrt", "")),
    "dist_sum_no_axis": (L2, (", axis=1", "")),
    "dist_transposed": (L2, ("return dists", "return dists.T")),
    "reg_grad_half": (SVM, GRAD_HALF),
    "reg_grad_missing": (SVM, ("dW += 2 * reg * W", "")),
    "reg_loss_missing": (SVM, ("loss += reg * np.sum(W * W)", "")),
    "reg_omitted": (SVM, ("reg * ", "0 * ")),
    "reg_loss_no_lambda": (SVM, ("reg * np.sum", "np.sum")),
    "reg_loss_gram": (SVM, ("W * W", "W.dot(W.T)")),
    "reg_grad_double": (SVM, ("reg * np.sum", "0.5 * reg * np.sum")),
    "reg_half_convention": (SVM, ("reg * np.sum", "0.5 * reg * np.sum"), GRAD_HALF),
    "loss_not_averaged": (SVM, ("loss /= len(X)", "")),
    "grad_not_averaged": (SVM, ("dW /= len(X)", "")),
    "svm_true_class_in_count": (SVM, ("count = 0", "count = 1")),
    "svm_true_class_grad_missing": (SVM, ("dW[:, y[i]] -= count * X[i]", "")),
    "svm_true_class_in_loss": (SVM, ("j != y[i] and ", "")),
    "svm_no_delta": (SVM, (" + 1\n", "\n")),
    "svm_true_score_not_gathered": (SVM_VECTORIZED, ("[:, None]", "")),
    "tie_first_seen": (KNN, (VOTE, "Counter(votes).most_common(1)[0][0]")),
    "tie_argsort_last": (KNN, (VOTE, "np.argsort(np.bincount(votes), kind='stable')[-1]")),
    "tie_first_to_reach_count": (KNN, (VOTE, FIRST_TO_REACH)),
    "vote_skipped": (KNN, (VOTE, "votes[0]")),
    "softmax_no_shift reg_grad_half": (SOFTMAX, NO_SHIFT, GRAD_HALF),
    "dist_no_sqrt dist_sum_no_axis": (L2, ("np.sqrt", ""), (", axis=1", "")),
    "svm_no_delta loss_not_averaged": (SVM, (" + 1\n", "\n"), ("loss /= len(X)", "")),
    "softmax_no_shift grad_not_averaged reg_grad_half": (SOFTMAX, NO_SHIFT, GRAD_HALF, (" / len(X)", "")),
}


@pytest.mark.parametrize("ids", NAMED)
def test_known_mistakes_are_named(edited, ids):
    result = edited(*NAMED[ids])
    assert sorted(mistake.id for mistake in result.mistakes) == sorted(ids.split())
    assert result.example is not None
    assert all(cause.suspects for cause in result.causes)


def test_an_overflow_that_raises_is_still_named(edited):
    result = edited(SOFTMAX, NO_SHIFT, ("np.exp(s)", "np.vectorize(__import__('math').exp)(s)"))
    assert (result.status, [mistake.id for mistake in result.mistakes]) == ("error", ["softmax_no_shift"])


def test_a_wrong_gradient_that_nothing_mends_is_told_from_the_loss(edited):
    result = edited(SVM, ("2 * reg * W", "reg * np.cos(np.tan(np.cbrt(np.sinh(np.arctan(W)))))"))
    assert result.mistakes == []
    assert "loss is right in every case, so look only at dW" in result.summary
    assert result.example.expected != result.example.actual


@pytest.mark.parametrize(
    ("code", "edit", "id", "words"),
    [
        (SVM, ("dW += 2 *", "dW -= 3 *"), "term_factor", "the penalty's gradient multiplied by -3/2"),
        (SVM, ("loss /= len(X)", "loss /= len(X) ** 0 * 2"), "term_factor", "the data loss multiplied by N/2"),
        (SVM, ("return loss, dW", "return loss, -dW"), "result_scaled", "with the wrong sign"),
        (SVM, ("return loss, dW", "return loss, dW.T"), "result_transposed", "dW is transposed"),
        (SVM, ("return loss, dW", "return dW, loss"), "results_swapped", "(loss, dW)"),
        (SVM, ("return loss, dW", "return loss"), "results_miscounted", "(loss, dW)"),
        (SVM, ("return loss, dW", "return loss, 0 * dW"), "result_constant", "dW is always 0"),
        (KNN, ("return labels", "return np.array(labels) + 1"), "result_shifted", "has 1 added"),
        (KNN, ("return labels", "return np.array(labels)[:, None]"), "result_shape", "wrong shape"),
        (L2, ("return dists", "dists"), "returns_nothing", "None"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_relations_to_the_right_result(edited, code, edit, id, words):
    (mistake,) = edited(code, edit).mistakes
    assert mistake.id == id
    assert words in mistake.message


@pytest.mark.parametrize(
    ("code", "edit", "slip"),
    [
        (KNN, ("[:k]", "[1 : k + 1]"), ""),
        (SVM, ("dW[:, j] += X[i]", "dW[:, j] = X[i]"), "This replaces `dW[:, j]`"),
        (SVM, ("s[j] - s[y[i]] + 1", "s[j] - (s[y[i]] + 1)"), "bracket"),
        (SVM, ("s[y[i]] + 1", "s[y[i]] + 2"), "The number `2`"),
        (SVM, ("        dW[:, y[i]] -= count", "            dW[:, y[i]] -= count"), "inside `for j in range(len(s))`"),
        (SVM, ("in range(len(s))", "in range(len(s) - 1)"), "wrong rounds"),
        (SOFTMAX, ("p[rows, y] -= 1", "p[:, y] -= 1"), "`p[:, y]` picks"),
        (L2, ("B - A[i]", "B - A[0]"), ""),
    ],
    ids=lambda value: value[1] if isinstance(value, tuple) else "",
)
def test_the_line_of_a_slip_is_found(edited, code, edit, slip):
    result = edited(code, edit)
    suspect = result.suspects[0]
    assert (result.mistakes, suspect.place.line) == ([], line_of(code, edit[0]))
    assert slip in result.explanation
    assert edit[0].strip() not in result.explanation


def test_a_slip_beside_a_known_mistake(edited):
    result = edited(SVM, ("dW[:, j] += X[i]", "dW[:, j] = X[i]"), GRAD_HALF)
    assert [mistake.id for mistake in result.mistakes] == ["reg_grad_half"]
    lines = {cause.kind: cause.suspects[0].place.line for cause in result.causes}
    assert lines == {"reg_grad_half": line_of(SVM, "2 * reg"), "slip:overwrites": line_of(SVM, "dW[:, j]")}


def test_two_known_mistakes_have_a_line_and_an_example_each(edited):
    result = edited(SVM, ("loss /= len(X)", "loss /= 1"), GRAD_HALF)
    found = {cause.mistake: (cause.suspects[0].place.line, cause.example.part) for cause in result.causes}
    assert found == {
        "loss_not_averaged": (line_of(SVM, "loss /="), "loss"),
        "reg_grad_half": (line_of(SVM, "2 * reg"), "dW"),
    }


def test_two_nameless_slips_in_a_row_are_both_found_and_no_mended_code_is_quoted(edited):
    result = edited(SOFTMAX, ("X @ W", "X @ W * 3"), ("-np.log(p[rows, y])", "-np.log(p[rows, y] + 2)"))
    lines = {cause.suspects[0].place.line for cause in result.causes if cause.message}
    assert lines == {line_of(SOFTMAX, "X @ W"), line_of(SOFTMAX, "np.log")}
    assert "X @ W`" not in result.explanation


def test_a_fault_that_no_edit_mends_is_told_by_the_last_right_step(edited):
    result = edited(SOFTMAX, ("p = e / e.sum(axis=1, keepdims=True)", "p = np.tanh(np.cbrt(e)) / 7"))
    (cause,) = result.causes
    assert (cause.suspects[0].place.line, cause.suspects[0].variable) == (line_of(SOFTMAX, "p = e"), "p")
    assert f"Before it, `e` on line {line_of(SOFTMAX, 'e = np.exp')}" in cause.message


def test_zeros_are_not_put_down_to_a_pair_of_mistakes_nor_hide_one(edited):
    assert [one.id for one in edited(KNN, (VOTE, "0")).mistakes] == ["result_constant"]
    unwritten = edited(SVM, (" + 1\n", "\n"), ("return loss, dW", "return loss, None"))
    assert [one.id for one in unwritten.mistakes] == ["svm_no_delta", "result_constant"]


def test_the_line_that_changes_an_argument_is_shown(judge):
    result = judge("def gd_step(W, dW, lr):\n    new = W[:]\n    new -= lr * dW\n    return new", "gd_step")
    assert (result.mistakes[0].id, result.suspects[0].place.line) == ("argument_changed", 4)


def test_a_crash_is_put_on_the_line_that_raised_and_its_cause_is_found_too(edited):
    result = edited(SOFTMAX, ("np.arange(len(X))", "np.arange(len(X) + 1)"))
    assert [suspect.place.line for suspect in result.suspects] == [
        line_of(SOFTMAX, "rows ="),
        line_of(SOFTMAX, "loss ="),
    ]


def test_a_gradient_that_matches_its_own_wrong_loss(edited):
    squared = ("loss += margin", "loss += margin**2 + margin**3"), ("+= X[i]", "+= (2 * margin + 3 * margin**2) * X[i]")
    result = edited(SVM, *squared, ("count += 1", "count += 2 * margin + 3 * margin**2"))
    assert "dW is the true gradient of your own loss" in result.summary


def test_right_for_some_shapes(edited):
    result = edited(L2, ("return dists", "return eval('dists if len(A) == len(B) else np.sin(dists)')"))
    assert "right when M = N" in result.summary


def test_the_example_is_the_smallest_and_is_worked_by_hand(edited):
    example = edited(L2, ("np.sqrt", "np.cbrt")).example
    assert example.arguments == {"A": [[0.0]], "B": [[2.0]]}
    assert (example.expected, example.working) == ([[2.0]], ["dists[0, 0] = sqrt((0 - 2)²) = 2"])
    assert example.actual == [[pytest.approx(4 ** (1 / 3))]]


CLASSIFY = """
from distances import l2_distances
def knn_classify(X_train, y_train, X_test, k, metric="l2"):
    dists = l2_distances(X_test, X_train) if metric == "l2" else np.abs(X_test[:, None] - X_train).sum(axis=2)
    return knn_predict(dists, y_train, k)
"""


def test_a_failing_helper_from_another_chapter_is_pointed_at(judge, write, tmp_path):
    write(L2.replace("B - A[i]", "B + A[i]"), "distances.py")
    write(KNN + CLASSIFY, "knn.py")
    result = judge(tmp_path, "knn_classify")
    assert result.mistakes[0].id == "helper_fails"
    assert (result.suspects[0].place.file, result.suspects[0].place.line) == ("distances.py", 2)


def test_a_helper_that_did_its_job_is_not_blamed(judge, write, tmp_path):
    write(L2, "distances.py")
    write(KNN + CLASSIFY.replace("(dists, y_train, k)", "(dists, y_train, 1)"), "knn.py")
    assert [mistake.id for mistake in judge(tmp_path, "knn_classify").mistakes] == ["vote_skipped"]


def test_a_slip_that_a_missing_root_hides(edited):
    result = edited(L2, ("np.sqrt", ""), ("    return dists", "        return dists"))
    assert line_of(L2, "return dists") in [suspect.place.line for suspect in result.suspects]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("s.max(axis=1, keepdims=True)", "s.max(axis=1, keepdim=True)"), "keepdim"),
        (("np.exp(", "exp("), "Did you mean np.exp?"),
        (("np.arange(", "np.arrange("), "Did you mean arange?"),
        (("p[rows, y] -= 1", "p[row, y] -= 1"), "Did you mean rows?"),
        (("X @ W", "XW"), "written together"),
        (("X @ W", "X @ W + 0 * dreg"), "must be given a value"),
        (("X @ W", "X @ (W @ W)"), "meet itself"),
        (("X @ W", "linear_scores(X, W, 0)"), "from linear import linear_scores"),
    ],
)
def test_a_typo_that_raises_is_shown_as_it_is_and_not_as_a_known_mistake(edited, edit, words):
    result = edited(SOFTMAX, edit)
    assert (result.mistakes, result.suspects[0].place.line) == ([], line_of(SOFTMAX, edit[0]))
    assert words in result.explanation
