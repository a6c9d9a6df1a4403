"""Twelve digits or a refusal, and correct rounding, on seeded data of every awkward kind."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.regression import (
    exact_solution,
    fractions,
    generated,
    keeps_promise,
    parameters,
    rounded_solution,
)

from numeric import _gram, _residuals, least_squares, simple_regression
from numeric._rows import RowBlock


def ill_conditioned(rng, X):
    return X[:, :1] + X * 10 ** rng.uniform(-12, -1)


def with_strays(rng, X):
    X.flat[rng.integers(X.size, size=3)] = [1e-200, 5e-324, 1e100]
    return X


KINDS = {
    "plain": lambda rng, X: X,
    "ill-conditioned": ill_conditioned,
    "offset": lambda rng, X: X + 10 ** rng.uniform(0, 13, X.shape[1]),
    "huge": lambda rng, X: X * 10 ** rng.uniform(40, 300),
    "tiny": lambda rng, X: X * 10 ** rng.uniform(-305, -40),
    "mixed scales": lambda rng, X: X * 10 ** rng.uniform(-70, 70, X.shape[1]),
    "strays": with_strays,
    "even steps": lambda rng, X: (
        np.arange(len(X))[:, None] % rng.integers(5, len(X), X.shape[1]) / 10
    ),
    "few values": lambda rng, X: np.round(X) / 3,
}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", KINDS)
def test_the_promise_and_correct_rounding(kind, seed):
    rng = np.random.default_rng([seed, list(KINDS).index(kind)])
    n, p = rng.integers(15, 50), rng.integers(1, 5)
    X = KINDS[kind](rng, rng.normal(size=(n, p)))
    signal = X @ (rng.normal(size=p) * (rng.random(p) < 0.8))
    y = signal + (abs(signal).mean() or 1) * 10 ** rng.uniform(-12, 1) * rng.normal(size=n)
    options = {
        "fit_intercept": seed % 4 != 0,
        "weights": rng.lognormal(0, 3, n) if seed % 3 == 0 else None,
        "ridge": rng.random() if seed % 5 == 4 else 0.0,
    }
    truth = exact_solution(X, y, **options)
    exact, fit = least_squares(X, y, exact=True, **options), least_squares(X, y, **options)
    assert list(parameters(exact)) == [float(value) for value in truth]
    assert keeps_promise(fit, X, y, truth, options["weights"])
    assert_allclose(fit.coef_stderr, exact.coef_stderr, rtol=1e-10)
    assert_allclose(fit.residual_sd, exact.residual_sd, rtol=1e-10)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", ["plain", "offset", "even steps", "few values"])
def test_the_promise_over_many_blocks(kind, weighted):
    rng = np.random.default_rng(1)
    X = KINDS[kind](
        rng, np.sort(rng.normal(size=(70_001, 3)), axis=0) + rng.normal(size=(70_001, 3))
    )
    y = (X - X[0]) @ [1, 0, 1e-3] + rng.normal(size=len(X))
    weights = rng.choice([0, 0.1, 3], len(X)) if weighted else None
    truth = parameters(least_squares(X, y, weights=weights, exact=True))
    assert keeps_promise(least_squares(X, y, weights=weights), X, y, truth, weights)


@pytest.mark.parametrize("offset", [1e3, 1e9, 1e13])
def test_a_distant_line(offset):
    X, y = generated(2, 200, 1)
    fit = simple_regression(X + offset, y)
    assert_allclose(parameters(fit), rounded_solution(X + offset, y), rtol=1e-12)


def test_each_path_runs_when_it_is_needed():
    X, y = generated(3, 3000, 4)
    assert least_squares(X, y).method == "fast"
    assert least_squares(X[:, :1] + X / 30, y).method == "refined"
    assert least_squares(X[:, :1] + 1e-6 * X, y).method == "exact"


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("offset", [0, 5, 1e9, 1e14])
def test_refinement_sees_the_residuals_within_its_stated_error(offset, weighted, monkeypatch):
    monkeypatch.setattr(_residuals, "MOST_ROWS", 16)
    X, y = generated(5, 100, 2, offset)
    weights = np.random.default_rng(6).random(100) if weighted else None
    data = np.column_stack([X, y])
    origin, relation = data.mean(axis=0), np.append(-least_squares(X, y, exact=True).coef, 1)
    found = _residuals.residuals_of(RowBlock.of(X, y, weights), origin, 0.01, relation)
    shifted = fractions(data) - fractions(origin)
    r = shifted @ fractions(relation) - Fraction(0.01)
    products = (r * fractions(weights) if weighted else r) @ shifted
    lost = abs(fractions(found.products) + fractions(found.remainder))[1:] - abs(products)
    norms = np.linalg.norm(data - origin, axis=0)
    assert (abs(lost) <= found.error[1:] + np.sqrt(found.blur) * norms).all()
    if offset < 1e10:
        assert (abs(lost) <= 1e-19 * norms * norms[-1]).all()


@pytest.mark.parametrize("weighted", [False, True])
def test_blocks_that_are_sliced_differently_add_exactly(weighted, monkeypatch):
    monkeypatch.setattr(_gram, "MOST_ROWS", 4)
    monkeypatch.setattr(_gram, "MOST_BLOCKS", 3)
    X, y = generated(7, 62, 2)
    X[20:30] *= 1e9
    X[32:40, 0] = 0
    X[50, 1], y[55] = 1e-200, np.finfo(float).max
    weights = np.arange(62) / 7 if weighted else None
    fit = least_squares(X, y, weights=weights, exact=True)
    assert list(parameters(fit)) == rounded_solution(X, y, weights=weights)


def test_full_blocks_of_the_largest_digits_add_exactly():
    x = np.resize([1 - 2.0**-53, -1 + 2.0**-20, 1 - 2.0**-19], 3 << 15)
    x[: 3 << 13] /= 2
    y = np.resize([0.3, 0.9, -0.7], len(x))
    rows, counts = [0, 1, 2, -3, -2, -1], [1, 1, 1, 3, 3, 3]
    truth = rounded_solution(x[rows], y[rows], weights=counts)
    assert list(parameters(simple_regression(x, y, exact=True))) == truth
