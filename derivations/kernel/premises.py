"""What a premise says and what a claim asks, as the signs of polynomials."""

from __future__ import annotations

from dataclasses import dataclass

from derivations.kernel.calculus import Algebra
from derivations.kernel.domains import NUMBER, applied
from derivations.kernel.lowering import Lowering
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import Poly, read_only, require, subtract
from derivations.kernel.signs import (
    NEGATIVE,
    NIL,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    NOT_ZERO,
    POSITIVE,
    Signs,
    Uses,
)
from derivations.terms import ONE, Predicate, Relation, Statement, conditions, free_indices

_SIGNS = {"=": NIL, "<": NEGATIVE, "<=": NOT_POSITIVE, ">": POSITIVE, ">=": NOT_NEGATIVE}
_SIGNS["!="] = NOT_ZERO


@dataclass(frozen=True, eq=False)
class Fact:
    """For all values of its variables, the polynomial has one of the signs."""

    poly: Poly
    signs: Signs
    uses: Uses = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "poly", read_only(self.poly))

    def is_absurd(self, algebra: Algebra) -> bool:
        return not self.signs & algebra.signs.of(self.poly)


@dataclass(frozen=True, eq=False)
class Definite:
    """The matrix's quadratic form has one of the signs at each vector that is not zero."""

    matrix: Matrix
    signs: Signs
    uses: Uses = frozenset()

    def form(self, algebra: Algebra, vector: Matrix) -> Poly:
        return algebra.chain(algebra.transpose(vector), self.matrix, vector).blocks[0][0]


Meaning = list[Fact | Definite]


def meaning(lowering: Lowering, statement: Statement, uses: Uses) -> Meaning:
    """Together these are equivalent to the statement, wherever it is defined.

    A predicate says nothing of signs. It cannot be claimed.
    """
    if isinstance(statement, Predicate):
        return []
    algebra = lowering.algebra
    found: Meaning = []
    for places in lowering.each_value(free_indices(*statement.terms)):
        matrix = lowering.matrix(statement.terms[0], places)
        if isinstance(statement, Relation):
            gap = matrix.map(subtract, lowering.matrix(statement.right, places))
            if statement.sign != "!=" or (gap.rows, gap.columns) == NUMBER:
                found += [Fact(block, _SIGNS[statement.sign], uses) for block in gap.flat]
            else:
                found.append(Fact(algebra.squared_norm(gap), POSITIVE, uses))
        elif statement.quality == "invertible":
            found.append(Fact(algebra.determinant(matrix), NOT_ZERO, uses))
        else:
            skew = matrix.map(subtract, algebra.transpose(matrix))
            found += [Fact(block, NIL, uses) for block in skew.flat]
            if statement.quality != "symmetric":
                strict = statement.quality == "positive definite"
                found.append(Definite(matrix, POSITIVE if strict else NOT_NEGATIVE, uses))
    return found


def assumed(lowering: Lowering, statement: Statement, uses: Uses) -> Meaning:
    """Its meaning, and that a definite matrix gives its signs to its determinant."""
    found = meaning(lowering, statement, uses)
    definite = [part for part in found if isinstance(part, Definite)]
    return found + [Fact(lowering.algebra.determinant(d.matrix), d.signs, uses) for d in definite]


def read(lowering: Lowering, claim: Statement) -> tuple[Meaning, tuple[Fact, ...]]:
    """What the claim's conditions give, and the goals that the normal form leaves open."""
    require(not isinstance(claim, Predicate), "this can be assumed, but not proved")
    algebra, given, goals = lowering.algebra, Meaning(), []
    # Conditions come first, so that a case in which one fails ends before the division.
    for condition in conditions(claim):
        given += (parts := assumed(lowering, condition, frozenset()))
        if any(isinstance(part, Fact) and part.is_absurd(algebra) for part in parts):
            return given, ()
    for part in meaning(lowering, claim, frozenset()):
        if isinstance(part, Definite):
            vector = applied(algebra, "symbol", ("any", len(given)), [], (part.matrix.rows, (ONE,)))
            given.append(Fact(algebra.squared_norm(vector), POSITIVE))
            part = Fact(part.form(algebra, vector), part.signs)
        goals.append(part)
    return given, tuple(g for g in goals if 0 not in g.signs or not algebra.is_zero(g.poly))
