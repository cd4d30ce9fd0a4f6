"""This lab shows classes that kNN tells apart and no straight line does."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.descent import Trained, descend, price_per_step
from grader.labs.plane import PlaneKnn, Points, circle, clusters, grid
from grader.labs.progress import track
from grader.labs.records import Array, Regions, ResultTable, Section
from grader.language import _

_POINTS = 240  # This many are for training, and as many again for testing.
_K = 5
_STEPS, _FEWEST_STEPS = 300, 10
_LR, _REG = 0.2, 1e-3
_LINE_GRID = 240
_DIRECTIONS = 720


class _Pattern(NamedTuple):
    id: str
    title: str
    about: str
    draw: Callable[[np.random.Generator], Points]


def _patterns() -> list[_Pattern]:
    corners = 0.5 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    return [
        _Pattern(
            "separable",
            _("Two clusters"),
            _("First an easy case, for comparison: each class is one cluster."),
            lambda rng: clusters(0.7 * corners[::2], np.arange(2), 0.18, _POINTS, rng),
        ),
        _Pattern(
            "xor",
            _("XOR"),
            _("Each class holds two opposite corners. A line that keeps one pair together cannot shut out the other."),
            lambda rng: clusters(corners, np.arange(4) % 2, 0.17, _POINTS, rng),
        ),
        _Pattern(
            "rings",
            _("Rings"),
            _("One class surrounds the other, so every line has some of the outer class on the inner one's side."),
            lambda rng: clusters(*_rings(), 0.07, _POINTS, rng),
        ),
        _Pattern(
            "modes",
            _("A class with several modes"),
            _("One class is three clusters, like horses seen from three sides. The other class lies between them."),
            lambda rng: clusters(*_modes(), 0.1, _POINTS, rng),
        ),
    ]


def _rings() -> tuple[Array, Array]:
    return np.vstack([circle(60, 0.28), circle(60, 0.75)]), np.repeat([0, 1], 60)


def _modes() -> tuple[Array, Array]:
    modes = circle(3, 0.6)
    between = np.vstack([np.zeros((3, 2)), -0.7 * modes, np.repeat(-1.25 * modes, 2, axis=0)])
    return np.vstack([between, np.repeat(modes, 4, axis=0)]), np.repeat([0, 1], 12)


def run(context: LabContext) -> list[Section]:
    patterns = [(pattern, pattern.draw(context.rng), pattern.draw(context.rng)) for pattern in _patterns()]
    knn = PlaneKnn(context, _POINTS, _K, len(patterns), part=1 / 2)
    X, y = patterns[0][1]
    step_price = price_per_step(context.functions, "svm_loss", np.zeros((3, 2)), (_with_ones(X), y))
    steps = context.buy_count(_STEPS, _FEWEST_STEPS, lambda n: len(patterns) * n * step_price)
    if steps < _STEPS:
        context.subsampled.append(_("The SVM takes {steps:,} steps, not {full:,}.").format(steps=steps, full=_STEPS))
    sections = [_compare(context, knn, steps, *pattern) for pattern in track(patterns, _("Classifying points"))]
    return [_summary(sections), *sections]


def _train(context: LabContext, train: Points, steps: int) -> Trained:
    batches = itertools.repeat((_with_ones(train.X), train.y), steps)
    return descend(context.functions, "svm_loss", np.zeros((3, 2)), batches, _LR, _REG)


def _with_ones(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def _predict(W: Array, X: Array) -> Array:
    return np.asarray((_with_ones(X) @ W).argmax(axis=1))


def _accuracy(W: Array, points: Points) -> float:
    return float(np.mean(_predict(W, points.X) == points.y))


def best_line(points: Points) -> Array:
    """Return the W of the most accurate threshold along any of many directions."""
    directions = circle(_DIRECTIONS, 1)
    along = directions @ points.X.T
    order = np.argsort(along, axis=1)
    along = np.take_along_axis(along, order, axis=1)
    # Begin with everything called 1, and move the threshold past one point after another.
    gains = np.cumsum(np.where(points.y[order] == 0, 1, -1), axis=1)[:, :-1]
    gaps = np.diff(along, axis=1)
    gains = np.where(gaps > 1e-9, gains, -np.inf)  # No line parts points that are level with each other.
    direction, last = np.unravel_index(np.where(gains == gains.max(), gaps, -1).argmax(), gaps.shape)
    threshold = along[direction, last : last + 2].mean()
    return np.column_stack([np.zeros(3), [*directions[direction], -threshold]])


def comparison_remarks(knn: float, svm: float, best: float) -> Iterator[str]:
    if knn - best > 0.05:
        line = _("kNN gets {knn:.1%}, and even the best line only {best:.1%}. No training can close that gap.")
    else:
        line = _("kNN gets {knn:.1%} and the best line {best:.1%}, so a linear classifier is enough.")
    yield line.format(knn=knn, best=best)
    if best - svm > 0.1:
        line = _(
            "The SVM gets {svm:.1%}, less than the best line: it lowers the hinge loss, not the count of mistakes."
        )
        yield line.format(svm=svm)
        if svm < 0.45:  # Nearer to a half, luck would explain it.
            yield _("That is worse than guessing, which would get 50%.")


def _line_chart(caption: str, W: Array, points: Points) -> Regions:
    return Regions(caption, _predict(W, grid(_LINE_GRID)).reshape(_LINE_GRID, _LINE_GRID), *points, is_outlined=True)


def _compare(context: LabContext, knn: PlaneKnn, steps: int, pattern: _Pattern, train: Points, test: Points) -> Section:
    W = _train(context, train, steps).W
    best_W = max(best_line(test), W, key=lambda line: _accuracy(line, test))  # W may lie between two directions.
    near, linear, best = knn.accuracy(train, test, _K), _accuracy(W, test), _accuracy(best_W, test)
    charts = [
        Regions(_("kNN, k = {k}: {accuracy:.1%}").format(k=_K, accuracy=near), knn.regions(train, _K), *train),
        _line_chart(_("Linear SVM: {accuracy:.1%}").format(accuracy=linear), W, train),
        _line_chart(_("Best line: {accuracy:.1%}").format(accuracy=best), best_W, test),
    ]
    remarks = list(comparison_remarks(near, linear, best))
    facts = {"pattern": pattern.id, "knn_accuracy": near, "linear_accuracy": linear, "best_line_accuracy": best}
    return Section(pattern.title, pattern.about, charts, remarks, facts={"results": [facts]})


def _summary(sections: list[Section]) -> Section:
    keys = ("knn_accuracy", "linear_accuracy", "best_line_accuracy")
    rows = [[section.title, *(f"{section.facts['results'][0][key]:.1%}" for key in keys)] for section in sections]
    method = _(
        "kNN and the SVM are drawn with their {count} training points, and the colour behind them is the prediction. "
        "Accuracies are on {count} new points. The best line cheats: it is picked on those, from {directions} "
        "directions, and is drawn with them."
    ).format(count=_POINTS, directions=_DIRECTIONS)
    remark = _(
        "A linear classifier gives each class one convex region, whatever its loss. To do better it needs other "
        "features, such as x·y for XOR or the radius for the rings. A neural network learns such features."
    )
    table = ResultTable([_("Pattern"), _("kNN"), _("Linear SVM"), _("Best line")], rows)
    return Section(_("Four patterns, two classifiers"), method, [], [remark], table)
