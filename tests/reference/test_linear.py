import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import RidgeClassifier

from reference.linear import bias_trick, decision_boundary, linear_predict, linear_scores, weight_templates


def test_scores_and_predictions_agree_with_scikit_learn(rng):
    X = rng.normal(size=(30, 5))
    model = RidgeClassifier().fit(X, np.arange(30) % 3)
    W, b = model.coef_.T, model.intercept_
    assert_allclose(linear_scores(X, W, b), model.decision_function(X))
    assert_array_equal(linear_predict(X, W, b), model.predict(X))


def test_tied_scores_go_to_the_smaller_label():
    assert linear_predict([[1]], [[0, 2, 1]], [0, 0, 1]).tolist() == [1]


def test_the_bias_trick_keeps_the_scores_and_puts_the_ones_last(batch, rng):
    (W, X, _), b = batch, rng.normal(size=4)
    X1, W1 = bias_trick(X, W, b)
    assert_allclose(X1 @ W1, linear_scores(X, W, b))
    assert_array_equal(X1, [[*row, 1] for row in X])
    assert_array_equal(W1, [*W, b])


def test_a_score_is_the_match_between_the_image_and_the_template(rng):
    W, image = rng.normal(size=(24, 5)), rng.normal(size=(2, 4, 3))
    templates = weight_templates(W, image.shape)
    assert templates.shape == (5, 2, 4, 3)
    assert_allclose([(template * image).sum() for template in templates], image.ravel() @ W)


def test_the_boundary_is_the_difference_of_two_scores(batch, rng):
    (W, X, _), b = batch, rng.normal(size=4)
    w, c = decision_boundary(W, b, 3, 1)
    scores = linear_scores(X, W, b)
    assert_allclose(X @ w + c, scores[:, 3] - scores[:, 1])


def test_lines_reach_every_labelling_of_a_square_except_xor(rng):
    corners = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    reached = {tuple(linear_predict(corners, Wb[:2], Wb[2])) for Wb in rng.normal(size=(1000, 3, 2))}
    assert set(np.ndindex(2, 2, 2, 2)) - reached == {(0, 1, 1, 0), (1, 0, 0, 1)}
