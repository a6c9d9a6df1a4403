"""How each size is cut into pieces, so that blocks, partial sums and single entries line up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate

from derivations.kernel.polynomials import Refused, require
from derivations.terms import NONE, ONE, Block, Entry, Index, Size, Term, position, subterms
from derivations.terms.sizes import SMALL, TIMES

_MOST_NESTED_CUTS = 6


class Partition:
    """Any choice of cuts is sound: the pieces of a size always add up to it, and none is empty."""

    def __init__(self, terms: Sequence[Term], case: Mapping[str, Size]) -> None:
        self._case = case
        self._own: dict[Size, list[Size]] = {}
        self._shared: list[Size] = []
        self._pieces: dict[Size, tuple[Size, ...]] = {}
        found = list(subterms(*terms))
        for term in found:
            if isinstance(term, Block):
                for size, parts in zip(term.shape, (term.heights, term.widths), strict=True):
                    self._cut(size, list(accumulate(parts, Size.plus)))
        for term in found:
            if isinstance(term, Index):
                self._shared += [self.resolve(term.first.minus(ONE)), self.resolve(term.last)]
            elif isinstance(term, Entry):
                for size, subscript in zip(term.matrix.shape, (term.row, term.column), strict=True):
                    if subscript is not None and (place := position(subscript)):
                        index, shift = place
                        first, last = (index.first, index.last) if index else (NONE, NONE)
                        self._cut(size, [first.plus(shift).minus(ONE), last.plus(shift)])

    def _cut(self, size: Size, cuts: list[Size]) -> None:
        self._own.setdefault(self.resolve(size), []).extend(map(self.resolve, cuts))

    def resolve(self, size: Size) -> Size:
        """The size in the case at hand."""
        result = Size(size.constant)
        for name, multiple in size.parts:
            require(not name.startswith("#"), "the name of a size cannot start with #")
            factors = (self._case.get(each, Size.named(each)) for each in name.split(TIMES))
            result = result.plus(reduce(Size.times, factors), multiple)
        return result

    def pieces(self, size: Size) -> tuple[Size, ...]:
        if size not in self._pieces:
            self._pieces[size] = self._split(self.resolve(size), 0)
        return self._pieces[size]

    def placed(self, size: Size, start: Size = NONE) -> list[tuple[Size, Size]]:
        """Each piece as the number of entries before it, and its length."""
        pieces = self.pieces(size)
        starts = accumulate(pieces, Size.plus, initial=self.resolve(start))
        return list(zip(starts, pieces, strict=False))

    def _split(self, size: Size, depth: int) -> tuple[Size, ...]:
        if NONE.at_least(size):
            return ()
        if not size.at_least(ONE):
            raise Refused(f"a range of {size} may be empty")
        if SMALL.at_least(size):
            return (ONE,) * size.constant
        for cut in self._own.get(size, []) + (self._shared if size.parts else []):
            if cut.at_least(ONE) and size.minus(cut).at_least(ONE) and depth < _MOST_NESTED_CUTS:
                return self._split(cut, depth + 1) + self._split(size.minus(cut), depth + 1)
        return (size,)
