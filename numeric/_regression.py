"""What the fast and the exact solver share: the question, the answer and the refusals."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _formulas
from ._inputs import Floats
from ._rows import Columns

# The promise: the error in βⱼ is at most TOLERANCE · max(|βⱼ|, FLOOR · ‖y‖/‖xⱼ‖).
TOLERANCE = 1e-12
FLOOR = 1e-3
# A dependence is "up to rounding" if this many epsilons of its terms account for what is left.
ROUNDING_EPSILONS = 4


@dataclass(frozen=True)
class Regression:
    columns: Columns
    observations: int
    fit_intercept: bool
    ridge: float
    weighted: bool

    @property
    def unknowns(self) -> int:
        return len(self.columns.names) + self.fit_intercept

    @property
    def degrees_of_freedom(self) -> int:
        return self.observations - self.unknowns

    def evaluate(self, XtX: Any, Xty: Any, ridge: Any, identity: Any, solve: Any) -> Any:
        """The proved formula that answers this problem, on floats or on rationals."""
        if self.ridge:
            return _formulas.ridge(XtX, Xty, ridge, identity, solve)
        if self.weighted:
            return _formulas.weighted_least_squares(XtX, Xty, solve)
        return _formulas.normal_equations(XtX, Xty, solve)

    def require_enough_rows(self) -> None:
        require_rows(self.observations, 1 if self.ridge else self.unknowns, self.weighted)


def require_rows(count: int, needed: int, weighted: bool) -> None:
    if count < needed:
        rows = "rows of positive weight" if weighted else "rows"
        raise ValueError(f"too few {rows}: {count}, where the fit needs at least {needed}")


@dataclass(frozen=True)
class Estimate:
    """`values` and `stderr` start with the intercept, which is 0 when none is fitted."""

    values: Floats
    stderr: Floats
    correlation: Floats
    """Of the values. Unlike their covariance, it cannot leave the range of float64."""
    residual_sd: float
    r_squared: float
    method: Literal["fast", "refined", "exact"]


def variances_of(
    problem: Regression, noise: Any, weight: Any, leverage: Any, inverse: Any
) -> list[Any]:
    """Of the intercept and each coefficient. `leverage` is x̄ᵀ·inverse·x̄: 0 with no intercept."""
    # The formula acts on each entry, and only the diagonal is wanted.
    slopes = _formulas.slope_covariance(np.asarray(noise), np.diag(inverse))
    if not problem.fit_intercept:
        return [noise * leverage, *slopes]
    return [_formulas.intercept_variance(noise, weight, leverage), *slopes]


def correlation_of(leverage: Any, response: Any, inverse: Any, roots: Any) -> Floats:
    """From the blocks of the inverse of [1 X]ᵀW[1 X], and the roots of its diagonal."""
    whole = np.empty((len(roots), len(roots)), dtype=inverse.dtype)
    whole[0, 0], whole[0, 1:], whole[1:, 0], whole[1:, 1:] = leverage, -response, -response, inverse
    return np.asarray(whole / roots / roots[:, None], dtype=np.float64)


def dependence(
    problem: Regression, involved: list[int], up_to_rounding: bool = False
) -> ValueError:
    """The refusal for a linear relation between these columns of X."""
    names = [repr(problem.columns.names[j]) for j in involved]
    nearly = " up to rounding" if up_to_rounding else ""
    if len(names) > 1:
        listed = f"{', '.join(names[:-1])} and {names[-1]}"
        cause = f"columns {listed} are collinear (linearly dependent){nearly}"
        remedy = "drop one"
    else:
        cause = f"column {names[0]} is constant{nearly}"
        cause += " (collinear with the intercept)" if problem.fit_intercept else " at zero"
        remedy = "drop it"
    if up_to_rounding:
        return ValueError(f"{cause}: {remedy}, or pass exact=True to fit the data as it is stored")
    return ValueError(f"{cause}, so the fit is not unique: {remedy}")


def rounding_shares(problem: Regression, inverse: Floats, norms: Floats) -> Floats:
    """Entry (k, j): how much of what sets column j apart could be the rounding of column k.

    Row j of the inverse co-moment is the relation that comes closest to explaining column j. If
    column j of the result sums to 1 or more, the rounding of its terms can account for the rest.
    """
    noise = ROUNDING_EPSILONS * np.array(problem.columns.epsilons) * norms
    terms = noise[:, None] * inverse
    shares: Floats = terms * terms / np.diag(inverse)
    return shares
