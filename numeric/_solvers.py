"""The closed-form solvers: the fast path first, and the exact one if its estimate says so."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from . import _inputs, _measurements
from ._gram import Gram, gram_of
from ._moments import Moments, moments_of, rows_of
from ._regression import Regression, require_rows
from ._responses import fit_each, target_names
from ._results import Fit, PolynomialFit
from ._rows import Columns, RowBlock, Rows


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
    Several columns of y are fitted in one pass over X, and give each result a last axis.
    """
    ridge = _inputs.not_negative(ridge, "ridge")
    _inputs.require_flags(fit_intercept=fit_intercept, exact=exact)
    if not (hasattr(y, "shape") or _measurements.is_dask(y)):
        y = _measurements.real_array(y, "y")
    if targets := target_names(y):
        rows = rows_of(X, y, weights, targets=targets)
        return fit_each(rows, targets, fit_intercept, ridge, bool(exact))
    return fit_rows(rows_of(X, y, weights), fit_intercept, ridge, exact)


def simple_regression(x: Any, y: Any, *, weights: Any = None, exact: bool = False) -> Fit:
    """The line of slope cov(x, y)/var(x) through the means, as accurate as `least_squares`."""
    _inputs.require_flags(exact=exact)
    return fit_rows(rows_of(_one_column(x), y, weights, "x"), True, 0.0, exact)


def polynomial_regression(x: Any, y: Any, degree: int, *, weights: Any = None) -> Fit:
    """Fit intercept + coef[0]·x + … + coef[-1]·x^degree, correctly rounded, with exact powers."""
    from ._exact import solve_exact

    degree = _inputs.whole_number(degree, "degree", 1)
    rows = rows_of(_one_column(x), y, weights, "x")
    census = rows.reduce(partial(_Census.of, enough=degree + 1), _Census.merged)
    require_rows(census.observations, degree + 1, weights is not None)
    name, distinct = census.columns.names[0], len(census.values)
    if distinct <= degree:
        cause = "is constant" if distinct == 1 else f"has only {distinct} distinct values"
        raise ValueError(f"{name} {cause}: degree {degree} needs {degree + 1} distinct values")
    names = (name, *(f"{name}^{power}" for power in range(2, degree + 1)))
    columns = Columns(names, census.columns.named_by_user, (0.0,) * degree)
    problem = Regression(columns, census.observations, True, 0.0, weights is not None)
    gram = rows.reduce(partial(gram_of, degree=degree), Gram.merged)
    fit = PolynomialFit.of(problem, solve_exact(problem, gram, refuse_rounding=False))
    centre, centred = gram.about_mean()
    try:
        about_centre = solve_exact(problem, centred, refuse_rounding=False).values
    except ValueError:  # These coefficients are outside the range of float64.
        return fit
    return replace(fit, _centred=(centre, about_centre))


class _Census(NamedTuple):
    """What must be known of x before its powers are formed."""

    columns: Columns
    observations: int
    values: set[float]

    @classmethod
    def of(cls, table: RowBlock, enough: int) -> "_Census":
        table.require_finite()
        return cls(table.columns, table.observations, table.distinct_values(enough))

    def merged(self, other: "_Census") -> "_Census":
        return _Census(
            self.columns, self.observations + other.observations, self.values | other.values
        )


def _one_column(x: Any) -> Any:
    if not hasattr(x, "shape"):
        x = _measurements.real_array(x, "x")
    shape = tuple(x.shape)
    if len(shape) == 2 and hasattr(x, "columns"):
        shape = shape[0], len(_measurements.labels_of(x))
    if len(shape) != 1 and shape[1:] != (1,):
        hint = ": least_squares takes several columns" if len(shape) == 2 else ""
        raise ValueError(f"x must be a vector or one column, but has shape {shape}{hint}")
    return x


def fit_rows(
    rows: Rows, fit_intercept: bool, ridge: float, exact: bool, first: Moments | None = None
) -> Fit:
    """`first` is the floating-point moments, if the caller has them already."""
    if not exact:
        moments = first or moments_of(rows, exact=False)
        if fit := moments._fit(fit_intercept, ridge, False, rows):
            return fit
    return moments_of(rows, exact=True).solve(fit_intercept=fit_intercept, ridge=ridge, exact=exact)
