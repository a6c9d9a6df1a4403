"""Dask arrays and frames, reduced chunk by chunk on Dask's own scheduler."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import dask
import numpy as np

from . import _inputs, _measurements
from ._comoments import merge_pairwise
from ._rows import RowBlock

# Dask's own annotations are partial.
lib: Any = dask
Lengths = list[int]


class Chunks:
    """X, y and the weights, cut at the same rows. Any of them may be held in memory instead."""

    def __init__(self, X: Any, y: Any, weights: Any, name: str, targets: Sequence[str]) -> None:
        self._block = partial(RowBlock.of, names=_inputs.column_names(X), targets=targets)
        given = {name: X, "y": y} | ({} if weights is None else {"weights": weights})
        parts = _measurements.dask_parts(given)
        [lengths] = lib.compute({k: _lengths(given[k], each, k) for k, each in parts.items()})
        rows = next(iter(lengths.values()))
        held = {key: _held(values, key) for key, values in given.items() if key not in parts}
        lengths |= {key: [len(values)] for key, values in held.items()}
        for label, other in lengths.items():
            if sum(other) != sum(lengths[name]):
                raise ValueError(
                    f"unequal lengths: {name} has {sum(lengths[name])} rows, "
                    f"but {label} has {sum(other)}"
                )
        spans = list(pairwise(accumulate(rows, initial=0)))
        for key, whole in held.items():
            parts[key] = [lib.delayed(_rows(key, *span, whole), traverse=False) for span in spans]
            lengths[key] = rows
        cut = (_recut(parts[key], lengths[key], rows, key) for key in given)
        self._chunks = list(zip(*cut, strict=True))
        self._first_rows = list(accumulate(rows[:-1], initial=0))

    def reduce(self, summarise: Callable[[RowBlock], Any], merge: Callable[[Any, Any], Any]) -> Any:
        task = lib.delayed(partial(_summary, summarise, self._block))
        parts = (
            task(row, *chunk) for row, chunk in zip(self._first_rows, self._chunks, strict=True)
        )
        return merge_pairwise(parts, lib.delayed(merge)).compute()


def map_rows(function: Callable[[Any], Any], X: Any, width: int | None = None) -> Any:
    """A lazy array, from a function that gives each row one number, or `width` of them."""
    meta = np.empty((0, width) if width else 0)
    if hasattr(X, "map_partitions"):
        return X.map_partitions(function, meta=meta)
    matrix = _measurements.matrix_of(X, "X").rechunk({1: -1})
    if width:
        return matrix.map_blocks(function, chunks=(matrix.chunks[0], (width,)), meta=meta)
    return matrix.map_blocks(function, drop_axis=1, meta=meta)


def _held(values: Any, name: str) -> Any:
    """A frame stays one: an array would lose its index, and round its columns to one type."""
    if hasattr(values, "columns") or hasattr(values, "iloc"):
        return values
    return _measurements.matrix_of(_measurements.real_array(values, name), name)


def _lengths(values: Any, parts: list[Any], name: str) -> list[Any]:
    if hasattr(values, "rechunk"):
        known = _measurements.matrix_of(values, name).chunks[0]
        if not np.isnan(known).any():
            return list(known)
    return list(map(lib.delayed(len), parts))


def _recut(parts: list[Any], lengths: Lengths, rows: Lengths, name: str) -> Iterable[Any]:
    if lengths == rows:
        return parts
    starts = list(accumulate(lengths[:-1], initial=0))
    chunks = []
    for start, stop in pairwise(accumulate(rows, initial=0)):
        first = bisect_right(starts, start) - 1
        needed = parts[first : max(first + 1, bisect_left(starts, stop))]
        chunks.append(
            lib.delayed(_rows)(name, start - starts[first], stop - starts[first], *needed)
        )
    return chunks


def _rows(name: str, start: int, stop: int, *parts: Any) -> Any:
    whole = _measurements.joined_rows(parts, name) if parts[1:] else parts[0]
    return getattr(whole, "iloc", whole)[start:stop]


def _summary(
    summarise: Callable[[RowBlock], Any],
    block: Callable[..., RowBlock],
    first_row: int,
    *arrays: Any,
) -> Any:
    return summarise(block(*arrays, first_row=first_row))
