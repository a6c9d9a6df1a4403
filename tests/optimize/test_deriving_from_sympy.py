"""SymPy's expressions as losses, and terms as SymPy's expressions."""

import numpy as np
import pytest
import sympy as sp
from loss_catalogue import X, derived, i, n, theta, x, y

import derivations as dv

size, width = sp.symbols("n p", integer=True, positive=True)
k = sp.Symbol("k", integer=True)
a, b, mu = sp.symbols("a b mu")
u, v = sp.IndexedBase("u"), sp.IndexedBase("v")
rng = np.random.default_rng(0)
inputs, outputs, design = rng.normal(size=9), rng.normal(size=9), rng.normal(size=(9, 2))


@pytest.mark.parametrize("limits", [(k, 1, size), (k, 0, size - 1)], ids=["from 1", "from 0"])
def test_a_sum_may_count_from_one_or_zero(limits):
    page = dv.derive(sp.Sum((v[k] - a - b * u[k]) ** 2, limits), [a, b])
    found = page.lambdify()(u=inputs, v=outputs)
    assert [found["b"], found["a"]] == pytest.approx(np.polyfit(inputs, outputs, 1))


def test_a_matrix_loss_and_what_its_symbols_assume():
    A, t = sp.MatrixSymbol("A", size, width), sp.MatrixSymbol("t", size, 1)
    beta, weight = sp.MatrixSymbol("beta", width, 1), sp.Symbol("s", positive=True)
    page = dv.derive((t - A * beta).T * (t - A * beta) + weight * beta.T * beta, [beta])
    assert [condition.latex() for condition in page.conditions] == ["s > 0"]
    expected = np.linalg.solve(design.T @ design + 2 * np.eye(2), design.T @ outputs)
    assert page.lambdify()(A=design, t=outputs, s=2)["beta"] == pytest.approx(expected)


def test_a_likelihood_that_sympy_has_rearranged():
    sigma = sp.Symbol("sigma", positive=True)
    density = sp.exp(-((u[k] - mu) ** 2) / (2 * sigma**2)) / sp.sqrt(2 * sp.pi * sigma**2)
    page = dv.derive(-sp.Sum(sp.log(density), (k, 1, size)), [mu, sigma])
    found = page.lambdify()(u=inputs)
    assert [found["mu"], found["sigma"]] == pytest.approx([inputs.mean(), inputs.std()])


def test_a_constraint():
    found = dv.derive(a**2 + 2 * b**2, [a, b], subject_to=[sp.Eq(a + b, 3)]).lambdify()()
    assert [found["a"], found["b"]] == pytest.approx([2, 1])


@pytest.mark.parametrize(
    ("loss", "cause"),
    [
        (sp.Abs(a - 1), "kink"),
        (sp.besselj(0, a), "cannot express SymPy's besselj"),
        (sp.Sum((u[k] - a) ** 2, (k, 1, sp.oo)), "oo"),
        (sp.Eq(a, a), "collapsed"),
    ],
)
def test_what_cannot_be_taken_is_named(loss, cause):
    with pytest.raises(dv.DerivationsError, match=cause):
        dv.derive(loss, [a])


def test_nested_means_keep_their_indices_apart():
    [slope] = (value for u, value in derived("line").solutions.items() if u.name == "b")
    written = slope.to_sympy().subs(size, 3).doit()
    values = {"x": [1, 2, 4], "y": [2, 3, 7]}
    entries = {e: values[e.base.name][e.indices[0] - 1] for e in written.atoms(sp.Indexed)}
    assert written.subs(entries) == sp.Rational(12, 7)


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


def test_a_whole_number_is_no_unknown():
    whole = sp.Symbol("m", integer=True)
    with pytest.raises(dv.DerivationsError, match="must range over the reals"):
        dv.derive((whole - sp.S.Half) ** 2, [whole])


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
