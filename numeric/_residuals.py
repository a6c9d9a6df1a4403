"""Second passes over the data, for the residuals r = relation·([X y] − origin) − level."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ._inputs import Floats
from ._rows import RowBlock, aligned

UNIT = 2.0**-53
# Two heads of 20 bits multiply to 40, so 2¹² such products sum without rounding.
HEAD_BITS = 20
MOST_ROWS = 1 << 12
BLOCK_ELEMENTS = 1 << 16
# The error of a sum that involves tails, as a share of its terms with every head at its largest.
TAIL_ERROR = 32 * UNIT * 2.0**-HEAD_BITS


@np.errstate(all="ignore")
def residual_squares(table: RowBlock, origin: Floats, level: float, relation: Floats) -> float:
    """Σ w·r², in plain floating point."""
    total = 0.0
    for block in table.blocks(_rows(table)):
        X = block.features()
        residual = (X - origin[:-1] if origin[:-1].any() else X) @ relation[:-1]
        residual += (block.y - origin[-1:]) * relation[-1] - level
        weighted = residual if block.weights is None else residual * block.weights
        total += float(residual @ weighted)
    return total


@dataclass(frozen=True)
class Residuals:
    """Σ w·r·([1 X y] − origin) is `products + remainder`, to within `error`.

    `squares` is Σ w·r², and `blur` bounds the same sum over the errors in r.
    """

    products: Floats
    remainder: Floats
    error: Floats
    squares: float
    blur: float

    @np.errstate(all="ignore")
    def merged(self, other: "Residuals") -> "Residuals":
        # Knuth's two-sum: what the addition rounds off.
        total = self.products + other.products
        added = total - self.products
        lost = (self.products - (total - added)) + (other.products - added)
        return Residuals(
            total,
            self.remainder + other.remainder + lost,
            self.error + other.error,
            self.squares + other.squares,
            self.blur + other.blur,
        )


@np.errstate(all="ignore")
def residuals_of(table: RowBlock, origin: Floats, level: float, relation: Floats) -> Residuals:
    """Some digits past float64: numbers split into heads, which BLAS sums exactly, and tails."""
    rows = min(len(table), _rows(table))
    buffers = aligned(table.width + 2, rows), aligned(table.width + 2, rows)
    origin, relation = np.append(0.0, origin)[:, None], np.append(-level, relation)
    parts = (
        _block_residuals(block, origin, relation, *(b[:, : len(block)] for b in buffers))
        for block in table.blocks(rows or 1)
    )
    zeros = np.zeros_like(relation)
    return reduce(Residuals.merged, parts, Residuals(zeros, zeros, zeros, 0.0, 0.0))


def _block_residuals(
    block: RowBlock, origin: Floats, relation: Floats, heads: Floats, tails: Floats
) -> Residuals:
    tails[0], tails[1:-1], tails[-1] = 1, block.features().T, block.y
    tops = _split_columns(origin, heads, tails)
    # Every product of heads is a multiple of one grid, on which their sum has room.
    reach = abs(relation) @ tops
    leading = _rounded(relation, _above(reach) * 2.0 ** (HEAD_BITS - 50) / tops)
    exact, small = np.array([leading, relation - leading]) @ heads
    small += relation @ tails
    residual = weighted = exact + small
    weight = float(len(block))
    if block.weights is not None:
        weights = block.weights.astype(np.float64)
        short_weights, short = _halved(weights), _halved(residual)
        small = (weights - short_weights) * short + weights * ((exact - short) + small)
        exact, weighted, weight = short_weights * short, weights * residual, weights.sum()
    top = _above(abs(weighted).max())
    head = _rounded(weighted, top * 2.0**-HEAD_BITS)
    products, remainder = np.array([head, (exact - head) + small]) @ heads.T
    return Residuals(
        products,
        remainder + tails @ weighted,
        TAIL_ERROR * len(block) * top * tops,
        float(weighted @ residual),
        float(weight * (TAIL_ERROR * reach) ** 2),
    )


def _split_columns(origin: Floats, heads: Floats, tails: Floats) -> Floats:
    """Turn the values in `tails` into origin + heads + tails. Returns bounds on the heads."""
    spans = np.maximum(tails.max(axis=1) - origin[:, 0], origin[:, 0] - tails.min(axis=1))
    tops = _above(np.maximum(spans, abs(origin[:, 0]) * 2.0 ** (HEAD_BITS - 49)))
    grid = tops[:, None] * 2.0**-HEAD_BITS
    rounder, anchor = 1.5 * 2.0**52 * grid, _rounded(origin, grid)
    np.add(tails, rounder - anchor, out=heads)
    heads -= rounder - anchor
    tails -= heads
    if origin[1:-1].any():
        heads -= anchor
        tails -= origin - anchor
    else:
        heads[-1] -= anchor[-1]
        tails[-1] -= origin[-1] - anchor[-1]
    return tops


def _above(size: Any) -> Floats:
    """The next power of two. A size of zero gets one so small that it adds nothing to a bound."""
    return np.asarray(np.ldexp(1.0, np.frexp(np.maximum(size, 1e-140))[1]))


def _rounded(values: Floats, grid: Floats) -> Floats:
    return np.rint(values / grid) * grid


def _halved(values: Floats) -> Floats:
    """The leading 26 bits, by Veltkamp's split. Two such numbers multiply exactly."""
    spread = values * (2.0**27 + 1)
    return spread - (spread - values)


def _rows(table: RowBlock) -> int:
    return int(np.clip(BLOCK_ELEMENTS // table.width, 512, MOST_ROWS))
