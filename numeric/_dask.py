"""Dask arrays, reduced chunk by chunk on Dask's own scheduler."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

import dask.array
import numpy as np

from . import _inputs
from ._comoments import merge_pairwise
from ._table import Table

# Dask's own annotations are partial.
lib: Any = dask


class Chunks:
    """X, y and the weights, cut at the same rows. Any of them may be held in memory instead."""

    def __init__(self, X: Any, y: Any, weights: Any, name: str) -> None:
        self._names = _inputs.column_names(X)
        matrix = _inputs.matrix_of(_array(X, name), name)
        vectors = {"y": y} if weights is None else {"y": y, "weights": weights}
        vectors = {key: _inputs.vector_of(_array(v, key), key) for key, v in vectors.items()}
        for label, vector in vectors.items():
            if len(vector) != len(matrix):
                raise ValueError(
                    f"unequal lengths: {name} has {len(matrix)} rows, but {label} has {len(vector)}"
                )
        rows = matrix.chunks[0]
        arrays = [matrix.rechunk((rows, -1)), *(v.rechunk((rows,)) for v in vectors.values())]
        self._chunks = list(zip(*(array.to_delayed().ravel() for array in arrays), strict=True))
        self._first_rows = list(accumulate(rows[:-1], initial=0))

    def reduce(self, summarise: Callable[[Table], Any], merge: Callable[[Any, Any], Any]) -> Any:
        task = lib.delayed(partial(_summary, summarise, self._names))
        parts = (
            task(row, *chunk) for row, chunk in zip(self._first_rows, self._chunks, strict=True)
        )
        return merge_pairwise(parts, lib.delayed(merge)).compute()


def map_rows(function: Callable[[Any], Any], X: Any) -> Any:
    """A lazy vector, from a function that gives one number for each row."""
    if hasattr(X, "map_partitions"):
        return X.map_partitions(function, meta=np.empty(0))
    matrix = _inputs.matrix_of(X, "X").rechunk({1: -1})
    return matrix.map_blocks(function, drop_axis=1, meta=np.empty(0))


def _array(values: Any, name: str) -> Any:
    if hasattr(values, "to_dask_array"):
        return values.to_dask_array(lengths=True)
    if not _inputs.is_dask(values):
        return lib.array.from_array(_inputs.real_array(values, name))
    if not isinstance(values, lib.array.Array):
        raise ValueError(f"{name} is a {type(values).__name__}: pass a Dask array or data frame")
    known = all(isinstance(size, int) for size in values.shape)
    return values if known else values.copy().compute_chunk_sizes()


def _summary(
    summarise: Callable[[Table], Any], names: tuple[str, ...] | None, first_row: int, *arrays: Any
) -> Any:
    return summarise(Table.of(*arrays, names=names, first_row=first_row))
