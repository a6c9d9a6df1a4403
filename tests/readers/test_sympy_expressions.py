"""SymPy's expressions as terms, with what their symbols assume, and terms as SymPy's."""

import pytest
import sympy as sp

import derivations as dv

n, p = dv.sizes("n p")
i = dv.index("i", n)
X, theta, x, y = dv.matrix("X", n, p), dv.vector("theta", p), dv.vector("x", n), dv.vector("y", n)
a, b = sp.symbols("a b")
k, u = sp.Symbol("k", integer=True), sp.IndexedBase("u")


@pytest.mark.parametrize(
    "term",
    [
        dv.Sum(i, dv.exp(x[i]) * y[i]) / n,
        dv.Product(i, 1 + x[i] ** 2),
        dv.norm(y - X * theta) ** 2,
        (X.T * X) ** -1 * X.T * y,
        dv.trace(X.T * dv.diag(y) * X) + dv.det(X.T * X),
        dv.ones(n).T * dv.exp(X * theta),
        dv.Sum(i, X[i, :] * theta),
        dv.stack(i, x[i] ** 2),
    ],
    ids=lambda term: term.latex(),
)
def test_a_term_comes_back_from_sympy_with_the_same_value(term):
    assert dv.verify(dv.Eq(term, term.to_sympy()))


def test_an_assumption_survives_our_own_constructors_and_operators():
    s, k = sp.Symbol("s", positive=True), sp.Symbol("k", integer=True)
    (a,) = dv.scalars("a")
    assert dv.verify(dv.Eq(dv.norm(s), s)).status == "proved"
    assert dv.verify(a + s > a).status == "proved"
    assert dv.verify(a + k**2 >= a + k).status == "undecided"
    assert dv.verify(a + k**2 > a + k).status == "refuted"


def test_sympy_differentiates_through_a_name():
    d = dv.Derivation("residual")
    r = d.define("r", b - 2 * a)
    slope = sp.diff(sp.sympify(r) ** 2 + a, a)
    assert dv.verify(dv.Eq(slope, 1 - 4 * r))
    assert sp.diff(r, sp.Symbol("other")) == 0
    with pytest.raises(dv.DerivationsError, match="cannot see a inside r"):
        sp.sympify(r).subs(a, 1)


def test_sympy_does_not_take_a_named_matrix_for_a_constant():
    w = sp.MatrixSymbol("w", 3, 1)
    r = sp.sympify(dv.Derivation("residual").define("r", 2 * w))
    with pytest.raises(dv.DerivationsError, match="cannot see w inside r"):
        sp.diff(r.T * r + w.T * w, w)


@pytest.mark.parametrize(
    ("left", "right", "cause"),
    [
        (sp.MatrixSymbol("beta", 2, 2), sp.MatrixSymbol(r"\beta", 2, 2), "two different"),
        (sp.MatrixSymbol("a", 1, 1)[0, 0], a, "two different"),
        (sp.Float("0.10000000000000000000001", 30) * a, a / 10, "rounded float"),
        (sp.Derivative(a**2, (a, sp.Symbol("r", integer=True))), 2 * a, "order"),
    ],
)
def test_what_sympy_holds_apart_is_not_proved_equal(left, right, cause):
    with pytest.raises(dv.DerivationsError, match=cause):
        dv.verify(sp.Eq(left, right, evaluate=False))


def test_a_letter_outside_its_sum_has_no_range():
    total = sp.Sum(u[k], (k, 1, sp.Symbol("N", integer=True, positive=True)))
    assert not dv.verify(sp.Eq(total + k, total + sp.Abs(k), evaluate=False))


@pytest.mark.parametrize("name", ["imaginary", "complex", "infinite", "extended_real", "polar"])
def test_a_symbol_that_may_not_be_real_is_refused(name):
    c = sp.Symbol("c", **{name: True})
    with pytest.raises(dv.DerivationsError, match="real"):
        dv.verify(sp.Eq(c * (c + 1), c**2 + c, evaluate=False))


def test_an_integer_is_refuted_only_by_an_integer():
    k = sp.Symbol("k", integer=True)
    assert dv.verify(sp.Ge(k**2, k, evaluate=False)).status == "undecided"
    assert dv.verify(sp.Gt(k**2, k, evaluate=False)).status == "refuted"
    assert dv.verify(sp.Eq(k * (k + 1), k**2 + k)).status == "proved"


def test_what_terms_cannot_tell_apart_is_refused():
    a, b = sp.symbols("A B", commutative=False)
    k, n = sp.Symbol("k"), sp.Symbol("n", integer=True, nonnegative=True)
    for claim, cause in [
        (sp.Eq(a * b, b * a), "commutative"),
        (sp.Eq(k, sp.Symbol("k", positive=True)), "two different"),
        (sp.Gt(sp.Sum(1, (k, 1, n)), 0, evaluate=False), "size"),
        (sp.Eq(sp.Sum(k, (k, 5, 2)), 0, evaluate=False), "reversed"),
        (sp.Ge(sp.Sum(1, (k, 3, sp.Symbol("m"))), 0, evaluate=False), "reversed"),
    ]:
        with pytest.raises(dv.DerivationsError, match=cause):
            dv.verify(claim)


def test_a_name_stands_on_either_side_in_a_sympy_sum():
    i, n = sp.symbols("i n", integer=True)
    x, d = sp.IndexedBase("x"), dv.Derivation("spread")
    mean = d.define(r"\bar{x}", sp.Sum(x[i], (i, 1, n)) / n)
    for gap in (x[i] - mean, mean - x[i]):
        step = d.claim(sp.Eq(sp.Sum(gap, (i, 1, n)), 0, evaluate=False))
        assert step.verdict.status == "proved"
        assert r"\bar{x}" in step.latex()
