"""Reading the data, testing conditions on it, and holding the answer."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

NOISE = 1e-11
"""What is this small beside the numbers that it came from is taken for rounding error."""

DOUBT = 1e-9
"""Below this, fewer than about 7 digits are left."""

SMALLEST = 1e-300
"""A sum below this may have lost its digits to underflow."""


class Solution(dict[str, Any]):
    """The values of the unknowns, by name."""

    def __init__(
        self, values: dict[str, Any], converged: bool = True, message: str = "closed form"
    ) -> None:
        super().__init__({k: np.array(v) if np.ndim(v) else float(v) for k, v in values.items()})
        self.converged = converged
        self.message = message

    def __missing__(self, name: str) -> Any:
        """A name may also be spelled as in LaTeX."""
        letters = [*filter(str.isalnum, str(name))]
        found = [key for key in self if [*filter(str.isalnum, key)] == letters]
        if len(found) != 1:
            raise KeyError(f"no unknown is called {name}: there are {', '.join(self)}")
        return self[found[0]]

    def __repr__(self) -> str:
        return super().__repr__() + ("" if self.converged else f" (not converged: {self.message})")


def read_array(name: str, value: Any, axes: int) -> Any:
    """Finite floats with that many axes. A column will do for a vector, and the reverse."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO" or value is None:
            raise TypeError(f"it holds {'None' if value is None else array.dtype.name}")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries")
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if axes < 2 and np.squeeze(array).ndim <= axes:
        array = array.reshape((-1,) * axes)
    elif axes == 2 and array.ndim == 1:
        array = array[:, None]
    if array.ndim != axes:
        wanted = ("a number", "a vector", "a matrix")[axes]
        raise ValueError(f"{name} must be {wanted}, but has shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds {'NaN' if np.isnan(array).any() else 'infinity'}")
    return array[()]


def read_size(name: str, value: Any) -> int:
    if not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"the size {name} must be a positive whole number, not {value}")
    return int(value)


def require_shape(name: str, array: Any, shape: tuple[int, ...], written: str) -> None:
    if array.shape != shape:
        found, wanted = ("×".join(map(str, each)) for each in (array.shape, shape))
        what = "length" if len(shape) == 1 else "shape"
        raise ValueError(f"{name} has {what} {found}, but the other data make {written} = {wanted}")


def require(holds: Any, condition: str) -> None:
    if not np.all(holds):
        raise ValueError(f"this condition fails on the data, to within rounding: {condition}")


def require_in_range(**values: Any) -> None:
    for name, value in values.items():
        if not np.isfinite(value).all():
            raise ValueError(f"{name} overflows on these data: rescale them")
        if 0 < np.max(np.abs(value)) < SMALLEST:
            raise ValueError(f"{name} underflows on these data: rescale them")


def minus(left: Any, right: Any) -> Any:
    """The difference, with exact zeros for a number, vector or column that is only noise."""
    gap = left - right
    size = np.broadcast_to(left, np.shape(gap))
    if np.ndim(gap) == 0:
        if abs(gap) > NOISE * abs(size):
            _warn_of_rounding(abs(gap / size))
        return gap * (not abs(gap) < NOISE * abs(size))
    # The first rows nearly always settle it.
    if (abs(gap[:8]) > NOISE * abs(size[:8])).any(axis=0).all():
        return gap
    return gap * ~(abs(gap) < NOISE * abs(size)).all(axis=0)


def is_close(left: Any, right: Any, scale: Any) -> Any:
    return abs(left - right) <= NOISE * scale


def _warn_of_rounding(left: float) -> None:
    if left < DOUBT:
        digits = int(np.log10(left / np.finfo(float).eps))
        warnings.warn(
            f"the data are nearly degenerate: as few as {digits} digits may be right",
            RuntimeWarning,
            stacklevel=3,
        )


def _balanced(matrix: Any) -> tuple[Any, Any, Any]:
    """The matrix with its rows and columns scaled, so that units do not matter, and the scales."""
    rows, columns = np.ones_like(matrix[..., :1]), np.ones_like(matrix[..., :1, :])
    for _ in range(12):
        size = abs(matrix * rows * columns)
        rows = np.ldexp(rows, -(np.frexp(size.max(axis=-1, keepdims=True))[1] // 2))
        columns = np.ldexp(columns, -(np.frexp(size.max(axis=-2, keepdims=True))[1] // 2))
    return matrix * rows * columns, rows, columns


def is_invertible(matrix: Any) -> bool:
    require_in_range(matrix=matrix)
    for entry in np.diagonal(matrix, axis1=-2, axis2=-1).flat:
        require_in_range(matrix=entry)
    spread = float(np.max(np.linalg.cond(_balanced(matrix)[0]), initial=1))
    if spread * NOISE < 1:
        _warn_of_rounding(1 / spread)
    return spread * NOISE < 1


def is_symmetric(matrix: Any) -> bool:
    _, rows, columns = _balanced(matrix)
    return bool(is_close(matrix, np.swapaxes(matrix, -1, -2), 1 / (rows * columns)).all())


def is_positive_semidefinite(matrix: Any) -> bool:
    require_in_range(matrix=matrix)
    roots = np.sqrt(abs(np.diagonal(matrix, axis1=-2, axis2=-1)))
    roots[roots == 0] = 1
    spectrum = np.linalg.eigvalsh(matrix / roots[..., None] / roots[..., None, :])
    return is_symmetric(matrix) and bool((spectrum[..., 0] >= -NOISE * spectrum[..., -1]).all())


def is_positive_definite(matrix: Any) -> bool:
    return is_positive_semidefinite(matrix) and is_invertible(matrix)


def solve_linear(matrix: Any, right: Any) -> Any:
    balanced, rows, columns = _balanced(matrix)
    found = columns.T * np.linalg.solve(balanced, rows * right.reshape(len(matrix), -1))
    return found.reshape(right.shape)


def matrix_power(matrix: Any, exponent: float) -> Any:
    """A whole power, or a root of a positive definite matrix."""
    if exponent == int(exponent):
        return np.linalg.matrix_power(matrix, int(exponent))
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * values[..., None, :] ** exponent) @ np.swapaxes(vectors, -1, -2)
