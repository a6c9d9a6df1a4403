"""Least squares for several columns of y, which share each pass over X."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar, cast

from . import _inputs
from ._moments import moments_of
from ._results import Fit, MultipleFit
from ._rows import Columns, RowBlock, Rows

T = TypeVar("T")


def target_names(y: Any) -> tuple[str, ...]:
    """Empty unless y has several columns."""
    if hasattr(type(y), "columns"):
        names = _inputs.column_names(y) or ()
    else:
        names = tuple(f"y{j}" for j in range(y.shape[1] if len(y.shape) == 2 else 0))
    return names if len(names) > 1 else ()


def fit_each(
    rows: Rows, targets: Sequence[str], fit_intercept: bool, ridge: float, exact: bool
) -> Fit:
    moments = cache(partial(moments_of, rows))
    width = len(cast(Columns, moments(exact)._columns).names) + 1 - len(targets)

    def fit(column: int) -> Fit:
        own = moments(exact)._response(width, column)
        first = own._fit(fit_intercept, ridge, exact, _Response(rows, width, column))
        return first or moments(True)._response(width, column).solve(
            fit_intercept=fit_intercept, ridge=ridge
        )

    return MultipleFit.joining(targets, list(map(fit, range(len(targets)))))


@dataclass(frozen=True)
class _Response:
    """The rows with one column of y, for a fit that needs its residuals."""

    rows: Rows
    width: int
    column: int

    def reduce(self, summarise: Callable[[RowBlock], T], merge: Callable[[T, T], T]) -> T:
        return self.rows.reduce(partial(_of_one, summarise, self.width, self.column), merge)


def _of_one(summarise: Callable[[RowBlock], T], width: int, column: int, block: RowBlock) -> T:
    return summarise(block.response(width, column))
