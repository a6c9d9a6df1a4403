"""Solvers of derivations that a user writes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from derivations import (
    Derivation,
    DerivationsError,
    Eq,
    StepError,
    Sum,
    derivation,
    diag,
    exp,
    index,
    log,
    scalars,
    sizes,
    sqrt,
    vector,
)
from derivations.codegen import cross_check
from derivations.codegen.scope import identifier
from derivations.record.steps import Objective

(n,) = sizes("n")
i = index("i", n)
x, y, w = vector("x", n), vector("y", n), vector("w", n)
a, b = scalars("a b")


def solved(unknown, value, *hypotheses, title=""):
    """A derivation that solves 2u = 2·value for u."""
    d = Derivation("own", title, title)
    for hypothesis in hypotheses:
        d.assume(hypothesis)
    d.assume(Eq(2 * unknown, 2 * value))
    d.conclude(d.claim(Eq(unknown, value)))
    return d


@pytest.mark.parametrize(
    ("latex", "name"),
    [
        (r"\theta", "theta"),
        (r"\lambda", "lambda_"),
        (r"\beta_{0}", "beta_0"),
        (r"\hat{\theta}", "theta_hat"),
        (r"\sigma^2", "sigma2"),
        (r"\mathbf{x}", "x"),
        ("x'", "x_prime"),
        (r"\theta_{k+1}", "theta_k_plus_1"),
    ],
)
def test_python_names(latex, name):
    assert identifier(latex) == name


@pytest.mark.parametrize("name", ["sum", "solve", "np", "n", "part", "formula_a", "max", "self"])
def test_a_symbol_may_share_a_name_with_the_code(name):
    data = vector(rf"\mathrm{{{name}}}", n)
    solve = solved(a, Sum(i, data[i]) / n + Sum(i, data[i])).lambdify()
    [parameter] = solve.__signature__.parameters
    assert parameter.rstrip("_") == name
    assert solve(**{parameter: [1, 2, 6]}) == {"a": 12}


def test_two_symbols_with_one_python_name_are_refused():
    with pytest.raises(DerivationsError, match="would both be called x"):
        solved(a, x.T * vector(r"\mathbf{x}", n)).lambdify()


def test_a_title_stays_text():
    title = 'Say """hello""" \\ and \\N{no}\n"""; raise SystemExit #'
    solve = solved(a, b, title=title).lambdify()
    module = {}
    exec(solve.source, module)
    assert all(line in module["__doc__"] for line in title.split("\n"))


def test_a_size_that_no_array_gives_is_asked_for():
    solve = solved(a, Sum(i, i * b)).lambdify()
    assert solve(b=2, n=4) == {"a": 20}
    with pytest.raises(ValueError, match="the size n must be a positive whole number"):
        solve(b=2, n=2.5)


def test_a_size_is_found_from_a_longer_array():
    levels = vector("z", n + 1)
    solve = solved(a, Sum(i, (levels[i + 1] - levels[i]) ** 2) / n).lambdify()
    assert solve(z=[0, 1, 4]) == {"a": 5}
    with pytest.raises(ValueError, match="the size n"):
        solve(z=[1])


@pytest.mark.parametrize(
    ("value", "data", "message"),
    [
        (Sum(i, log(x[i])), [1, 0], "xᵢ > 0"),
        (x[3], [1, 2], "3"),
        (1 / (Sum(i, x[i]) - x[1]), [0.1, 0.2, -0.2], "≠ 0"),
    ],
)
def test_what_the_formula_needs_is_checked(value, data, message):
    with pytest.raises(ValueError, match=f"condition fails.*{message}"):
        solved(a, value).lambdify()(x=data)


def test_rounding_error_does_not_pass_for_a_positive_unknown():
    d = solved(a, Sum(i, (x[i] - Sum(i, x[i]) / n) ** 2), a > 0)
    with pytest.raises(ValueError, match="a > 0"):
        d.lambdify()(x=[0.1, 0.1, 0.1])


def test_a_symbol_that_only_a_hypothesis_holds_is_optional():
    solve = solved(a, Sum(i, x[i]), b > 0).lambdify()
    assert solve(x=[1, 2]) == solve(x=[1, 2], b=1) == {"a": 3}
    with pytest.raises(ValueError, match="b > 0"):
        solve(x=[1, 2], b=-1)


def test_powers_of_a_diagonal_matrix():
    solve = solved(a, x.T * diag(w) ** -1 * y + x.T * diag(w).T ** 2 * y).lambdify()
    assert "eye" not in solve.source
    assert solve(x=[1, 2], y=[3, 4], w=[1, 2]) == {"a": 7 + 35}
    with pytest.raises(ValueError, match="is invertible"):
        solve(x=[1, 2], y=[3, 4], w=[1, 0])


@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        (log(Sum(i, exp(x[i]))), 1000 + np.log(2)),
        (Sum(i, log(1 + exp(x[i]))), 2000),
        (Sum(i, exp(x[i]) / (1 + exp(x[i]))), 2),
        (Sum(i, log(1 - 1 / (1 + exp(-x[i])))), -2000),
        (exp(x[1]) / Sum(i, exp(x[i])), 0.5),
    ],
)
def test_exponentials_do_not_overflow(value, wanted):
    assert_allclose(solved(a, value).lambdify()(x=[1000, 1000, -1000])["a"], wanted)


def test_a_false_step_cannot_be_lambdified():
    d = Derivation("false")
    d.solve(d.assume(Eq(2 * a, b)), a)
    with pytest.raises(StepError):
        d.claim(Eq(a, b), label="slip")
    with pytest.raises(StepError, match="cannot lambdify false: step 'slip' is refuted"):
        d.lambdify()


def test_an_identity_has_no_solver():
    d = Derivation("identity")
    d.claim(Eq(x.T * y, y.T * x))
    with pytest.raises(DerivationsError, match="it solves for no unknown"):
        d.lambdify()


def test_the_cross_check_tells_a_minimiser_from_another_formula():
    for divisor, status in ((n, "agrees"), (n + 1, "disagrees")):
        d = solved(a, Sum(i, x[i]) / divisor)
        d.objective = Objective(Sum(i, (x[i] - a) ** 2), (a,))
        assert cross_check(d).status == status


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_a_root_that_squaring_brought_in_is_refused(unit):
    d = Derivation("squared")
    d.assume(Eq(sqrt(a), b))
    d.conclude(d.claim(Eq(a, b**2)))
    solve = d.lambdify()
    assert_allclose(solve(b=0.3 * unit)["a"], 0.09 * unit**2)
    with pytest.raises(ValueError, match=r"has no solution|condition fails"):
        solve(b=-0.3 * unit)


def test_more_equations_than_unknowns_must_all_hold():
    d = Derivation("proportional")
    d.assume(Eq(y, a * x))
    d.conclude(d.claim(Eq(a, x.T * y / (x.T * x))))
    assert_allclose(d.lambdify()(x=[0.1, 0.7], y=[0.3, 2.1])["a"], 3)
    with pytest.raises(ValueError, match="has no solution"):
        d.lambdify()(x=[1, 2], y=[3, 6.001])


def test_a_concluded_definition_is_computed():
    @derivation
    def mean(d):
        return d.define(r"\hat{\mu}", Sum(i, x[i]) / n)

    assert mean.lambdify()(x=[1, 2, 6]) == {"mu_hat": 3}
