"""What counts as data, and when the rows of two inputs belong together.

These rules hold for every solver. A derived solver's source holds a copy of those that it uses,
so this file imports only NumPy and the standard library.
"""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from itertools import chain, combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray


def real_array(values: Any, name: str) -> NDArray[Any]:
    """`values` as an array of real numbers. An array keeps its type and is not copied."""
    _require_plain(values, name)
    if hasattr(type(values), "columns"):
        groups = column_groups(values, name)
        return groups[0] if len(groups) == 1 else np.hstack([as_floats(g, name) for g in groups])
    try:
        array = np.asarray(values)
    except np.ma.MaskError as error:
        raise ValueError(f"{name} has masked (missing) values") from error
    except ValueError as error:
        raise ValueError(f"the rows of {name} have unequal lengths") from error
    if isinstance(values, Sequence):
        _require_plain_rows(values, array, name)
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


def _require_plain(values: Any, name: str) -> None:
    """Refuse what would lose its meaning on the way into an array."""
    if type(values) is np.ndarray:
        return
    if hasattr(type(values), "toarray"):
        raise ValueError(f"{name} is a sparse matrix: pass {name}.toarray()")
    if hasattr(type(values), "collect"):
        raise ValueError(f"{name} is a lazy frame: pass {name}.collect()")
    if is_dask(values):
        raise ValueError(f"{name} holds a Dask collection: pass one Dask array or data frame")
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values")
    kind = str(getattr(values, "dtype", getattr(values, "type", "")))
    if kind.lower().startswith(("categor", "dictionary", "enum")):
        raise ValueError(
            f"{name} is categorical, and its labels are no measurements: make dummy columns, "
            "as pandas.get_dummies(..., drop_first=True) does, or convert it to numbers"
        )


def _require_plain_rows(rows: Sequence[Any], array: NDArray[Any], name: str) -> None:
    """The same, inside nested lists. A masked entry among floats has become NaN by now."""
    for _ in range(array.ndim - (array.dtype.kind == "f")):
        kinds = set(map(type, rows))
        if all(issubclass(kind, numbers.Number | np.generic) for kind in kinds):
            return
        if not kinds <= {list, tuple, np.ndarray}:
            for row in rows:
                _require_plain(row, name)
            labelled = [row for row in rows if hasattr(row, "iloc")]
            for row in labelled[1:]:
                require_same_labels({f"the first row of {name}": labelled[0], "another": row})
        if array.ndim == 2 and array.dtype.kind == "f":
            return
        rows = list(chain.from_iterable(row for row in rows if isinstance(row, list | tuple)))


def as_floats(array: NDArray[Any], name: str) -> NDArray[np.float64]:
    floats = array.astype(np.float64, copy=False)
    if not fits_float64(array):
        _require_unrounded(array, floats, name)
    return floats


def _is_huge(floats: NDArray[Any]) -> NDArray[Any]:
    return abs(floats) >= np.float64(2**53)


def _require_unrounded(objects: NDArray[Any], floats: NDArray[Any], name: str) -> None:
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


def require_finite(array: NDArray[Any], name: str, first_row: int = 0) -> None:
    finite = np.isfinite(array)
    if not finite.all():
        place = np.unravel_index(np.argmin(finite), finite.shape)
        cause = "NaN" if np.isnan(array[place]) else "infinity"
        where = f", in row {first_row + place[0]}" if place else ""
        raise ValueError(f"{name} contains {cause}{where}")


def fits_float64(array: NDArray[Any]) -> bool:
    """Whether float64 holds every value, as it does not hold nanosecond timestamps."""
    if array.dtype.kind not in "iu" or array.itemsize < 8 or not array.size:
        return True
    return int(array.min()) >= -(2**53) and int(array.max()) <= 2**53


def is_dask(values: Any) -> bool:
    return hasattr(values, "__dask_graph__")


def _stored_index(frame: Any) -> list[str]:
    """The columns in which an Arrow table keeps the index of the pandas frame that it was."""
    notes = getattr(frame.schema, "pandas_metadata", None) if hasattr(type(frame), "schema") else {}
    return [
        label for label in (notes or {}).get("index_columns", ()) if label in frame.column_names
    ]


def labels_of(frame: Any) -> list[Any]:
    """Of the columns that hold data. An Arrow table's `columns` are not its labels."""
    labels = frame.column_names if hasattr(type(frame), "column_names") else frame.columns
    stored, unnamed = _stored_index(frame), ("__index_level_", "__null_dask_index__")
    return [label for label in labels if label not in stored and not str(label).startswith(unnamed)]


def column_groups(X: Any, name: str) -> list[NDArray[Any]]:
    """Matrices that stand side by side: one, unless a frame mixes the types of its columns."""
    _require_plain(X, name)
    if not hasattr(type(X), "columns"):
        return [matrix_of(real_array(X, name), name)]
    labels = labels_of(X)
    if not labels:
        raise ValueError(f"{name} has no columns")
    names = [str(label) for label in labels]
    if repeated := [label for label in names if names.count(label) > 1]:
        raise ValueError(f"{name} has more than one column named {repeated[0]!r}")
    titles = {label: f"column {str(label)!r} of {name}" for label in labels}
    columns = [vector_of(real_array(X[label], title), title) for label, title in titles.items()]
    types = list(getattr(X, "dtypes", ()))
    if len(types) == len(labels) and set(types) == {columns[0].dtype}:
        return [np.asarray(X)]
    return [column[:, None] for column in columns]


def _labels_along(values: Any, axis: int) -> Any:
    if axis:
        return labels_of(values) if hasattr(type(values), "columns") else None
    if hasattr(values, "iloc"):
        return values.index
    stored = _stored_index(values)
    return values.select(stored).to_pandas().index if stored else None


def require_same_labels(rows: Mapping[str, Any], columns: Mapping[str, Any] | None = None) -> None:
    """The rows of some inputs and the columns of others pair up by position: do they mean to?"""
    axes = [(name, 0, values) for name, values in rows.items()]
    axes += [(name, 1, values) for name, values in (columns or {}).items()]
    axes = [each for each in axes if hasattr(each[2], "iloc") or hasattr(each[2], "columns")]
    if len(axes) < 2:
        return
    labelled = [(n, k, found) for n, k, v in axes if (found := _labels_along(v, k)) is not None]
    for (first, _, labels), (second, axis, others) in combinations(labelled, 2):
        if axis and list(labels) != list(others) and not set(labels).isdisjoint(others):
            raise ValueError(f"the labels of {first} are not the columns of {second}, in order")
        if not axis and len(labels) == len(others) and not labels.equals(others):
            raise ValueError(
                f"{first} and {second} have different indexes: align them, "
                "or pass arrays to pair the rows by position"
            )


def dask_parts(inputs: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The delayed row blocks of each Dask input. Computed together, their rows stay paired."""
    lazy = {name: values for name, values in inputs.items() if is_dask(values)}
    frames = {name: values for name, values in lazy.items() if hasattr(values, "map_partitions")}
    # Optimised one by one, the columns of a frame would each get a shuffle of their own.
    steps = (type(step) for frame in frames.values() for step in frame.expr.walk())
    keeps_order = all("Blockwise" in [base.__name__ for base in step.__mro__] for step in steps)
    parts = {}
    for name, values in lazy.items():
        if name in frames:
            parts[name] = values.to_delayed(optimize_graph=keeps_order)
        elif hasattr(values, "rechunk"):
            whole_rows = values.rechunk(dict.fromkeys(range(1, values.ndim), -1))
            parts[name] = list(whole_rows.to_delayed().ravel())
        else:
            kind = type(values).__name__
            raise ValueError(f"{name} is a {kind}: pass a Dask array or data frame")
    if len(inputs) > 1 and not _is_one_order(parts, len(inputs)):
        # Known divisions mean rows sorted by their index, which is then compared.
        is_indexed = all(getattr(v, "known_divisions", hasattr(v, "iloc")) for v in inputs.values())
        if not is_indexed:
            raise ValueError(
                f"the rows of {' and '.join(inputs)} do not come from one shuffle, so their orders "
                "may differ: pass columns of one Dask data frame, or persist the frame first"
            )
        delayed = import_module("dask").delayed
        return {n: [delayed(_with_unique_index)(p, n) for p in each] for n, each in parts.items()}
    return parts


def _is_one_order(parts: Mapping[str, list[Any]], count: int) -> bool:
    """A shuffle that waits at a barrier puts out its rows in the order in which they arrived."""
    graphs = {id(part.dask): part.dask for each in parts.values() for part in each}
    graph = {key: task for each in graphs.values() for key, task in each.items()}
    barriers = {
        key
        for key, task in graph.items()
        if "barrier" in str(key) and "Rechunk" not in type(getattr(task, "spec", None)).__name__
    }
    if not barriers:
        return True
    cull = import_module("dask.optimization").cull
    met = [barriers.intersection(cull(graph, [p.key for p in each])[0]) for each in parts.values()]
    met += [set()] * (count - len(parts))
    return all(each == met[0] for each in met)


def _with_unique_index(part: Any, name: str) -> Any:
    if not part.index.is_unique:
        raise ValueError(f"{name} was shuffled on its own, and its index has duplicates")
    return part


def computed(inputs: Mapping[str, Any]) -> dict[str, Any]:
    """The Dask inputs among these, whose rows belong together, in memory."""
    [parts] = import_module("dask").compute(dask_parts(inputs))
    return {name: joined_rows(each, name) for name, each in parts.items()}


def joined_rows(parts: Sequence[Any], name: str) -> Any:
    # Joining can drop a mask, or turn categories into numbers.
    for part in parts:
        column_groups(part, name)
    if hasattr(parts[0], "iloc"):
        return import_module("pandas").concat(parts)
    return np.concatenate(parts)
