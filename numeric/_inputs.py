"""Reading what users pass: arrays, lists, data frames and options."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Array = NDArray[Any]


def real_array(values: Any, name: str) -> Array:
    """`values` as an array of real numbers. An array keeps its type and is not copied."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix: pass {name}.toarray()")
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"the rows of {name} have unequal lengths") from error
    if array.dtype.kind == "f" and array.itemsize > 8:
        raise ValueError(f"{name} is {array.dtype.name}: round it with astype(float) first")
    if isinstance(values, Sequence) and array.dtype.kind == "f" and _is_huge(array).any():
        # NumPy rounds the integers of a list that also holds floats.
        _require_unrounded(np.array(values, dtype=object), array, name)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind in "mM":
        raise ValueError(
            f"{name} must hold real numbers, not {array.dtype.name}: "
            "count the time in a unit of your choice, such as days since the first"
        )
    if array.dtype.kind != "O":
        kind = {"U": "text", "S": "text", "V": "records"}.get(array.dtype.kind, array.dtype.name)
        raise ValueError(f"{name} must hold real numbers, not {kind}")
    if isinstance(values, Iterable) and not hasattr(values, "shape") and not array.ndim:
        raise ValueError(
            f"{name} is a {type(values).__name__}: pass a list, an array or a data frame"
        )
    for value in array.flat:
        # NumPy counts a duration as an integer, whatever its unit.
        is_number = isinstance(value, numbers.Number | np.bool_)
        if not is_number or isinstance(value, complex | np.complexfloating | np.timedelta64):
            raise ValueError(f"{name} holds {value!r:.40}, which is missing or not a real number")
    try:
        floats = array.astype(np.float64)
    except OverflowError as error:
        raise ValueError(f"{name} holds a number too large for float64") from error
    _require_unrounded(array, floats, name)
    return floats


def _is_huge(floats: Array) -> Array:
    return abs(floats) >= np.float64(2**53)


def _require_unrounded(objects: Array, floats: Array, name: str) -> None:
    for value in objects[_is_huge(floats)]:
        if isinstance(value, numbers.Integral) and int(value) != float(value):
            raise ValueError(
                f"{name} holds the integer {value}, which float64 would round: "
                "subtract an offset, or convert it to float first"
            )


def vector_of(array: Any, name: str) -> Any:
    """A 1-D view of a NumPy or Dask vector or (n, 1) column."""
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must be a vector or one column, but has shape {array.shape}")
    return array


def matrix_of(array: Any, name: str) -> Any:
    """A 2-D view of a NumPy or Dask matrix, or of a vector as one column."""
    if array.ndim == 1:
        return array[:, None]
    if array.ndim != 2:
        raise ValueError(f"{name} must be a matrix or a vector, but has shape {array.shape}")
    if array.shape[1] == 0:
        raise ValueError(f"{name} has no columns")
    return array


def vector(values: Any, name: str) -> Array:
    array: Array = vector_of(real_array(values, name), name)
    return array


def labels_of(frame: Any) -> list[Any]:
    """An Arrow table's `columns` are its data, not its labels."""
    return list(frame.column_names if hasattr(type(frame), "column_names") else frame.columns)


def column_names(X: Any) -> tuple[str, ...] | None:
    """The names that a data frame or a series gives its columns."""
    if hasattr(X, "columns"):
        return tuple(str(name) for name in labels_of(X))
    name = getattr(X, "name", None)
    return (name,) if name and isinstance(name, str) and not is_dask(X) else None


def named_columns(X: Any, names: Sequence[str]) -> list[Array] | None:
    """These columns of a frame, a mapping or a frame's row. None if X does not go by names."""
    is_row = hasattr(X, "iloc") and X.ndim == 1 and not hasattr(X, "columns")
    if not (is_row or hasattr(X, "columns") or isinstance(X, Mapping)):
        return None
    if is_row and len(names) == 1 and (X.name == names[0] or names[0] not in X.index):
        return None  # It is the one column.
    labels = {str(label): label for label in (labels_of(X) if hasattr(X, "columns") else X.keys())}
    if missing := [name for name in names if name not in labels]:
        if is_row and not any(isinstance(label, str) for label in labels.values()):
            return None
        raise ValueError(f"X has no column {missing[0]!r}")
    arrays = {name: real_array(X[labels[name]], f"column {name!r}") for name in names}
    columns = [vector_of(np.atleast_1d(arrays[name]), f"column {name!r}") for name in names]
    if len(set(map(len, columns))) > 1:
        raise ValueError("the columns of X have unequal lengths")
    return columns


def column_groups(X: Any, name: str) -> list[Array]:
    """Matrices that stand side by side: one, unless a frame mixes the types of its columns."""
    if hasattr(type(X), "collect"):
        raise ValueError(f"{name} is a lazy frame: pass {name}.collect()")
    if not hasattr(X, "columns"):
        return [matrix_of(real_array(X, name), name)]
    labels = labels_of(X)
    if not labels:
        raise ValueError(f"{name} has no columns")
    names = [str(label) for label in labels]
    if repeated := [label for label in names if names.count(label) > 1]:
        raise ValueError(f"{name} has more than one column named {repeated[0]!r}")
    columns = [vector(X[label], f"column {str(label)!r} of {name}") for label in labels]
    types = set(getattr(X, "dtypes", ()))
    if len(types) == 1 and columns[0].dtype in types:
        return [np.asarray(X)]
    return [column[:, None] for column in columns]


def require_same_index(**inputs: Any) -> None:
    """Rows pair up by position, which is not what differently ordered pandas objects mean."""
    indexed = [(n, v.index) for n, v in inputs.items() if hasattr(v, "iloc")]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise ValueError(
                f"{indexed[0][0]} and {name} have different indexes: align them, "
                "or pass arrays to pair the rows by position"
            )


def require_finite(array: Array, name: str, first_row: int = 0) -> None:
    finite = np.isfinite(array)
    if not finite.all():
        row = int(np.argmin(finite))
        cause = "NaN" if np.isnan(array[row]) else "infinity"
        raise ValueError(f"{name} contains {cause}, in row {first_row + row}")


def fits_float64(array: Array) -> bool:
    """Whether float64 holds every value, as it does not hold nanosecond timestamps."""
    if array.dtype.kind not in "iu" or array.itemsize < 8 or not array.size:
        return True
    return int(array.min()) >= -(2**53) and int(array.max()) <= 2**53


def aligned(rows: int, length: int) -> Floats:
    """An empty buffer whose rows start on cache lines, and do not all compete for the same ones."""
    stride = (-(-length // 8) | 1) * 8
    memory = np.empty(rows * stride + 8)
    first = -memory.ctypes.data % 64 // 8
    return memory[first : first + rows * stride].reshape(rows, stride)[:, :length]


def is_dask(values: Any) -> bool:
    return hasattr(values, "__dask_graph__")


def real_number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise ValueError(f"{name} must be a number, not {value!r}")
    try:
        return float(value)
    except OverflowError as error:
        raise ValueError(f"{name} is too large for float64") from error


def require_flags(**flags: Any) -> None:
    for name, value in flags.items():
        if not isinstance(value, int | np.bool_) or value not in (0, 1):
            raise ValueError(f"{name} must be True or False, not {value!r}")


def not_negative(value: Any, name: str) -> float:
    number = real_number(value, name)
    if not 0 <= number < math.inf:
        raise ValueError(f"{name} must be finite and not negative, but is {value}")
    return number


def whole_number(value: Any, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, but is {value!r}")
    return int(value)
