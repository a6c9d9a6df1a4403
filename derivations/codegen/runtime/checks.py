"""Reading the data, testing conditions on it, and holding the answer."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any

import numpy as np

from numeric._measurements import (
    as_floats,
    computed,
    is_dask,
    real_array,
    require_finite,
    require_same_labels,
)

NOISE = 1e-11
"""What is this small beside the numbers that it came from is taken for rounding error."""

DOUBT = 1e-9
"""Below this, fewer than about 7 digits are left."""

UNDERFLOWS: ContextVar[list[str] | None] = ContextVar("underflows", default=None)
"""Those met so far in wide floats. None while a solver works in float64."""


class Solution(dict[str, Any]):
    """The values of the unknowns, by name."""

    def __init__(
        self, values: dict[str, Any], converged: bool = True, message: str = "closed form"
    ) -> None:
        super().__init__(
            {k: np.array(v, float) if np.ndim(v) else float(v) for k, v in values.items()}
        )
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


def read_together(**inputs: tuple[Any, ...]) -> list[Any]:
    """Each input comes with the sizes of its axes. Those of one size must pair up."""
    given = {name: value for name, (value, *_) in inputs.items()}
    if all(type(value) is np.ndarray for value in given.values()):
        return list(given.values())
    sizes = dict.fromkeys(size for _, *own in inputs.values() for size in own)

    def along(axis: int, size: str) -> dict[str, Any]:
        having = (name for name, (_, *own) in inputs.items() if own[axis:][:1] == [size])
        return {name: given[name] for name in having if given[name] is not None}

    for size in sizes:
        if any(map(is_dask, along(0, size).values())):
            given |= computed(along(0, size))
    given |= {name: value.compute() for name, value in given.items() if is_dask(value)}
    for size in sizes:
        rows = along(0, size)
        # A frame of one row will do for a vector.
        lying = {n: v for n, v in rows.items() if getattr(v, "shape", ())[:-1] == (1,)}
        lying = {n: v for n, v in lying.items() if len(inputs[n]) == 2 and v.shape[1] > 1}
        require_same_labels({n: rows[n] for n in rows if n not in lying}, along(1, size) | lying)
    return list(given.values())


def read_array(name: str, value: Any, axes: int) -> Any:
    """Finite floats with that many axes. A column will do for a vector, and the reverse."""
    if isinstance(value, int) and value.bit_length() < 1024:
        value = float(value)
    array = as_floats(real_array(value, name), name)
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if axes < 2 and np.squeeze(array).ndim <= axes:
        array = array.reshape((-1,) * axes)
    elif axes == 2 and array.ndim == 1:
        array = array[:, None]
    if array.ndim != axes:
        wanted = ("a number", "a vector", "a matrix", f"an array of {axes} axes")[min(axes, 3)]
        raise ValueError(f"{name} must be {wanted}, but has shape {array.shape}")
    entries = array if axes == 1 else array.ravel("K")
    # BLAS does not report every underflow. For data beyond 1e±30, this power does.
    if not np.isfinite((entries @ entries) ** 5):
        require_finite(array, name)
    return (array if UNDERFLOWS.get() is None else array.astype(np.longdouble))[()]


def widened_if_needed(solve: Callable[..., Solution]) -> Callable[..., Solution]:
    """What leaves the range of float64 on the way is done again in the machine's widest floats."""

    @wraps(solve)
    def run(**data: Any) -> Solution:
        with suppress(FloatingPointError), np.errstate(all="ignore", under="raise", over="raise"):
            return solve(**data)
        seen: list[str] = []
        token = UNDERFLOWS.set(seen)
        try:
            with np.errstate(all="ignore", under="call", call=lambda kind, _: seen.append(kind)):
                return solve(**data)
        finally:
            UNDERFLOWS.reset(token)

    return run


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
        largest = np.max(np.abs(value)) * 1.0
        if largest < 1e8 * np.finfo(largest).tiny and (largest or UNDERFLOWS.get()):
            raise ValueError(f"{name} underflows on these data: rescale them")


def closed_solution(values: dict[str, Any]) -> Solution:
    """Rounded to float64, which must be able to hold it."""
    for name, value in values.items():
        sizes = np.abs(value)
        if np.any(sizes > np.finfo(float).max):
            raise ValueError(f"{name} overflows on these data: rescale them")
        if np.any((sizes > 0) & (sizes < np.finfo(float).tiny)):
            raise ValueError(f"{name} underflows on these data: rescale them")
    return Solution(values)


def require_root(
    gap: Callable[..., Any], magnitude: Callable[..., Any], values: Sequence[Any], equation: str
) -> None:
    """What is left of the equation must be explained by the rounding of the unknowns or terms."""
    left = gap(*values)
    allowed = 0 * left
    for k, value in enumerate(values):
        if np.all(abs(left) <= allowed):
            return
        moved = abs(gap(*values[:k], value * (1 + DOUBT), *values[k + 1 :]) - left)
        allowed = allowed + np.where(np.isfinite(moved), moved, 0)
    if not (
        np.all(abs(left) <= allowed) or np.all(abs(left) <= allowed + DOUBT * magnitude(*values))
    ):
        raise ValueError(
            f"{equation} has no solution on these data: the only candidate does not satisfy it"
        )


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


def equilibrated(matrix: Any) -> tuple[Any, Any, Any]:
    """The matrix with its rows and columns scaled, so that units do not matter, and the scales."""
    rows, columns = np.ones_like(matrix[..., :1]), np.ones_like(matrix[..., :1, :])
    for _ in range(12):
        size = abs(matrix * rows * columns)
        down, across = (np.frexp(size.max(axis, keepdims=True))[1] // 2 for axis in (-1, -2))
        if not (down.any() or across.any()):
            break
        rows, columns = np.ldexp(rows, -down), np.ldexp(columns, -across)
    return (matrix * rows * columns).astype(float, copy=False), rows, columns


def is_invertible(matrix: Any) -> bool:
    require_in_range(matrix=matrix)
    diagonal = abs(np.diagonal(matrix, axis1=-2, axis2=-1))
    require_in_range(matrix=diagonal.min(initial=1, where=diagonal > 0))
    spread = float(np.max(np.linalg.cond(equilibrated(matrix)[0]), initial=1))
    if spread * NOISE < 1:
        _warn_of_rounding(1 / spread)
    return spread * NOISE < 1


def is_symmetric(matrix: Any) -> bool:
    _, rows, columns = equilibrated(matrix)
    return bool(is_close(matrix, np.swapaxes(matrix, -1, -2), 1 / (rows * columns)).all())


def is_positive_semidefinite(matrix: Any) -> bool:
    require_in_range(matrix=matrix)
    roots = np.sqrt(abs(np.diagonal(matrix, axis1=-2, axis2=-1)))
    roots[roots == 0] = 1
    spectrum = np.linalg.eigvalsh((matrix / roots[..., None] / roots[..., None, :]).astype(float))
    return is_symmetric(matrix) and bool((spectrum[..., 0] >= -NOISE * spectrum[..., -1]).all())


def is_positive_definite(matrix: Any) -> bool:
    return is_positive_semidefinite(matrix) and is_invertible(matrix)


def solve_linear(matrix: Any, right: Any) -> Any:
    balanced, rows, columns = equilibrated(matrix)
    sides, unit = in_float64(rows * right.reshape(len(matrix), -1))
    return (columns.T * np.linalg.solve(balanced, sides) * unit).reshape(right.shape)


def in_float64(matrix: Any) -> tuple[Any, Any]:
    """LAPACK takes no wider floats: the matrix in a unit of its own size, and that unit."""
    if matrix.dtype != np.longdouble:
        return matrix, 1.0
    unit = np.ldexp(np.longdouble(1), np.frexp(abs(matrix).max())[1])
    with np.errstate(under="raise"), suppress(FloatingPointError):
        return (matrix / unit).astype(float), unit
    raise ValueError("the entries of a matrix differ by more than float64 can hold: rescale them")


def matrix_power(matrix: Any, exponent: float) -> Any:
    """A whole power, or a root of a positive definite matrix."""
    matrix, unit = in_float64(matrix)
    if exponent == int(exponent):
        return np.linalg.matrix_power(matrix, int(exponent)) * unit**exponent
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * (unit * values[..., None, :]) ** exponent) @ np.swapaxes(vectors, -1, -2)
