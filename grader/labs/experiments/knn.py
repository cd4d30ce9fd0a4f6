"""This lab shows kNN on images: its accuracy, what its neighbours look like, and how k shapes its decisions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from grader.labs.context import LabContext
from grader.labs.datasets import Samples
from grader.labs.experiments import _choosing_k
from grader.labs.neighbours import Metric, nearest, price_per_vote, vote
from grader.labs.plane import PlaneKnn, circle, clusters, mislabelled
from grader.labs.progress import track
from grader.labs.records import Array, Curve, Curves, Picture, Pictures, Regions, ResultTable, Section
from grader.labs.rounding import percentage
from grader.language import _

_KS = (1, 3, 5, 10, 15, 25, 50)
_FEWEST_TO_TRAIN, _FEWEST_TO_TEST = 100, 50
_SHOWN, _NEIGHBOURS_SHOWN = 3, 5
_REGION_KS, _REGION_POINTS = (1, 5, 25), 150


def run(context: LabContext) -> list[Section]:
    metrics = [Metric(context.functions, name, context.data.train.rows) for name in ("l1", "l2")]
    vote_price = price_per_vote(context.functions, max(_KS) // 2)
    train, test = _affordable(context, metrics, vote_price)
    ks = [k for k in _KS if k <= train.size]
    neighbours = {metric.name: _neighbours(metric, test, train, max(ks)) for metric in metrics}
    predicted = {
        (name, k): vote(context.functions, neighbours[name], train.labels, k)
        for name, k in track([(name, k) for name in neighbours for k in ks], _("Voting"))
    }
    accuracies = {setting: float(np.mean(labels == test.labels)) for setting, labels in predicted.items()}
    setup = _choosing_k.KnnSetup(train, test, neighbours["l2"], ks)
    return [
        _accuracy(context, accuracies, ks, test.size),
        _pictures(context, train, test, neighbours["l2"]),
        _regions(context),
        *_choosing_k.run(context, setup, metrics[1], vote_price),
    ]


def _affordable(context: LabContext, metrics: list[Metric], vote_price: float) -> tuple[Samples, Samples]:
    train, test = context.data.train, context.data.test
    pair_price, votes = sum(metric.price_per_pair for metric in metrics), len(metrics) * len(_KS)
    share = context.buy_share(
        lambda share: share * test.size * (share * train.size * pair_price + votes * vote_price), part=0.7
    )
    some_train = train.at_most(max(round(share * train.size), _FEWEST_TO_TRAIN), context.rng)
    some_test = test.at_most(max(round(share * test.size), _FEWEST_TO_TEST), context.rng)
    if (some_train.size, some_test.size) != (train.size, test.size):
        message = _(
            "kNN uses {train:,} of the {all_train:,} training images, and {test:,} of the {all_test:,} to test."
        )
        sizes = {"train": some_train.size, "all_train": train.size, "test": some_test.size, "all_test": test.size}
        context.subsampled.append(message.format(**sizes))
    return some_train, some_test


def _neighbours(metric: Metric, test: Samples, train: Samples, count: int) -> Array:
    pieces = track(metric.slices(test.size, train.size), _("{metric} distances").format(metric=metric.name.upper()))
    return np.concatenate([nearest(metric.distances(test.rows[piece], train.rows), count) for piece in pieces])


def _accuracy(
    context: LabContext, accuracies: Mapping[tuple[str, int], float], ks: list[int], num_test: int
) -> Section:
    curves = [Curve(name.upper(), ks, [accuracies[name, k] for k in ks]) for name in ("l1", "l2")]
    chart = Curves(_("Test accuracy"), "k", _("accuracy"), curves, ks, is_log_x=True, is_percent=True)
    table = ResultTable(
        ["k", "L1", "L2"], [[str(k), f"{accuracies['l1', k]:.1%}", f"{accuracies['l2', k]:.1%}"] for k in ks]
    )
    l1, l2 = ([accuracies[name, k] for k in ks] for name in ("l1", "l2"))
    remarks = list(accuracy_remarks(l1, l2, len(context.data.classes), num_test))
    results = [{"metric": name, "k": k, "test_accuracy": accuracy} for (name, k), accuracy in accuracies.items()]
    method = _("Each test image gets the commonest label among the k training images that are nearest to it.")
    return Section(_("Accuracy"), method, [chart], remarks, table, {"results": results})


def accuracy_remarks(l1: list[float], l2: list[float], num_classes: int, num_test: int) -> Iterator[str]:
    """`l1` and `l2` hold an accuracy for each k."""
    low, high = min(l1 + l2), max(l1 + l2)
    if percentage(low) == percentage(high):
        line = _("Every setting gets {high:.1%}. Guessing would get {chance:.0%}.")
    else:
        line = _("Accuracy runs from {low:.1%} to {high:.1%}. Guessing would get {chance:.0%}.")
    yield line.format(low=low, high=high, chance=1 / num_classes)
    leads = np.subtract(list(map(percentage, l1)), list(map(percentage, l2)))
    if not leads.any():
        line = _("L1 and L2 tie for all {count} values of k.")
    elif leads.all():
        line = _("L1 is ahead for {l1} of the {count} values of k, and L2 for {l2}.")
    else:
        line = _("L1 is ahead for {l1} of the {count} values of k, L2 for {l2}, and they tie for {ties}.")
    yield line.format(count=len(leads), l1=np.sum(leads > 0), l2=np.sum(leads < 0), ties=np.sum(leads == 0))
    yield _(
        "The metric is a hyperparameter, just as k is. Do not choose either of them from this table: that would leak "
        "the test set."
    )
    if error := round(100 * np.sqrt(high * (1 - high) / num_test), 1):
        line = _("With {count:,} test images, luck alone moves an accuracy by about {error:.1f} percentage points.")
        yield line.format(count=num_test, error=error)


def _pictures(context: LabContext, train: Samples, test: Samples, neighbours: Array) -> Section:
    classes, shown = context.data.classes, neighbours[:, :_NEIGHBOURS_SHOWN]
    agrees = train.labels[shown] == test.labels[:, None]

    def row(i: int) -> list[Picture]:
        near = [Picture(train.images[j], classes[train.labels[j]], train.labels[j] != test.labels[i]) for j in shown[i]]
        return [Picture(test.images[i], classes[test.labels[i]]), *near]

    headings = [_("test"), *map(str, range(1, _NEIGHBOURS_SHOWN + 1))]
    groups = {_("The nearest is right"): agrees[:, 0], _("The nearest is wrong"): ~agrees[:, 0]}
    charts = [
        Pictures(caption, [row(i) for i in np.flatnonzero(group)[:_SHOWN]], headings)
        for caption, group in groups.items()
        if group.any()
    ]
    remarks = [
        _("Over all test images, {share:.1%} of the {count} nearest neighbours are of the right class.").format(
            share=agrees.mean(), count=_NEIGHBOURS_SHOWN
        )
    ]
    if not agrees.all():
        remarks.append(
            _("Look at what a wrong neighbour shares with its test image: the thing shown, or just its pixels?")
        )
    method = _("Each row is a test image, then its nearest training images by L2. A red frame marks another class.")
    return Section(_("What the neighbours look like"), method, charts, remarks)


def _regions(context: LabContext) -> Section:
    train, test = (clusters(circle(3, 0.5), np.arange(3), 0.22, n, context.rng) for n in (_REGION_POINTS, 300))
    train = train._replace(y=mislabelled(train.y, 3, context.rng))
    knn = PlaneKnn(context, _REGION_POINTS, _REGION_KS[1], len(_REGION_KS), part=1 / 3)
    charts, facts = [], []
    for k in track(_REGION_KS, _("Decision regions")):
        accuracy = knn.accuracy(train, test, k)
        charts.append(Regions(f"k = {k}: {accuracy:.1%}", knn.regions(train, k), *train))
        facts.append({"k": k, "test_accuracy": accuracy})
    first, last = (fact["test_accuracy"] for fact in (facts[0], facts[-1]))
    if last > first:
        remark = _(
            "With k = 1, a mislabelled point claims the ground around it, and {first:.1%} of new points come out "
            "right. With k = {k} its neighbours can outvote it, and that rises to {last:.1%}."
        )
    else:
        remark = _("With k = 1, {first:.1%} of new points come out right, and with k = {k}, {last:.1%}.")
    method = _(
        "Images have too many dimensions to draw, so here are {count} points in the plane, a fifth of them with a "
        "wrong label. The colour behind them is what kNN predicts there, and the accuracy is on new points."
    ).format(count=_REGION_POINTS)
    lines = [remark.format(first=first, last=last, k=_REGION_KS[-1])]
    return Section(_("Decision regions"), method, charts, lines, facts={"regions": facts})
