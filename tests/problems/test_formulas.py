"""Each formula on a built-in sheet is written out here as it is printed, and set against the reference."""

import json
import math
import re

import numpy as np
import pytest
from numpy import exp, log, sqrt

from grader.errors import InputError
from grader.problems.formats.plain import to_plain
from grader.problems.formulas import load_formulas, read_formulas
from reference import (
    backprop,
    convolution,
    distances,
    images,
    knn,
    layers,
    linear,
    linear_algebra,
    networks,
    normalization,
    optimization,
    optimizers,
    regression,
    regularization,
    softmax,
    svm,
    training,
    validation,
)

FORMULAS = {
    f"{course}/{formula.id}": formula
    for course in ("basics", "arrays", "networks")
    for chapter in load_formulas(course)
    for formula in chapter.formulas
}
N, D, C, reg, lr = 6, 4, 3, 0.3, 0.1
rng = np.random.default_rng(0)
X, W, S, dS = (rng.normal(size=shape) for shape in ((N, D), (D, C), (N, C), (N, C)))
v, w, b, y = rng.normal(size=N), rng.normal(size=D), rng.normal(size=C), np.array([2, 0, 1, 1, 0, 2])
a, s, t = X[0], S[0], y[0]
e, p, q = 2 * v + 1 - y, softmax.softmax(S[0]), softmax.softmax(S[1])
P, IMAGE, FILTER = softmax.softmax(S), rng.normal(size=(2, 5, 5)), rng.normal(size=(2, 3, 3))
violates = [j != t and s[j] - s[t] + 1 > 0 for j in range(C)]
norm, slope = linear_algebra.vector_norm, optimization.numerical_gradient


def by_folds():
    folds = validation.kfold_indices(N, 3)
    return sum(np.mean(knn.knn_classify(X[rest], y[rest], X[fold], 1) == y[fold]) for rest, fold in folds) / 3


def one_sgd_step():
    batch = training.minibatches(N, 4, np.random.default_rng(0))[0]
    return W - lr * (sum(svm.svm_loss(W, X[[i]], y[[i]], 0)[1] for i in batch) / 4 + 2 * reg * W)


def both_ways(forward, backward, dout, *args):
    out, cache = forward(*args)
    gradients = backward(dout, cache)
    return [out, *gradients] if isinstance(gradients, tuple) else [out, gradients]


def step(rule, **state):
    return rule(w, a, {"learning_rate": lr, **state})[0]


def by_norm(axis):
    def mean(values):
        return values.mean(axis, keepdims=True)

    std = sqrt(mean((S - mean(S)) ** 2) + 1e-5)
    x_hat, g = (S - mean(S)) / std, b * dS
    return [b * x_hat + p, (g - mean(g) - x_hat * mean(g * x_hat)) / std, sum(dS * x_hat), sum(dS)]


def norms():
    return [
        both_ways(normalization.batchnorm_forward, normalization.batchnorm_backward, dS, S, b, p, {"mode": "train"}),
        both_ways(normalization.layernorm_forward, normalization.layernorm_backward, dS, S, b, p, {}),
    ]


def running_mean(old):
    state = {"mode": "train", "running_mean": old}
    normalization.batchnorm_forward(S, b, p, state)
    return state["running_mean"]


def dropout():
    settings = {"mode": "train", "p": 0.7, "seed": 0}
    return both_ways(normalization.dropout_forward, normalization.dropout_backward, dS, S, settings)


def by_dropout():
    M = dropout()[0] != 0
    return [M * S / 0.7, M * dS / 0.7]


def convolved():
    return convolution.conv_forward_naive(IMAGE[None], FILTER[None], b[:1], {"stride": 2, "pad": 0})


# Each gives the sheet's value and the reference's in turn.
CHECKS = {
    "basics/norm": lambda: [sqrt(sum(a**2)), norm(a), sqrt((X**2).sum()), linear_algebra.frobenius_norm(X)],
    "basics/norm-rules": lambda: [3 * norm(a), norm(-3 * a), True, norm(a + w) <= norm(a) + norm(w)],
    "basics/dot": lambda: [sum(a * w) / (norm(a) * norm(w)), linear_algebra.cosine_alignment(a, w)],
    "basics/matrix-product": lambda: [sum(X[1, k] * W[k, 2] for k in range(D)), linear_algebra.matmul(X, W)[1, 2]],
    "basics/image-size": lambda: [32 * 32 * 3, images.flatten_images(np.zeros((1, 32, 32, 3))).size],
    "basics/centring": lambda: [w - sum(X) / N, images.center_data(X, [w])[1][0]],
    "basics/accuracy": lambda: [sum(y == 1) / N, images.accuracy([1] * N, y)],
    "basics/l1": lambda: [sum(abs(a - w)), distances.l1_distances([a], [w])[0, 0]],
    "basics/l2": lambda: [sqrt(sum((a - w) ** 2)), distances.l2_distances([a], [w])[0, 0]],
    "basics/l2-expanded": lambda: [a @ a + w @ w - 2 * a @ w, distances.l2_distances([a], [w])[0, 0] ** 2],
    "basics/cross-validation": lambda: [by_folds(), validation.cross_validate_knn(X, y, 1, 3).mean()],
    "basics/scores": lambda: [X @ W + b, linear.linear_scores(X, W, b)],
    "basics/one-sample": lambda: [W.T @ a + b, linear.linear_scores(X, W, b)[0]],
    "basics/parameters": lambda: [(3072 + 1) * 10, images.parameter_count((32, 32, 3), 10)],
    "basics/boundary": lambda: [np.r_[W[:, 0] - W[:, 1], b[0] - b[1]], np.r_[linear.decision_boundary(W, b, 0, 1)]],
    "basics/mse": lambda: [sum(e**2) / N, regression.mse_loss(2, 1, v, y)],
    "basics/mse-gradients": lambda: [[2 / N * sum(e * v), 2 / N * sum(e)], regression.mse_gradients(2, 1, v, y)],
    "basics/central-difference": lambda: [(exp(1.5) - exp(0.5)) / (2 * 0.5), slope(exp, 1.0, 0.5)],
    "basics/descent": lambda: [S - lr * dS, optimization.gd_step(S, dS, lr)],
    "basics/total-loss": lambda: [
        sum(svm.hinge_loss(X @ W, y)) / N + reg * (W**2).sum(),
        svm.svm_loss(W, X, y, reg)[0],
    ],
    "basics/l2-penalty": lambda: [np.r_[reg * sum(w**2), 2 * reg * w], np.r_[regularization.l2_penalty(w, reg)]],
    "basics/l1-penalty": lambda: [np.r_[reg * sum(abs(w)), reg * np.sign(w)], np.r_[regularization.l1_penalty(w, reg)]],
    "basics/hinge": lambda: [sum(max(0, s[j] - s[t] + 1) for j in range(C) if j != t), svm.hinge_loss(S, y)[0]],
    "basics/hinge-gradient": lambda: [[*violates[:t], -sum(violates)], svm.hinge_gradient(S, y)[0]],
    "basics/svm-weights": lambda: [X.T @ svm.hinge_gradient(X @ W, y) / N + 2 * reg * W, svm.svm_loss(W, X, y, reg)[1]],
    "basics/softmax": lambda: [exp(s - 7) / sum(exp(s - 7)), softmax.softmax(s)],
    "basics/cross-entropy": lambda: [[-log(p[t]), -s[t] + log(sum(exp(s)))], [softmax.log_loss(S, y)[0]] * 2],
    "basics/softmax-gradient": lambda: [[p[j] - (j == t) for j in range(C)], softmax.log_loss_gradient(S, y)[0]],
    "basics/kl": lambda: [sum(p * log(p / q)), softmax.kl_divergence(p, q)],
    "basics/sgd": lambda: [
        one_sgd_step(),
        training.train_linear_classifier(svm.svm_loss, W, X, y, lr, reg, 4, 1, np.random.default_rng(0))[0],
    ],
    "basics/epoch": lambda: [math.ceil(N / 4), len(training.minibatches(N, 4, np.random.default_rng(0)))],
    "basics/chain-rule": lambda: [np.cos(exp(0.5)) * exp(0.5), slope(lambda x: np.sin(exp(x)), 0.5)],
    "basics/linear-backward": lambda: in_turn([dS @ W.T, X.T @ dS, sum(dS)], backprop.linear_backward(dS, X, W)),
    "networks/affine": lambda: in_turn(
        [X @ W + b, dS @ W.T, X.T @ dS, sum(dS)], both_ways(layers.affine_forward, layers.affine_backward, dS, X, W, b)
    ),
    "networks/relu": lambda: in_turn(
        [np.maximum(0, S), dS * (S > 0)], both_ways(layers.relu_forward, layers.relu_backward, dS, S)
    ),
    "networks/sigmoid": lambda: in_turn(
        [z := 1 / (1 + exp(-S)), dS * z * (1 - z)], both_ways(layers.sigmoid_forward, layers.sigmoid_backward, dS, S)
    ),
    "networks/softmax-loss": lambda: in_turn(
        [-sum(log(P[i, y[i]]) for i in range(N)) / N, (P - np.eye(C)[y]) / N], layers.softmax_loss(S, y)
    ),
    "networks/two-layers": lambda: [
        np.maximum(0, X @ W + b) @ S.T + v,
        networks.forward({"W1": W, "b1": b, "W2": S.T, "b2": v}, X)[0],
    ],
    "networks/penalty": lambda: [
        reg / 2 * (W**2).sum(),
        (both := networks.with_penalty(0, {"W1": 0, "b1": 0}, {"W1": W, "b1": b}, reg))[0],
        reg * W,
        both[1]["W1"],
    ],
    "networks/he": lambda: [2 / D, networks.init_weights(D, 10**5, np.random.default_rng(0)).var().round(2)],
    "networks/gradient-check": lambda: [
        norm(w - 2 * a) / (norm(w) + norm(2 * a)),
        networks.gradient_errors(lambda params: sum(params["a"] ** 2), {"a": a}, {"a": w})["a"],
    ],
    "networks/sgd": lambda: [w - lr * a, step(optimizers.sgd)],
    "networks/momentum": lambda: [w + (0.9 * 2 - lr * a), step(optimizers.sgd_momentum, velocity=2)],
    "networks/rmsprop": lambda: [w - lr * a / (sqrt(0.99 * 2 + 0.01 * a**2) + 1e-8), step(optimizers.rmsprop, cache=2)],
    "networks/adam": lambda: [
        w - lr * (0.9 * 2 + 0.1 * a) / (1 - 0.9**3) / (sqrt((0.999 * 5 + 0.001 * a**2) / (1 - 0.999**3)) + 1e-8),
        step(optimizers.adam, m=2, v=5, t=2),
    ],
    "networks/normalize": lambda: in_turn([by_norm(0)[0], by_norm(1)[0]], [norms()[0][0], norms()[1][0]]),
    "networks/running": lambda: [0.9 * b + 0.1 * S.mean(0), running_mean(b)],
    "networks/normalize-backward": lambda: in_turn([*by_norm(0), *by_norm(1)], [*norms()[0], *norms()[1]]),
    "networks/dropout": lambda: in_turn(by_dropout(), dropout()),
    "networks/output-size": lambda: [1 + math.floor((8 + 2 * 1 - 3) / 2), convolution.conv_output_size(8, 3, 2, 1)],
    "networks/convolution": lambda: [
        b[0] + sum(FILTER[c, u, k] * IMAGE[c, 1 * 2 + u, 0 * 2 + k] for c, u, k in np.ndindex(FILTER.shape)),
        convolved()[0][0, 0, 1, 0],
    ],
    "networks/conv-parameters": lambda: [
        1 * (2 * 3**2 + 1),
        sum(part.size for part in convolution.conv_backward_naive(*convolved())[1:]),
    ],
    "networks/receptive-field": lambda: [1 + (3 - 1) * 1 + (5 - 1) * 2, convolution.receptive_field([3, 5], [2, 3])],
}


def in_turn(printed, reference):
    return [value for pair in zip(printed, reference, strict=True) for value in pair]


@pytest.mark.parametrize("id", [id for id, formula in FORMULAS.items() if formula.tex])
def test_each_formula_agrees_with_the_reference_and_can_be_spelt_out(id):
    values = CHECKS[id]()
    for printed, reference in zip(values[::2], values[1::2], strict=True):
        np.testing.assert_allclose(printed, reference, rtol=1e-6, atol=1e-9)
    assert not re.search(r"[{}]|frac|sqrt|hat|left|right", "".join(map(to_plain, FORMULAS[id].lines)))


def test_a_letter_with_an_index_needs_no_brackets_in_a_fraction():
    assert to_plain(r"$\frac{\partial L_i}{\partial s_j}$") == "∂Lᵢ/∂sⱼ"


def test_a_terminal_without_the_symbols_gets_them_spelt_out(grade):
    for course, line in (("basics", "Sum_(j != y)"), ("networks", "w <- w - (eta m_hat)")):
        sheet = grade("formulas", "--course", course, env={"PYTHONIOENCODING": "ascii"}).stdout
        assert line in sheet and "?" not in sheet


def test_each_line_of_code_gives_the_shape_that_follows_it():
    lines = [line for id, formula in FORMULAS.items() if id.startswith("arrays/") for line in formula.code]
    assert len(lines) > 20
    for line in lines:
        code, shape = line.split("#")
        assert np.shape(eval(code)) == eval(shape), line


@pytest.fixture
def write(tmp_path):
    def write_file(text, name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write_file


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("tex = ['x']", "a table with a `name`"),
        ('name = "A"\ntex = ["\\frac{1}{2}"]', "single quotes"),
        ("name = 'A'\ntex = ['\\left( x']", "cannot be shown"),
        ("name = 'A'\nnote = 'It costs $5.'", "dollar sign"),
        ("name = 'A'\ncode = [1]", "is a text"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_cause(write, entry, words):
    with pytest.raises(InputError, match=words):
        read_formulas(write(f"[first]\n{entry}\n", "formulas.toml"))


COURSE_PY = """
from pathlib import Path
from grader.authoring import Chapter, Check, Course, Exercise

def exercise(id):
    return Exercise(id=id, reference=abs, takes={"x": ""}, checks=[Check("x", 1, lambda rng: [(rng.normal(),)])])

CHAPTERS = [
    Chapter(f"{id}.py", id.title(), [exercise(id)], formulas=f"{id}.toml", questions=f"{id}-questions.toml")
    for id in ("now", "later")
]
COURSE = Course(name="mine", folder=Path(__file__).parent, chapters=CHAPTERS)
"""


def test_a_handout_has_the_formulas_and_the_quiz_of_its_own_chapters_alone(grade, write, tmp_path):
    write(COURSE_PY, "mine/course.py")
    write('base = "basics"\nexercises = ["now", "gd_step"]', "mine/course.toml")
    for id in ("now", "later"):
        write(f"def {id}(x):\n    raise NotImplementedError\n", f"mine/exercises/{id}.py")
        write(f"def {id}(x):\n    return abs(x)\n", f"mine/solutions/{id}.py")
        write(f"[a]\nname = 'Size <b>{id}</b>'\ntex = ['\\sqrt{{x^2}} < \\text{{<i>}}']", f"mine/{id}.toml")
        question = f'[{id}-q]\nask = "Why {id}?"\nright = ["a", "b"]\nwrong = [["c", "d"]]\npractice = true'
        write(question, f"mine/{id}-questions.toml")
    write('msgid "Now"\nmsgstr "现在"', "mine/zh.po")
    assert grade("handout", "--course", "mine", "--output", "out").returncode == 0
    out = tmp_path / "out"
    assert not [path for path in (out / ".gradlings/course").glob("*.json") if "later" in path.read_text("utf-8")]
    sheet = json.loads(grade("formulas", "--format", "json", "--lang", "zh", cwd=out).stdout)
    assert [chapter["topic"] for chapter in sheet["chapters"]] == ["optimization", "now"]
    assert sheet["chapters"][1]["title"] == "现在"
    assert grade("formulas", "--output", "sheet.html", cwd=out).returncode == 0
    page = (out / "sheet.html").read_text("utf-8")
    assert "<msqrt>" in page and "&lt;b&gt;now" in page and "<b>" not in page and "<i>" not in page
    revise = grade("quiz", "--mock", 60, cwd=out, input="end\n").stdout.partition("Chapters to revise")[2]
    assert re.findall(r"(\w+) +0/\d+", revise) == ["optimization", "now"]
