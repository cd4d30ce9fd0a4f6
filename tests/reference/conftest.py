import numpy as np
import pytest


@pytest.fixture(params=range(3), ids="seed{}".format)
def rng(request):
    """A test that takes this is a quick property test: it runs once for each of a few seeds."""
    return np.random.default_rng(request.param)


@pytest.fixture
def batch(rng):
    """W (D, C), X (N, D) and y (N,), with N, D and C all different."""
    return rng.normal(size=(5, 4)), rng.normal(size=(7, 5)), rng.integers(4, size=7)


@pytest.fixture
def table():
    """The syllabus's scores (cat, car, frog) for a cat, a car and a frog, and their labels."""
    return [[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]], [0, 1, 2]
