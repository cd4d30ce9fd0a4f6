import math

import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy.spatial.distance import cosine

from reference.linear_algebra import cosine_alignment, dot, frobenius_norm, matmul, vector_norm


@pytest.mark.parametrize("norm, shape", [(vector_norm, 6), (frobenius_norm, (3, 4))])
class TestNorms:
    def test_agrees_with_hypot(self, norm, shape, rng):
        x = rng.normal(size=shape)
        assert norm(x) == approx(math.hypot(*x.flat))

    def test_triangle_inequality(self, norm, shape, rng):
        for _ in range(50):
            a, b = rng.normal(size=shape), rng.normal(size=shape)
            assert norm(a + b) < norm(a) + norm(b)

    def test_scaling(self, norm, shape, rng):
        x = rng.normal(size=shape)
        assert norm(-2.5 * x) == approx(2.5 * norm(x))
        assert norm(0 * x) == 0


def test_dot_and_cosine_agree_with_a_loop_and_scipy(rng):
    a, b = rng.normal(size=(2, 5))
    assert dot(a, b) == approx(sum(p * q for p, q in zip(a, b, strict=True)))
    assert cosine_alignment(a, b) == approx(1 - cosine(a, b))


def test_orthogonal_vectors_have_no_alignment():
    assert dot([1, 2], [-4, 2]) == cosine_alignment([1, 2], [-4, 2]) == 0


def test_parallel_vectors_reach_one_but_never_pass_it(rng):
    for a in rng.normal(size=(50, 3)):
        assert 1 - 1e-12 < cosine_alignment(a, 3 * a) <= 1
        assert -1 <= cosine_alignment(a, -3 * a) < -1 + 1e-12


def test_a_zero_vector_has_no_direction():
    with pytest.raises(ValueError, match="zero vector"):
        cosine_alignment([0, 0], [1, 2])


def test_matmul_agrees_with_loops(rng):
    A, B = rng.normal(size=(2, 3)), rng.normal(size=(3, 4))
    expected = [[sum(A[i, k] * B[k, j] for k in range(3)) for j in range(4)] for i in range(2)]
    assert_allclose(matmul(A, B), expected)
