import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from reference.distances import l1_distances, l2_distances
from reference.images import flatten_images, shift

both = pytest.mark.parametrize("distances, metric", [(l1_distances, "cityblock"), (l2_distances, "euclidean")])

DATA = {
    "floats": lambda rng, shape: rng.normal(size=shape),
    "float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32),
    "pixels": lambda rng, shape: rng.integers(256, size=shape, dtype=np.uint8),
    "pixels as floats": lambda rng, shape: rng.integers(256, size=shape).astype(float),
    "integers beyond a byte": lambda rng, shape: rng.integers(-1, 257, size=shape),
    "common offset": lambda rng, shape: 1e9 + rng.normal(size=shape),
    "far clusters": lambda rng, shape: 1e7 * rng.integers(3, size=(shape[0], 1)) + rng.normal(size=shape),
}


@both
@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize("M, N, D", [(1, 1, 1), (3, 5, 4), (4, 100, 3072), (5, 2100, 4), (2100, 5, 4)])
def test_agrees_with_scipy_and_duplicates_are_at_exactly_zero(distances, metric, kind, M, N, D):
    rng = np.random.default_rng(0)
    A, B = DATA[kind](rng, (M, D)), DATA[kind](rng, (N, D))
    A[-1] = B[-1]
    result = distances(A, B)
    assert result.dtype == np.float64 and result.shape == (M, N)
    assert_allclose(result, cdist(A.astype(float), B.astype(float), metric), rtol=1e-10, atol=0)


def test_l2_is_accurate_at_every_degree_of_closeness(rng):
    B = rng.normal(size=(60, 200))
    A = B + np.logspace(-14, 0, 60)[:, None] * rng.normal(size=B.shape)
    assert_allclose(l2_distances(A, B), cdist(A, B), rtol=1e-10)


@both
def test_whole_numbers_give_exact_distances_so_ties_stay_ties(distances, metric, rng):
    A, B = rng.integers(4, size=(2, 90, 7))
    assert_array_equal(distances(A, B), cdist(A, B, metric))


@both
@pytest.mark.parametrize("D", [1, 2, 257, 258, 40_000])
def test_black_to_white_does_not_overflow(distances, metric, D):
    A = np.zeros((1 + 40_000 // D, D), np.uint8)
    B = np.full((2, D), 255, np.uint8)
    assert_array_equal(distances(B, np.vstack([A, B])), cdist(B, np.vstack([A, B]), metric))


@both
def test_pixels_against_fractions(distances, metric, rng):
    A, B = rng.integers(256, size=(40, 30)), rng.uniform(0, 255, size=(50, 30))
    assert_allclose(distances(A, B), cdist(A, B, metric), rtol=1e-10)
    assert_allclose(distances(B, A), cdist(B, A, metric), rtol=1e-10)


@both
def test_memory_is_far_below_that_of_all_the_differences(distances, metric):
    A = np.random.default_rng(0).normal(size=(150, 500))
    tracemalloc.start()
    try:
        distances(A, A)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(A) * A.nbytes / 10


@both
def test_no_rows_give_an_empty_matrix(distances, metric):
    assert distances(np.ones((0, 3)), np.ones((4, 3))).shape == (0, 4)


@both
@pytest.mark.parametrize("shape", [(3,), (2, 1), (2, 3, 3)])
def test_shapes_that_would_broadcast_are_refused(distances, metric, shape):
    with pytest.raises(ValueError, match="expected shapes"):
        distances(np.ones(shape), np.ones((4, 3)))


@both
def test_symmetry_and_triangle_inequality(distances, metric, rng):
    points = rng.normal(size=(12, 3))
    d = distances(points, points)
    assert_array_equal(d, d.T)
    assert (d[:, None, :] <= d[:, :, None] + d[None, :, :] + 1e-12).all()


def test_syllabus_figure_only_l1_depends_on_the_axes():
    points = [[1, 0], [2**-0.5, 2**-0.5]]
    assert_allclose(l2_distances([[0, 0]], points), [[1, 1]])
    assert_allclose(l1_distances([[0, 0]], points), [[1, 2**0.5]])


def test_l1_and_l2_choose_different_neighbours():
    points = [[3, 0], [2, 2]]
    assert l1_distances([[0, 0]], points).argmin() == 0
    assert l2_distances([[0, 0]], points).argmin() == 1


@both
def test_a_shifted_picture_can_be_farther_than_a_blank_one(distances, metric):
    stripes = np.tile([0, 255], (8, 4))
    rows = flatten_images([stripes, shift(stripes, 0, 1), np.full((8, 8), 128)])
    _, shifted, blank = distances(rows[:1], rows)[0]
    assert shifted > blank
