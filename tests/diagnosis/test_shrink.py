"""Each test states when an input fails, and the one smallest input that does."""

import numpy as np

from grader.authoring import Exercise
from grader.diagnosis.shrink import shrink
from grader.grading.cases import solve_if_valid

RNG = np.random.default_rng(0)
X = RNG.normal(size=(9, 5)) * 4


def smallest(takes, args, fails, valid=None):
    exercise = Exercise(id="f", reference=lambda *args: 0.0, takes=takes, returns="out", checks=[], valid=valid)

    def first_failing(cases):
        return next((case for case in cases if fails(*case.args)), None)

    assert fails(*args)
    return [np.asarray(arg).tolist() for arg in shrink(exercise, solve_if_valid(exercise, args), first_failing).args]


def test_what_does_not_matter_goes():
    assert smallest({"X": "N D", "reg": ""}, (X, 0.37), lambda X, reg: True) == [[[0]], 0]


def test_what_matters_stays_as_small_and_round_as_it_can_be():
    def fails(X, reg):
        return len(X) >= 2 and X[0, 0] < 0 and 0 < reg < 1

    assert smallest({"X": "N D", "reg": ""}, (-np.abs(X), 0.37), fails) == [[[-1], [0]], 0.4]


def test_arguments_that_share_an_axis_lose_the_same_rows():
    def fails(rows, ids):
        assert len(rows) == len(ids)
        return 7 in ids and rows[list(ids).index(7)] == 107

    assert smallest({"rows": "N", "ids": "N"}, (100.0 + np.arange(9), np.arange(9)), fails) == [[107], [7]]


def test_a_label_follows_its_class_when_other_classes_go():
    def fails(scores, y):
        return bool(y[0] < scores.shape[1] and scores[0, y[0]] == 9)

    args = np.array([[1.0, 2, 3, 9, 5]]), np.array([3])
    assert smallest({"scores": "N C", "y": "N < C"}, args, fails) == [[[9]], [0]]


def test_no_input_is_offered_that_the_stub_rules_out():
    def valid(x, k):
        return 2 <= k <= len(x)

    assert smallest({"x": "N", "k": ""}, (X[:, 0], 5), lambda x, k: True, valid) == [[0, 0], 2]


def test_pixels_stay_within_their_type():
    pixels = np.array([255, 254], np.uint8)
    assert smallest({"pixels": "N"}, (pixels,), lambda pixels: pixels[0] > 254) == [[255]]
