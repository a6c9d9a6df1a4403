"""What can be claimed or assumed. A free index in a statement means "for each of its values"."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from derivations.terms.errors import DerivationsError, ShapeError
from derivations.terms.sharing import Shared, node
from derivations.terms.sizes import describe
from derivations.terms.tree import Free, Term, require_square

Sign = Literal["=", "!=", "<", "<=", ">", ">="]
Quality = Literal["symmetric", "invertible", "positive definite", "positive semidefinite"]


class _Statement(Shared):
    terms: tuple[Term, ...]
    free: frozenset[Free]

    def _complete(self, state: dict[str, Any]) -> None:
        state["free"] = frozenset().union(*[term.free for term in self.terms])

    def __bool__(self) -> bool:
        raise DerivationsError(
            "a relation has no truth value in Python: write `a < b < c` as two relations"
        )


@node
class Relation(_Statement):
    """Between matrices an order holds for each entry, and `!=` for some entry."""

    left: Term
    sign: Sign
    right: Term

    def _complete(self, state: dict[str, Any]) -> None:
        if self.left.shape != self.right.shape:
            left, right = describe(self.left.shape), describe(self.right.shape)
            raise ShapeError(f"the left side is {left} and the right side is {right}")
        state["terms"] = self.left, self.right
        super()._complete(state)

    def map(self, change: Callable[[Term], Term]) -> Relation:
        return Relation(change(self.left), self.sign, change(self.right))


@node
class Property(_Statement):
    """A quality of a square matrix. Definite and semidefinite include symmetric."""

    matrix: Term
    quality: Quality

    def _complete(self, state: dict[str, Any]) -> None:
        require_square(f"being {self.quality}", self.matrix)
        state["terms"] = (self.matrix,)
        super()._complete(state)

    def map(self, change: Callable[[Term], Term]) -> Property:
        return Property(change(self.matrix), self.quality)


@node
class Predicate(_Statement):
    """What can be assumed or listed as a condition, but is never proved.

    The name is one of `PREDICATES`, or that of a law, which the first term has with the others
    as its parameters.
    """

    name: str
    terms: tuple[Term, ...]

    def map(self, change: Callable[[Term], Term]) -> Predicate:
        return Predicate(self.name, tuple(map(change, self.terms)))


PREDICATES = {
    "independent": "are independent",
    "independent members": "are independent of each other",
    "iid": "are independent and have the same law",
    "converges": "converges absolutely",
    "exists": "exists",
    "smooth": "is smooth",
    "exchange": "may be differentiated under the sign, by",
    "whole": "is a whole number",
}

Statement = Relation | Property | Predicate
