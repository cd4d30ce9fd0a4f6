"""The kNN lab's second half chooses k by cross-validation, and then on the training set."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext, affordable_count
from grader.labs.datasets import Samples
from grader.labs.neighbours import Metric, nearest, vote
from grader.labs.plane import mislabelled
from grader.labs.records import Array, Curve, Curves, ResultTable, Section
from grader.language import _, listed
from grader.reports.meter import track
from reference.validation import kfold_indices

_FOLDS = 5
_TIE = 5e-5  # Folds differ in size by one image, which parts equal counts by less than this.
_MOST_IMAGES, _FEWEST_IMAGES = 5_000, 75  # The cost of cross-validation grows with the square of this number.


class KnnSetup(NamedTuple):
    train: Samples
    test: Samples
    test_neighbours: Array
    ks: Sequence[int]


class _Scores(NamedTuple):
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
    def by_validation(self) -> int:
        return int((self.validation > self.validation.max() - _TIE).argmax())


def run(context: LabContext, setup: KnnSetup, metric: Metric, vote_seconds: float) -> list[Section]:
    full = min(setup.train.size, _MOST_IMAGES)
    sample_seconds = 4 * len(setup.ks) * vote_seconds  # For each k, it is voted on in two ways with two sets of labels.
    size = affordable_count(
        full, _FEWEST_IMAGES, lambda n: n * (n * metric.seconds_per_pair + sample_seconds), context.seconds_left
    )
    if size < full:
        message = _("Cross-validation uses {count:,} training images, not {full:,}.")
        context.subsampled.append(message.format(count=size, full=full))
    chosen = context.rng.permutation(setup.train.size)[:size]  # They are shuffled: a file may be sorted by class.
    folds = [val for _train, val in kfold_indices(size, _FOLDS)]
    ks = [k for k in setup.ks if k <= size - len(folds[0])]
    among_all, among_others = _neighbours(metric, setup.train.rows[chosen], folds, max(ks))

    def scores(labels: Array) -> _Scores:
        on_train, on_folds, on_test = [], [], []
        for k in track(ks, _("Scoring each k")):
            on_train.append(np.mean(vote(context.functions, among_all, labels[chosen], k) == labels[chosen]))
            is_right = vote(context.functions, among_others, labels[chosen], k) == labels[chosen]
            on_folds.append([is_right[fold].mean() for fold in folds])
            on_test.append(np.mean(vote(context.functions, setup.test_neighbours, labels, k) == setup.test.labels))
        return _Scores(ks, np.array(on_train), np.array(on_folds).T, np.array(on_test))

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


def _cross_validation(scores: _Scores, size: int) -> Section:
    best, ks = scores.by_validation, scores.ks
    curve = Curve(_("mean of the folds"), ks, scores.validation, scores.folds)
    remarks = [
        _("Cross-validation picks k = {k}, with a mean of {mean:.1%}. On the test set that k gets {test:.1%}.").format(
            k=ks[best], mean=scores.validation[best], test=scores.test[best]
        )
    ]
    winners = sorted({ks[position] for position in scores.folds.argmax(axis=1)})
    if len(winners) > 1:
        line = _("The folds disagree: taken one at a time, they pick k = {values}. Their mean is steadier.")
        remarks.append(line.format(values=listed(map(str, winners))))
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


def _training_misleads(clean: _Scores, noisy: _Scores) -> Section:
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
    i = clean.by_training
    remarks = [
        _(
            "The training set picks k = {k} and promises {train:.1%}; the test set gives {test:.1%}. Every training "
            "image is its own nearest neighbour, so that score measures memory."
        ).format(k=clean.ks[i], train=clean.train[i], test=clean.test[i]),
        _(
            "With wrong labels, the training set picks k = {k} and promises {train:.1%}, for a test accuracy of "
            "{test:.1%}. Cross-validation picks k = {better_k}, for {better_test:.1%}."
        ).format(
            k=noisy.ks[noisy.by_training],
            train=noisy.train[noisy.by_training],
            test=noisy.test[noisy.by_training],
            better_k=noisy.ks[noisy.by_validation],
            better_test=noisy.test[noisy.by_validation],
        ),
    ]
    for scores in (clean, noisy):
        if scores.test[scores.by_training] > scores.test[scores.by_validation]:
            line = _(
                "Here the training set's k = {k} happens to test better. Validation is an estimate, and can lose by "
                "luck. The training set would pick that k whatever the data."
            )
            remarks.append(line.format(k=scores.ks[scores.by_training]))
            break
    method = _(
        "Here the training images are also classified from themselves. Then a fifth of their labels are made wrong, "
        "and both ways of choosing k are tried again. The folds hold wrong labels too; the test set does not."
    )
    table = ResultTable([_("Labels"), _("k chosen on"), "k", _("Test accuracy")], rows)
    return Section(_("Why not choose k on the training set?"), method, charts, remarks, table, {"choosing_k": facts})
