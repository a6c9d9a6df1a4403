"""Shapes, numbers, substitution and the conditions of a term."""

from fractions import Fraction

import pytest

from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    At,
    DerivationsError,
    Derivative,
    Div,
    Index,
    Named,
    Norm,
    Property,
    ShapeError,
    Size,
    Sum,
    Symbol,
    TooLarge,
    Trace,
    as_term,
    conditions,
    relate,
    substitute,
)
from derivations.terms.digest import digest

n, p = Size.named("n"), Size.named("p")
a, b = Symbol("a"), Symbol("b")
x, y, X = Symbol("x", (n, ONE)), Symbol("y", (n, ONE)), Symbol("X", (n, p))
i, j = Index("i", n), Index("j", n)


def conditions_of(term):
    return conditions(relate(term, "=", 0))


@pytest.mark.parametrize(
    "build",
    [
        lambda: X * X,
        lambda: X + X.T,
        lambda: x + Symbol("u", (p, ONE)),
        lambda: X**-1,
        lambda: Trace(X),
        lambda: a / x,
    ],
)
def test_shapes_must_fit_for_all_sizes(build):
    with pytest.raises(ShapeError):
        build()


def test_an_inner_product_acts_as_a_scalar_inside_a_longer_product():
    assert (x.T * y * X).shape == X.shape
    assert (x.T * y).shape == SCALAR


def test_a_typed_decimal_is_exact_and_a_rounded_quotient_is_refused():
    assert as_term(0.1).value == Fraction(1, 10)
    assert as_term(Fraction(1, 3)) == Div(as_term(1), as_term(3))
    with pytest.raises(DerivationsError, match="rounded"):
        a * (1 / 3)


def test_python_comparisons_cannot_pass_for_statements():
    with pytest.raises(DerivationsError, match="states no equation"):
        as_term(a == b)
    with pytest.raises(DerivationsError, match="two relations"):
        assert 0 < a < b


def test_substitution_is_simultaneous_and_captures_no_index():
    assert substitute(a - b, {a: b, b: a}) == b - a
    moved = substitute(Sum(i, x[i] * y[j]), {j: i})
    assert moved.index != i
    assert moved.body == x[moved.index] * y[i]


def test_substitution_waits_for_a_derivative():
    slope = Derivative(a * b, a)
    assert substitute(slope, {b: a}) == At(slope, ((b, a),))


def test_conditions_are_read_before_anything_cancels():
    assert conditions_of(a / a) == (relate(a, "!=", 0),)
    assert conditions_of((X.T * X) ** -1 * X.T * X) == (Property(X.T * X, "invertible"),)


def test_a_kink_is_excluded_only_under_a_derivative():
    root = Apply("sqrt", a)
    assert conditions_of(root) == (relate(a, ">=", 0),)
    assert conditions_of(Derivative(root, a)) == (relate(a, ">", 0),)
    assert conditions_of(Derivative(Norm(x) ** 2, x)) == ()
    assert conditions_of(At(Derivative(abs(a), a), ((a, b),))) == (relate(b, "!=", 0),)


def test_a_whole_exponent_takes_any_base():
    assert conditions_of(a**i) == ()
    assert conditions_of(a**b) == (relate(a, ">", 0),)


def test_a_term_cannot_grow_without_bound():
    term = a
    with pytest.raises(TooLarge):
        for _ in range(40):
            term = Div(term, term)


def test_a_repr_reads_as_the_page_does_and_the_digest_sees_more():
    x = Symbol(r"\beta")
    assert repr([(x + 1) ** 2, x > 0]) == "[(β + 1)², β > 0]"
    assert digest(Named("r", x)) != digest(Named("r", x + 1))
