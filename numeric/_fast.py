"""The formulas in floating point, and the estimate that says whether that was enough."""

from collections.abc import Callable

import numpy as np

from . import _formulas
from ._comoments import Comoments
from ._inputs import Floats
from ._solution import FLOOR, TOLERANCE, Problem, Solution, rounding_shares

UNIT = 2.0**-53
# The error of a sum of products, in UNITs: DRIFT of its size without cancellation between blocks,
# and NOISE of the product of the two columns' norms. Repeated values make roundings lean one way,
# which is why DRIFT is far above what random data needs. benchmarks/accuracy.py tests both.
DRIFT = 48
NOISE = 1.5
STATISTICS_TOLERANCE = 1e-10
# Inside this range, no product overflows and none that matters underflows.
SAFE_RANGE = (1e-120, 1e120)

ResidualPass = Callable[[Floats, float, Floats], float]


@np.errstate(all="ignore")
def solve_fast(
    problem: Problem, moments: Comoments, residual_pass: ResidualPass | None
) -> Solution | None:
    """The solution, or None where floating point cannot vouch for it."""
    p = len(problem.columns.names)
    raw = moments.about_zero()
    if problem.fit_intercept:
        C, size, mean = moments.comoment, moments.comoment_size, moments.mean
    else:
        reach = abs(moments.mean) + moments.offset_size
        C, size = raw, moments.comoment_size + moments.weight * reach @ reach.T
        mean = np.zeros_like(moments.mean)
    sizes = np.array([moments.weight, *np.diag(C), *np.diag(raw), problem.ridge or 1.0])
    if not ((SAFE_RANGE[0] < sizes) & (sizes < SAFE_RANGE[1])).all():
        return None

    XtX, Xty, identity = C[:p, :p], C[:p, p:], np.eye(p)
    solve = _Cholesky()
    try:
        if p == 1 and problem.fit_intercept and not problem.ridge:
            theta, inverse = _formulas.line_slope(Xty, XtX), 1 / XtX
            intercept = _formulas.line_intercept(mean[:p], mean[p:], theta).item()
        else:
            theta = problem.evaluate(XtX, Xty, problem.ridge, identity, solve)
            inverse = solve.root.T @ solve.root
            intercept = _formulas.centred_intercept(mean[:p], mean[p:], theta).item()
    except np.linalg.LinAlgError:
        return None

    # Row 0 gives the intercept's response to a change in the right-hand side, the rest the slopes'.
    response = np.vstack([mean[:p].T @ inverse, inverse])
    values, relation = np.append(intercept, theta), np.append(theta, -1.0)
    size = size + np.diag([problem.ridge] * p + [0])
    spread = np.sqrt(np.diag(size))
    entry_error = UNIT * (DRIFT * size + NOISE * np.outer(spread, spread))
    error = np.sqrt(response**2 @ (entry_error[:p] ** 2 @ relation**2))
    if problem.fit_intercept:
        mean_error = 2 * abs(mean[:, 0]) + DRIFT * moments.offset_size[:, 0]
        mean_error += NOISE * spread / np.sqrt(moments.weight)
        error[0] += UNIT * np.linalg.norm(mean_error * relation)
    norms = np.sqrt(np.append(moments.weight, np.diag(raw)))
    allowed = TOLERANCE * np.maximum(abs(values), FLOOR * norms[-1] / norms[:-1])
    inverse_error = np.sqrt(np.diag(inverse**2 @ entry_error[:p, :p] ** 2 @ inverse**2))
    if not (
        (error <= allowed).all()
        and (inverse_error <= STATISTICS_TOLERANCE / 10 * np.diag(inverse)).all()
        and rounding_shares(problem, inverse, norms[1:-1]).sum(axis=0).max() < 0.5
    ):
        return None

    squares = _formulas.squared_error(theta, XtX, Xty, C[p:, p:]).item()
    squares_error = np.linalg.norm(entry_error * np.outer(relation, relation))
    if not squares_error <= STATISTICS_TOLERANCE * squares:
        # Each residual is rounded in proportion to its terms, and an error in θ adds its square.
        blur = 2 * UNIT * spread @ abs(relation)
        bias = (entry_error[:p] ** 2 @ relation**2) @ np.diag(inverse)
        least = max((2 * blur / STATISTICS_TOLERANCE) ** 2, bias / STATISTICS_TOLERANCE)
        if residual_pass is None:
            return None
        origin = moments.origin[:, 0] * problem.fit_intercept
        level = -(moments.offset[:, 0] @ relation) * problem.fit_intercept
        squares = residual_pass(origin, level, theta[:, 0])
        if not squares >= least:
            return None
    freedom = problem.degrees_of_freedom
    variance = squares / freedom if freedom > 0 else np.nan
    leverage = problem.fit_intercept / moments.weight + response[0] @ mean[:p, 0]
    stderr = np.sqrt(variance * np.append(leverage, np.diag(inverse)))
    return Solution(values, stderr, float(np.sqrt(variance)), float(1 - squares / C[p, p]), "fast")


class _Cholesky:
    """The `solve` of the formulas. It keeps `root`, the inverse of the factor."""

    root: Floats

    def __call__(self, A: Floats, b: Floats) -> Floats:
        # Powers of two level the diagonal without rounding.
        scale = np.ldexp(1.0, -(np.frexp(np.diag(A))[1] // 2))
        self.root = np.linalg.inv(np.linalg.cholesky(A * np.outer(scale, scale))) * scale
        x = self.root.T @ (self.root @ b)
        return x + self.root.T @ (self.root @ (b - A @ x))
