"""Each derivation of the library, lambdified, against a package that has the same model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

import numeric
from derivations.algebra.names import rewritten, unfolded
from derivations.authoring.derivation import Derivation
from derivations.report.comparing import (
    ITERATIVE_TOLERANCE,
    TOLERANCE,
    Comparison,
    Pair,
    compare,
    peer,
)
from derivations.report.samples import Floats, Sample
from derivations.terms import Named, Symbol, Term

Pairs = Iterator[Pair]
Random = np.random.Generator
Trial = Callable[[Derivation, Sample, Random], Pairs]

_NEWTON_STEPS = 12


class _Check(NamedTuple):
    name: str
    reference: str
    trial: Trial
    tolerance: float


_CHECKS: list[_Check] = []


def model_comparisons(
    records: Mapping[str, Derivation], samples: Sequence[Sample], random: Random
) -> Iterator[Comparison]:
    def pairs(check: _Check, own: Random) -> Pairs:
        for sample in samples:
            yield from check.trial(records[check.name], sample, own)

    # With a generator each, a check's numbers do not depend on which others were skipped.
    for check, own in zip(_CHECKS, random.spawn(len(_CHECKS)), strict=True):
        yield compare(check.name, check.reference, partial(pairs, check, own), check.tolerance)


def _check(name: str, reference: str, tolerance: float = TOLERANCE) -> Callable[[Trial], Trial]:
    def register(trial: Trial) -> Trial:
        _CHECKS.append(_Check(name, reference, trial, tolerance))
        return trial

    return register


def right_side(d: Derivation, label: str, **data: object) -> Any:
    """What a step's right side comes to, by the same path as a solution."""
    return _value(d, d[label].right, data)


def _value(d: Derivation, term: Term, data: Mapping[str, object]) -> Any:
    single = copy(d)
    single.solutions, single.conditions = {Symbol("value", term.shape): term}, ()
    solve = single.lambdify()
    return solve(**{name: data[name] for name in signature(solve).parameters})["value"]


def _statsmodels() -> Any:
    return peer("statsmodels.regression.linear_model")


def _scikit_learn() -> Any:
    return peer("sklearn.linear_model")


@_check("simple-regression", "SciPy linregress")
def _line(d: Derivation, s: Sample, _: Random) -> Pairs:
    ours, theirs = d.lambdify()(x=s.x, y=s.y), peer("scipy.stats").linregress(s.x, s.y)
    yield [ours["beta_0"], ours["beta_1"]], [theirs.intercept, theirs.slope]


@_check("normal-equations", "SciPy lstsq")
def _normal_equations(d: Derivation, s: Sample, _: Random) -> Pairs:
    yield d.lambdify()(X=s.design, y=s.y)["theta"], peer("scipy.linalg").lstsq(s.design, s.y)[0]


@_check("gradient-descent", "SciPy lstsq, after 1,000 steps", ITERATIVE_TOLERANCE)
def _descent(d: Derivation, s: Sample, _: Random) -> Pairs:
    X, step = s.design, d.lambdify()
    theta, rate = np.zeros(X.shape[1]), 0.8 * len(X) / np.linalg.norm(X, 2) ** 2
    for _k in range(1000):
        (theta,) = step(X=X, y=s.y, theta_k=theta, eta=rate).values()
    yield theta, peer("scipy.linalg").lstsq(X, s.y)[0]


@_check("through-origin", "scikit-learn LinearRegression")
def _through_origin(d: Derivation, s: Sample, _: Random) -> Pairs:
    theirs = _scikit_learn().LinearRegression(fit_intercept=False).fit(s.x[:, None], s.y)
    yield d.lambdify()(x=s.x, y=s.y)["beta"], theirs.coef_


@_check("weighted-least-squares", "statsmodels WLS")
def _weighted(d: Derivation, s: Sample, random: Random) -> Pairs:
    w = random.uniform(0.1, 3, len(s.y))
    theirs = _statsmodels().WLS(s.y, s.design, weights=w).fit()
    yield d.lambdify()(X=s.design, y=s.y, w=w)["theta"], theirs.params


@_check("generalized-least-squares", "statsmodels GLS")
def _generalized(d: Derivation, s: Sample, random: Random) -> Pairs:
    times = np.arange(len(s.y))
    Omega = random.uniform(0.3, 0.8) ** abs(times[:, None] - times)
    theirs = _statsmodels().GLS(s.y, s.design, sigma=Omega).fit()
    yield d.lambdify()(X=s.design, y=s.y, Omega=Omega)["theta"], theirs.params


@_check("ridge", "scikit-learn Ridge")
def _ridge(d: Derivation, s: Sample, random: Random) -> Pairs:
    penalty = random.uniform(5, 50)
    theirs = _scikit_learn().Ridge(penalty, fit_intercept=False).fit(s.X, s.y)
    data = {"X": s.X, "y": s.y, "lambda_": penalty}
    yield d.lambdify()(**data)["theta"], theirs.coef_
    yield right_side(d, "dual", **data), theirs.coef_
    shifted = _scikit_learn().Ridge(penalty).fit(s.X, s.y)
    intercept = right_side(d, "intercept", theta=shifted.coef_, **data)
    yield intercept + s.X @ shifted.coef_, shifted.predict(s.X)


@_check("projection", "statsmodels OLS: fit, leverage")
def _projection(d: Derivation, s: Sample, _: Random) -> Pairs:
    theirs = _statsmodels().OLS(s.y, s.design).fit()
    yield right_side(d, "fitted", X=s.design, y=s.y), theirs.fittedvalues
    hat = right_side(d, "idempotent", X=s.design)
    yield np.diag(hat), theirs.get_influence().hat_matrix_diag


@_check("sums-of-squares", "statsmodels OLS: TSS, R²")
def _sums_of_squares(d: Derivation, s: Sample, _: Random) -> Pairs:
    theirs = _statsmodels().OLS(s.y, s.design).fit()
    fit = {"b": theirs.params[0], "theta": theirs.params[1:]}
    yield right_side(d, "decomposition", X=s.X, y=s.y, **fit), theirs.centered_tss
    line = _statsmodels().OLS(s.y, s.design[:, :2]).fit()
    # The share that is left: their R² is 1 minus this, and loses its digits near zero.
    yield 1 - right_side(d, "r-squared", x=s.x, y=s.y), 1 - line.rsquared


@_check("recursive-least-squares", "SciPy lstsq on all rows")
def _recursive(d: Derivation, s: Sample, _: Random) -> Pairs:
    X, y = s.design, s.y
    ours = d.lambdify()(X=X[:-1], y=y[:-1], x=X[-1], t=y[-1])
    yield ours["theta"], peer("scipy.linalg").lstsq(X, y)[0]


@_check("moment-merge", "NumPy average, cov on all rows")
def _merge(d: Derivation, s: Sample, random: Random) -> Pairs:
    rows, w, cut = np.column_stack([s.X, s.y]), random.uniform(0.1, 3, len(s.y)), len(s.y) // 3
    batches = {"A": rows[:cut], "B": rows[cut:], "u": w[:cut], "v": w[cut:]}
    yield right_side(d, "mean", **batches), np.average(rows, axis=0, weights=w)
    yield right_side(d, "comoment", **batches), w.sum() * np.cov(rows.T, aweights=w, ddof=0)


@_check("gaussian-likelihood", "statsmodels OLS: likelihood")
def _gaussian(d: Derivation, s: Sample, _: Random) -> Pairs:
    theirs = _statsmodels().OLS(s.y, s.design).fit()
    ours = d.lambdify()(X=s.design, y=s.y)
    yield ours["theta"], theirs.params
    yield ours["sigma2"], theirs.ssr / theirs.nobs
    yield right_side(d, "log-likelihood", X=s.design, y=s.y, **ours), theirs.llf


@_check("logistic-regression", "statsmodels Logit", ITERATIVE_TOLERANCE)
def _logistic(d: Derivation, s: Sample, random: Random) -> Pairs:
    # With this much noise the classes overlap, so that a maximum exists.
    X, y = s.design, 1.0 * (s.y > s.y.mean() + s.y.std() * random.logistic(size=len(s.y)))
    model = peer("statsmodels.discrete.discrete_model").Logit(y, X)
    theta: Floats = np.zeros(X.shape[1])
    newton = d.lambdify()
    for _ in range(_NEWTON_STEPS):
        theta = theta + newton(X=X, y=y, theta=theta)["delta"]
    yield theta, model.fit(disp=False).params
    elsewhere = theta + 0.1
    yield right_side(d, "gradient", X=X, y=y, theta=elsewhere), -model.score(elsewhere)
    yield right_side(d, "hessian", X=X, theta=elsewhere), -model.hessian(elsewhere)


@_check("estimator-moments", "statsmodels WLS: standard errors")
def _standard_errors(d: Derivation, s: Sample, random: Random) -> Pairs:
    plainly = _statsmodels().OLS(s.y, s.design).fit()
    yield right_side(d, "covariance", X=s.design, sigma=plainly.scale**0.5), plainly.cov_params()
    w = random.uniform(0.1, 3, len(s.y))
    fit = numeric.least_squares(s.X, s.y, weights=w)
    yield [fit.intercept_stderr, *fit.coef_stderr], _statsmodels().WLS(s.y, s.design, w).fit().bse


@_check("bayesian-regression", "scikit-learn GaussianProcess")
def _posterior(d: Derivation, s: Sample, random: Random) -> Pairs:
    """The process with a linear kernel is the same model. At the unit vectors it is θ itself."""
    sigma, tau = random.uniform(2, 4), random.uniform(0.2, 0.5)
    processes = peer("sklearn.gaussian_process")
    kernel = tau**2 * processes.kernels.DotProduct(0, "fixed")
    process = processes.GaussianProcessRegressor(kernel, alpha=sigma**2, optimizer=None)
    mean, spread = process.fit(s.X, s.y).predict(np.eye(s.X.shape[1]), return_cov=True)
    data = {"X": s.X, "y": s.y, "sigma": sigma, "tau": tau}
    yield right_side(d, "ridge", **data), mean
    yield right_side(d, "precision", **data), np.linalg.inv(spread)


@_check("backpropagation", "NumPy, by the complex step")
def _network(d: Derivation, s: Sample, random: Random) -> Pairs:
    """With tanh for the activation. Im f(w + ih)/h is the derivative, with no cancellation."""
    x, y, tiny = s.X[0], random.dirichlet(np.ones(3)), 1e-30
    shapes = {"W": (4, len(x)), "b": (4,), "V": (3, 4), "c": (3,)}
    weights = {name: random.normal(0, 0.5, shape) for name, shape in shapes.items()}

    def loss(W: Any, b: Any, V: Any, c: Any) -> Any:
        scores = V @ np.tanh(W @ x + b) + c
        return np.log(np.exp(scores).sum()) - y @ scores

    def given(part: Term) -> Term | None:
        name = isinstance(part, Named) and {"g(#1)": "h", "g'(#1)": "t"}.get(part.label)
        return Symbol(name, part.shape) if name else None

    h = np.tanh(weights["W"] @ x + weights["b"])
    data = {**weights, "x": x, "y": y, "h": h, "t": 1 - h**2}
    labels = "hidden-weights", "hidden-bias", "output-weights", "output-bias"
    for (name, w), label in zip(weights.items(), labels, strict=True):
        nudged = w + 1j * tiny * np.eye(w.size).reshape(-1, *w.shape)
        slopes = [loss(**weights | {name: each}).imag / tiny for each in nudged]
        formula = rewritten(unfolded(d[label].right, lambda part: not given(part)), given)
        yield _value(d, formula, data), np.reshape(slopes, w.shape)
