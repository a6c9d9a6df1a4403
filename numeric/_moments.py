"""Least squares on data that arrives in chunks."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from . import _inputs, _measurements
from ._comoments import Comoments, comoments_of
from ._fast import solve_fast
from ._gram import Gram, gram_of
from ._regression import Regression
from ._results import Fit
from ._rows import Columns, RowBlock, Rows

Sums = TypeVar("Sums", Comoments, Gram)


class Moments:
    """The sums that least squares needs, in memory that does not grow with the rows.

    A chunk cannot be read twice, so by default the sums are exact, and neither the sizes of the
    chunks nor their order can change the fit. `exact=False` keeps floating-point sums, which are
    faster; `solve` then refuses data on which they cannot give 12 digits.
    """

    def __init__(self, *, exact: bool = True) -> None:
        _inputs.require_flags(exact=exact)
        self._exact = bool(exact)
        self._columns: Columns | None = None
        self._weighted = False
        self._observations = 0
        self._gram: Gram | None = None
        self._comoments: Comoments | None = None
        self._rounded_input = False

    @property
    def n_observations(self) -> int:
        """The number of rows so far, without those of zero weight."""
        return self._observations

    def update(self, X: Any, y: Any, *, weights: Any = None) -> "Moments":
        """Add a chunk of rows, and return self. A chunk that is refused changes nothing."""
        return self.merge(moments_of(rows_of(X, y, weights), self._exact))

    def merge(self, other: "Moments") -> "Moments":
        """Add the rows that `other` has seen, and return self. `other` is not changed."""
        if not isinstance(other, Moments):
            raise ValueError(f"only Moments can be merged, not {type(other).__name__}")
        if other._exact != self._exact:
            raise ValueError("exact Moments cannot be merged with those made with exact=False")
        self._columns = _common(self._columns, other._columns)
        self._gram = _merged(self._gram, other._gram)
        self._comoments = _merged(self._comoments, other._comoments)
        self._observations += other._observations
        self._weighted |= other._weighted
        self._rounded_input |= other._rounded_input
        return self

    def solve(self, *, fit_intercept: bool = True, ridge: float = 0.0, exact: bool = False) -> Fit:
        """What `least_squares` gives on all the rows so far."""
        ridge = _inputs.not_negative(ridge, "ridge")
        _inputs.require_flags(fit_intercept=fit_intercept, exact=exact)
        if fit := self._fit(fit_intercept, ridge, exact):
            return fit
        raise ValueError(
            "floating-point moments cannot give the promised digits here: "
            "accumulate the data again with Moments(exact=True)"
        )

    def __repr__(self) -> str:
        return f"<Moments of {self._observations:,} rows, exact={self._exact}>"

    @classmethod
    def _of(cls, table: RowBlock, exact: bool) -> "Moments":
        moments = cls(exact=exact)
        moments._columns, moments._observations = table.columns, table.observations
        moments._weighted = table.weights is not None
        if not moments._observations:
            table.require_finite()
        elif exact:
            moments._gram = gram_of(table)
        else:
            moments._comoments = comoments_of(table)
            moments._rounded_input = not table.fits_float64()
        return moments

    def _response(self, width: int, column: int) -> "Moments":
        """Those of the first `width` columns of [X y] as X, and one of the others as y."""
        own, kept = copy(self), [*range(width), width + column]
        own._columns = self._columns and self._columns.first(width)
        own._comoments = self._comoments and self._comoments.among(kept)
        own._gram = self._gram and self._gram.among([0, *(k + 1 for k in kept)])
        return own

    def _fit(
        self,
        fit_intercept: bool,
        ridge: float,
        exact: bool,
        rows: Rows | None = None,
    ) -> Fit | None:
        """The fit, or None if these are floating-point sums and they are not enough."""
        if self._columns is None:
            raise ValueError("too few rows: these Moments have seen none")
        problem = Regression(
            self._columns, self._observations, bool(fit_intercept), ridge, self._weighted
        )
        problem.require_enough_rows()
        if self._gram:
            from ._exact import solve_exact  # python-flint is loaded only when it is needed.

            return Fit.of(problem, solve_exact(problem, self._gram, refuse_rounding=not exact))
        if exact or self._rounded_input or not self._comoments:
            return None
        solution = solve_fast(problem, self._comoments, rows)
        return Fit.of(problem, solution) if solution else None


def rows_of(
    X: Any, y: Any, weights: Any = None, name: str = "X", targets: Sequence[str] = ()
) -> Rows:
    if any(map(_measurements.is_dask, (X, y, weights))):
        from ._dask import Chunks

        return Chunks(X, y, weights, name, targets)
    return RowBlock.of(X, y, weights, name, targets=targets)


def moments_of(rows: Rows, exact: bool) -> Moments:
    return rows.reduce(partial(Moments._of, exact=exact), _joined)


def _joined(left: Moments, right: Moments) -> Moments:
    """A task must not change its input, which Dask's scheduler may use again."""
    return copy(left).merge(right)


def _merged(mine: Sums | None, theirs: Sums | None) -> Sums | None:
    return mine.merged(theirs) if mine and theirs else mine or theirs


def _common(mine: Columns | None, theirs: Columns | None) -> Columns | None:
    if not (mine and theirs):
        return mine or theirs
    if len(mine.names) != len(theirs.names):
        raise ValueError(f"these rows have {len(theirs.names)} columns, not {len(mine.names)}")
    if mine.named_by_user and theirs.named_by_user and mine.names != theirs.names:
        raise ValueError(f"these rows have the columns {theirs.names}, not {mine.names}")
    epsilons = tuple(map(max, mine.epsilons, theirs.epsilons))
    return replace(mine if mine.named_by_user else theirs, epsilons=epsilons)
