"""The exact pass over the data: [1 X y]ᵀ W [1 X y] with no rounding at all.

Each column is cut into slices of small integers times a power of two (Ozaki's scheme). The integers
are so small that BLAS sums their products exactly; the sums are then gathered in Python's integers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, groupby, repeat
from math import comb
from operator import iadd

import numpy as np

from ._inputs import Array
from ._rows import RowBlock
from ._slices import Slicer, product

# A digit is at most 2¹⁹ in size, so a block's products sum to at most 2⁵², and 2¹⁰ blocks' to 2⁶².
MOST_ROWS = 1 << 14
MOST_BLOCKS = 1 << 10
BLOCK_ELEMENTS = 1 << 19

Layout = list[list[int]]
"""The exponents of each column's slices."""


@dataclass(frozen=True)
class Gram:
    """Entry (i, j) is `integers[i, j] * 2 ** exponents[i, j]`."""

    integers: Array
    exponents: Array

    def merged(self, other: "Gram") -> "Gram":
        low = np.minimum(self.exponents, other.exponents)
        mine, theirs = (g.integers << (g.exponents - low).astype(object) for g in (self, other))
        return Gram(mine + theirs, low)

    def among(self, columns: list[int]) -> "Gram":
        square = np.ix_(columns, columns)
        return Gram(self.integers[square], self.exponents[square])

    def about_mean(self) -> tuple[float, "Gram"]:
        """For the powers of one x: a float c at its mean, and the Gram of the powers of x − c."""
        low, degree = int(self.exponents.min()), len(self.integers) - 2
        integers = self.integers << (self.exponents - low).astype(object)
        centre = integers[0, 1] / integers[0, 0]
        top, bottom = centre.as_integer_ratio()
        # The binomial theorem, times bottom ** degree to stay in integers.
        shift = np.zeros(integers.shape, dtype=object)
        shift[-1, -1] = bottom**degree
        for k in range(degree + 1):
            for j in range(k + 1):
                shift[k, j] = comb(k, j) * (-top) ** (k - j) * bottom ** (degree - k + j)
        exponent = low - 2 * degree * (bottom.bit_length() - 1)
        return centre, Gram(shift @ integers @ shift.T, np.full(integers.shape, exponent))


@np.errstate(under="ignore")
def gram_of(table: RowBlock, degree: int = 1) -> Gram:
    """With a `degree`, each column of X stands for its powers up to that one."""
    elements_per_row = table.width * degree * (degree + 1) // 2
    elements_per_row *= 1 if table.weights is None else 3
    rows = int(np.clip(BLOCK_ELEMENTS // elements_per_row, 2048, MOST_ROWS))
    slicer = Slicer(min(rows, len(table)))
    blocks = (_block_products(block, degree, slicer) for block in table.blocks(rows))
    zeros = np.zeros((table.width * degree + 2,) * 2, dtype=int)
    return reduce(Gram.merged, _grams(blocks), Gram(zeros.astype(object), zeros))


def _grams(blocks: Iterator[tuple[Layout, Layout, Array]]) -> Iterator[Gram]:
    """Python's integers are slow, so blocks that were sliced alike are first added in int64."""
    for (_, *layouts), alike in groupby(
        enumerate(blocks), lambda item: (item[0] // MOST_BLOCKS, *item[1][:2])
    ):
        yield _gathered(reduce(iadd, (products for _, (_, _, products) in alike)), *layouts)


def _block_products(block: RowBlock, degree: int, slicer: Slicer) -> tuple[Layout, Layout, Array]:
    slicer.start(len(block))
    weighting = [] if block.weights is None else [block.weights]
    try:
        ones = {0: slicer.blank()}
        ones[0].fill(1)
        cut = [slicer.cut(*item) for item in enumerate([*block.packed_columns(), *weighting])]
    except OverflowError:
        block.require_finite()
        raise ValueError("the data holds a number too large for float64") from None
    features, y = cut[: block.width], cut[block.width]
    powers = (power for x in features for power in accumulate(repeat(x, degree), product))
    left = right = [ones, *powers, y]
    left_digits = right_digits = slicer.stacked(right)
    if weighting:
        left = [product(cut[-1], column) for column in right]
        left_digits = slicer.stacked(left)
    products = (left_digits @ right_digits.T).astype(np.int64)
    return [list(column) for column in left], [list(column) for column in right], products


def _gathered(products: Array, left: Layout, right: Layout) -> Gram:
    """Sum the products of slices into the products of their columns."""
    integers = products.astype(object)
    for columns in (left, right):
        shifts = np.array(list(_shifts(columns)), dtype=object)[:, None]
        starts = [0, *accumulate(len(column) for column in columns[:-1])]
        integers = np.add.reduceat(integers << shifts, starts).T
    return Gram(integers, np.add.outer(list(map(min, left)), list(map(min, right))))


def _shifts(columns: Layout) -> Iterator[int]:
    return (exponent - min(column) for column in columns for exponent in column)
