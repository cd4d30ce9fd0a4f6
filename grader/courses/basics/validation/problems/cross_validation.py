"""The student chooses a hyperparameter by cross-validation."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import (
    HARD,
    LABELS,
    DataTable,
    Draft,
    Given,
    Matrix,
    ProblemKind,
    Vector,
    distinct,
    require,
    sum_slips,
)
from grader.authoring.problems.notation import equation, final_value, frac, num, sum_of
from grader.authoring.problems.precision import HUNDREDTHS, THOUSANDTHS, WHOLE
from grader.courses.basics.validation.select_hyperparameter import SELECT_BY_TEST, SELECT_BY_TRAIN
from reference.validation import kfold_indices, select_hyperparameter

CV_BEST_FOLD = Mistake("cv_best_fold", "That is the best fold alone. Average over all of them.")
CV_WORST_FOLD = Mistake("cv_worst_fold", "That is the worst fold alone. Average over all of them.")
CV_NOT_AVERAGED = Mistake("cv_not_averaged", "That is the sum over the folds. Divide by their number.")
CV_WRONG_COUNT = Mistake("cv_wrong_count", "The sum is divided by something other than the number of folds.")
CV_FOLD_FOR_TRAIN = Mistake(
    "cv_fold_for_train", "That is the size of the fold that is held out. The model trains on the others."
)
CV_TRAINS_ON_ALL = Mistake(
    "cv_trains_on_all", "One fold is held out of each run, or there would be nothing to validate on."
)
CV_REPORTS_VALIDATION = Mistake(
    "cv_reports_validation", "The validation score chose the model, so it flatters it. Report the test score."
)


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
    draft = Draft([story.format(N=f"${samples}$", count=count), DataTable(header, rows)])
    means = np.mean(folds, axis=1)
    for k, row, mean in zip(ks, folds, means, strict=True):
        draft.ask_number(
            _("Find the mean validation accuracy for {k}.").format(k=f"$k = {k}$"),
            mean,
            THOUSANDTHS,
            [equation(frac(sum_of(row), count), frac(num(sum(row)), count), final_value(mean, THOUSANDTHS))],
            slips={CV_BEST_FOLD: max(row), CV_WORST_FOLD: min(row), CV_NOT_AVERAGED: sum(row)},
            optional_slips=[
                (CV_WRONG_COUNT, sum(row) / (count - 1)),
                *sum_slips(row, lambda total: total / count, signed=False),
            ],
        )
    best = ks.index(select_hyperparameter({k: {"val": mean} for k, mean in zip(ks, means, strict=True)}))
    choice = LABELS[len(ks)]
    draft.ask_choice(
        _("Which $k$ should be chosen?"),
        [f"$k = {k}$" for k in ks],
        best,
        [_("The highest mean validation accuracy decides. The training and test columns play no part.")],
        slips={SELECT_BY_TRAIN: np.argmax(train), SELECT_BY_TEST: np.argmax(test)},
        optional_slips={CV_BEST_FOLD: np.max(folds, axis=1).argmax()},
        follows=f"argmax({'; '.join(f'@{label}' for label in LABELS[: len(ks)])})",
    )
    draft.ask_number(
        _("Which accuracy should be reported for the chosen model, as an estimate for new data?"),
        test[best],
        HUNDREDTHS,
        [
            _("It is the test accuracy of {k}, since the test set had no say in the choice.").format(
                k=f"$k = {ks[best]}$"
            )
        ],
        slips={CV_REPORTS_VALIDATION: means[best], SELECT_BY_TEST: max(test), SELECT_BY_TRAIN: train[best]},
        follows=f"pick(@{choice}; {'; '.join(map(num, test))})",
    )
    fitted, held_out = map(len, kfold_indices(samples, count)[0])
    draft.ask_number(
        _("On how many samples is the classifier trained in each run?"),
        fitted,
        WHOLE,
        [_("One fold is held out."), equation(f"{samples} - {frac(samples, count)}", num(fitted))],
        slips={CV_FOLD_FOR_TRAIN: held_out, CV_TRAINS_ON_ALL: samples},
    )
    return draft


KIND = ProblemKind("cross-validation", "Cross-validation", _draw, _pose)
