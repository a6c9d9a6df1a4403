"""What the solvers return."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, cast

import numpy as np

from . import _inputs, _measurements
from ._inputs import Array, Floats
from ._regression import Estimate, Regression
from ._rows import Columns

TINY = np.finfo(np.float64).tiny


@dataclass(frozen=True, eq=False, repr=False)
class Linear:
    """The model intercept + X·coef."""

    intercept: float
    coef: Floats
    _columns: Columns

    @property
    def names(self) -> tuple[str, ...]:
        """A name for each of `coef`: a data frame's own, or x0, x1 and so on."""
        return self._columns.names

    def predict(self, X: Any) -> Floats:
        """One value for each row of X. A data frame, a row of one or a dict goes by its names."""
        if _measurements.is_dask(X):
            return self._predict_lazily(X)
        if self._columns.named_by_user and (columns := _inputs.named_columns(X, self.names)):
            X = np.column_stack(columns)
        if not hasattr(X, "columns"):
            X = _measurements.real_array(X, "X")
            if X.ndim < 2:  # With several features, a vector is one row.
                X = X.reshape((-1, 1) if len(self.coef) == 1 else (1, -1))
        groups = _measurements.column_groups(X, "X")
        matrix = groups[0] if len(groups) == 1 else np.hstack(groups)
        if matrix.shape[1] != len(self.coef):
            raise ValueError(f"X has {matrix.shape[1]} columns, but the fit has {len(self.coef)}")
        with np.errstate(invalid="ignore", over="ignore"):
            predictions: Floats = matrix @ self.coef + self.intercept
        if not np.isfinite(predictions).all():
            for name, column in zip(self.names, matrix.T, strict=True):
                _measurements.require_finite(column, f"column {name!r}")
        is_tiny = abs(self.intercept) < TINY and (abs(matrix) @ abs(self.coef) < TINY)
        return _in_range(predictions, np.any(is_tiny) and matrix[is_tiny][:, self.coef != 0].any())

    def _predict_lazily(self, X: Any) -> Floats:
        from ._dask import map_rows

        return cast(Floats, map_rows(self.predict, X))

    def _sheet(self) -> tuple[str, list[list[str]], str]:
        """A title, a table with its header, and a closing line."""
        raise NotImplementedError

    def summary(self) -> str:
        """The fit as a table, which is also what `print` shows."""
        title, rows, closing = self._sheet()
        rows = [[cell if cell.isprintable() else repr(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        ]
        return "\n".join([title, *lines, closing])

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(intercept={self.intercept!r}, coef={self.coef!r})"

    def _repr_html_(self) -> str:
        title, rows, closing = self._sheet()
        # The classes keep a notebook from reading a name with dollar signs as mathematics.
        parts = [f'<table class="tex2jax_ignore mathjax_ignore"><caption>{html.escape(title)}']
        parts.append("</caption>")
        for row, tag in zip(rows, ["th", *["td"] * (len(rows) - 1)], strict=True):
            parts += ["<tr>", *(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row), "</tr>"]
        return "".join([*parts, f"</table><p>{html.escape(closing)}</p>"])


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Linear):
    """A closed-form fit. `method` names the path that ran; a statistic with no value is NaN."""

    intercept_stderr: float
    coef_stderr: Floats
    residual_sd: float
    r_squared: float
    method: Literal["fast", "refined", "exact"]
    _problem: Regression
    _correlation: Floats

    @classmethod
    def of(cls, problem: Regression, solution: Estimate) -> Self:
        # The usual standard errors do not describe a penalised, and so biased, estimate.
        stderr = np.full_like(solution.stderr, np.nan) if problem.ridge else solution.stderr
        return cls(
            float(solution.values[0]) + 0.0,
            solution.values[1:],
            problem.columns,
            float(stderr[0]) if problem.fit_intercept else 0.0,
            stderr[1:],
            solution.residual_sd,
            solution.r_squared,
            solution.method,
            problem,
            solution.correlation,
        )

    @property
    def n_observations(self) -> int:
        """The number of rows, without those of zero weight."""
        return self._problem.observations

    def _terms(self, intercept: Any, coef: Any) -> Array:
        """One for each row of the table: the intercept comes first, if it was fitted."""
        return np.concatenate([[intercept], coef])[int(not self._problem.fit_intercept) :]

    @property
    def _values(self) -> Floats:
        return self._terms(self.intercept, self.coef)

    @property
    def _stderr(self) -> Floats:
        return self._terms(self.intercept_stderr, self.coef_stderr)

    @property
    def covariance(self) -> Floats:
        """Of the intercept, if it was fitted, and the coefficients: s²(XᵀWX)⁻¹."""
        first, stderr = int(not self._problem.fit_intercept), self._stderr
        with np.errstate(over="ignore", under="ignore"):
            variances = stderr**2
            if ((stderr > 0) & ((variances < TINY) | np.isinf(variances))).any():
                raise ValueError("a variance is outside the range of float64: rescale X or y")
            covariance: Floats = self._correlation[first:, first:] * stderr * stderr[:, None]
            return (covariance + covariance.swapaxes(0, 1)) / 2

    @property
    def t_values(self) -> Floats:
        """Each estimate over its standard error, in the order of `covariance`."""
        with np.errstate(all="ignore"):
            return self._values / self._stderr

    @property
    def p_values(self) -> Floats:
        """Two-sided, of Student's test that each term is zero."""
        from scipy.special import stdtr

        return cast(Floats, 2 * stdtr(self._problem.degrees_of_freedom, -abs(self.t_values)))

    def confidence_intervals(self, level: float = 0.95) -> Floats:
        """A row [lower, upper] for each term, in the order of `covariance`."""
        from scipy.special import stdtrit

        if not 0 < _inputs.real_number(level, "level") < 1:
            raise ValueError(f"level must be between 0 and 1, as 0.95 is, but is {level}")
        tail = (1 - float(level)) / 2
        reach = -stdtrit(self._problem.degrees_of_freedom, tail) * self._stderr
        return np.stack([self._values - reach, self._values + reach], axis=1)

    def _sheet(self) -> tuple[str, list[list[str]], str]:
        problem = self._problem
        lower, upper = self.confidence_intervals().T
        columns = {
            "": [*["intercept"] * problem.fit_intercept, *self.names],
            "estimate": [f"{value:.12g}" for value in self._values],
            "std. error": [f"{value:.6g}" for value in self._stderr],
            "t": [f"{value:.4g}" for value in self.t_values],
            "p": [f"{value:.3g}" for value in self.p_values],
            "2.5%": [f"{value:.6g}" for value in lower],
            "97.5%": [f"{value:.6g}" for value in upper],
        }
        rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
        kind = "Weighted least squares" if problem.weighted else "Least squares"
        if problem.ridge:
            kind, rows = f"{kind} with ridge {problem.ridge:g}", [row[:2] for row in rows]
        return (
            f"{kind}, {problem.observations:,} rows, {self.method} path",
            rows,
            f"residual sd {self.residual_sd:.6g}, R² {self.r_squared:.6g}",
        )


@dataclass(frozen=True, eq=False, repr=False)
class MultipleFit(Fit):
    """The fits of several columns of y. Each number and array has one more axis, last, for them."""

    _fits: dict[str, Fit]

    @classmethod
    def joining(cls, names: Sequence[str], fits: Sequence[Fit]) -> Self:
        paths = "fast", "refined", "exact"
        stacked: dict[str, Any] = {
            name: np.stack([getattr(fit, name) for fit in fits], axis=-1)
            for name, value in vars(fits[0]).items()
            if isinstance(value, float | np.ndarray)
        }
        return cls(
            **stacked,
            method=max((fit.method for fit in fits), key=paths.index),
            _columns=fits[0]._columns,
            _problem=fits[0]._problem,
            _fits=dict(zip(names, fits, strict=True)),
        )

    def __getitem__(self, column: int | str) -> Fit:
        """The fit of one column of y, by its position or its name."""
        return self._fits[column] if isinstance(column, str) else [*self][column]

    def __iter__(self) -> Iterator[Fit]:
        return iter(self._fits.values())

    def __len__(self) -> int:
        return len(self._fits)

    def predict(self, X: Any) -> Floats:
        """A row for each row of X, with a column for each of y."""
        if _measurements.is_dask(X):
            from ._dask import map_rows

            return cast(Floats, map_rows(self.predict, X, len(self)))
        return np.column_stack([fit.predict(X) for fit in self])

    def summary(self) -> str:
        return "\n\n".join(f"{name!r}: {fit.summary()}" for name, fit in self._fits.items())

    def _repr_html_(self) -> str:
        heading = '<p class="tex2jax_ignore mathjax_ignore"><b>{}</b></p>'.format
        return "".join(heading(html.escape(k)) + fit._repr_html_() for k, fit in self._fits.items())


@dataclass(frozen=True, eq=False, repr=False)
class PolynomialFit(Fit):
    """`coef[k - 1]` multiplies xᵏ."""

    # The polynomial again, in powers of x − centre. Far from zero, the terms of `coef` cancel.
    _centred: tuple[float, Floats] | None = None

    def predict(self, X: Any) -> Floats:
        """The polynomial's value at each x."""
        if _measurements.is_dask(X):
            return self._predict_lazily(X)
        if self._columns.named_by_user and (columns := _inputs.named_columns(X, self.names[:1])):
            X = columns[0]
        x = _inputs.vector(np.atleast_1d(_measurements.real_array(X, "x")), "x")
        _measurements.require_finite(x, "x")
        with np.errstate(invalid="ignore", over="ignore"):
            values, size = _evaluated(x, 0.0, np.append(self.intercept, self.coef))
            if self._centred:
                others, other_size = _evaluated(x, *self._centred)
                values = np.where(other_size < size, others, values)
        return _in_range(values, self.coef.any() and x[size < TINY].any())


def _evaluated(x: Array, centre: float, coefficients: Floats) -> tuple[Floats, Floats]:
    """A polynomial in x − centre, and the size of its terms, which bounds its rounding error."""
    # Without its last bits, a 64-bit integer is a float64.
    low = 0 if _measurements.fits_float64(x) else x % 2048
    offset = ((x - low).astype(np.float64) - centre) + low
    return np.polyval(coefficients[::-1], offset), np.polyval(abs(coefficients[::-1]), abs(offset))


def _in_range(predictions: Array, has_underflowed: Any) -> Floats:
    if has_underflowed or not np.isfinite(predictions).all():
        raise ValueError("a prediction is outside the range of float64")
    return predictions


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Linear):
    """Where gradient descent ended. `path[k]` is [intercept, *coef] after k steps."""

    path: Floats
    converged: bool
    learning_rate: float
    rate_bound: float

    @property
    def n_iter(self) -> int:
        """The number of steps taken."""
        return len(self.path) - 1

    def _sheet(self) -> tuple[str, list[list[str]], str]:
        terms = zip(["intercept", *self.names], self.path[-1], strict=True)
        verdict = "converged" if self.converged else "not converged"
        return (
            f"Gradient descent, {self.n_iter:,} steps, {verdict}",
            [["", "estimate"], *([name, f"{value:.12g}"] for name, value in terms)],
            f"learning rate {self.learning_rate:.6g}, below the bound {self.rate_bound:.6g}",
        )
