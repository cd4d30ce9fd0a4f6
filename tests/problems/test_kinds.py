"""Every kind against a calculation in plain Python, which shares no code with the reference or the generators."""

from collections import Counter
from math import exp, hypot, log, prod, sqrt
from random import Random

import pytest

from grader.problems.carrying import follow
from grader.problems.loading import load_bank
from grader.problems.model import DIFFICULTIES
from grader.problems.options import with_options
from tests.problems import network_answers

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)

SEEDS, NETWORK_SEEDS = 450, 120


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def flat(rows):
    return [value for row in rows for value in row]


def mean(values):
    return sum(values) / len(values)


def best(values):
    """The place of the highest, which no tie may decide."""
    first, second = sorted(values, reverse=True)[:2]
    assert first - second > 1e-9
    return values.index(first)


def slopes(f, at, h=1e-4):
    def moved(i, by):
        return [value + by * (i == j) for j, value in enumerate(at)]

    return [(f(moved(i, h)) - f(moved(i, -h))) / (2 * h) for i in range(len(at))]


def descend(f, at, lr):
    return [value - lr * slope for value, slope in zip(at, slopes(f, at), strict=True)]


def hinge(scores, label):
    return sum(max(0, score - scores[label] + 1) for j, score in enumerate(scores) if j != label)


def probabilities(scores):
    return [1 / sum(exp(other - score) for other in scores) for score in scores]


def surprise(scores, label):
    return -log(probabilities(scores)[label])


def distance(metric, a, b):
    gaps = [p - q for p, q in zip(a, b, strict=True)]
    return sum(map(abs, gaps)) if metric == "l1" else hypot(*gaps)


# One function for each kind, named after it. It takes what the problem gives, and yields each part's answer.


def norms(x, c, A, y=None):
    yield from (hypot(*x), hypot(*(c * value for value in x)), hypot(*flat(A)))
    if y:
        yield hypot(*(p + q for p, q in zip(x, y, strict=True)))


def dot_product(a, b, c=None):
    yield [p * q for p, q in zip(a, b, strict=True)]
    yield from (dot(a, b), dot(a, b) / hypot(*a) / hypot(*b), best([dot(a, b), 0]))
    if c:
        yield -dot(a[:-1], c) / a[-1]


def matrix_product(A, B, entry, sizes):
    yield [dot(row, column) for row in A for column in zip(*B, strict=True)]
    yield from (dot(B[entry[0]], [row[entry[1]] for row in A]), [sizes[0], sizes[2]], prod(sizes))


def parameter_count(shape, classes, images=None, bits=None):
    parameters = prod(shape) * classes + classes
    yield from (prod(shape), parameters)
    if images:
        yield images * prod(shape)
    if bits:
        yield parameters * bits / 8000


def distances(query, points):
    found = [[distance(metric, point, query) for point in points] for metric in ("l1", "l2")]
    yield from flat(found)
    yield from (best([-u, -v]) for u, v in found)


def knn_vote(points, labels, query, k, metric):
    ranked = sorted((distance(metric, point, query), label) for point, label in zip(points, labels, strict=True))
    assert ranked[0][0] < ranked[1][0] and ranked[k - 1][0] < ranked[k][0]
    yield from (ranked[k - 1][0], ranked[0][1])
    yield best([sum(label == each for _distance, label in ranked[:k]) for each in range(3)])


def knn_cost(images, values, k, queries, classes=None, growth=None):
    yield from (images * values, images * values * queries / 10**9)
    if classes:
        yield images / classes
    if growth:
        yield growth[0] * growth[1] * growth[1]


def cross_validation(ks, folds, train, test, samples):
    means = list(map(mean, folds))
    yield from (*means, best(means), test[best(means)], samples - samples / len(folds[0]))


def linear_scores(W, x, b):
    scores = [dot(row, x) + bias for row, bias in zip(W, b, strict=True)]
    yield from (*scores, best(scores))
    if len(x) > 2:
        yield max(scores) - min(scores)


def decision_boundary(W, b, point, asks):
    def lead(at):
        return dot(W[0], at) + b[0] - dot(W[1], at) - b[1]

    def height(x):
        return lead([x, 0]) / (lead([x, 0]) - lead([x, 1]))

    slope = height(1) - height(0)
    yield from ([*slopes(lead, [0, 0]), lead([0, 0])], height(0), best([lead(point), 0]))
    if "slope" in asks:
        yield slope
    if "distance" in asks:
        yield abs(point[1] - height(point[0])) / hypot(1, slope)


def regression_step(x, y, m, b, lr):
    def errors(line):
        return [line[0] * p + line[1] - q for p, q in zip(x, y, strict=True)]

    def loss(line):
        return mean([error**2 for error in errors(line)])

    yield from (errors([m, b]), loss([m, b]), *slopes(loss, [m, b]), descend(loss, [m, b], lr))


def gd_step(a, centre, w, lr, steps):
    def loss(at):
        return sum(k * (value - c) ** 2 for k, value, c in zip(a, at, centre, strict=True))

    moved = descend(loss, w, lr)
    assert loss(moved) < loss(w), "the solution says that the loss has fallen"
    yield from (slopes(loss, w), moved, loss(moved))
    if steps == 2:
        yield descend(loss, moved, lr)


def numerical_gradient(coefficients, x, h):
    def f(at):
        return dot(coefficients, [at[0] ** 3, at[0] ** 2, at[0]])

    yield from (f([x + h]), f([x - h]), slopes(f, [x], h), slopes(f, [x]))


def regularization(W, reg, data_loss, gradients):
    penalties = {"l2": lambda w: reg * dot(w, w), "l1": lambda w: reg * sum(map(abs, w))}
    yield from (penalties["l2"](flat(W)), penalties["l1"](flat(W)), data_loss + penalties["l2"](flat(W)))
    yield from (slopes(penalties[name], flat(W)) for name in gradients)


def svm_table(scores, labels):
    losses = list(map(hinge, scores, labels))
    assert any(losses)
    yield from (*losses, mean(losses))


def svm_what_if(scores, label, scale, shift=None):
    loss = hinge(scores, label)
    assert loss > 0
    yield from (loss, sum(max(0, score - scores[label] + 1) for score in scores), loss / (len(scores) - 1))
    yield hinge([scale * score for score in scores], label)
    yield max(score + 1 for j, score in enumerate(scores) if j != label)
    if shift:
        yield hinge([score + shift for score in scores], label)


def svm_gradient(W, x, label, reg=None):
    def scores(w):
        return [dot(w[i : i + len(x)], x) for i in range(0, len(w), len(x))]

    def loss(w):
        return hinge(scores(w), label)

    w = flat(W)
    yield from (scores(w), loss(w), slopes(lambda s: hinge(s, label), scores(w)), slopes(loss, w))
    if reg:
        yield slopes(lambda w: loss(w) + reg * dot(w, w), w)[label * len(x) :][: len(x)]


def softmax_loss(scores, labels):
    losses = list(map(surprise, scores, labels))
    yield from (probabilities(scores[0]), *losses)
    if len(losses) > 1:
        yield mean(losses)


def softmax_gradient(scores, label, x=None, lr=None, bias=None):
    def loss(change):
        return surprise([score + change * (j == label) for j, score in enumerate(scores)], label)

    yield from (probabilities(scores), slopes(lambda s: surprise(s, label), scores))
    if x:
        yield slopes(lambda row: loss(dot(row, x)), [0] * len(x))
    if lr:
        yield descend(lambda b: loss(b[0] - bias), [bias], lr)


def initial_loss(classes, observed=None, inputs=None, weight=None, reg=None):
    yield from (hinge([0] * classes, 0), -log(1 / classes))
    if observed:
        yield next(count for count in range(2, 100) if abs(log(count) - observed) < 1e-3)
    if inputs:
        yield log(classes) + reg * classes * inputs * weight**2


def svm_vs_softmax(scores, label, raised):
    after = [*scores[:label], raised, *scores[label + 1 :]]
    yield from (loss(row, label) for loss in (hinge, surprise) for row in (scores, after))


def backprop_graph(gates, inputs):
    def forward(nudged=None, by=0):
        values = {name: value + by * (name == nudged) for name, value in inputs.items()}
        for out, operation, a, b in gates:
            values[out] = {"+": sum, "*": prod, "max": max}[operation]([values[a], values[b]]) + by * (out == nudged)
        return values

    outputs = [gate[0] for gate in gates]
    yield [forward()[name] for name in outputs]
    for name in [*outputs[-2::-1], *inputs]:
        yield slopes(lambda by, name=name: forward(name, by[0])["f"], [0])


def check_answers(problem):
    expected = (vars(network_answers) | globals())[problem.kind.replace("-", "_")](**problem.given)
    for part, values in zip(problem.parts, expected, strict=True):
        values = values if isinstance(values, list) else [values]
        assert all(abs(a - b) < 1e-6 for a, b in zip(part.answer, values, strict=True)), (part.prompt, problem.given)


def check_marking_rules(problem):
    right = {label: part.answer for label, part in problem.labelled}
    for part in problem.parts:
        assert not part.follows or part.matches(follow(part, right), part.answer), (part.prompt, problem.given)
        for slip in part.slips if part.precision else ():
            assert not part.matches(tuple(map(part.precision.round, slip.values)), part.answer), (slip, problem.given)


def assert_even(places, what):
    """`places` holds (the right one's place, how many there were). Allows 4 standard deviations."""
    for count in {count for _place, count in places}:
        seen = Counter(place for place, among in places if among == count)
        total, share = seen.total(), 1 / count
        for place in range(count):
            assert abs(seen[place] - total * share) <= 4 * sqrt(total * share * (1 - share)), (what, seen)


def check_that_guessing_fails(problems):
    for index, parts in enumerate(zip(*(problem.parts for problem in problems), strict=False)):
        assert_even([(part.answer[0], len(part.options)) for part in parts if part.options], f"part {index}")
    rng = Random(0)
    parts = []
    for seed, problem in enumerate(problems[:120]):
        form = BANK.choice_form(problem.kind, DIFFICULTIES[seed % 3])
        own = [part for part in with_options(problem, form, rng).parts if part.options and part.precision]
        wrong = [option.value for part in own for option in part.options if (option.value,) != part.answer]
        assert not {part.answer[0] for part in own} & set(wrong), "one part's options give away another's answer"
        parts += own
    options = [(part.answer[0], [option.value for option in part.options]) for part in parts]
    assert_even([(values.index(right), len(values)) for right, values in options], "position")
    assert_even([(sorted(values).index(right), len(values)) for right, values in options], "rank")
    for part in parts:
        assert len({option.text for option in part.options}) == 4
    mistakes = sum(part.slip((option.value,)) is not None for part in parts for option in part.options)
    assert mistakes >= 0.6 * 3 * len(parts), "most wrong options are mistakes"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_many_draws_are_right_and_fair(kind):
    """One test, since drawing the problems is most of its time."""
    seeds = SEEDS if BANK.topic_of_kind[kind] in BANK.topics else NETWORK_SEEDS
    problems = [BANK.generate(kind, str(seed), DIFFICULTIES[seed % 3]) for seed in range(seeds)]
    for problem in problems:
        check_answers(problem)
    for problem in problems[:150]:
        check_marking_rules(problem)
    check_that_guessing_fails(problems)
    assert len({repr(problem.given) for problem in problems}) > seeds / 2
    for level in range(3):
        layouts = {tuple(len(part.answer) for part in problem.parts) for problem in problems[level::3]}
        assert len(layouts) == 1, "all papers share one response sheet"
    assert BANK.generate(kind, "0", "easy") == problems[0]


@pytest.mark.parametrize(
    ("kind", "printed"),
    [
        ("svm-table", "2.9 | 0.0 | 12.9 | 5.27"),
        ("softmax-loss", "0.13 0.87 0.00 | 2.04 | 0.08 | 6.16 | 2.76"),
        ("softmax-gradient", "0.13 0.87 0.00 | -0.87 0.87 0.00"),
        ("svm-what-if", "2.9 | 3.9 | 1.45 | 4.8 | 6.1"),
        ("svm-vs-softmax", "0.0 | 0.0 | 9.18e-4 | 4.17e-8"),
        ("initial-loss", "9 | 2.30"),
        ("distances", "1.00 | 1.41 | 1.00 | 1.00 | $u$ | neither"),
        ("parameter-count", "3072 | 30730 | 153600000"),
        ("knn-cost", "153600000 | 1536.0 | 5000"),
        ("network-parameters", "307300 | 308310"),
        ("conv-size", "32 | 32 | 760"),
        ("receptive-field", "5 | 7"),
    ],
)
def test_the_classics_give_the_figures_of_the_lectures(kind, printed):
    answers = [
        " ".join(map(part.precision.text, part.answer)) if part.precision else part.options[int(part.answer[0])].text
        for part in BANK.classic(kind).parts
    ]
    assert " | ".join(answers) == printed
