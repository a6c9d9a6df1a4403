"""Short names for writing claims in tests."""

from fractions import Fraction
from functools import partial

from derivations import terms as t
from support.random_terms import SYMBOLS, N, P

a, b, c, x, y, u, v, A, B, X, Z = (SYMBOLS[name] for name in "abcxyuvABXZ")
w = t.Symbol("w", (N, t.ONE))
n, p = t.Dimension("n"), t.Dimension("p")
i, j, k = t.Index("i", N), t.Index("j", N), t.Index("k", P)
identity, ones = t.Identity(N), t.Filled(1, (N, t.ONE))
half = Fraction(1, 2)
total = partial(t.Sum, i)
D, det, tr, norm = t.Derivative, t.Determinant, t.Trace, t.Norm


def equal(left, right):
    return t.relate(left, "=", right)


def unequal(left, right):
    return t.relate(left, "!=", right)


def f(argument):
    return t.opaque("f(#1)", argument)


def g(argument):
    return t.opaque("g(#1)", argument)


def _applying(function):
    return lambda argument: t.Apply(function, t.as_term(argument))


def _having(quality):
    return lambda matrix: t.Property(matrix, quality)


exp, log, sqrt = map(_applying, ["exp", "log", "sqrt"])
symmetric, invertible, definite, semidefinite = map(
    _having, ["symmetric", "invertible", "positive definite", "positive semidefinite"]
)


def sigmoid(z):
    return 1 / (1 + exp(-z))


def block(*rows):
    return t.Block(tuple(tuple(map(t.as_term, row)) for row in rows))
