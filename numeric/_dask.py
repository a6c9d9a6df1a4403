"""Dask arrays and frames, reduced chunk by chunk on Dask's own scheduler."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import dask.array
import numpy as np

from . import _inputs
from ._comoments import merge_pairwise
from ._table import Table

# Dask's own annotations are partial.
lib: Any = dask
Lengths = tuple[int, ...]


class Chunks:
    """X, y and the weights, cut at the same rows. Any of them may be held in memory instead."""

    def __init__(self, X: Any, y: Any, weights: Any, name: str) -> None:
        self._names = _inputs.column_names(X)
        given = {name: X, "y": y} | ({} if weights is None else {"weights": weights})
        inputs = {key: _parted(values, key, key == name) for key, values in given.items()}
        rows = inputs[name].lengths
        for label, other in inputs.items():
            if sum(other.lengths) != sum(rows):
                raise ValueError(
                    f"unequal lengths: {name} has {sum(rows)} rows, "
                    f"but {label} has {sum(other.lengths)}"
                )
        self._chunks = list(zip(*(each.cut(rows) for each in inputs.values()), strict=True))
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


class _Parted(NamedTuple):
    """The lengths of an input's own parts, and a way to cut it into parts of other lengths."""

    lengths: Lengths
    cut: Callable[[Lengths], Iterable[Any]]


def _parted(values: Any, name: str, is_matrix: bool) -> _Parted:
    """A frame stays one: an array would lose its index, and round its columns to one type."""
    if hasattr(values, "map_partitions"):
        lengths = tuple(map(int, values.map_partitions(len).compute()))
        return _Parted(lengths, partial(_recut, values.to_delayed(), lengths))
    if hasattr(values, "columns") or hasattr(values, "iloc"):
        lengths = (len(values),)
        return _Parted(lengths, partial(_recut, [lib.delayed(values, traverse=False)], lengths))
    array = (_inputs.matrix_of if is_matrix else _inputs.vector_of)(_array(values, name), name)
    whole_rows = (-1,) * (array.ndim - 1)
    return _Parted(
        array.chunks[0], lambda rows: array.rechunk((rows, *whole_rows)).to_delayed().ravel()
    )


def _recut(parts: list[Any], lengths: Lengths, rows: Lengths) -> Iterable[Any]:
    if lengths == rows:
        return parts
    starts = list(accumulate(lengths[:-1], initial=0))
    chunks = []
    for start, stop in pairwise(accumulate(rows, initial=0)):
        first = bisect_right(starts, start) - 1
        needed = parts[first : max(first + 1, bisect_left(starts, stop))]
        chunks.append(lib.delayed(_rows)(start - starts[first], stop - starts[first], *needed))
    return chunks


def _rows(start: int, stop: int, *parts: Any) -> Any:
    whole = parts[0]
    if len(parts) > 1:
        whole = import_module("pandas").concat(parts)
    return getattr(whole, "iloc", whole)[start:stop]


def _array(values: Any, name: str) -> Any:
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
