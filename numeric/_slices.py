"""Columns cut, without error, into slices of small integers times a power of two."""

import math
import sys
from operator import is_

import numpy as np

from ._inputs import Array, Floats
from ._measurements import fits_float64
from ._rows import aligned

DIGIT_BITS = 20

Sliced = dict[int, Floats]
"""A column as Σ digits·2^exponent, by exponent. The exponents differ by multiples of DIGIT_BITS."""


class Slicer:
    """Cuts block after block into the rows of one buffer, which BLAS then reads in place."""

    def __init__(self, rows: int) -> None:
        self._buffer = aligned(0, rows)
        self._scratch = aligned(1, rows)[0]
        self._used: list[Floats] = []
        self._length = rows
        self._tops: dict[int, int] = {}

    def start(self, length: int) -> None:
        if len(self._used) > len(self._buffer):
            count, self._used = len(self._used), []
            self._buffer = aligned(count + count // 16, len(self._scratch))
        self._used, self._length = [], length

    def blank(self) -> Floats:
        fits = len(self._used) < len(self._buffer)
        row = self._buffer[len(self._used), : self._length] if fits else np.empty(self._length)
        self._used.append(row)
        return row

    def stacked(self, columns: list[Sliced]) -> Floats:
        rows = [digits for column in columns for digits in column.values()]
        if len(rows) <= min(len(self._buffer), len(self._used)) and all(map(is_, rows, self._used)):
            return self._buffer[: len(rows), : self._length]
        return np.array(rows)

    def cut(self, index: int, column: Array) -> Sliced:
        """Cut digits off the top of a column until nothing is left. Empty ranges are skipped."""
        if not fits_float64(column):
            return _wide_integers(column)
        rest = self._scratch[: len(column)]
        np.copyto(rest, column, casting="unsafe")
        slices: Sliced = {}
        unit = 0  # What is left of the column is rest·2^unit.
        while True:
            # One value with a digit in the next range saves searching the column for the largest.
            if unit and abs(rest[0]) >= 2.0**-DIGIT_BITS:
                exponent = unit - DIGIT_BITS
            elif largest := max(rest.max(), -rest.min()):
                if not math.isfinite(largest):
                    raise OverflowError
                least = math.frexp(largest)[1] + unit - (DIGIT_BITS - 1)
                # The first block fixes where a column is cut, with room for larger values to come.
                exponent = least + (self._tops.setdefault(index, least + 1) - least) % DIGIT_BITS
                exponent = min(exponent, min(slices, default=sys.maxsize) - DIGIT_BITS)
            else:
                break
            slices[exponent] = _take_digits(rest, exponent - unit, self.blank())
            unit = min(exponent, 0)
        if not slices:
            slices[0] = self.blank()
            slices[0].fill(0)
        return slices


def _take_digits(rest: Floats, exponent: int, digits: Floats) -> Floats:
    """Move the multiples of 2^exponent out of `rest`, and count them in `digits`.

    If the exponent is negative, `rest` is left in units of 2^exponent, which saves a pass. It is
    never scaled down, since its smallest values could underflow.
    """
    if exponent <= 0:
        np.rint(_scaled(rest, -exponent, rest), out=digits)
        rest -= digits
    else:
        np.rint(_scaled(rest, -exponent, digits), out=digits)
        half = _scaled(digits, exponent - 1)  # The whole could overflow, having been rounded up.
        rest -= half
        rest -= half
    return digits


def _scaled(values: Floats, exponent: int, out: Floats | None = None) -> Floats:
    if abs(exponent) < 1022:
        return np.multiply(values, 2.0**exponent, out=out)
    return np.ldexp(values, exponent, out=out)


def _wide_integers(column: Array) -> Sliced:
    exponents = range(0, 3 * DIGIT_BITS + 1, DIGIT_BITS)
    low = {e: (column >> e) & (2**DIGIT_BITS - 1) for e in exponents[:-1]}
    parts = {**low, exponents[-1]: column >> exponents[-1]}
    return _carried({e: part.astype(np.float64) for e, part in parts.items()})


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
