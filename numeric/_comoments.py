"""The fast pass over the data: means and centred co-moments of [X y], in floating point."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from . import _formulas
from ._inputs import Floats
from ._rows import RowBlock, aligned

T = TypeVar("T")

# BLAS sums a run of rows one after another. Roundings of repeated values all lean the same way
# instead of cancelling, so data that repeats itself is summed in short runs.
# Past LONG_RUN, OpenBLAS shares a narrow product between threads, which makes it slower.
LONG_RUN, SHORT_RUN = 1024, 64
# A wide table's products are large, so fewer of them are made.
WIDE, WIDE_RUN = 100, 4096
# A block of runs stays in the cache while it is shifted and multiplied.
BLOCK_ELEMENTS = 1 << 16
# The products of a batch of runs are kept, to be added pairwise.
BATCH_ELEMENTS = 1 << 18
SAMPLE_ROWS = 512


@dataclass(frozen=True)
class Comoments:
    """The mean is `origin + offset`, in two parts so that distant data keeps its digits.

    `comoment_size` and `offset_size` are what the sums would be if no run cancelled another.
    Rounding errors are in proportion to them.
    """

    weight: float
    origin: Floats
    offset: Floats
    comoment: Floats
    offset_size: Floats
    comoment_size: Floats

    @property
    def mean(self) -> Floats:
        return self.origin + self.offset

    def about_zero(self) -> Floats:
        """[X y]ᵀ W [X y]."""
        return self.comoment + self.weight * self.mean @ self.mean.T

    def among(self, columns: list[int]) -> "Comoments":
        square = np.ix_(columns, columns)
        return Comoments(
            self.weight,
            self.origin[columns],
            self.offset[columns],
            self.comoment[square],
            self.offset_size[columns],
            self.comoment_size[square],
        )

    @np.errstate(all="ignore")
    def merged(self, other: "Comoments") -> "Comoments":
        if not (self.weight and other.weight):
            return self if self.weight else other
        weights = self.weight, other.weight
        offsets = self.offset, other.origin - self.origin + other.offset
        other_size = abs(other.origin - self.origin) + other.offset_size
        gap = np.zeros_like(self.offset), abs(offsets[1] - offsets[0])
        return Comoments(
            _formulas.merged_weight(*weights),
            self.origin,
            _formulas.merged_mean(*weights, *offsets),
            _formulas.merged_comoment(*weights, *offsets, self.comoment, other.comoment),
            _formulas.merged_mean(*weights, self.offset_size, other_size),
            _formulas.merged_comoment(*weights, *gap, self.comoment_size, other.comoment_size),
        )


def merge_pairwise(parts: Iterable[T], merge: Callable[[T, T], T]) -> T:
    """Merge as a balanced tree, holding only a logarithmic number of parts at once."""
    pending: list[T] = []
    for count, part in enumerate(parts, 1):
        pending.append(part)
        for _ in range((count & -count).bit_length() - 1):
            pending[-2:] = [merge(*pending[-2:])]
    while len(pending) > 1:
        pending[-2:] = [merge(*pending[-2:])]
    return pending[0]


@np.errstate(all="ignore")
def comoments_of(table: RowBlock) -> Comoments:
    """One pass. NaN and infinity show in the sums, so only then is the data searched for them."""
    result = merge_pairwise(_Pass(table).batches(), Comoments.merged)
    if not np.isfinite(result.comoment).all():
        table.require_finite()
    return result


class _Pass:
    """Products of the columns of √w·[X − origin, y − origin, 1], in reused buffers."""

    def __init__(self, table: RowBlock) -> None:
        self.table, p = table, table.width
        self.origin, repeats = _origin_and_repeats(table)
        self.run = min(len(table), SHORT_RUN if repeats else LONG_RUN if p < WIDE else WIDE_RUN)
        runs = min(len(table) // self.run, max(1, BATCH_ELEMENTS // (p + 2) ** 2))
        self.products = np.empty((runs, p + 2, p + 2))
        self.rows = self.run * min(runs, max(1, max(LONG_RUN, BLOCK_ELEMENTS // p) // self.run))
        by_rows = table.features(slice(2)).strides[0] > 8
        self.features = aligned(1, self.rows * p).reshape((-1, p), order="C" if by_rows else "F")
        self.rest = aligned(2, self.rows)
        self.rest.fill(1)
        self.shift = None
        if self.origin[:-1].any():
            # NumPy is slow to broadcast along short rows, so their shift is written out in full.
            short_rows = 1 < p < WIDE and by_rows
            self.shift = np.tile(self.origin[:-1], (self.rows if short_rows else 1, 1))

    def batches(self) -> Iterator[Comoments]:
        length, run = len(self.table), self.run
        whole, step = length - length % run, run * len(self.products)
        for start in range(0, whole, step):
            yield self._batch(start, min(whole, start + step), run)
        if whole < length:
            yield self._batch(whole, length, length - whole)

    def _batch(self, first: int, last: int, run: int) -> Comoments:
        p, products = self.table.width, self.products[: (last - first) // run]
        for start in range(first, last, self.rows):
            X, rest = self._block(slice(start, min(last, start + self.rows)))
            X, rest = X.reshape(-1, run, p), rest.reshape(2, -1, run).swapaxes(0, 1)
            out = products[(start - first) // run :][: len(X)]
            np.matmul(X.swapaxes(1, 2), X, out=out[:, :p, :p])
            _multiply(rest, X, out[:, p:, :p])
            _multiply(rest, rest[:, 0, :, None], out[:, p:, p : p + 1])
            out[:, -1, -1] = run if self.table.weights is None else (rest[:, 1] ** 2).sum(axis=1)
        products[:, :p, p:] = products[:, p:, :p].swapaxes(1, 2)
        products[:, p, -1] = products[:, -1, p]
        size, total = abs(products).sum(axis=0), _pairwise_sum(products)
        weight = float(total[-1, -1])
        offset, offset_size = total[:-1, -1:] / weight, size[:-1, -1:] / weight
        return Comoments(
            weight,
            self.origin[:, None],
            offset,
            total[:-1, :-1] - weight * offset * offset.T,
            offset_size,
            size[:-1, :-1] + weight * offset_size * offset_size.T,
        )

    def _block(self, rows: slice) -> tuple[Floats, Floats]:
        X = self.table.features(rows)
        buffer, rest = self.features[: len(X)], self.rest[:, : len(X)]
        np.subtract(self.table.y[rows], self.origin[-1:], out=rest[0])
        if self.shift is not None:
            X = np.subtract(X, self.shift[: len(X)], out=buffer)
        if self.table.weights is not None:
            np.sqrt(self.table.weights[rows], out=rest[1], dtype=np.float64)
            rest[0] *= rest[1]
            X = np.multiply(X, rest[1, :, None], out=buffer)
        return X, rest


def _multiply(rows: Floats, columns: Floats, out: Floats) -> None:
    """Stacked products. Against a single column, BLAS is quicker taking one row at a time."""
    if columns.shape[-1] == 1:
        rows, columns, out = rows[:, :, None], columns[:, None], out[:, :, None]
    np.matmul(rows, columns, out=out)


def _origin_and_repeats(table: RowBlock) -> tuple[Floats, bool]:
    """From rows spread over the table: a point near the mean, and whether values repeat."""
    sample = table[:: max(1, len(table) // SAMPLE_ROWS) | 1]
    values = np.column_stack([sample.features(), sample.y.astype(np.float64)])
    weights = sample.weights if sample.weights is not None and sample.weights.any() else None
    # Averaging about a row gives a constant column its own value exactly.
    origin: Floats = values[0] + np.average(values - values[0], axis=0, weights=weights)
    spread = np.sqrt(np.average((values - origin) ** 2, axis=0, weights=weights))
    if (abs(origin) <= spread / 4)[:-1].all():
        origin[:-1] = 0  # X is centred already, and need not be shifted.
    if sample.weights is not None:  # Every product has a weight in it, and repeats only with it.
        values = sample.weights[:, None].astype(np.float64)
        spread = values.mean(axis=0)
    elif table.width > 1:
        # Products of evenly spaced columns end in repeating digits. A line's sums are dot products,
        # which BLAS splits into short runs of its own.
        values, spread = np.hstack([values[1:], np.diff(values, axis=0)]), np.tile(spread, 2)
    ties = np.diff(np.sort(values, axis=0), axis=0) <= 1e-9 * spread
    return origin, bool(ties.sum(axis=0).max() > len(values) / 50)


def _pairwise_sum(terms: Floats) -> Floats:
    """The sum along the first axis, which is overwritten."""
    while (half := len(terms) // 2) > 0:
        terms[:half] += terms[-half:]
        terms = terms[:-half]
    return np.asarray(terms[0])
