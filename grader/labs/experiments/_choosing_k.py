"""The kNN lab's second half chooses k by cross-validation, and then on the training set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.datasets import Samples
from grader.labs.neighbours import Metric, nearest, vote
from grader.labs.plane import mislabelled
from grader.labs.progress import track
from grader.labs.records import Array, Curve, Curves, ResultTable, Section
from grader.labs.rounding import percentage
from grader.language import _, listed
from reference.validation import kfold_indices

_FOLDS = 5
_MOST_IMAGES, _FEWEST_IMAGES = 5_000, 75  # The cost of cross-validation grows with the square of this number.


class KnnSetup(NamedTuple):
    train: Samples
    test: Samples
    test_neighbours: Array
    ks: Sequence[int]


class Scores(NamedTuple):
    """These are the accuracies for one set of labels."""

    ks: Sequence[int]
    train: Array  # (ks,)
    folds: Array  # (folds, ks)
    test: Array  # (ks,)

    @property
    def validation(self) -> Array:
        return np.asarray(self.folds.mean(axis=0))

    @property
    def by_training(self) -> int:
        """Return the position of the best k, the smaller at a tie."""
        return int(self.train.argmax())

    @property
    def best_by_validation(self) -> list[int]:
        """Return the positions of the ks that tie for the best mean."""
        means = list(map(percentage, self.validation))
        return [position for position, mean in enumerate(means) if mean == max(means)]

    @property
    def by_validation(self) -> int:
        return self.best_by_validation[0]


def run(context: LabContext, setup: KnnSetup, metric: Metric, vote_price: float) -> list[Section]:
    full = min(setup.train.size, _MOST_IMAGES)
    sample_price = 4 * len(setup.ks) * vote_price  # For each k, it is voted on in two ways with two sets of labels.
    size = context.buy_count(full, _FEWEST_IMAGES, lambda n: n * (n * metric.price_per_pair + sample_price))
    if size < full:
        message = _("Cross-validation uses {count:,} training images, not {full:,}.")
        context.subsampled.append(message.format(count=size, full=full))
    chosen = context.rng.permutation(setup.train.size)[:size]  # They are shuffled: a file may be sorted by class.
    folds = [val for _train, val in kfold_indices(size, _FOLDS)]
    ks = [k for k in setup.ks if k <= size - len(folds[0])]
    among_all, among_others = _neighbours(metric, setup.train.rows[chosen], folds, max(ks))

    def scores(labels: Array) -> Scores:
        on_train, on_folds, on_test = [], [], []
        for k in track(ks, _("Scoring each k")):
            on_train.append(np.mean(vote(context.functions, among_all, labels[chosen], k) == labels[chosen]))
            is_right = vote(context.functions, among_others, labels[chosen], k) == labels[chosen]
            on_folds.append([is_right[fold].mean() for fold in folds])
            on_test.append(np.mean(vote(context.functions, setup.test_neighbours, labels, k) == setup.test.labels))
        return Scores(ks, np.array(on_train), np.array(on_folds).T, np.array(on_test))

    clean = scores(setup.train.labels)
    noisy = scores(mislabelled(setup.train.labels, len(context.data.classes), context.rng))
    return [_cross_validation(clean, size), _training_misleads(clean, noisy)]


def _neighbours(metric: Metric, rows: Array, folds: list[Array], count: int) -> tuple[Array, Array]:
    """Find each sample's nearest among all samples, itself included, and among those of the other folds."""
    fold_of = np.repeat(np.arange(len(folds)), [len(fold) for fold in folds])
    among_all, among_others = [], []
    for piece in track(metric.slices(len(rows), len(rows)), _("Cross-validating")):
        dists = metric.distances(rows[piece], rows)
        among_all.append(nearest(dists, count))
        among_others.append(nearest(np.where(fold_of[piece, None] == fold_of, np.inf, dists), count))
    return np.concatenate(among_all), np.concatenate(among_others)


def _chart(caption: str, curves: list[Curve], ks: Sequence[int]) -> Curves:
    return Curves(caption, "k", _("accuracy"), curves, ks, is_log_x=True, is_percent=True)


def cross_validation_remarks(scores: Scores) -> Iterator[str]:
    best, ks = scores.by_validation, scores.ks
    line = _("Cross-validation picks k = {k}, with a mean of {mean:.1%}. On the test set that k gets {test:.1%}.")
    yield line.format(k=ks[best], mean=scores.validation[best], test=scores.test[best])
    if tied := scores.best_by_validation[1:]:
        line = _("The mean is the same for k = {values}. A tie goes to the smaller k.")
        yield line.format(values=listed(str(ks[position]) for position in tied))
    is_best_in_fold = scores.folds == scores.folds.max(axis=1, keepdims=True)
    if not is_best_in_fold.all(axis=0).any():
        winners = sorted({ks[position] for position in scores.folds.argmax(axis=1)})
        line = _("The folds disagree: taken one at a time, they pick k = {values}. Their mean is steadier.")
        yield line.format(values=listed(map(str, winners)))


def _cross_validation(scores: Scores, size: int) -> Section:
    best, ks = scores.by_validation, scores.ks
    curve = Curve(_("mean of the folds"), ks, scores.validation, scores.folds)
    remarks = list(cross_validation_remarks(scores))
    method = _(
        "{count:,} training images are cut into {folds} folds, and each fold is classified from the others by L2. "
        "The test set has no say."
    ).format(count=size, folds=_FOLDS)
    facts = {
        "cross_validation": [
            {"k": k, "accuracies": scores.folds[:, i].tolist(), "mean": float(scores.validation[i])}
            for i, k in enumerate(ks)
        ],
        "best_k": ks[best],
    }
    chart = _chart(_("Validation accuracy, with a dot for each fold"), [curve], ks)
    return Section(_("Choosing k by cross-validation"), method, [chart], remarks, facts=facts)


def choice_remark(labels: str, scores: Scores) -> str:
    """Say what the training set picks, and how cross-validation's pick compares with that on the test set."""
    i, j = scores.by_training, scores.by_validation
    pick = _("{labels}, the training set picks k = {k} and promises {train:.1%}, for a test accuracy of {test:.1%}.")
    gain = percentage(scores.test[j]) - percentage(scores.test[i])
    if i == j:
        other = _("Cross-validation picks the same k, and promises {validation:.1%}.")
    elif gain > 0:
        other = _("Cross-validation picks k = {other_k}, which tests better: {other_test:.1%}.")
    elif gain == 0:
        other = _("Cross-validation picks k = {other_k}, which tests the same.")
    else:
        other = _(
            "Cross-validation picks k = {other_k}, which tests worse: {other_test:.1%}. Validation is an estimate, "
            "and can lose by luck."
        )
    figures = {"k": scores.ks[i], "train": scores.train[i], "test": scores.test[i]}
    figures |= {"other_k": scores.ks[j], "validation": scores.validation[j], "other_test": scores.test[j]}
    return f"{pick} {other}".format(labels=labels, **figures)


def _training_misleads(clean: Scores, noisy: Scores) -> Section:
    charts, rows, facts = [], [], []
    for id, name, scores in (("true", _("True labels"), clean), ("noisy", _("A fifth mislabelled"), noisy)):
        curves = [Curve(_("validation"), scores.ks, scores.validation), Curve(_("training"), scores.ks, scores.train)]
        charts.append(_chart(name, curves, scores.ks))
        for way, words, i in (
            ("training", _("training"), scores.by_training),
            ("validation", _("validation"), scores.by_validation),
        ):
            rows.append([name, words, str(scores.ks[i]), f"{scores.test[i]:.1%}"])
            facts.append({"labels": id, "chosen_on": way, "k": scores.ks[i], "test_accuracy": float(scores.test[i])})
    remarks = [choice_remark(_("With true labels"), clean), choice_remark(_("With wrong labels"), noisy)]
    if clean.train[0] == noisy.train[0] == 1:
        line = _("At k = 1 every training image is its own nearest neighbour, so 100% measures memory alone.")
        remarks.append(line)
    method = _(
        "Here the training images are also classified from themselves. Then a fifth of their labels are made wrong, "
        "and both ways of choosing k are tried again. The folds hold wrong labels too; the test set does not."
    )
    table = ResultTable([_("Labels"), _("k chosen on"), "k", _("Test accuracy")], rows)
    return Section(_("Why not choose k on the training set?"), method, charts, remarks, table, {"choosing_k": facts})
