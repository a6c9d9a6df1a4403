"""The evaluator against known values."""

from fractions import Fraction

import pytest
from flint import arb, fmpq
from support.random_terms import N
from support.vocabulary import (
    A,
    B,
    D,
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
    norm,
    ones,
    semidefinite,
    sigmoid,
    sqrt,
    total,
    tr,
    unequal,
    x,
    y,
)

from derivations import terms as t
from derivations.evaluator import Point, Truth, Undefined, Work, precisely, truth

VALUES = {
    a: [[2]],
    b: [[-3]],
    c: [[0]],
    x: [[1], [2]],
    y: [[3], [-1]],
    A: [[2, 1], [1, 2]],
    B: [[1, 2], [3, 4]],
}


def point():
    values = {s: [[fmpq(entry) for entry in row] for row in rows] for s, rows in VALUES.items()}
    return Point({"n": 2}, values, Work(100_000))


def at(body, **values):
    return t.At(body, tuple((t.Symbol(name, new.shape), new) for name, new in values.items()))


EXACT = [
    (x.T * y * A * x, "4; 5"),
    (x * (x.T * y) * y.T, "3 -1; 6 -2"),
    (B**-2, "11/2 -5/2; -15/4 7/4"),
    (B**5, "1069 1558; 2337 3406"),
    ((A * A) ** -half, "2/3 -1/3; -1/3 2/3"),
    (t.Diag(t.Diag(B)), "1 0; 0 4"),
    (block([B, x], [y.T, a]), "1 2 1; 3 4 2; 3 -1 2"),
    (t.Stack(i, i * B[:, i].T), "1 3; 4 8"),
    (B[n, :], "3 4"),
    (total(x[i] * total(y[i])), "6"),
    (t.Sum(t.Index("i", N, t.Size(4)), x), "0; 0"),
    (t.Product(t.Index("i", N, t.Size(3)), a), "1"),
    (t.Product(i, b**i), "-27"),
    (sqrt(a**2 / 9) + exp(c) + log(a - 1) + (4 * a) ** Fraction(-2, 3), "23/12"),
    (norm(y) ** 2, "10"),
    (at(a - b, a=b, b=a), "-5"),
    (D(B * x, x), "1 2; 3 4"),
    (D(x.T * B * y, B), "3 -1; 6 -2"),
    (D(x.T * B * y, B[2, :]), "6 -2"),
    (D(D(x.T * B * x, x), x), "2 5; 5 8"),
    (D(det(B), B), "4 -3; -2 1"),
    (D(det(x * y.T + c * identity), c), "1"),
    (D((B + c * identity) ** -1, c), "-11/2 5/2; 15/4 -7/4"),
    (D((A * A + c * A) ** half, c), "1/2 0; 0 1/2"),
    (D(norm(c * x) ** 2, c), "0"),
    (D(abs(b), b), "-1"),
    (total(D(total(x[i] ** 2), x[i])), "6"),
    (D(D(D(a**-1, a), a), a), "-3/8"),
    # Confusing the two perturbations would give 2.
    (D(a * at(D(a + b, b), b=a), a), "1"),
    (at(D(a**3, a), a=a * b), "108"),
    (D(at(a**3, a=a * b), a), "-324"),
]


@pytest.mark.parametrize(("term", "wanted"), EXACT)
@precisely()
def test_an_exact_value(term, wanted):
    assert "; ".join(" ".join(map(str, row)) for row in point().value(term)) == wanted


@precisely()
def test_a_ball_is_narrow_and_holds_the_value():
    three = arb(3).sqrt()
    for term, wanted in [
        (D(a**a, a), 4 * (arb(2).log() + 1)),
        (D(sigmoid(a), a), 1 / (2 + 2 * arb(2).cosh())),
        ((A**half)[1, 2], (three - 1) / 2),
        (det(exp(A) ** -1), 1 / (arb(4).exp() - arb(2).exp())),
    ]:
        found = point().scalar(term)
        assert found.overlaps(wanted)
        assert found.rad() < 1e-60


UNDEFINED = [
    *(c / c, 0 * c**-1, log(b), log(c), sqrt(b), b**half, c**-half, (x * y.T) ** -1),
    *(B**half, (-A) ** half, x[3], x[0], 1 / (exp(log(a)) - a)),
    *(D(abs(c), c), D(sqrt(c**2), c), D(norm(c * x), c), D(tr((A + c * B) ** half), c)),
]


@pytest.mark.parametrize("term", UNDEFINED)
@precisely()
def test_what_is_undefined_has_no_value(term):
    with pytest.raises(Undefined):
        point().value(term)


@pytest.mark.parametrize(
    ("statement", "wanted"),
    [
        (x[i] > 0, Truth.TRUE),
        (y[i] > 0, Truth.FALSE),
        (x <= y, Truth.FALSE),
        (x >= y, Truth.FALSE),
        (unequal(A * x, A * x), Truth.FALSE),
        (unequal(t.Diag(x), 0), Truth.TRUE),
        (definite(A), Truth.TRUE),
        (definite(-A), Truth.FALSE),
        (definite(B + 9 * identity), Truth.FALSE),
        (definite(x * x.T), Truth.FALSE),
        (semidefinite(x * x.T), Truth.TRUE),
        (semidefinite(t.Diag(x - 2 * ones)), Truth.FALSE),
        (equal(exp(log(a)), a), Truth.NEARLY),
        (exp(log(a)) > a, Truth.UNKNOWN),
        (unequal(exp(log(a)), a), Truth.UNKNOWN),
    ],
)
@precisely()
def test_the_truth_of_a_statement(statement, wanted):
    assert truth(point(), statement) == wanted
