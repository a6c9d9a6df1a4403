"""The exact pass over the data: [1 X y]ᵀ W [1 X y] with no rounding at all.

Each column is cut into slices of small integers times a power of two (Ozaki's scheme). The integers
are so small that BLAS sums their products exactly; the sums are then gathered in Python's integers.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, repeat

import numpy as np

from ._inputs import Array, Floats
from ._table import Table

# A digit is at most 2¹⁹ in size, so 2¹⁵ products of two digits sum to at most 2⁵³.
DIGIT_BITS = 20
MOST_ROWS = 1 << 14
BLOCK_ELEMENTS = 1 << 19

Sliced = dict[int, Floats]
"""A column as Σ digits·2^exponent, by exponent. The exponents differ by multiples of DIGIT_BITS."""


@dataclass(frozen=True)
class Gram:
    """Entry (i, j) is `integers[i, j] * 2 ** exponents[i, j]`."""

    integers: Array
    exponents: Array

    def merged(self, other: "Gram") -> "Gram":
        low = np.minimum(self.exponents, other.exponents)
        mine, theirs = (g.integers << (g.exponents - low).astype(object) for g in (self, other))
        return Gram(mine + theirs, low)


@np.errstate(under="ignore")
def gram_of(table: Table, degree: int = 1) -> Gram:
    """With a `degree`, each column of X stands for its powers up to that one."""
    elements_per_row = table.width * degree * (degree + 1) // 2
    elements_per_row *= 1 if table.weights is None else 3
    rows = int(np.clip(BLOCK_ELEMENTS // elements_per_row, 2048, MOST_ROWS))
    return reduce(Gram.merged, (_block_gram(block, degree) for block in table.blocks(rows)))


def _block_gram(block: Table, degree: int) -> Gram:
    try:
        *features, y = (sliced(column) for column in block.each_column())
    except OverflowError:
        block.require_finite()
        raise ValueError("the data holds a number too large for float64") from None
    powers = (power for x in features for power in accumulate(repeat(x, degree), product))
    columns = [{0: np.ones(len(block))}, *powers, y]
    digits = _stacked(columns)
    if block.weights is None:
        return _gathered(digits @ digits.T, columns, columns)
    weights = sliced(block.weights)
    weighted = [product(weights, column) for column in columns]
    return _gathered(_stacked(weighted) @ digits.T, weighted, columns)


def sliced(column: Array) -> Sliced:
    """Cut digits off the top of a column until nothing is left. Empty ranges are skipped."""
    if column.dtype.kind in "iu" and column.itemsize == 8:
        exponents = range(0, 3 * DIGIT_BITS + 1, DIGIT_BITS)
        low = {e: (column >> e) & (2**DIGIT_BITS - 1) for e in exponents[:-1]}
        parts = {**low, exponents[-1]: column >> exponents[-1]}
        return _carried({e: part.astype(np.float64) for e, part in parts.items()})
    rest = column.astype(np.float64)
    slices: Sliced = {}
    while largest := max(rest.max(), -rest.min()):
        if not math.isfinite(largest):
            raise OverflowError
        exponent = math.frexp(largest)[1] - (DIGIT_BITS - 1)
        if slices:
            last = min(slices)
            exponent = min(exponent + (last - exponent) % DIGIT_BITS, last - DIGIT_BITS)
        digits = _scaled(rest, -exponent)
        np.rint(digits, out=digits)
        if exponent > 1000:  # Rounding up could overflow: take the digits off in two halves.
            half = _scaled(digits, exponent - 1)
            rest -= half
            rest -= half
        else:
            rest -= _scaled(digits, exponent)
        slices[exponent] = digits
    return slices or {0: rest}


def _scaled(values: Floats, exponent: int) -> Floats:
    return values * 2.0**exponent if abs(exponent) < 1022 else np.ldexp(values, exponent)


def product(left: Sliced, right: Sliced) -> Sliced:
    """The exact product of two columns, by long multiplication."""
    sums: Sliced = {}
    for left_exponent, left_digits in left.items():
        for right_exponent, right_digits in right.items():
            exponent = left_exponent + right_exponent
            sums[exponent] = sums.get(exponent, 0.0) + left_digits * right_digits
    return _carried(sums)


def _carried(sums: Sliced) -> Sliced:
    """The same column with every digit back in range."""
    slices: Sliced = {}
    while sums:
        exponent = min(sums)
        values = sums.pop(exponent)
        carry = np.rint(values * 2.0**-DIGIT_BITS)
        digits = values - carry * 2.0**DIGIT_BITS
        if carry.any():
            sums[exponent + DIGIT_BITS] = sums.get(exponent + DIGIT_BITS, 0.0) + carry
        if digits.any():
            slices[exponent] = digits
    return slices or {0: digits}


def _stacked(columns: list[Sliced]) -> Floats:
    return np.array([digits for column in columns for digits in column.values()])


def _gathered(products: Floats, left: list[Sliced], right: list[Sliced]) -> Gram:
    """Sum the products of slices into the products of their columns."""
    integers = products.astype(np.int64).astype(object)
    for columns in (left, right):
        shifts = np.array(list(_shifts(columns)), dtype=object)[:, None]
        starts = [0, *accumulate(len(column) for column in columns[:-1])]
        integers = np.add.reduceat(integers << shifts, starts).T
    return Gram(integers, np.add.outer(list(map(min, left)), list(map(min, right))))


def _shifts(columns: list[Sliced]) -> Iterator[int]:
    return (exponent - min(column) for column in columns for exponent in column)
