"""Sizes: whole-number combinations, such as p + 1, of named positive integers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

TIMES = "·"


class Size(NamedTuple):
    constant: int = 0
    parts: tuple[tuple[str, int], ...] = ()
    """Names with their non-zero multiples, sorted by name."""

    @staticmethod
    def named(name: str) -> Size:
        return Size(0, ((name, 1),))

    def plus(self, other: Size, times: int = 1) -> Size:
        if not other.parts:
            return Size(self.constant + times * other.constant, self.parts)
        if not self.parts and times == 1:
            return Size(self.constant + other.constant, other.parts)
        parts = dict(self.parts)
        for name, multiple in other.parts:
            parts[name] = parts.get(name, 0) + times * multiple
        kept = sorted(part for part in parts.items() if part[1])
        return Size(self.constant + times * other.constant, tuple(kept))

    def minus(self, other: Size) -> Size:
        return self.plus(other, -1)

    @property
    def names(self) -> list[str]:
        return [name for product, _ in self.parts for name in product.split(TIMES)]

    def times(self, other: Size) -> Size:
        """A product of names is a name too: theirs in order, joined by `TIMES`."""
        result = NONE
        for a, j in (("", self.constant), *self.parts):
            for b, k in (("", other.constant), *other.parts):
                name = TIMES.join(sorted(filter(None, f"{a}{TIMES}{b}".split(TIMES))))
                result = result.plus(Size.named(name) if name else ONE, j * k)
        return result

    def at_least(self, other: Size) -> bool:
        """Whether this holds whichever positive integers the names stand for."""
        if self.parts == other.parts:
            return self.constant >= other.constant
        gap = self.minus(other)
        multiples = [multiple for _, multiple in gap.parts]
        return min(multiples, default=0) >= 0 and gap.constant + sum(multiples) >= 0

    def value(self, sizes: Mapping[str, int]) -> int:
        found = self.constant
        for name, times in self.parts:
            for factor in name.split(TIMES):
                times *= sizes[factor]
            found += times
        return found

    def __str__(self) -> str:
        pieces = [{1: "", -1: "-"}.get(k, str(k)) + name for name, k in self.parts]
        pieces.sort(key=lambda piece: piece.startswith("-"))
        if self.constant or not pieces:
            pieces.append(str(self.constant))
        return "+".join(pieces).replace("+-", "-")


NONE = Size(0)
ONE = Size(1)
SMALL = Size(6)
"""A literal size up to this one is worked with entry by entry."""

Shape = tuple[Size, Size]
"""Rows and columns. A vector is a column, and a scalar is 1×1."""

SCALAR: Shape = (ONE, ONE)


def describe(shape: Shape) -> str:
    if shape == SCALAR:
        return "a scalar"
    rows, columns = (f"({size})" if set(str(size)) & set("+-") else str(size) for size in shape)
    return f"{rows}×{columns}"
