"""What a statement says, as the signs of polynomials."""

from __future__ import annotations

from dataclasses import dataclass

from derivations.kernel.lowering import Lowering
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import Poly, read_only, subtract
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
from derivations.terms import Predicate, Relation, Statement, free_indices

_SIGNS = {"=": NIL, "<": NEGATIVE, "<=": NOT_POSITIVE, ">": POSITIVE, ">=": NOT_NEGATIVE}


@dataclass(frozen=True, eq=False)
class Fact:
    """For all values of its variables, the polynomial has one of the signs."""

    poly: Poly
    signs: Signs
    uses: Uses = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "poly", read_only(self.poly))


@dataclass(frozen=True, eq=False)
class Definite:
    """The matrix's quadratic form has one of the signs at each vector that is not zero."""

    matrix: Matrix
    signs: Signs
    uses: Uses = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "matrix", self.matrix.map(read_only))


def meaning(lowering: Lowering, statement: Statement, uses: Uses) -> list[Fact | Definite]:
    """Together these are equivalent to the statement, wherever it is defined.

    A predicate says nothing of signs. It cannot be claimed.
    """
    if isinstance(statement, Predicate):
        return []
    algebra = lowering.algebra
    found: list[Fact | Definite] = []
    for places in lowering.each_value(free_indices(*statement.terms)):
        matrix = lowering.matrix(statement.terms[0], places)
        if isinstance(statement, Relation):
            gap = matrix.map(subtract, lowering.matrix(statement.right, places))
            if statement.sign != "!=":
                found += [Fact(block, _SIGNS[statement.sign], uses) for block in gap.flat]
            elif gap == Matrix.scalar(gap.blocks[0][0]):
                found.append(Fact(gap.blocks[0][0], NOT_ZERO, uses))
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
