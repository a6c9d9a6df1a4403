"""The closed-form solvers: the fast path first, and the exact one if its estimate says so."""

from typing import Any

from . import _inputs
from ._gram import gram_of
from ._moments import Moments, moments_of
from ._results import Fit, PolynomialFit
from ._solution import Problem
from ._table import Columns, Rows, Table


def least_squares(
    X: Any,
    y: Any,
    *,
    fit_intercept: bool = True,
    weights: Any = None,
    ridge: float = 0.0,
    exact: bool = False,
) -> Fit:
    """Minimise Σ wᵢ(yᵢ − intercept − xᵢ·coef)² + ridge·‖coef‖².

    The error in βⱼ is at most 1e-12·max(|βⱼ|, 1e-3·‖y‖/‖xⱼ‖); with `exact=True` each βⱼ is the
    correctly rounded solution. Data that has no such answer raises a ValueError naming the cause.
    """
    ridge = _inputs.not_negative(ridge, "ridge")
    return fit_rows(rows_of(X, y, weights), fit_intercept, ridge, exact)


def simple_regression(x: Any, y: Any, *, weights: Any = None, exact: bool = False) -> Fit:
    """The line of slope cov(x, y)/var(x) through the means, as accurate as `least_squares`."""
    if not hasattr(x, "shape"):
        x = _inputs.real_array(x, "x")
    if len(x.shape) != 1 and tuple(x.shape[1:]) != (1,):
        raise ValueError(
            f"x must be a vector or one column, but has shape {x.shape}: "
            "least_squares takes several columns"
        )
    return fit_rows(rows_of(x, y, weights, "x"), True, 0.0, exact)


def polynomial_regression(x: Any, y: Any, degree: int, *, weights: Any = None) -> Fit:
    """Fit intercept + coef[0]·x + … + coef[-1]·x^degree, correctly rounded, with exact powers."""
    from ._exact import solve_exact

    degree = _inputs.whole_number(degree, "degree", 1)
    table = Table.of(x, y, weights, "x")
    if table.width != 1:
        raise ValueError(f"x must be a vector or one column, but has {table.width} columns")
    (name,) = table.columns.names
    names = (name, *(f"{name}^{power}" for power in range(2, degree + 1)))
    columns = Columns(names, False, (0.0,) * degree)
    problem = Problem(columns, table.observations, True, 0.0, weights is not None)
    problem.require_enough_rows()
    table.require_finite()
    if (distinct := table.distinct_values(degree + 1)) <= degree:
        cause = "is constant" if distinct == 1 else f"has only {distinct} distinct values"
        raise ValueError(f"{name} {cause}: degree {degree} needs {degree + 1} distinct values")
    solution = solve_exact(problem, gram_of(table, degree), refuse_rounding=False)
    return PolynomialFit.of(problem, solution)


def rows_of(X: Any, y: Any, weights: Any = None, name: str = "X") -> Rows:
    if any(map(_inputs.is_dask, (X, y, weights))):
        from ._dask import Chunks

        return Chunks(X, y, weights, name)
    return Table.of(X, y, weights, name)


def fit_rows(
    rows: Rows, fit_intercept: bool, ridge: float, exact: bool, first: Moments | None = None
) -> Fit:
    """`first` is the floating-point moments, if the caller has them already."""
    fit = (
        None
        if exact
        else (first or moments_of(rows, False))._fit(fit_intercept, ridge, False, rows)
    )
    return fit or moments_of(rows, True).solve(
        fit_intercept=fit_intercept, ridge=ridge, exact=exact
    )
