import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from sklearn.metrics import accuracy_score
from sklearn.preprocessing import StandardScaler

from reference.images import accuracy, center_data, flatten_images, occlude, parameter_count, shift, tint


def test_cifar_10_figures():
    assert flatten_images(np.zeros((2, 32, 32, 3), np.uint8)).shape == (2, 3072)
    assert parameter_count((32, 32, 3), 10) == 30_730
    assert parameter_count((32, 32, 3), 10, bias=False) == 30_720


def test_flattening_goes_by_row_then_column_then_channel(rng):
    images = rng.integers(256, size=(2, 3, 4, 5)).transpose(0, 2, 3, 1)
    expected = [[value for row in image for pixel in row for value in pixel] for image in images]
    assert_array_equal(flatten_images(images), expected)


def test_both_sets_are_centred_by_the_training_mean(rng):
    train, test = rng.normal(size=(6, 3)), rng.normal(5, size=(4, 3))
    scaler = StandardScaler(with_std=False).fit(train)
    centred_train, centred_test = center_data(train, test)
    assert_allclose(centred_train, scaler.transform(train))
    assert_allclose(centred_test, scaler.transform(test))


def test_accuracy_agrees_with_scikit_learn(rng):
    predicted, true = rng.integers(3, size=(2, 25))
    assert accuracy(predicted, true) == accuracy_score(true, predicted)


def test_accuracy_refuses_to_broadcast():
    with pytest.raises(ValueError, match="do not match"):
        accuracy([[0], [1]], [0, 1])


@pytest.mark.parametrize("down, right", [(0, 0), (1, 2), (-2, 1), (9, -9)])
def test_shift_agrees_with_scipy(down, right):
    image = np.arange(60).reshape(4, 5, 3)
    expected = ndimage.shift(image, (down, right, 0), order=0, mode="nearest")
    assert_array_equal(shift(image, down, right), expected)


@pytest.mark.parametrize("top, left", [(1, 1), (-1, -1), (3, 4), (-4, 0), (0, -5)])
def test_occlusion_blackens_the_rectangle_and_nothing_else(top, left):
    expected = [[not (top <= i < top + 2 and left <= j < left + 3) for j in range(5)] for i in range(4)]
    assert_array_equal(occlude(np.ones((4, 5)), top, left, 2, 3), expected)


def test_tint_saturates_instead_of_wrapping():
    assert_array_equal(tint(np.uint8([[[250, 5, 100]]]), [10, -10, 10]), [[[255, 0, 110]]])
