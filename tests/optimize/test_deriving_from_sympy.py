"""SymPy's expressions as losses."""

import numpy as np
import pytest
import sympy as sp
from loss_catalogue import derived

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


def test_a_constraint_may_be_sympys_equation():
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


def test_a_whole_number_is_no_unknown():
    whole = sp.Symbol("m", integer=True)
    with pytest.raises(dv.DerivationsError, match="must range over the reals"):
        dv.derive((whole - sp.S.Half) ** 2, [whole])
