"""The sign that a term evidently has."""

import pytest

from derivations.prover.signs import is_evident
from derivations.terms import ONE, Apply, Determinant, Norm, Property, Size, Symbol, relate

n = Size.named("n")
a, b, x, A = Symbol("a"), Symbol("b"), Symbol("x", (n, ONE)), Symbol("A", (n, n))


@pytest.mark.parametrize(
    ("term", "hypotheses", "sign"),
    [
        (1 + Apply("exp", a), [], ">"),
        (Norm(A * x - x) ** 2, [], ">="),
        (a * b, [a > 0, b < 0], "<"),
        (a * b, [a > 0], None),
        (a - a, [], "="),
        (Determinant(A), [Property(A, "positive definite")], ">"),
    ],
)
def test_the_strongest_evident_sign_is_found(term, hypotheses, sign):
    evident = (s for s in ("=", ">", "<", ">=", "<=") if is_evident(relate(term, s, 0), hypotheses))
    assert next(evident, None) == sign


def test_only_a_definite_matrix_is_evidently_invertible():
    assert is_evident(Property(A, "invertible"), [Property(A, "positive definite")])
    assert not is_evident(Property(A, "invertible"), [Property(A, "positive semidefinite")])
