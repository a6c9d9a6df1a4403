"""Gradient descent on the mean squared error, over XᵀX and Xᵀy: a step does not read the data."""

from typing import Any, cast

import numpy as np

from . import _inputs, _measurements
from ._comoments import Comoments
from ._formulas import descent_hessian, descent_step, rate_bound
from ._inputs import Floats
from ._moments import moments_of, rows_of
from ._regression import FLOOR
from ._results import Descent
from ._solvers import fit_rows

DEFAULT_TOL = 1e-9
STEPS_BETWEEN_CHECKS = 250
# The bound is known only up to rounding, so a rate this close to it is at it.
BOUND_MARGIN = 1e-12


def descend(theta: Floats, XtX: Floats, Xty: Floats, eta: float, m: int, path: Floats) -> Floats:
    for k in range(len(path)):
        theta = descent_step(theta, XtX, Xty, eta, m)
        path[k] = theta
    return path


@np.errstate(over="ignore", invalid="ignore")
def gradient_descent(
    X: Any,
    y: Any,
    *,
    fit_intercept: bool = True,
    learning_rate: float | None = None,
    max_iter: int = 100_000,
    tol: float = DEFAULT_TOL,
    start: Any = None,
) -> Descent:
    """Repeat θ ← θ − learning_rate·∇MSE(θ) from `start`, which is [intercept, *coef] or zeros.

    It has converged, and stops, when every θⱼ is within tol·max(|βⱼ|, 1e-3·‖y‖/‖xⱼ‖) of the closed
    form β. `tol=0` runs exactly `max_iter` steps, then judges by the default tolerance. The rate
    must be below the bound 2/λ, for the Hessian's largest eigenvalue λ; by default it is half that.
    """
    max_iter = _inputs.whole_number(max_iter, "max_iter", 0)
    tol = _inputs.not_negative(tol, "tol")
    _inputs.require_flags(fit_intercept=fit_intercept)
    rows = rows_of(X, y)
    moments = moments_of(rows, exact=False)
    closed = fit_rows(rows, fit_intercept, 0.0, False, moments)
    first, m = int(not fit_intercept), closed.n_observations
    gram = _gram(cast(Comoments, moments._comoments))[first:, first:]
    XtX, Xty = np.ascontiguousarray(gram[:-1, :-1]), np.ascontiguousarray(gram[:-1, -1:])
    if not (np.isfinite(gram).all() and np.diag(XtX).min() > 1e-290):
        raise ValueError("the data's squares are outside the range of float64: rescale X or y")
    bound = float(rate_bound(np.linalg.eigvalsh(descent_hessian(XtX, m))[-1]))
    eta = _rate(learning_rate, bound)
    theta = _start(start, len(closed.coef), fit_intercept)

    goal = np.append(closed.intercept, closed.coef)[first:, None]
    if goal.any() and (abs(XtX) @ abs(goal)).max() < 1e-290:
        raise ValueError("the data's products are outside the range of float64: rescale X or y")
    norms = np.sqrt(np.diag(gram))[:, None]
    reach = norms[-1] or np.linalg.norm(norms[:-1] * theta)  # With y = 0, the start sets the scale.
    allowed = (tol or DEFAULT_TOL) * np.maximum(abs(goal), FLOOR * reach / norms[:-1])
    legs, remaining = [theta[None]], max_iter
    while True:
        arrived = (abs(legs[-1] - goal) <= allowed).all(axis=(1, 2))
        if tol and arrived.any():
            legs[-1] = legs[-1][: np.argmax(arrived) + 1]
            break
        if not (remaining and np.isfinite(legs[-1][-1]).all()):
            break
        steps = min(remaining, STEPS_BETWEEN_CHECKS)
        legs.append(descend(legs[-1][-1], XtX, Xty, eta, m, np.empty((steps, *theta.shape))))
        remaining -= steps
    path = np.pad(np.concatenate(legs)[:, :, 0], [(0, 0), (first, 0)])
    if not np.isfinite(path[-1]).all():
        raise ValueError("the descent left the range of float64: rescale X, y or start")
    converged = bool(arrived[len(legs[-1]) - 1])
    intercept, coef = float(path[-1, 0]), path[-1, 1:].copy()
    return Descent(intercept, coef, closed._columns, path, converged, eta, bound)


@np.errstate(all="ignore")
def _gram(moments: Comoments) -> Floats:
    """[1 X y]ᵀ[1 X y]."""
    sums = moments.weight * moments.mean
    return np.block([[moments.weight, sums.T], [sums, moments.about_zero()]])


def _rate(learning_rate: float | None, bound: float) -> float:
    if learning_rate is None:
        return bound / 2
    rate = _inputs.real_number(learning_rate, "learning_rate")
    if not 0 < rate < bound * (1 - BOUND_MARGIN):
        raise ValueError(
            f"learning_rate must be positive and below the bound 2/λmax = {bound:.12g} "
            f"for descent to converge on this data, but is {learning_rate}"
        )
    return rate


def _start(start: Any, width: int, fit_intercept: bool) -> Floats:
    if start is None:
        return np.zeros((width + bool(fit_intercept), 1))
    values = _inputs.vector(start, "start").astype(np.float64)
    _measurements.require_finite(values, "start")
    if not fit_intercept and len(values) == width:
        return values[:, None]
    if len(values) != width + 1:
        raise ValueError(
            f"start must be [intercept, *coef], of length {width + 1}, but has {len(values)}"
        )
    if not fit_intercept and values[0]:
        raise ValueError("start has an intercept that is not 0, but fit_intercept is False")
    return values[int(not fit_intercept) :, None]
