"""Witnesses and counterexamples are found, and never where there is none."""

from fractions import Fraction

import pytest
from support.random_terms import N, P
from support.vocabulary import (
    A,
    B,
    D,
    X,
    Z,
    a,
    b,
    c,
    definite,
    det,
    equal,
    exp,
    half,
    i,
    identity,
    invertible,
    j,
    log,
    n,
    norm,
    ones,
    p,
    sigmoid,
    symmetric,
    total,
    tr,
    u,
    unequal,
    w,
    x,
    y,
)

from derivations import terms as t
from derivations.evaluator import Truth, precisely
from derivations.prover.counterexamples import Refuter
from derivations.prover.showing import counterexample_at
from derivations.prover.witnesses import can_hold

residual = y - X * u
hat = X * (X.T * X) ** -1 * X.T
binary = equal(y[i] * (1 - y[i]), 0)
likelihood = total(y[i] * log(sigmoid(X[i, :] * u)) + (1 - y[i]) * log(1 - sigmoid(X[i, :] * u)))
gaussian = -n * log(b) - total((x[i] - a) ** 2) / (2 * b**2)
big = [n >= 3, p >= 2]

POSSIBLE = {
    "normal equations": [equal(X.T * X * u, X.T * y), invertible(X.T * X), unequal(residual, 0)],
    "stationary": [equal(D(residual.T * A * residual, u), 0), definite(A), *big],
    "whitening": [equal(A * B * A.T, identity), definite(A), definite(B), n >= 3],
    "root": [equal(A, B**-half), definite(A), unequal(B, t.Diag(t.Diag(B)))],
    "eigenvector": [equal(A * x, a * x), definite(A), unequal(x, 0), n >= 3],
    "unit eigenvector": [equal(A * x, a * x), symmetric(A), equal(x.T * x, 1), n >= 3],
    "two eigenvectors": [
        *(equal(A * x, a * x), equal(A * y, b * y), symmetric(A)),
        *(unequal(a, b), unequal(x, 0), unequal(y, 0)),
    ],
    "eigenvector of a Gram matrix": [equal(X.T * X * u, a * u), a > 0, unequal(u, 0), *big],
    "shares": [equal(total(w[i]), 1), w[i] > 0, n >= 5],
    "probabilities": [w[i] > 0, w[i] < 1, n >= 5],
    "standardised": [equal(total(x[i]), 0), equal(total(x[i] ** 2), n), equal(n, 3)],
    "orthogonal": [equal(A.T * A, identity), unequal(A, A.T), n >= 3],
    "orthonormal columns": [equal(X.T * X, t.Identity(P)), *big],
    "orthonormal pair": [equal(x.T * y, 0), equal(norm(x), 1), equal(norm(y), 1), x[i] > 0],
    "projection": [equal(A * A, A), symmetric(A), equal(tr(A), 2), n >= 3],
    "commuting": [equal(A * B, B * A), unequal(A, B), invertible(A), invertible(B), n >= 3],
    "spectral": [equal(B, A * t.Diag(x) * A.T), equal(A.T * A, identity), definite(B), n >= 3],
    "Cholesky": [equal(A * A.T, B), definite(B), n >= 3],
    "intercept column": [equal(X[i, 1], 1), invertible(X.T * X), equal(X.T * residual, 0), *big],
    "a column space that holds 1": [equal(hat * ones, ones), n > p, p >= 2],
    "orthogonal designs": [equal(X.T * Z, 0), invertible(X.T * X), invertible(Z.T * Z), p >= 2],
    "logistic": [equal(D(likelihood, u), 0), binary, invertible(X.T * X), unequal(u, 0)],
    "Gaussian": [equal(D(gaussian, a), 0), equal(D(gaussian, b), 0), n >= 3],
    "denominators": [equal(1 / a + 1 / b, 1 / c), equal(a / b, 3)],
    "irrational": [equal(a**2, 2), a > 0],
    "transcendental": [equal(exp(a) + a, 5)],
    "circle and line": [equal(a**2 + b**2, 1), equal(a, b)],
    "narrow": [a > Fraction(1001, 10), a < Fraction(1002, 10)],
    "chain": [a > 50, a < b, b < c, c < 51],
    "step size": [a > 0, a < 2 / b, b > 1000],
    "sorted": [x[t.Index("i", N.minus(t.ONE))] < x[t.Index("i", N.minus(t.ONE)) + 1], n >= 5],
    "many rows": [n >= 30, n > p + 1, unequal(total(x[i]), 0)],
    "sizes": [equal(n, 2 * p + 1), p >= 3],
    "far entry": [x[9] > x[8]],
    "determinant": [equal(det(A), 7), n >= 2],
    "difference of definite": [definite(A - B), definite(B), n >= 3],
    "contraction": [definite(identity - a * A), definite(A), a > 0, n >= 3],
}

IMPOSSIBLE = {
    "opposite": [a > 0, a < 0],
    "negative square": [equal(a**2, -1)],
    "zero exponential": [equal(exp(a), 0)],
    "saturated": [equal(sigmoid(a), 1)],
    "double root": [equal(a**2, 0), unequal(a, 0)],
    "nearly touching": [equal(a**2 + Fraction(1, 10**30), 0)],
    "residual maker": [invertible(identity - hat)],
    "outer product": [invertible(x * x.T), n >= 2],
    "wide": [invertible(X.T * X), p > n],
    "kink": [equal(D(abs(a), a), 0)],
}

FALSE = {
    "cancelling": (equal(b, c), equal(a * b, a * c)),
    "cancelling a matrix": (equal(x, y), equal(A * x, A * y), unequal(A, 0)),
    "matrix root": (equal(A, B), symmetric(A), definite(B), equal(A**2, B**2)),
    "nilpotent": (equal(A, 0), equal(A * A, 0)),
    "oblique projection": (symmetric(A), equal(A * A, A)),
    "reflection": (equal(det(A), 1), equal(A.T * A, identity)),
    "one-sided inverse": (equal(X * X.T, identity), equal(X.T * X, t.Identity(P))),
    "product of definite": (definite(A * B), definite(A), definite(B)),
    "indefinite product": (x.T * A * B * x >= 0, definite(A), definite(B)),
    "semidefinite only": (definite(X.T * X),),
    "null vector": (x.T * X * X.T * x > 0, unequal(det(X.T * X), 0), x.T * x > 0),
    "singular shift": (invertible(A + a * identity), definite(A), unequal(a, 0)),
    "far away": (a <= 1000,),
    "at one point": ((a - 17) ** 2 > 0,),
    "in a narrow dip": ((a - 7) ** 2 >= Fraction(1, 10**4),),
    "near zero": (a**2 >= a, a > 0),
    "far out": (exp(a) <= 1 + a**10, a > 3),
    "unequal": (unequal(3 * a + b, 100),),
    "irrational": (equal(a, 1), equal(a * a, 2)),
    "transcendental": (a > 2, equal(exp(a) + a, 5)),
    "logistic": (equal(total(y[i] - sigmoid(X[i, :] * u)), 0), equal(D(likelihood, u), 0), binary),
    "Gaussian": (
        equal(b**2, total((x[i] - a) ** 2) / (n - 1)),
        *(equal(D(gaussian, a), 0), equal(D(gaussian, b), 0)),
    ),
    "softmax": (equal(w[i], 1 / n), equal(w[i], exp(x[i]) / t.Sum(j, exp(x[j])))),
    "stated twice": (equal(a, 1), equal(a * a, 2), equal(2 * a * a, 4)),
    "only for large n": (equal((n - 1) * (n - 2) * (n - 3) * (n - 4) * a, 0),),
    "bounded size": (n <= 10,),
    "empty range": (equal(t.Sum(t.Index("i", N, t.Size(3)), t.as_term(1)), n - 2),),
    "matrix roots": (equal((A + B) ** half, A**half + B**half),),
    "tiny": (equal(exp(a) + Fraction(1, 10**40), exp(a)),),
    "unrelated hypotheses": (equal(total(x[i]), x[1]), definite(A), equal(u.T * u, 1), p > n),
}

TRUE = {
    "rounding": (equal(exp(log(a) + log(b)), a * b),),
    "close root": (equal(a**4, 4), equal(a * a, 2)),
    "at a kink": (equal(D(abs(a), a) ** 2, 1),),
    "root of a square": (equal((A * A) ** half, A), definite(A)),
    "touching": (exp(a) >= 1 + a,),
    "under an impossible unrelated hypothesis": (equal(a, 1), equal(b**2, -1)),
    "where another hypothesis bounds the size": (equal(total(x[i]), x[1]), invertible(y * y.T)),
}


@pytest.mark.parametrize("name", POSSIBLE)
@precisely()
def test_a_witness_is_found(name):
    assert can_hold(POSSIBLE[name], {}, Truth.NEARLY)


@pytest.mark.parametrize("name", IMPOSSIBLE)
@precisely()
def test_no_witness_is_found_for_the_impossible(name):
    assert not can_hold(IMPOSSIBLE[name], {}, Truth.NEARLY)


@precisely()
def counterexample(claim, *hypotheses):
    refuter = Refuter(claim, hypotheses)
    point = refuter.quick() or refuter.thorough()
    return point and counterexample_at(point, claim)


@pytest.mark.parametrize("name", FALSE)
def test_a_counterexample_is_found(name):
    assert counterexample(*FALSE[name])


@pytest.mark.parametrize("name", TRUE)
def test_no_counterexample_is_found_to_the_true(name):
    assert counterexample(*TRUE[name]) is None
