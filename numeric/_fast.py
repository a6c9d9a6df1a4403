"""The formulas in floating point, and the estimates that say whether that was enough."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import add
from typing import Any, Literal

import numpy as np

from . import _formulas
from ._comoments import Comoments
from ._inputs import Array, Floats
from ._regression import (
    FLOOR,
    TOLERANCE,
    Estimate,
    Regression,
    correlation_of,
    rounding_shares,
    variances_of,
)
from ._residuals import UNIT, Residuals, residual_squares, residuals_of
from ._rows import Rows

# The error of a sum of products, in UNITs: DRIFT of its size without cancellation between blocks,
# and NOISE of the product of the two columns' norms. Repeated values make roundings lean one way,
# which is why DRIFT is far above what random data needs. benchmarks/accuracy.py tests both.
DRIFT = 48
NOISE = 1.5
STATISTICS_TOLERANCE = 1e-10
# Inside this range, no product overflows and none that matters underflows.
SAFE_RANGE = (1e-120, 1e120)


@np.errstate(all="ignore")
def solve_fast(problem: Regression, moments: Comoments, rows: Rows | None) -> Estimate | None:
    """The solution, or None where floating point cannot vouch for it.

    With the `rows` to read again, a second pass may supply the digits that the moments lack.
    """
    try:
        system = _NormalEquations(problem, moments)
    except np.linalg.LinAlgError:
        return None
    if not system.is_well_conditioned():
        return None
    first = system.estimate()
    if rows and system.has_digits(first) and not first.has_squares():
        first = system.with_summed_squares(first, rows)
    if system.has_digits(first) and first.has_squares():
        return system.solution(first, "fast")
    if rows and system.has_digits(second := system.refined(rows)) and second.has_squares():
        return system.solution(second, "refined")
    return None


@dataclass(frozen=True)
class _Candidate:
    """[intercept, *coef] and the sum of squared residuals, each with its estimated error."""

    values: Floats
    error: Floats
    squares: float
    squares_error: float

    def has_squares(self) -> bool:
        return bool(self.squares_error < STATISTICS_TOLERANCE * self.squares)


class _NormalEquations:
    """The normal equations about the means, or about zero when there is no intercept."""

    def __init__(self, problem: Regression, moments: Comoments) -> None:
        self.problem, self.moments = problem, moments
        p, raw = len(problem.columns.names), moments.about_zero()
        if problem.fit_intercept:
            self.C, size = moments.comoment, moments.comoment_size
        else:
            reach = abs(moments.mean) + moments.offset_size
            self.C, size = raw, moments.comoment_size + moments.weight * reach @ reach.T
        self.origin, self.offset = (
            np.array([moments.origin, moments.offset]) * problem.fit_intercept
        )
        self.mean = self.origin + self.offset
        sizes = np.array([moments.weight, *np.diag(self.C), *np.diag(raw), problem.ridge or 1.0])
        if not ((SAFE_RANGE[0] < sizes) & (sizes < SAFE_RANGE[1])).all():
            raise np.linalg.LinAlgError
        self.norms = np.sqrt(np.append(moments.weight, np.diag(raw)))
        size = size + np.diag([problem.ridge] * p + [0])
        self.spread = np.sqrt(np.diag(size))
        self.entry_error = UNIT * (DRIFT * size + NOISE * np.outer(self.spread, self.spread))

        self.XtX, self.Xty, solve = self.C[:p, :p], self.C[:p, p:], _Cholesky()
        x_bar, y_bar = self.mean[:p], self.mean[p:]
        if p == 1 and problem.fit_intercept and not problem.ridge:
            self.theta, self.inverse = _formulas.line_slope(self.Xty, self.XtX), 1 / self.XtX
            self.intercept = _formulas.line_intercept(x_bar, y_bar, self.theta)
        else:
            self.theta = problem.evaluate(self.XtX, self.Xty, problem.ridge, np.eye(p), solve)
            self.inverse = solve.root.T @ solve.root
            self.intercept = _formulas.centred_intercept(x_bar, y_bar, self.theta)
        self.relation = np.append(-self.theta, 1.0)
        self.level = float(self.offset[:, 0] @ self.relation)
        # Row 0 gives the intercept's response to a change in Xᵀy, the rest the slopes'.
        self.response = np.vstack([x_bar.T @ self.inverse, self.inverse])
        self.leverage = self.response[0] @ x_bar[:, 0]
        self.variances = self._variances(1.0)

    def _variances(self, noise: float) -> Floats:
        weight = self.moments.weight
        return np.array(variances_of(self.problem, noise, weight, self.leverage, self.inverse))

    def is_well_conditioned(self) -> bool:
        """Whether the inverse is good enough for standard errors, and no column is dependent."""
        squared = self.response**2
        error = np.sqrt((squared @ self.entry_error[:-1, :-1] ** 2 * squared).sum(axis=1))
        shares = rounding_shares(self.problem, self.inverse, self.norms[1:-1])
        return bool(
            (error <= STATISTICS_TOLERANCE * self.variances).all()
            and shares.sum(axis=0).max() < 0.5
        )

    def has_digits(self, found: _Candidate) -> bool:
        floor = FLOOR * self.norms[-1] / self.norms[:-1]
        return bool((found.error < TOLERANCE * np.maximum(abs(found.values), floor)).all())

    def estimate(self) -> _Candidate:
        squares = _formulas.squared_error(self.theta, self.XtX, self.Xty, self.C[-1:, -1:]).item()
        return _Candidate(
            np.append(self.intercept, self.theta),
            self._error_from_moments(self.relation),
            squares,
            float(np.linalg.norm(self.entry_error * np.outer(self.relation, self.relation))),
        )

    def _error_from_moments(self, relation: Floats) -> Floats:
        """What the moments' rounding does to a solution with these multiples of the columns."""
        error: Floats = np.sqrt(self.response**2 @ (self.entry_error[:-1] ** 2 @ relation**2))
        if self.problem.fit_intercept:
            error[0] += np.linalg.norm((2 * UNIT * abs(self.mean[:, 0]) + self._drift()) * relation)
        return error

    def _drift(self) -> Floats:
        """The error of each offset."""
        noise = NOISE * self.spread / self.norms[0]
        drift: Floats = UNIT * (DRIFT * self.moments.offset_size[:, 0] + noise)
        return drift * self.problem.fit_intercept

    def with_summed_squares(self, first: _Candidate, rows: Rows) -> _Candidate:
        """In a close fit the moments cancel, so the residuals are squared one by one."""
        squares = rows.reduce(partial(residual_squares, **self._model()), add)
        # Each residual is rounded in proportion to its terms, and an error in θ adds its square.
        blur = 2 * UNIT * self.spread @ abs(self.relation)
        shift = self.entry_error[:-1] ** 2 @ self.relation**2
        error = 2 * blur * np.sqrt(squares) + shift @ self.variances[1:]
        error += 2 * self.problem.ridge * abs(self.theta[:, 0]) @ first.error[1:]
        return _Candidate(first.values, first.error, squares, error)

    def refined(self, rows: Rows) -> _Candidate:
        """One step of iterative refinement: the same formula fits the residuals."""
        problem, weight = self.problem, self.moments.weight
        found = rows.reduce(partial(residuals_of, **self._model()), Residuals.merged)
        products = (found.products + found.remainder)[:-1, None]
        r_bar = products[:1] / weight * problem.fit_intercept
        Xtr = products[1:] - self.offset[:-1] * products[0]
        penalty = problem.ridge * self.theta
        step = problem.evaluate(
            self.XtX, Xtr - penalty, problem.ridge, np.eye(len(Xtr)), _Cholesky()
        )
        # The intercept is a small difference of large terms, so they are taken without rounding.
        origin, theta = _fractions(self.origin), _fractions(self.theta)
        base = _formulas.centred_intercept(origin[:-1], origin[-1:] + Fraction(self.level), theta)
        intercept = float(base.item()) + _formulas.centred_intercept(self.mean[:-1], r_bar, step)
        values = np.append(intercept, self.theta + step)

        side_error = found.error[1:-1] + abs(self.offset[:-1, 0]) * found.error[0]
        side_error += self._drift()[:-1] * abs(products[0]) + 4 * UNIT * abs(penalty[:, 0])
        error = abs(self.response) @ side_error + np.sqrt(found.blur * self.variances)
        error += self._error_from_moments(np.append(step, 0.0))
        error[0] += found.error[0] / weight * problem.fit_intercept
        rtr = found.squares - weight * r_bar**2
        squares = _formulas.squared_error(step, self.XtX, Xtr, rtr).item()
        squares_error = 2 * np.sqrt(found.blur * found.squares) + found.blur
        squares_error += 2 * abs(step[:, 0]) @ side_error + 2 * abs(penalty[:, 0]) @ error[1:]
        squares_error += STATISTICS_TOLERANCE * abs(found.squares - squares)
        return _Candidate(values, error, squares, squares_error)

    def _model(self) -> dict[str, Any]:
        return {"origin": self.origin[:, 0], "level": self.level, "relation": self.relation}

    def solution(self, found: _Candidate, method: Literal["fast", "refined"]) -> Estimate:
        freedom = self.problem.degrees_of_freedom
        variance = _formulas.noise_variance(found.squares, freedom) if freedom > 0 else np.nan
        stderr = np.sqrt(self._variances(variance))
        r_squared = float(1 - found.squares / self.C[-1, -1])
        roots = np.sqrt(self.variances)
        correlation = correlation_of(self.variances[0], self.response[0], self.inverse, roots)
        residual_sd = float(np.sqrt(variance))
        return Estimate(found.values, stderr, correlation, residual_sd, r_squared, method)


def _fractions(values: Floats) -> Array:
    return np.asarray(np.frompyfunc(Fraction, 1, 1)(values))


class _Cholesky:
    """The `solve` of the formulas. It keeps `root`, the inverse of the factor."""

    root: Floats

    def __call__(self, A: Floats, b: Floats) -> Floats:
        # Powers of two level the diagonal without rounding.
        scale = np.ldexp(1.0, -(np.frexp(np.diag(A))[1] // 2))
        self.root = np.linalg.inv(np.linalg.cholesky(A * np.outer(scale, scale))) * scale
        x = self.root.T @ (self.root @ b)
        solution: Floats = x + self.root.T @ (self.root @ (b - A @ x))
        return solution
