"""SymPy derives and lambdifies the core results: nothing stands in for it when it is broken."""

import runpy
from fractions import Fraction

import numpy as np
import pytest
import sympy

from derivations import (
    Derivation,
    DerivationsError,
    Eq,
    Sum,
    derivative,
    diag,
    exp,
    index,
    library,
    load,
    matrix,
    norm,
    scalars,
    sizes,
    vector,
    verify,
)
from derivations.algebra.matrices import _differentiated, matrix_derivative
from derivations.codegen.formulas import Formula
from derivations.library.generating import FUNCTIONS, function_source
from derivations.printing import plain
from numeric import _formulas

n, p = sizes("n p")
i = index("i", n)
X, A, theta, m = matrix("X", n, p), matrix("A", p, p), vector("theta", p), vector("m", p)
x, y, w = vector("x", n), vector("y", n), vector("w", n)
a, b = scalars("a b")
residual = y - X * theta


@pytest.mark.parametrize(
    ("name", "owner", "function"),
    [
        ("simple_regression", sympy, "diff"),
        ("simple_regression", sympy, "solve"),
        ("normal_equations", sympy, "diff"),
        ("normal_equations", sympy.MatMul, "diff"),
        ("normal_equations", sympy.Matrix, "LUsolve"),
        ("gradient_descent", sympy, "diff"),
        ("gradient_descent", sympy.MatMul, "diff"),
        ("gradient_descent", sympy, "solve"),
    ],
)
def test_a_core_derivation_fails_where_sympy_is_wrong(name, owner, function, monkeypatch):
    right = getattr(owner, function)

    def doubled(*arguments, **options):
        found = right(*arguments, **options)
        return [2 * root for root in found] if isinstance(found, list) else 2 * found

    monkeypatch.setattr(owner, function, doubled)
    matrix_derivative.cache_clear()
    _differentiated.cache_clear()
    try:
        with pytest.raises(DerivationsError, match="refuted"):
            runpy.run_path(f"{library.__path__[0]}/{name}.py")
    finally:
        matrix_derivative.cache_clear()
        _differentiated.cache_clear()


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (norm(residual) ** 2, "−2Xᵀ(y − Xθ)"),
        (norm(residual) ** 2 + a * norm(theta - m) ** 2, "−2Xᵀ(y − Xθ) + 2a(θ − m)"),
        (residual.T * diag(w) * residual / 2, "−Xᵀ·diag(w)·(y − Xθ)"),
        (theta.T * A * theta / 2 - m.T * theta, "(1/2)Aθ + (1/2)Aᵀθ − m"),
        ((m.T * theta - b) ** 2, "2(mᵀθ − b)m"),
        (Sum(i, w[i] * (y[i] - X[i, :] * theta) ** 2), "−2 Σᵢ wᵢ(yᵢ − X[i,:]θ)X[i,:]ᵀ"),
        (2 * theta.T * (A * m - m), "2(Am − m)"),
        (X.T * residual, "−XᵀX"),
    ],
)
def test_sympy_differentiates_quadratic_forms(term, text):
    found = matrix_derivative(term, theta)
    assert verify(Eq(derivative(term, theta), found)).status == "proved"
    assert plain(found) == text


@pytest.mark.parametrize("term", [exp(m.T * theta), norm(theta) ** 4, 1 / (theta.T * theta)])
def test_what_sympy_gets_wrong_is_left_to_our_own_rules(term):
    assert matrix_derivative(term, theta) is None
    assert Derivation("other").differentiate(term, theta).status == "proved"


def test_an_answer_is_written_in_centred_sums_and_in_matrices():
    d = Derivation("names")
    mean = d.define("c", Sum(i, x[i]) / n)
    spread = d.define("S", Sum(i, (x[i] - mean) ** 2))
    second = d.solve(d.assume(Eq(n * a, Sum(i, x[i] ** 2))), a, using=[mean, spread])
    assert (plain(second.conclusion), second.status) == ("a = (1/n)(nc² + S)", "proved")
    gram = d.define("G", X.T * X)
    flat = d.set_to_zero(d.differentiate(norm(residual) ** 2, theta))
    assert plain(d.solve(flat, theta, using=[gram]).conclusion) == "θ = G⁻¹Xᵀy"


def test_a_name_that_cannot_be_used_is_reported():
    d = Derivation("names")
    other = d.define("c", Sum(i, y[i]) / n)
    with pytest.warns(UserWarning, match="could not write a in terms of c"):
        d.solve(d.assume(Eq(n * a, Sum(i, x[i]))), a, using=[other])


def test_only_a_linear_equation_is_collected():
    d = Derivation("cubic")
    with pytest.raises(DerivationsError, match="no square linear system in the vector θ"):
        d.collect(d.assume(Eq(norm(theta) ** 2 * theta, m)), theta)


def test_the_generated_code_is_what_lambdify_returns(monkeypatch):
    line, right = load("simple-regression"), sympy.lambdify
    monkeypatch.setattr(sympy, "lambdify", lambda v, e, *r, **k: right(v, e.args[0], *r, **k))
    assert function_source(line, FUNCTIONS["simple-regression"][0]).endswith("return cov_xy")


def test_a_formula_means_to_sympy_what_its_code_computes():
    names = {"XᵀX": "XtX", "Xᵀy": "Xty", "λ": "lambda_", "Iₚ": "identity"}
    formula = Formula(load("ridge")["solution"].right, lambda part: names.get(plain(part)))
    values = np.array([[2.0, 1], [1, 3]]), np.array([[1.0], [2]]), 0.5, np.eye(2)
    stock = sympy.lambdify([formula.symbols[name] for name in names.values()], formula.expression)
    assert np.allclose(stock(*values), _formulas.ridge(*values, np.linalg.solve), rtol=1e-14)


@pytest.mark.parametrize(
    "rule",
    [
        lambda a, b: 1 / a - (b - 1) / (a / b),
        lambda a, b: (-a) ** 2 - b**-1 * 1 + 0,
        lambda a, b: a * b**-1 - -(a - b),
    ],
)
def test_a_formula_keeps_its_brackets_and_stays_exact(rule):
    formula = Formula(rule(a, b), {a: "a", b: "b"}.get)
    values = {"a": Fraction(3, 7), "b": Fraction(5, 11)}
    assert eval(formula.code(), dict(values)) == rule(**values)
