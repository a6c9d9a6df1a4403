"""Whether a statement holds at a point."""

from __future__ import annotations

from enum import IntEnum

from derivations.evaluator import matrices
from derivations.evaluator.point import Indices, Point, square
from derivations.evaluator.reals import Real, difference, sign
from derivations.terms import Predicate, Property, Relation, Sign, Statement

_SIGNS_ALLOWED = {"=": (0,), "!=": (-1, 1), "<": (1,), ">": (1,), "<=": (0, 1), ">=": (0, 1)}
_NARROW = 2.0**-80


class Truth(IntEnum):
    """In an order such that `min` is "and", and `max` is "or"."""

    FALSE = 0
    UNKNOWN = 1
    NEARLY = 2
    """True if numbers that agree to many digits are equal."""
    TRUE = 3


def truth(point: Point, statement: Statement) -> Truth:
    """For all values of the free indices. Raises `Undefined` if it is so for any."""
    if statement in point.solved:
        return Truth.TRUE
    found = [truth_at(point, statement, indices) for indices in point.assignments(statement)]
    return min(found, default=Truth.TRUE)


def truth_at(point: Point, statement: Statement, indices: Indices) -> Truth:
    if isinstance(statement, Predicate):
        return Truth.UNKNOWN
    if isinstance(statement, Property):
        return _has_quality(point, statement, indices)
    found = [compare(gap, statement.sign) for gap in gaps(point, statement, indices)]
    return max(found) if statement.sign == "!=" else min(found)


def gaps(point: Point, relation: Relation, indices: Indices) -> list[Real]:
    """Entry by entry, the side that should be larger less the other."""
    left, right = point.value(relation.left, indices), point.value(relation.right, indices)
    if relation.sign in ("<", "<="):
        left, right = right, left
    return matrices.entries(matrices.pairwise(difference, left, right))


def compare(gap: Real, wanted: Sign) -> Truth:
    allowed = _SIGNS_ALLOWED[wanted]
    if (side := sign(gap)) is not None:
        return Truth.TRUE if side in allowed else Truth.FALSE
    return Truth.NEARLY if 0 in allowed and gap.rad() < _NARROW else Truth.UNKNOWN


def _has_quality(point: Point, statement: Property, indices: Indices) -> Truth:
    matrix = square(point, point.value(statement.matrix, indices))
    if statement.quality == "invertible":
        return compare(matrices.determinant(matrix), "!=")
    found = [compare(gap, "=") for gap in matrices.asymmetry(matrix)]
    if statement.quality != "symmetric":
        # Real eigenvalues are all positive (or none is negative) just when their invariants are.
        wanted: Sign = ">" if statement.quality == "positive definite" else ">="
        found += [compare(invariant, wanted) for invariant in matrices.invariants(matrix)]
    return min(found, default=Truth.TRUE)
