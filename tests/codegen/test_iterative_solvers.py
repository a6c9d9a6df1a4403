"""Solvers that iterate on a proved gradient and Hessian."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from derivations import (
    Eq,
    Property,
    Sum,
    derive,
    det,
    exp,
    index,
    log,
    matrix,
    ones,
    sizes,
    trace,
    vector,
)
from derivations.codegen import cross_check, cross_checking, lambdify

n, p = sizes("n p")
i = index("i", n)
theta, outputs = vector("theta", p), vector("y", n)
score = matrix("X", n, p)[i, :] * theta
LOSS = Sum(i, log(1 + exp(score)) - outputs[i] * score)

random = np.random.default_rng(0)
X = np.c_[np.ones(200), random.normal(size=(200, 2))]
y = random.uniform(size=200) < expit(X @ [0.5, 1, -1])


def newton(X, y):
    coef = np.zeros(X.shape[1])
    for _ in range(30):
        chance = expit(X @ coef)
        coef -= np.linalg.solve(X.T * (chance * (1 - chance)) @ X, X.T @ (chance - y))
    return coef


@pytest.fixture(scope="module")
def solve():
    return derive(LOSS, [theta]).lambdify()


@pytest.mark.parametrize("units", [[1, 1, 1], [1, 1e6, 1e-6], [1e-8, 1e-8, 1e-8]])
def test_it_converges_in_any_units(solve, units):
    found = solve(X=X * units, y=y)
    assert found.converged
    assert_allclose(found["theta"] * units, newton(X, y), rtol=1e-10)


def test_it_converges_from_where_the_exponential_overflows(solve):
    found = solve(X=X, y=y, start={"theta": [0, 800, 800]})
    assert found.converged
    assert_allclose(found["theta"], newton(X, y), rtol=1e-10)


@pytest.mark.parametrize(
    "data",
    [{"X": X, "y": X[:, 1] > 0}, {"X": np.c_[X, X[:, 1]], "y": y}, {"X": X, "y": 1 + y}],
    ids=["separable", "dependent columns", "unbounded"],
)
def test_where_there_is_no_single_minimum_it_says_so(solve, data):
    with pytest.warns(RuntimeWarning, match="found no minimum"):
        found = solve(**data)
    assert not found.converged
    assert "not converged" in repr(found)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ([0, 0, 0], "start must map some of theta"),
        ({"beta": 0}, "start must map some of theta"),
        ({"theta": [0, 0]}, r"must have shape \(3,\)"),
        ({"theta": [0, np.nan, 0]}, "theta contains NaN"),
    ],
)
def test_an_unfit_start_is_refused(solve, start, message):
    with pytest.raises(ValueError, match=message):
        solve(X=X, y=y, start=start)


def test_a_definite_unknown_stays_symmetric():
    A, S = matrix("A", p, p), matrix("S", p, p)
    loss = trace(S * A) - log(det(A)) + trace(A * A * A)
    derived = derive(loss, [A], [Property(each, "positive definite") for each in (A, S)])
    found = derived.lambdify()(S=[[2, 1], [1, 3]])
    assert found.converged
    gradient = [[2, 1], [1, 3]] - np.linalg.inv(found["A"]) + 3 * found["A"] @ found["A"]
    assert_allclose(gradient, 0, atol=1e-9)
    assert cross_check(derived).status == "agrees"


def test_a_linear_constraint_is_kept():
    found = derive(LOSS, [theta], subject_to=[Eq(ones(p).T * theta, 0)]).lambdify()(X=X, y=y)
    free = newton(X[:, :2] - X[:, 2:], y)
    assert_allclose(found["theta"], [*free, -free.sum()], rtol=1e-9)


def test_a_constraint_holds_at_every_scale():
    space = [r"let a, x \in \mathbb{R}^n"]
    solve = lambdify(derive(r"\sum_{i=1}^n x_i^4", ["x"], space, [r"a^\top x = b"]))
    for unit, b in [(1, 1), (1, 1e14), (1, 1e60), (1, 1e-14), (1, 1e-60), (1e-20, 1), (1e20, 1)]:
        a = unit * np.array([0.1, 0.3, 0.7])
        found = solve(a=a, b=b)
        assert found.converged
        assert_allclose(found["x"], np.cbrt(a) * b / (a @ np.cbrt(a)), rtol=1e-8)
    with pytest.warns(RuntimeWarning, match="underflows"):
        assert not solve(a=[1, 2], b=1e-100).converged


def test_a_loss_that_underflows_has_not_converged():
    solve = lambdify(derive(r"\sum_{i=1}^n (x_i - a)^4", "a"))
    assert_allclose(solve(x=[0, 1e-30, 2e-30])["a"], 1e-30)
    with pytest.warns(RuntimeWarning, match="underflows"):
        assert not solve(x=[0, 1e-90, 5e-90]).converged


def test_a_cross_check_that_runs_out_of_budget_says_so(monkeypatch):
    monkeypatch.setattr(cross_checking, "BUDGET", 100)
    with pytest.warns(UserWarning, match="not cross-checked: .* budget"):
        derive(r"\sum_{i=1}^n (x_i - a)^4", "a").lambdify()
