"""How each size is cut into pieces. The prover chooses where, and any choice is sound."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from itertools import accumulate
from types import MappingProxyType

from derivations.kernel.polynomials import require
from derivations.terms import NONE, ONE, Size
from derivations.terms.sizes import SMALL, TIMES


class Partition:
    """The pieces of a size always add up to it, and none is empty."""

    def __init__(self, case: Mapping[str, Size], cuts: Mapping[Size, Size]) -> None:
        """The cuts give sizes of the case at hand, each with the first of its two parts."""
        self.case, self._cuts = MappingProxyType({**case}), {**cuts}
        self._pieces: dict[Size, tuple[Size, ...]] = {ONE: (ONE,)}

    def resolve(self, size: Size) -> Size:
        """The size in the case at hand."""
        result = Size(size.constant)
        for name, multiple in size.parts:
            require(not name.startswith("#"), "the name of a size cannot start with #")
            factors = (self.case.get(each, Size.named(each)) for each in name.split(TIMES))
            result = result.plus(reduce(Size.times, factors), multiple)
        return result

    def pieces(self, size: Size) -> tuple[Size, ...]:
        if size not in self._pieces:
            self._pieces[size] = self._split(self.resolve(size))
        return self._pieces[size]

    def placed(self, size: Size, start: Size = NONE) -> list[tuple[Size, Size]]:
        """Each piece as the number of entries before it, and its length."""
        pieces = self.pieces(size)
        starts = accumulate(pieces, Size.plus, initial=self.resolve(start))
        return list(zip(starts, pieces, strict=False))

    def _split(self, size: Size) -> tuple[Size, ...]:
        if NONE.at_least(size):
            return ()
        require(size.at_least(ONE), f"a range of {size} may be empty")
        if SMALL.at_least(size):
            return (ONE,) * size.constant
        if (cut := self._cuts.get(size)) is None:
            return (size,)
        require(cut.at_least(ONE) and size.minus(cut).at_least(ONE), "a piece may be empty")
        return self._split(cut) + self._split(size.minus(cut))
