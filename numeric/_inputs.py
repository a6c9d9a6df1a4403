"""Reading the options of a fit, and the names of its columns."""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._measurements import is_dask, labels_of, real_array, require_same_labels, vector_of

Floats = NDArray[np.float64]
Array = NDArray[Any]


def vector(values: Any, name: str) -> Array:
    array: Array = vector_of(real_array(values, name), name)
    return array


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
    require_same_labels({f"column {name!r}": X[labels[name]] for name in names})
    arrays = {name: real_array(X[labels[name]], f"column {name!r}") for name in names}
    columns = [vector_of(np.atleast_1d(arrays[name]), f"column {name!r}") for name in names]
    if len(set(map(len, columns))) > 1:
        raise ValueError("the columns of X have unequal lengths")
    return columns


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
