"""Choosing a hyperparameter by cross-validation."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.language import _
from grader.problems.kinds._parts import HARD, Draft, Given, Kind, Matrix, Vector, distinct, miscounts, require, these
from grader.problems.model import LABELS, Table
from grader.problems.notation import eq, frac, num, plus, result
from grader.problems.precision import HUNDREDTHS, THOUSANDTHS, WHOLE
from reference.validation import kfold_indices, select_hyperparameter


def _draw(rng: Random, level: int) -> Given:
    ks = [1, *sorted(rng.sample([3, 5, 7, 9, 15], 3 if level == HARD else 2))]
    base, count = rng.randint(45, 75), (3, 5, 6)[level]
    folds = [[(base + rng.randint(-9, 9)) / 100 for _fold in range(count)] for _k in ks]
    test = [(base + rng.randint(-8, 4)) / 100 for _k in ks]
    require(distinct(map(sum, folds)) and distinct(test))
    train = [1.0, *sorted(((base + gain) / 100 for gain in rng.sample(range(10, 23), len(ks) - 1)), reverse=True)]
    # k = 1 is the trap, and never the answer. In order of size, the first option would never be right.
    ks, train = map(list, zip(*rng.sample(list(zip(ks, train, strict=True)), len(ks)), strict=True))
    return {"ks": ks, "folds": folds, "train": train, "test": test, "samples": count * rng.randrange(40, 501, 20)}


def _pose(ks: list[int], folds: Matrix, train: Vector, test: Vector, samples: int) -> Draft:
    count = len(folds[0])
    story = _(
        "A kNN classifier is cross-validated on {N} samples in {count} folds. The table gives the accuracy on each "
        "held-out fold, and on the training and test sets."
    )
    header = ["$k$", *(_("Fold {number}").format(number=i + 1) for i in range(count)), _("Train"), _("Test")]
    rows = [[f"${k}$", *(f"${a:.2f}$" for a in (*folds[i], train[i], test[i]))] for i, k in enumerate(ks)]
    draft = Draft([story.format(N=f"${samples}$", count=count), Table(header, rows)])
    means = np.mean(folds, axis=1)
    for k, row, mean in zip(ks, folds, means, strict=True):
        draft.number(
            _("Find the mean validation accuracy for {k}.").format(k=f"$k = {k}$"),
            mean,
            THOUSANDTHS,
            [eq(frac(plus(row), count), frac(num(sum(row)), count), result(mean, THOUSANDTHS))],
            slips=these(cv_best_fold=max(row), cv_worst_fold=min(row), cv_not_averaged=sum(row)),
            maybe=[("cv_wrong_count", sum(row) / (count - 1)), *miscounts(row, lambda total: total / count, False)],
        )
    best = ks.index(select_hyperparameter({k: {"val": mean} for k, mean in zip(ks, means, strict=True)}))
    choice = LABELS[len(ks)]
    draft.choice(
        _("Which $k$ should be chosen?"),
        [f"$k = {k}$" for k in ks],
        best,
        [_("The highest mean validation accuracy decides. The training and test columns play no part.")],
        slips=these(select_by_train=np.argmax(train), select_by_test=np.argmax(test)),
        maybe=these(cv_best_fold=np.max(folds, axis=1).argmax()),
        follows=f"argmax({'; '.join(f'@{label}' for label in LABELS[: len(ks)])})",
    )
    draft.number(
        _("Which accuracy should be reported for the chosen model, as an estimate for new data?"),
        test[best],
        HUNDREDTHS,
        [
            _("It is the test accuracy of {k}, since the test set had no say in the choice.").format(
                k=f"$k = {ks[best]}$"
            )
        ],
        slips=these(cv_reports_validation=means[best], select_by_test=max(test), select_by_train=train[best]),
        follows=f"pick(@{choice}; {'; '.join(map(num, test))})",
    )
    fitted, held_out = map(len, kfold_indices(samples, count)[0])
    draft.number(
        _("On how many samples is the classifier trained in each run?"),
        fitted,
        WHOLE,
        [_("One fold is held out."), eq(f"{samples} - {frac(samples, count)}", num(fitted))],
        slips=these(cv_fold_for_train=held_out, cv_trains_on_all=samples),
    )
    return draft


KINDS = [Kind("cross-validation", "validation", _("Cross-validation"), _draw, _pose)]
