"""The closed-form solvers against textbook formulas, exact fractions and known values."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.regression import fractions, generated, parameters, rounded_solution, with_ones

from numeric import _formulas, least_squares, polynomial_regression, simple_regression


@pytest.mark.parametrize("solver", [simple_regression, least_squares])
@pytest.mark.parametrize(
    ("seed", "width", "line", "expected"),
    [
        (42, 2, (4, 3), [4.21509615754675, 2.7701133864384806]),
        (11, 3, (5, 4), [4.955991561433354, 4.062000075742506]),
    ],
)
def test_the_lines_of_the_example_notebook(solver, seed, width, line, expected):
    rng = np.random.RandomState(seed)
    x = width * rng.rand(100, 1)
    fit = solver(x, line[0] + line[1] * x + rng.randn(100, 1))
    assert type(fit.intercept) is float
    assert fit.coef.shape == (1,)
    assert_allclose(parameters(fit), expected, rtol=1e-12)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize(("n", "p"), [(30, 1), (5000, 1), (100, 3), (4500, 7), (300, 50)])
def test_the_fit_agrees_with_the_literal_inverse(n, p, fit_intercept, exact):
    X, y = generated(n + p, n, p)
    A = with_ones(X) if fit_intercept else X
    theta = np.linalg.inv(A.T @ A) @ A.T @ y
    fit = least_squares(X, y, fit_intercept=fit_intercept, exact=exact)
    assert_allclose(parameters(fit), theta if fit_intercept else [0, *theta], rtol=1e-11)
    assert_allclose(fit.predict(X), A @ theta, atol=1e-11)
    assert (fit.method == "exact") == exact


def test_the_line_against_the_literal_inverse():
    X, y = generated(0, 500, 1, offset=2)
    A = with_ones(X)
    fit = simple_regression(X[:, 0], y)
    assert_allclose(parameters(fit), np.linalg.inv(A.T @ A) @ A.T @ y, rtol=1e-12)


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("ridge", [0.0, 0.1, 250.0])
@pytest.mark.parametrize("weighted", [False, True])
def test_weights_and_ridge(weighted, ridge, fit_intercept):
    X, y = generated(1, 40, 3, offset=1)
    weights = np.random.default_rng(2).random(40) if weighted else None
    options = {"weights": weights, "ridge": ridge, "fit_intercept": fit_intercept}
    truth = rounded_solution(X, y, **options)
    assert list(parameters(least_squares(X, y, exact=True, **options))) == truth
    assert_allclose(parameters(least_squares(X, y, **options)), truth, rtol=1e-12)


def test_a_whole_weight_repeats_its_row_and_zero_drops_it():
    X, y = generated(3, 30, 2)
    counts = np.arange(30) % 4
    weighted = least_squares(X, y, weights=counts, exact=True)
    repeated = least_squares(X.repeat(counts, axis=0), y.repeat(counts), exact=True)
    assert list(parameters(weighted)) == list(parameters(repeated))
    assert weighted.n_observations == np.count_nonzero(counts)


def test_ridge_solves_dependent_columns_and_more_columns_than_rows():
    X, y = generated(4, 3, 5)
    X[:, 1] = X[:, 0]
    fit = least_squares(X, y, ridge=0.5)
    assert_allclose(parameters(fit), rounded_solution(X, y, ridge=0.5), rtol=1e-12)
    assert np.isnan(fit.coef_stderr).all()


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("weighted", [False, True])
def test_statistics_agree_with_statsmodels(weighted, fit_intercept, exact):
    linear_model = pytest.importorskip("statsmodels.regression.linear_model")
    X, y = generated(5, 200, 3, offset=1)
    weights = np.random.default_rng(6).random(200) if weighted else None
    A = with_ones(X) if fit_intercept else X
    theirs = linear_model.WLS(y, A, weights=weights if weighted else 1.0).fit()
    fit = least_squares(X, y, weights=weights, fit_intercept=fit_intercept, exact=exact)
    assert_allclose([fit.intercept_stderr, *fit.coef_stderr][-A.shape[1] :], theirs.bse, rtol=1e-10)
    assert_allclose([fit.residual_sd**2, fit.r_squared], [theirs.scale, theirs.rsquared], 1e-10)


@pytest.mark.parametrize("noise", [1e-2, 1e-4, 1e-6, 1e-9, 1e-13])
def test_statistics_of_a_close_fit_keep_their_digits(noise):
    X, _ = generated(7, 300, 2, offset=1)
    y = 1 + X @ [2, 3] + noise * np.random.default_rng(8).normal(size=300)
    fit, exact = least_squares(X, y), least_squares(X, y, exact=True)
    assert_allclose(fit.residual_sd, exact.residual_sd, rtol=1e-10)
    assert_allclose(fit.coef_stderr, exact.coef_stderr, rtol=1e-10)


def test_statistics_without_a_value_are_nan():
    assert np.isnan(simple_regression([0, 1], [1, 3]).residual_sd)
    flat = simple_regression([0, 1, 2], [5, 5, 5])
    assert (flat.intercept, flat.coef[0], flat.residual_sd) == (5, 0, 0)
    assert np.isnan(flat.r_squared)


@pytest.mark.parametrize("weights", [None, np.arange(40) % 3 / 7])
def test_a_polynomial_has_exact_powers(weights):
    rng = np.random.default_rng(9)
    x, y = rng.uniform(5, 9, 40), rng.normal(size=40)
    powers = np.column_stack([fractions(x) ** k for k in range(1, 8)])
    fit = polynomial_regression(x, y, 7, weights=weights)
    assert list(parameters(fit)) == rounded_solution(powers, y, weights=weights)
    assert list(parameters(fit)) != rounded_solution(powers.astype(float), y, weights=weights)


def test_a_polynomial_predicts_from_x():
    fit = polynomial_regression([0, 1, 2, 3], [1, 2, 5, 10], 2)
    assert list(fit.predict([4, 5])) == [17, 26]
    assert fit.names == ("x", "x^2")


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("normal_equations", {}),
        ("weighted_least_squares", {"weights": np.ones(50)}),
        ("ridge", {"ridge": 1.0}),
    ],
)
def test_the_answer_comes_from_the_generated_formula(formula, options, exact, monkeypatch):
    X, y = generated(10, 50, 2)
    before = least_squares(X, y, exact=exact, **options)
    proved = getattr(_formulas, formula)
    monkeypatch.setattr(_formulas, formula, lambda *moments: 2 * proved(*moments))
    assert_allclose(least_squares(X, y, exact=exact, **options).coef, 2 * before.coef, rtol=1e-12)


def test_the_solvers_load_no_heavy_library():
    program = (
        "import sys, numeric; numeric.least_squares([1, 2, 4], [1, 3, 4], exact=True);"
        "numeric.simple_regression([1, 2, 3], [1, 2, 4]);"
        "print([*{'sympy', 'derivations', 'pandas', 'dask', 'scipy'} & set(sys.modules)])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_a_fit_prints_as_a_table():
    fit = simple_regression([0, 1, 2, 3], [1, 3, 4, 8], exact=True)
    assert fit.intercept == float(Fraction(7, 10))
    assert str(fit).splitlines() == [
        "Least squares, 4 rows, exact path",
        "           estimate  std. error       t       p      2.5%    97.5%",
        "intercept       0.7    0.793725  0.8819   0.471  -2.71512  4.11512",
        "x               2.2    0.424264   5.185  0.0352  0.374539  4.02546",
        "residual sd 0.948683, R² 0.930769",
    ]
