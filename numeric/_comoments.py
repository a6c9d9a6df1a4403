"""The fast pass over the data: means and centred co-moments of [X y], in floating point."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from . import _formulas
from ._inputs import Floats
from ._table import Table

T = TypeVar("T")

BLOCK_ELEMENTS = 32_768
# Fewer rows starve BLAS; more would be summed in one run, and OpenBLAS would thread a dot product.
BLOCK_ROWS = (2048, 8192)
BATCH_ELEMENTS = 1 << 15
SAMPLE_ROWS = 512


@dataclass(frozen=True)
class Comoments:
    """The mean is `origin + offset`, in two parts so that distant data keeps its digits.

    `comoment_size` and `offset_size` are what the sums would be if no block cancelled another.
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


def block_rows(table: Table) -> int:
    return min(len(table), int(np.clip(BLOCK_ELEMENTS // table.width, *BLOCK_ROWS)))


@np.errstate(all="ignore")
def comoments_of(table: Table) -> Comoments:
    """One pass. NaN and infinity show in the sums, so only then is the data searched for them."""
    reader = ShiftedBlocks(table)
    batch_rows = reader.rows * max(8, min(128, BATCH_ELEMENTS // (table.width + 2) ** 2))
    batches = (_batch(reader, batch) for batch in table.blocks(batch_rows))
    result = merge_pairwise(batches, Comoments.merged)
    if not np.isfinite(result.comoment).all():
        table.require_finite()
    return result


class ShiftedBlocks:
    """Blocks of √w·(X − origin) and of √w·[y − origin, 1], in buffers that stay in the cache."""

    def __init__(self, table: Table) -> None:
        self.rows = block_rows(table)
        self.origin = _origin(table)
        self._shifts = bool(self.origin[:-1].any())
        self._features = np.empty_like(table.features(slice(self.rows)))
        self._rest = np.ones((2, self.rows))
        # NumPy is slow to broadcast along short rows, so the shift is written out in full.
        short_rows = table.width > 1 and self._features.flags.c_contiguous
        self._shift = np.tile(self.origin[:-1], (self.rows if short_rows else 1, 1))

    def read(self, table: Table, start: int) -> tuple[Floats, Floats]:
        rows = slice(start, start + self.rows)
        X = table.features(rows)
        count = len(X)
        rest = self._rest[:, :count]
        np.subtract(table.y[rows], self.origin[-1:], out=rest[0])
        if self._shifts:
            X = np.subtract(X, self._shift[:count], out=self._features[:count])
        if table.weights is not None:
            np.sqrt(table.weights[rows], out=rest[1], dtype=np.float64)
            rest[0] *= rest[1]
            X = np.multiply(X, rest[1, :, None], out=self._features[:count])
        return X, rest


def _origin(table: Table) -> Floats:
    """A point near the mean, from rows spread over the table. X stays put if it is centred."""
    sample = table[:: max(1, len(table) // SAMPLE_ROWS) | 1]
    values = np.column_stack([sample.features(), sample.y.astype(np.float64)])
    weights = sample.weights if sample.weights is not None and sample.weights.any() else None
    # Averaging about a row gives a constant column its own value exactly.
    origin: Floats = values[0] + np.average(values - values[0], axis=0, weights=weights)
    spread = np.sqrt(np.average((values - origin) ** 2, axis=0, weights=weights))
    if (abs(origin) <= spread / 4)[:-1].all():
        origin[:-1] = 0
    return origin


def _batch(reader: ShiftedBlocks, table: Table) -> Comoments:
    p = table.width
    starts = range(0, len(table), reader.rows)
    products = np.empty((len(starts), p + 2, p + 2))
    for product, start in zip(products, starts, strict=True):
        X, rest = reader.read(table, start)
        np.matmul(X.T, X, out=product[:p, :p])
        np.matmul(rest, X, out=product[p:, :p])
        np.matmul(rest, rest[0], out=product[p:, p])
        product[-1, -1] = len(X) if table.weights is None else rest[1] @ rest[1]
    products[:, :p, p:] = products[:, p:, :p].transpose(0, 2, 1)
    products[:, p, -1] = products[:, -1, p]
    total, size = merge_pairwise(products, np.add), sum(map(np.abs, products))
    weight = float(total[-1, -1])
    offset, offset_size = total[:-1, -1:] / weight, np.asarray(size)[:-1, -1:] / weight
    return Comoments(
        weight,
        reader.origin[:, None],
        offset,
        total[:-1, :-1] - weight * offset @ offset.T,
        offset_size,
        np.asarray(size)[:-1, :-1] + weight * offset_size @ offset_size.T,
    )


def residual_squares(table: Table, origin: Floats, level: float, coef: Floats) -> float:
    """Σ w·r², for r = (y − origin) − (x − origin)·coef − level: a second pass, for close fits."""
    total = 0.0
    for block in table.blocks(max(1, block_rows(table))):
        residual = (block.y - origin[-1:]) - (block.features() - origin[:-1]) @ coef - level
        total += residual @ (residual if block.weights is None else residual * block.weights)
    return float(total)
