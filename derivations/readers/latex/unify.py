"""Unknown sizes, such as that of a bare I, and their solution by unification."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Literal

from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    NONE,
    SCALAR,
    Filled,
    Identity,
    Index,
    Shape,
    ShapeError,
    Size,
    Term,
    as_term,
    map_children,
)

_UNKNOWN = "?"
_GUESSED = re.compile(r"\\mathrm\{(rows|cols|dim|range)\}\(")
_MOST_UNKNOWNS = 200


def is_unknown(size: Size) -> bool:
    return any(name.startswith(_UNKNOWN) for name, _ in size.parts)


def guessed_size(what: Literal["rows", "cols", "dim", "range"], name: str) -> Size:
    """A size that the page has no letter for. It is tied to none of the page's numbers."""
    return Size.named(rf"\mathrm{{{what}}}({name})")


def is_guessed(name: str) -> bool:
    return _GUESSED.match(name) is not None


class Unifier:
    """The unknown sizes of one formula, and the substitution that the equations so far give."""

    def __init__(self) -> None:
        self._unsolved: dict[str, str] = {}
        """For each, what the author should write if nothing shows it."""
        self._defaults: dict[str, Size] = {}
        self._solved: dict[str, Size] = {}

    @property
    def has_unknowns(self) -> bool:
        return bool(self._unsolved or self._solved)

    def fresh(self, advice: str, default: Size | None = None) -> Size:
        count = len(self._unsolved) + len(self._solved)
        if count >= _MOST_UNKNOWNS:
            raise Unread(advice)
        self._unsolved[name := f"{_UNKNOWN}{count}"] = advice
        if default:
            self._defaults[name] = default
        return Size.named(name)

    def unify(self, first: Size, second: Size) -> bool:
        """Solve `first = second` for an unknown, and tell whether there was one to solve for."""
        if not self._unsolved:
            return False
        gap = self.size(first.minus(second))
        for name, times in gap.parts:
            if name in self._unsolved and abs(times) == 1:
                del self._unsolved[name]
                self._solved[name] = NONE.plus(gap.plus(Size.named(name), -times), -times)
                return True
        return False

    def solve(
        self, terms: Sequence[Term], equations: Callable[[Sequence[Term]], Iterable[Shape]]
    ) -> list[Term]:
        """The terms, once the pairs of sizes that `equations` finds in them are unified.

        The pairs are found anew after each solution, since a term that turns out to be a scalar
        stands in other equations. Sizes that cannot agree are left for the terms to refuse.
        """
        while self._unsolved and any(self.unify(*pair) for pair in equations(terms)):
            terms = [self.term(term) for term in terms]
        return list(terms)

    def size(self, size: Size) -> Size:
        """With the substitution applied."""
        for name, times in size.parts:
            if name in self._solved:
                size = size.plus(self.size(self._solved[name]).minus(Size.named(name)), times)
        return size

    def term(self, term: Term) -> Term:
        """With the substitution applied."""
        if not self._solved:
            return term

        @cache
        def visit(part: Term) -> Term:
            if isinstance(part, Identity):
                return Identity(self.size(part.size))
            if isinstance(part, Filled):
                return filled(part.entry, (self.size(part.size[0]), self.size(part.size[1])))
            if isinstance(part, Index):
                return Index(part.name, self.size(part.last), part.first)
            return map_children(part, visit)

        return visit(term)

    def with_defaults(self, term: Term) -> Term:
        """For a whole formula: each size that is still open takes its default, if it has one."""
        for name, default in self._defaults.items():
            if name in self._unsolved:
                self.unify(Size.named(name), default)
        return self.term(term)

    def require_solved(self) -> None:
        for advice in self._unsolved.values():
            raise Unread(advice)

    def require_known_in(self, error: ShapeError) -> None:
        if _UNKNOWN in str(error):
            raise Unread(r"a shape does not fit: give `I`, `\mathbf{1}` and `0` their sizes")


def filled(entry: Literal[0, 1], shape: Shape) -> Term:
    return as_term(entry) if shape == SCALAR else Filled(entry, shape)
