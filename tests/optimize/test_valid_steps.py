"""Roots are put back, transformations say what they assume, and SymPy's assumptions count."""

import math

import pytest
import sympy

from derivations import Derivation, DerivationsError, derive, verify


@pytest.mark.parametrize(
    ("loss", "good", "root", "bad"),
    [
        (
            r"\sum_{i=1}^n (y_i - \sqrt{v} x_i)^2",
            {"x": [1, 2], "y": [0.3, 0.6]},
            0.09,
            {"x": [1, 2], "y": [-2, -4]},
        ),
        (r"\frac{2}{3} v^{3/2} + a v", {"a": -2}, 4, {"a": 2}),
    ],
)
def test_a_root_is_put_back(loss, good, root, bad):
    page = derive(loss, ["v"])
    assert "stationary point only if" in page.description
    solve = page.lambdify()
    assert solve(**good)["v"] == pytest.approx(root)
    with pytest.raises((ValueError, DerivationsError)):
        solve(**bad)


def test_no_logarithm_is_taken_of_what_may_be_negative():
    page = derive(r"x \cdot 2^x", ["x"])
    assert page.objective.nature != "maximum"
    assert page.lambdify()()["x"] == pytest.approx(-1 / math.log(2))


def test_a_loss_is_not_unbounded_because_its_logarithm_is():
    assert "unbounded" not in derive(r"2^{-x^2}", ["x"]).description


@pytest.mark.parametrize("name", ["imaginary", "complex", "infinite", "extended_real", "polar"])
def test_a_symbol_that_may_not_be_real_is_refused(name):
    c = sympy.Symbol("c", **{name: True})
    with pytest.raises(DerivationsError, match="real"):
        verify(sympy.Eq(c * (c + 1), c**2 + c, evaluate=False))


def test_an_integer_is_refuted_only_by_an_integer():
    k = sympy.Symbol("k", integer=True)
    assert verify(sympy.Ge(k**2, k, evaluate=False)).status == "undecided"
    assert verify(sympy.Gt(k**2, k, evaluate=False)).status == "refuted"
    assert verify(sympy.Eq(k * (k + 1), k**2 + k)).status == "proved"


def test_what_terms_cannot_tell_apart_is_refused():
    a, b = sympy.symbols("A B", commutative=False)
    k, n = sympy.Symbol("k"), sympy.Symbol("n", integer=True, nonnegative=True)
    for claim, cause in [
        (sympy.Eq(a * b, b * a), "commutative"),
        (sympy.Eq(k, sympy.Symbol("k", positive=True)), "two different"),
        (sympy.Gt(sympy.Sum(1, (k, 1, n)), 0, evaluate=False), "size"),
        (sympy.Eq(sympy.Sum(k, (k, 5, 2)), 0, evaluate=False), "reversed"),
        (sympy.Ge(sympy.Sum(1, (k, 3, sympy.Symbol("m"))), 0, evaluate=False), "reversed"),
    ]:
        with pytest.raises(DerivationsError, match=cause):
            verify(claim)


def test_a_name_stands_on_either_side_in_a_sympy_sum():
    i, n = sympy.symbols("i n", integer=True)
    x, d = sympy.IndexedBase("x"), Derivation("spread")
    mean = d.define(r"\bar{x}", sympy.Sum(x[i], (i, 1, n)) / n)
    for gap in (x[i] - mean, mean - x[i]):
        step = d.claim(sympy.Eq(sympy.Sum(gap, (i, 1, n)), 0, evaluate=False))
        assert step.verdict.status == "proved"
        assert r"\bar{x}" in step.latex()
