"""Each sentence follows from its figures, ties and surprises included."""

import numpy as np
import pytest

from grader.labs.experiments._choosing_k import Scores, choice_remark, cross_validation_remarks
from grader.labs.experiments._tuning import overfitting_remark
from grader.labs.experiments.knn import accuracy_remarks
from grader.labs.experiments.limits import comparison_remarks


@pytest.mark.parametrize(
    ("l1", "l2", "said"),
    [
        ([0.3, 0.2, 0.3], [0.2, 0.3, 0.2], "L1 is ahead for 2 of the 3 values of k, and L2 for 1."),
        ([0.3, 0.2, 0.2], [0.2, 0.2, 0.2], "L1 is ahead for 1 of the 3 values of k, L2 for 0, and they tie for 2."),
        ([0.2741, 0.3], [0.2744, 0.3], "L1 and L2 tie for all 2 values of k."),
        ([1, 1], [1, 1], "Every setting gets 100.0%. Guessing would get 10%."),
    ],
)
def test_metrics_tie_where_the_table_shows_the_same(l1, l2, said):
    assert said in accuracy_remarks(l1, l2, 10, 10_000)


def scores(folds, test=(0.5, 0.5, 0.5)):
    return Scores([1, 3, 5], np.array([1, 0.9, 0.8]), np.array(folds), np.array(test))


def test_folds_do_not_disagree_if_one_k_is_best_in_all():
    assert "disagree" not in " ".join(cross_validation_remarks(scores([[0.9, 0.9, 0.1], [0.8, 0.9, 0.1]])))
    assert "they pick k = 1, 3." in " ".join(cross_validation_remarks(scores([[0.9, 0.7, 0.1], [0.8, 0.9, 0.1]])))


def test_a_tie_in_cross_validation_is_told():
    picked, tie = cross_validation_remarks(scores([[0.1, 0.9, 0.9001]]))
    assert "picks k = 3," in picked and "the same for k = 5." in tie


@pytest.mark.parametrize(
    ("folds", "test", "said"),
    [
        ([[0.9, 0.8, 0.7]], (0.5, 0.6, 0.7), "picks the same k, and promises 90.0%."),
        ([[0.7, 0.8, 0.7]], (0.5, 0.6, 0.7), "k = 3, which tests better: 60.0%."),
        ([[0.7, 0.8, 0.7]], (0.5, 0.5001, 0.7), "k = 3, which tests the same."),
        ([[0.7, 0.8, 0.7]], (0.5, 0.4, 0.7), "k = 3, which tests worse: 40.0%."),
    ],
)
def test_the_two_choices_of_k_are_compared_as_they_came_out(folds, test, said):
    assert said in choice_remark("With true labels", scores(folds, test))


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (-1.2, -3, "nothing shows overfitting."),
        (0, 2, "nothing shows overfitting."),
        (5, 4.6, "narrows to 4.6."),
        (5, -1, "is gone."),
        (5, 5, "does not narrow it."),
    ],
)
def test_overfitting_is_claimed_only_where_training_leads(before, after, said):
    assert overfitting_remark(before, after, 30).endswith(said)


@pytest.mark.parametrize(("svm", "is_said"), [(0.354, True), (0.496, False), (0.517, False), (0.7, False)])
def test_worse_than_guessing_is_said_only_of_what_is(svm, is_said):
    assert ("worse than guessing" in " ".join(comparison_remarks(0.99, svm, 0.74))) == is_said
