"""The two questions that other rooms ask about a term: its sign, and its degree."""

from math import inf

import pytest

from derivations.prover.signs import is_evident
from derivations.terms import ONE, Apply, Determinant, Norm, Property, Size, Symbol, relate
from derivations.terms.degree import degree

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
def test_signs(term, hypotheses, sign):
    evident = (s for s in ("=", ">", "<", ">=", "<=") if is_evident(relate(term, s, 0), hypotheses))
    assert next(evident, None) == sign


def test_only_a_definite_matrix_is_evidently_invertible():
    assert is_evident(Property(A, "invertible"), [Property(A, "positive definite")])
    assert not is_evident(Property(A, "invertible"), [Property(A, "positive semidefinite")])


@pytest.mark.parametrize(
    ("term", "expected"),
    [(b, 0), (A * x / b, 1), (Norm(a * x) ** 2, 4), (a**3, 3), (1 / a, inf), (abs(a), inf)],
)
def test_degrees(term, expected):
    assert degree(term, [a, x]) == expected
