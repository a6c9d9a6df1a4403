"""Losses from a statistics course, against their known answers."""

import numpy as np
import pytest

from derivations import derive
from derivations.codegen import cross_check
from derivations.printing import plain

SUM = r"\sum_{i=1}^n "
x, y = np.array([1.5, 2.0, 3.5, 4.0, 7.0]), np.array([1, 0, 4, 2, 6])


@pytest.mark.parametrize(
    ("given", "formula", "data", "value"),
    [
        ((r"\prod_{i=1}^n p (1-p)^{x_i-1}", "p"), "1/x̄", {"x": x}, 1 / x.mean()),
        ((r"\log(1+e^a) - c a", "a", ["0 < c", "c < 1"]), "log(c/(1 − c))", {"c": 0.5}, 0),
        (("(a-c)^4", "a"), "c", {"c": 3}, 3),
        (
            (SUM + r"(k \log b + (x_i/b)^k)", "b", ["x_i > 0", "k > 0"]),
            "((1/n) Σᵢ xᵢᵏ)^(1/k)",
            {"x": x, "k": 3},
            np.cbrt(np.mean(x**3)),
        ),
        (
            (SUM + r"(e^{a+x_i} - y_i (a+x_i))", "a"),
            "log((Σᵢ yᵢ)/(Σᵢ exp(xᵢ)))",
            {"x": x, "y": y},
            np.log(y.sum() / np.exp(x).sum()),
        ),
        (
            (SUM + r"w_i \log w_i", "w", [], SUM + "w_i = 1"),
            "(1/n)·𝟏ₙ",
            {"n": 4},
            [0.25] * 4,
        ),
    ],
    ids=["geometric", "softplus", "fourth-power", "weibull", "poisson-offset", "entropy"],
)
def test_the_closed_form_is_the_textbook_one(given, formula, data, value):
    page = derive(*given)
    assert plain(page.results[0].statement.right) == formula
    assert page.lambdify()(**data)[given[1]] == pytest.approx(value, rel=1e-12)
    assert cross_check(page).status == "agrees"


def test_the_second_derivative_test_shows_only_a_local_optimum():
    assert "is a local maximum" in derive("a e^{-a}", "a").description


def test_convexity_on_both_sides_of_a_pole_shows_only_a_local_minimum():
    page = derive(r"(a+3)^2 + \frac{1}{a^2}", "a")
    assert "is a local minimum" in page.description
    lowest = min(np.roots([1, 3, 0, 0, -1]).real)
    assert page.lambdify()()["a"] == pytest.approx(lowest)


def test_a_censored_likelihood_is_concave_if_no_count_is_negative():
    page = derive(SUM + r"(d_i \log b - b t_i)", "b")
    assert plain(page["hessian-b-b"].right) == "−(1/b²) Σᵢ dᵢ"
    assert "a maximum if dᵢ ≥ 0" in page.description


def test_the_search_does_not_jam_at_the_edge_of_the_domain():
    page = derive(SUM + r"(y_i - \frac{v x_i}{k + x_i})^2", ["v", "k"], ["x_i > 0", "k > 0"])
    doses = np.random.default_rng(1).gamma(3, 1, 40) + 1
    found = page.lambdify()(x=doses, y=5 * doses / (2 + doses))
    assert found.converged
    assert found == pytest.approx({"v": 5, "k": 2})


def test_an_optimum_beyond_the_domain_is_named_as_the_cause():
    solve = derive(SUM + "(x_i - a)^4", "a", "a > 0").lambdify()
    with pytest.warns(RuntimeWarning, match="edge of the domain"):
        assert not solve(x=-x).converged
