"""The formulas in rationals, rounded once. The exact moments also settle the rank.

Matrices are NumPy arrays of python-flint's numbers, which gives them the `@` and `.T` that the
formulas are written with.
"""

import math
import sys
from typing import Any

import flint
import numpy as np

from . import _formulas
from ._gram import Gram
from ._inputs import Array
from ._regression import (
    FLOOR,
    TOLERANCE,
    Estimate,
    Regression,
    correlation_of,
    dependence,
    rounding_shares,
    variances_of,
)

# python-flint's stubs do not cover its matrices and balls.
lib: Any = flint
STATISTICS_BITS = 64


def solve_exact(problem: Regression, gram: Gram, refuse_rounding: bool) -> Estimate:
    p = len(problem.columns.names)
    raw = np.frompyfunc(_rational, 2, 1)(gram.integers, gram.exponents)
    weight, squares = raw[0, 0], np.diag(raw)
    mean = raw[1:, :1] / weight * int(problem.fit_intercept)
    C = raw[1:, 1:] - raw[1:, :1] @ mean.T
    XtX, Xty, yty = C[:p, :p], C[:p, p:], C[p:, p:]
    ridge, identity = lib.fmpq(*problem.ridge.as_integer_ratio()), np.eye(p, dtype=object)
    try:
        theta = problem.evaluate(XtX, Xty, ridge, identity, _solve)
    except ZeroDivisionError:
        raise dependence(problem, _first_relation(XtX)) from None
    intercept = _formulas.centred_intercept(mean[:p], mean[p:], theta).item()

    # A common denominator keeps the long numbers out of every sum's gcd.
    numerators, common = lib.fmpq_mat(theta.tolist()).numer_denom()
    whole = np.array(numerators.tolist(), dtype=object)
    error = _formulas.squared_error(whole, XtX, Xty * common, yty * common**2).item() / common**2

    bits = 2 * STATISTICS_BITS
    while not (spread := _inverse(XtX + identity * ridge, mean[:p], bits)):
        bits *= 2
    inverse, response, leverage = spread
    with lib.ctx.workprec(2 * STATISTICS_BITS):
        if refuse_rounding:
            _refuse_rounding(problem, inverse, squares[1:-1])
        freedom = problem.degrees_of_freedom
        variance = lib.arb(_formulas.noise_variance(error, freedom) if freedom > 0 else "nan")
        factors, variances = (
            variances_of(problem, noise, weight, leverage, inverse) for noise in (1, variance)
        )
        stderr = np.array([float(each.sqrt()) for each in variances])
        residual_sd = float(variance.sqrt())
        roots = np.array([lib.arb(factor).sqrt() for factor in factors], dtype=object)
        with np.errstate(invalid="ignore"):
            correlation = correlation_of(factors[0], response, inverse, roots)
    values = [
        _rounded(value, squares[-1], square)
        for value, square in zip([intercept, *theta[:, 0]], squares[:-1], strict=True)
    ]
    r_squared = _float(1 - error / yty.item()) if yty.item() else math.nan
    return Estimate(np.array(values), stderr, correlation, residual_sd, r_squared, "exact")


def _rational(integer: int, exponent: int) -> Any:
    return lib.fmpq(2) ** exponent * integer


def _float(value: Any) -> float:
    """Python rounds a quotient of integers correctly."""
    return int(value.p) / int(value.q)


def _rounded(value: Any, y_square: Any, x_square: Any) -> float:
    if abs(value) <= int(sys.float_info.max):
        rounded = _float(value)
        lost = (value - lib.fmpq(*rounded.as_integer_ratio())) * round(1 / TOLERANCE)
        if abs(lost) <= abs(value) or lost**2 * x_square * round(1 / FLOOR) ** 2 <= y_square:
            return rounded
    raise ValueError("a coefficient is outside the range of float64: rescale X or y")


def _solve(A: Array, b: Array) -> Array:
    return np.array(lib.fmpq_mat(A.tolist()).solve(lib.fmpq_mat(b.tolist())).tolist(), dtype=object)


def _first_relation(XtX: Array) -> list[int]:
    """The first column that those before it explain, and the ones that it takes."""
    reduced, _ = lib.fmpq_mat(XtX.tolist()).rref()
    last = next(j for j in range(len(XtX)) if reduced[j, j] == 0)
    return [*(j for j in range(last) if reduced[j, last] != 0), last]


def _inverse(A: Array, mean: Array, bits: int) -> tuple[Array, Array, Any] | None:
    """A⁻¹, meanᵀA⁻¹ and meanᵀA⁻¹mean as rigorous balls. None if `bits` leaves them too wide."""
    with lib.ctx.workprec(bits):
        inverse = lib.arb_mat(lib.fmpq_mat(A.tolist())).inv(nonstop=True)
        column = lib.arb_mat(lib.fmpq_mat(mean.tolist()))
        response = column.transpose() * inverse
        leverage = (response * column)[0, 0]
    balls = np.array(inverse.tolist(), dtype=object)
    if all(ball.rel_accuracy_bits() >= STATISTICS_BITS for ball in [leverage, *np.diag(balls)]):
        return balls, np.array(response.entries(), dtype=object), leverage
    return None


def _refuse_rounding(problem: Regression, inverse: Array, squares: Array) -> None:
    norms = np.array([lib.arb(square).sqrt() for square in squares], dtype=object)
    with np.errstate(all="ignore"):
        shares = rounding_shares(problem, inverse, norms).astype(np.float64)
    worst = int(np.argmax(shares.sum(axis=0)))
    if shares[:, worst].sum() >= 1:
        # A column takes part if its partial correlation with the worst one is strong.
        terms = abs(inverse[:, worst]) * [(1 / ball).sqrt() for ball in np.diag(inverse)]
        involved = [j for j, term in enumerate(terms) if 2 * term > terms[worst]]
        raise dependence(problem, involved, up_to_rounding=True)
