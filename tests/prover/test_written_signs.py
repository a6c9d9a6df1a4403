"""Signs that the written form shows, and symmetry inside an inverse."""

import pytest

from derivations import Eq, Property, Sum, index, log, matrix, norm, scalars, sizes, vector, verify
from derivations.prover.search.strategy import _as_written

n, p = sizes("n p")
i = index("i", n)
X, A, x, w = matrix("X", n, p), matrix("A", n, n), vector("x", n), vector("w", n)
theta, (a, b) = vector("theta", p), scalars("a b")
SQUARE = norm(X * theta - x) ** 2


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (SQUARE + a * norm(theta) ** 2 >= 0, [a > 0]),
        (-SQUARE / a <= 0, [a > 0]),
        (Sum(i, w[i] * (x[i] - a) ** 2) >= 0, [w[i] >= 0]),
        ((a - b) * SQUARE >= 0, [a >= b]),
    ],
)
def test_the_form_shows_the_sign_only_with_its_hypothesis(claim, hypotheses):
    assert _as_written(claim, hypotheses, []).hypotheses == tuple(hypotheses)
    assert _as_written(claim, [], []) is None


def test_a_logarithm_lies_below_its_tangent():
    assert _as_written(2 * (a - 1 - log(a)) + SQUARE >= 0, [], [])
    assert _as_written(2 * (a - 2 - log(a)) + SQUARE >= 0, [], []) is None


def test_a_square_need_not_be_positive():
    assert _as_written(SQUARE > 0, [], []) is None


def test_the_first_symbol_of_a_claim_can_be_symmetric():
    claim = Eq((A**-1 + A.T**-1) * X, 2 * A**-1 * X)
    assert verify(claim, [Property(A, "symmetric")])
