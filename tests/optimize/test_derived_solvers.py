"""Each derived solver against a reference that shares nothing with it."""

import numpy as np
import pytest
from loss_catalogue import USUAL, derived
from scipy import linalg, stats
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge

rng = np.random.default_rng(5)
N = 60
x, z, w = rng.normal(size=N), rng.normal(size=N), rng.uniform(0.5, 2, N)
X, D, C = rng.normal(size=(N, 3)), rng.normal(size=(2, 3)), rng.normal(size=(2, 3))
Y, d, root = rng.normal(size=(N, 2)), rng.normal(size=2), np.eye(N) + rng.normal(size=(N, N)) / 30
y = 1 + 2 * x - z + X.sum(axis=1) + rng.normal(size=N)
counts, labels = rng.poisson(np.exp(X[:, 0] / 2)), rng.uniform(size=N) < stats.logistic.cdf(X[:, 0])
NEWTON = {"solver": "newton-cholesky", "tol": 1e-14, "fit_intercept": False}


def fitted(design, target):
    return linalg.lstsq(design, target)[0]


def polynomial(degree, weights=None):
    return np.polynomial.polynomial.polyfit(x, y, degree, w=weights)


# The data, and the unknowns in the order of the catalogue.
REFERENCES = {
    "mean": ({"x": x}, lambda: [x.mean()]),
    "line": ({"x": x, "y": y}, lambda: polynomial(1)),
    "weighted-line": ({"x": x, "y": y, "w": w}, lambda: polynomial(1, np.sqrt(w))),
    "origin": ({"x": x, "y": y}, lambda: fitted(x[:, None], y)),
    "parabola": ({"x": x, "y": y}, lambda: polynomial(2)),
    "two-predictors": ({"x": x, "y": y, "z": z}, lambda: fitted(np.c_[np.ones(N), x, z], y)),
    "least-squares": ({"X": X, "y": y}, lambda: [fitted(X, y)]),
    "weighted-matrix": ({"X": X, "y": y, "W": root.T @ root}, lambda: [fitted(root @ X, root @ y)]),
    "ridge": (
        {"X": X, "y": y, "lambda_": 3},
        lambda: [Ridge(3, fit_intercept=False).fit(X, y).coef_],
    ),
    "penalty": ({"X": X, "y": y, "D": D}, lambda: [fitted(np.r_[X, D], np.r_[y, 0, 0])]),
    "outputs": ({"X": X, "Y": Y}, lambda: [fitted(X, Y)]),
    "constraint": (
        {"X": X, "y": y, "C": C, "d": d},
        lambda: [linalg.lapack.dgglse(X, C, y, d)[3]],
    ),
    "gaussian": ({"x": x}, lambda: np.power(stats.norm.fit(x), [1, 2])),
    "poisson": ({"x": counts}, lambda: [counts.mean()]),
    "exponential": ({"x": w}, lambda: [1 / stats.expon.fit(w, floc=0)[1]]),
    "logistic": (
        {"X": X, "y": labels},
        lambda: LogisticRegression(C=1e30, **NEWTON).fit(X, labels).coef_,
    ),
    "poisson-regression": (
        {"X": X, "y": counts},
        lambda: [PoissonRegressor(alpha=0, **NEWTON).fit(X, counts).coef_],
    ),
}


@pytest.mark.parametrize("name", USUAL)
def test_the_solver_agrees_with_a_reference_to_ten_digits(name):
    data, reference = REFERENCES[name]
    found = derived(name).lambdify()(**data)
    assert found.converged
    unknowns = derived(name).objective.unknowns
    for unknown, expected in zip(unknowns, reference(), strict=True):
        key = {r"\lambda": "lambda_", r"\sigma^2": "sigma2"}.get(unknown.name, unknown.name)
        np.testing.assert_allclose(found[key.lstrip("\\")], expected, rtol=1e-10)
