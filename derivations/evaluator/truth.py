"""Whether a statement holds at a point."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum

from flint import fmpq

from derivations import terms
from derivations.evaluator import chance, matrices, operators, totals
from derivations.evaluator.matrices import square
from derivations.evaluator.model import Measure
from derivations.evaluator.point import Point
from derivations.evaluator.quadrature import size
from derivations.evaluator.reals import Real, Undefined, difference, sign
from derivations.evaluator.valuation import Indices
from derivations.terms import Predicate, Property, Relation, Sign, Statement

_SIGNS_ALLOWED = {"=": (0,), "!=": (-1, 1), "<": (1,), ">": (1,), "<=": (0, 1), ">=": (0, 1)}
_NARROW = 2.0**-80
_ROUGHLY_NARROW = 2.0**-14


class Truth(IntEnum):
    """In an order such that `min` is "and", and `max` is "or"."""

    FALSE = 0
    UNKNOWN = 1
    NEARLY = 2
    """True if numbers that agree to many digits are equal."""
    TRUE = 3


def truth(point: Point, statement: Statement, *, sample: Truth = Truth.NEARLY) -> Truth:
    """For all values of the free indices and variables, and all outcomes.

    Raises `Undefined` if it is so for any. What holds at a sample of infinitely many is `sample`.
    """
    if statement in point.solved:
        return Truth.TRUE
    for recipe in point.model.recipes.values():
        if recipe.meets == statement:
            return Truth.TRUE
    if isinstance(statement, Predicate) and statement.name in _OF_WHOLE_TERMS:
        return _OF_WHOLE_TERMS[statement.name](point, statement)
    every = list(point.assignments(statement))
    found, is_sampled = Truth.TRUE, False
    for indices in every:
        found = min(found, truth_at(point, statement, indices))
        is_sampled |= bool(chance.outcome_in(indices).infinite)
    if not is_sampled and not totals.ranges_endlessly(statement):
        return found
    if found and not is_sampled and _crosses_zero(point, statement, every):
        return Truth.UNKNOWN
    return min(found, sample)


def _crosses_zero(point: Point, statement: Statement, every: list[Indices]) -> bool:
    """Whether what must not be zero on an interval has both signs there, and so likely is."""
    if not isinstance(statement, Relation) or statement.sign != "!=":
        return False
    signs: dict[Indices, set[int | None]] = {}
    for indices in every:
        rest = tuple(
            p for p in indices if type(p[0]) is not terms.Variable or p[0].domain.kind != "interval"
        )
        if len(found := gaps(point, statement, indices)) == 1:
            signs.setdefault(rest, set()).add(sign(found[0]))
    return any(len(found) > 1 for found in signs.values())


def truth_at(point: Point, statement: Statement, indices: Indices) -> Truth:
    if isinstance(statement, Predicate):
        return _meets(point, statement, indices)
    if isinstance(statement, Property):
        return _has_quality(point, statement, indices)
    every = gaps(point, statement, indices)
    narrow = narrowness(point)
    if point.reliance.estimates:
        narrow *= min(size(point.value(side, indices)) + 1 for side in statement.terms)
    if len(every) == 1:
        return compare(every[0], statement.sign, narrow)
    found = [compare(gap, statement.sign, narrow) for gap in every]
    return max(found) if statement.sign == "!=" else min(found)


def narrowness(point: Point) -> Real:
    return _ROUGHLY_NARROW if point.reliance.estimates else _NARROW


def _meets(point: Point, statement: Predicate, indices: Indices) -> Truth:
    """A law holds only where a recipe makes it hold."""
    first = statement.terms[0]
    if statement.name == "independent":
        is_met = chance.are_independent(point, statement.terms, indices)
        return Truth.TRUE if is_met else Truth.UNKNOWN
    if statement.name != "whole":
        return Truth.UNKNOWN
    numbers = [point.scalar(first, at) for _, at in chance.outcomes(point, [first], indices)]
    if any(type(x) is not fmpq for x in numbers):
        return Truth.UNKNOWN
    return Truth.TRUE if all(x.q == 1 for x in numbers) else Truth.FALSE


def _converges(point: Point, statement: Predicate) -> Truth:
    """It has a value only if it does. Under a fixed rule, that is tested where nothing is drawn."""
    (total,) = statement.terms
    if point.measure is Measure.FIXED_RULE and not _has_drawn_integrand(point, total):
        point.reliance.estimates = True
        point = point.afresh(point.values, Measure.APPROXIMATE)
    try:
        for indices in point.assignments(statement):
            list(chance.outcomes(point, [total], indices))
    except Undefined:
        return Truth.UNKNOWN
    return Truth.TRUE if point.reliance.is_rigorous else Truth.NEARLY


def _exists(point: Point, statement: Predicate) -> Truth:
    """Of a limit. What is unknown in it could be chosen so that it does."""
    (limit,) = statement.terms
    assert isinstance(limit, terms.Operator)
    is_drawn = set(terms.unknowns(limit)) - {limit.function} or any(x.random for x in limit.free)
    if is_drawn or limit.variable.shape != terms.SCALAR:
        return Truth.NEARLY
    try:
        for indices in point.assignments(statement):
            operators.limit(point, limit, indices)
    except Undefined:
        return Truth.UNKNOWN
    return Truth.NEARLY


def _has_drawn_integrand(point: Point, total: terms.Term) -> bool:
    recipes = point.model.recipes
    if isinstance(total, terms.Expectation) and total.given:
        return True
    for term in terms.subterms(total):
        if isinstance(term, terms.Call | terms.Operator):
            varying = term.free - total.free - {term.function}
            recipe = recipes.get(term.function)
            is_drawn = recipe is None or any(map(terms.unknowns, recipe.parts))
            if is_drawn and (varying or (term.random and isinstance(total, terms.Expectation))):
                return True
    return False


def _is_a_sample(point: Point, statement: Predicate) -> Truth:
    member = statement.terms[0]
    owner = chance.owner_in_model(member)
    source, recipe = point.model.sources.get(owner), point.model.recipes.get(owner)
    if source is None or source.members not in ("iid", statement.name):
        return Truth.UNKNOWN
    if recipe is None:
        return Truth.TRUE
    is_same = all(x.free.isdisjoint(recipe.pattern.free) for x in recipe.parts)
    is_apart = recipe.law and not any(x.random for x in recipe.parts)
    if recipe.pattern == member and type(member) is terms.Symbol and is_apart:
        # The entries of one vector: a normal one is independent just when it is uncorrelated.
        mean, covariance = point.value(recipe.parts[0]), point.value(recipe.parts[-1])
        return Truth.TRUE if _is_spherical(mean, covariance, statement.name) else Truth.UNKNOWN
    return Truth.TRUE if is_apart and (is_same or statement.name != "iid") else Truth.UNKNOWN


def _is_spherical(mean: matrices.Matrix, covariance: matrices.Matrix, how: str) -> bool:
    variances = [covariance[0][0] if how == "iid" else row[k] for k, row in enumerate(covariance)]
    is_level = how != "iid" or all(row == mean[0] for row in mean)
    return is_level and covariance == matrices.diagonal(variances)


_OF_WHOLE_TERMS: dict[str, Callable[[Point, Predicate], Truth]] = {
    "converges": _converges,
    "exists": _exists,
    "iid": _is_a_sample,
    "independent members": _is_a_sample,
    # Every function that is drawn is smooth, and a derivative is taken under the sign.
    "smooth": lambda point, statement: Truth.TRUE,
    "exchange": lambda point, statement: Truth.TRUE,
}


def gaps(point: Point, relation: Relation, indices: Indices) -> list[Real]:
    """Entry by entry, the side that should be larger less the other."""
    left, right = point.value(relation.left, indices), point.value(relation.right, indices)
    if relation.sign in ("<", "<="):
        left, right = right, left
    if relation.left.shape == terms.SCALAR:
        return [difference(left[0][0], right[0][0])]
    return matrices.entries(matrices.pairwise(difference, left, right))


def compare(gap: Real, wanted: Sign, narrow: Real = _NARROW) -> Truth:
    allowed = _SIGNS_ALLOWED[wanted]
    if (side := sign(gap)) is not None:
        return Truth.TRUE if side in allowed else Truth.FALSE
    return Truth.NEARLY if 0 in allowed and gap.rad() < narrow else Truth.UNKNOWN


def _has_quality(point: Point, statement: Property, indices: Indices) -> Truth:
    matrix = square(point.spend, point.value(statement.matrix, indices))
    if statement.quality == "invertible":
        return compare(matrices.determinant(matrix), "!=")
    found = [compare(gap, "=") for gap in matrices.asymmetry(matrix)]
    if statement.quality != "symmetric":
        # Real eigenvalues are all positive (or none is negative) just when their invariants are.
        wanted: Sign = ">" if statement.quality == "positive definite" else ">="
        found += [compare(invariant, wanted) for invariant in matrices.invariants(matrix)]
    return min(found, default=Truth.TRUE)
