"""What can be claimed or assumed. A free index in a statement means "for each of its values"."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from derivations.terms.errors import DerivationsError, ShapeError
from derivations.terms.shown import Shown
from derivations.terms.sizes import describe
from derivations.terms.tree import Free, Term, require_square

Sign = Literal["=", "!=", "<", "<=", ">", ">="]
Quality = Literal["symmetric", "invertible", "positive definite", "positive semidefinite"]


class _Stated(Shown):
    def __bool__(self) -> bool:
        raise DerivationsError(
            "a relation has no truth value in Python: write `a < b < c` as two relations"
        )


@dataclass(frozen=True, repr=False)
class Relation(_Stated):
    """Between matrices an order holds for each entry, and `!=` for some entry."""

    left: Term
    sign: Sign
    right: Term

    def __post_init__(self) -> None:
        if self.left.shape != self.right.shape:
            left, right = describe(self.left.shape), describe(self.right.shape)
            raise ShapeError(f"the left side is {left} and the right side is {right}")

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.left, self.right

    @property
    def free(self) -> frozenset[Free]:
        return self.left.free | self.right.free

    def map(self, change: Callable[[Term], Term]) -> Relation:
        return Relation(change(self.left), self.sign, change(self.right))


@dataclass(frozen=True, repr=False)
class Property(_Stated):
    """A quality of a square matrix. Definite and semidefinite include symmetric."""

    matrix: Term
    quality: Quality

    def __post_init__(self) -> None:
        require_square(f"being {self.quality}", self.matrix)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.matrix,)

    @property
    def free(self) -> frozenset[Free]:
        return self.matrix.free

    def map(self, change: Callable[[Term], Term]) -> Property:
        return Property(change(self.matrix), self.quality)


@dataclass(frozen=True, repr=False)
class Predicate(_Stated):
    """What can be assumed or listed as a condition, but is never proved.

    The name is one of `PREDICATES`, or that of a law, which the first term has with the others
    as its parameters.
    """

    name: str
    terms: tuple[Term, ...]

    @property
    def free(self) -> frozenset[Free]:
        return frozenset().union(*(term.free for term in self.terms))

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
