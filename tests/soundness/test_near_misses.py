"""True laws with one side condition missing: the whole search for a proof must come up empty."""

import pytest
from support.opinions import refutes_and_is_not_proved
from support.random_terms import N
from support.vocabulary import (
    A,
    B,
    D,
    X,
    a,
    b,
    block,
    c,
    definite,
    det,
    equal,
    exp,
    half,
    i,
    identity,
    log,
    n,
    semidefinite,
    sqrt,
    symmetric,
    total,
    tr,
    unequal,
    x,
    y,
)

from derivations import terms as t

from_two, from_three = (t.Index("i", N, t.Size(first)) for first in (2, 3))
nothing = t.Filled(0, (N, N))

NEAR_MISSES = {
    "an even power has one root": (equal(sqrt(a ** (2 * n)), a**n),),
    "logarithms show the sign": (equal(a, b), equal(log(a**2), log(b**2))),
    "a base may be 1": (equal(a, b), equal(c**a, c**b)),
    "half a logarithm undoes a square": (equal(exp(log(x[i] ** 2) / 2), x[i]),),
    "a product of negatives is positive": (t.Product(i, x[i]) > 0, x[i] < 0),
    "a product of squares has one root": (
        equal(sqrt(t.Product(i, x[i] ** 2)), t.Product(i, x[i])),
    ),
    "an empty product has a zero factor": (equal(t.Product(from_two, 0 * x[from_two]), 0),),
    "an empty sum is positive": (t.Sum(from_two, exp(x[from_two])) > 0,),
    "an empty range has a negative length": (equal(t.Sum(from_three, t.as_term(1)), n - 2),),
    "a hypothesis holds over an empty range": (a > 0, a > x[from_two] ** 2),
    "the first entry is not the last": (equal(D(x[n], x[1]), 0),),
    "a sum exceeds its only term": (total(x[i] ** 2) > x[1] ** 2, x[i] > 0),
    "reciprocals swap across zero": (1 / a < 1 / b, a > b),
    "inverse powers multiply": (
        equal((A**2) ** -half, A**-1),
        symmetric(A),
    ),
    "a definite square has a definite base": (definite(A), definite(A**2), symmetric(A)),
    "a determinant is odd": (equal(det(-A), -det(A)),),
    "a determinant is even": (equal(det(-A), det(A)),),
    "swapping blocks keeps the sign": (
        equal(det(block([nothing, A], [B, nothing])), det(A) * det(B)),
    ),
    "an update ignores the order": (equal(det(A + x * y.T), det(A) * (1 + x.T * A**-1 * y)),),
    "blocks invert in place": (
        equal(block([nothing, A], [B, nothing]) ** -1, block([nothing, A**-1], [B**-1, nothing])),
    ),
    "the trace of a square is a norm": (tr(A**2) >= 0,),
    "a semidefinite matrix has a positive trace": (tr(A) > 0, semidefinite(A)),
    "a congruence stays definite": (definite(B.T * A * B), definite(A)),
    "a ridge may be zero": (definite(X * X.T + a * identity), a >= 0),
    "an outer product is definite": (definite(x * x.T), unequal(x, 0)),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_refuted_and_the_kernel_does_not_prove_it(name):
    claim, *hypotheses = NEAR_MISSES[name]
    assert refutes_and_is_not_proved(claim, hypotheses, thorough=True)
