"""Random values and their means.

An outcome is a set of independent draws. It starts empty: a term that needs a draw which has not
been made raises `Undrawn`, and whoever runs over the outcomes makes it in each way and tries again.
So a mean runs only over the draws that its body depends on.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from operator import add
from typing import Any, TypeVar

from flint import fmpq

from derivations import terms
from derivations.evaluator import functions, matrices, totals
from derivations.evaluator.degrees import degree_in_chance
from derivations.evaluator.laws import InfiniteLaw, Law, law_of
from derivations.evaluator.matrices import Matrix, entries, pairwise
from derivations.evaluator.model import Cell, RandomSource
from derivations.evaluator.quadrature import weighted
from derivations.evaluator.reals import (
    UNIT,
    ZERO,
    Real,
    Undefined,
    blurred,
    plain,
    reciprocal,
    sign,
)
from derivations.evaluator.valuation import OUTCOME, Indices, Valuation
from derivations.terms import Symbol, Term, Unknown

T = TypeVar("T")


class SamplePoint:
    """Each draw with its result: a number from an infinite law, or else the place of an atom."""

    def __init__(
        self,
        draws: Mapping[Hashable, Real],
        infinite: frozenset[Hashable],
        before: SamplePoint | None = None,
    ) -> None:
        self.draws, self.infinite, self.before = draws, infinite, before


class Undrawn(Exception):
    def __init__(self, name: Hashable, law: Law) -> None:
        self.name, self.law = name, law


_NOTHING_DRAWN = SamplePoint({}, frozenset())


def outcome_in(indices: Indices) -> SamplePoint:
    for key, value in indices:
        if key is OUTCOME:
            return value  # type: ignore[no-any-return]
    return _NOTHING_DRAWN


def _at(indices: Indices, outcome: SamplePoint) -> Indices:
    others = [pair for pair in indices if pair[0] is not OUTCOME] if indices else ()
    return (*others, (OUTCOME, outcome))


def _extended(point: Valuation, outcome: SamplePoint, draw: Undrawn, result: Real) -> SamplePoint:
    point.spend(10)
    # The hash of a rational is far slower than that of its parts.
    place = (int(result.p), int(result.q)) if type(result) is fmpq else result
    key = (outcome, draw.name, place if type(result) in (int, fmpq) else object())
    if (found := point.outcomes.get(key)) is None:
        infinite = outcome.infinite | ({draw.name} if type(draw.law) is InfiniteLaw else set())
        draws = {**outcome.draws, draw.name: result}
        found = point.outcomes[key] = SamplePoint(draws, infinite, outcome)
    return found


def _attempt(point: Valuation, function: Callable[[Indices], T], indices: Indices) -> T | Undrawn:
    """Its value, or the draw that it needs. Outside any attempt, that need is undefined."""
    point.reliance.drawing += 1
    try:
        return function(indices)
    except Undrawn as draw:
        return draw.with_traceback(None)  # The frames would be left to the collector.
    finally:
        point.reliance.drawing -= 1


def _drawn(point: Valuation, indices: Indices, name: Hashable, law: Law) -> Real:
    draws = outcome_in(indices).draws
    if name not in draws:
        raise Undrawn(name, law) if point.reliance.drawing else Undefined()
    return draws[name] if isinstance(law, InfiniteLaw) else law[draws[name]][1]


def _number(point: Valuation, source: RandomSource, member: Hashable, indices: Indices) -> int:
    if source.sum_of:
        return sum(_number(point, x, member, indices) for x in source.sum_of) % len(source.weights)
    if len(source.weights) == 1:
        return 0
    name = (source.key, None if source.members == "joint" else member)
    before = _number(point, source.after, member, indices) if source.after else 0
    own = _drawn(point, indices, name, source.law)
    return before * len(source.weights) + int(own)


def owner_in_model(term: Term) -> Any:
    """The key under which a model has a symbol or a call."""
    return term.function if isinstance(term, terms.Call) else term


def symbol(point: Valuation, term: Symbol, indices: Indices) -> Matrix:
    """One that the point does not list: it is random, or is defined by a hypothesis."""
    return rows_of(point, term, range(point.extent(term.shape)[0]), indices)


def rows_of(point: Valuation, term: Symbol, rows: range, indices: Indices) -> Matrix:
    """They need fewer draws than the whole, where each row has its own."""
    recipe = point.model.recipes.get(term)
    if recipe and isinstance(recipe.pattern, terms.Entry):
        found = [_by_recipe(point, term, [[[fmpq(i + 1)]]], indices) for i in rows]
        return [part[0] for part in found if part]
    if recipe and len(rows) < point.extent(term.shape)[0]:
        return point.value(term, indices)[rows.start : rows.stop]
    if value := _by_recipe(point, term, [], indices):
        return value
    if (source := point.model.sources.get(term)) is None:
        raise Undefined
    cells = [(i, Cell(term, None, _number(point, source, i, indices))) for i in rows]
    is_same = source.members == "iid"
    return [point.cell(cell, term.shape)[0 if is_same else i] for i, cell in cells]


def call(point: Valuation, term: terms.Call, indices: Indices) -> Matrix:
    function, arguments = term.function, [point.value(x, indices) for x in term.arguments]
    value = _by_recipe(point, function, arguments, indices)
    if function.random and function not in point.model.forms:
        called = point.reliance.members.setdefault(function, {})
        called[functions.key_of(point, arguments)] = arguments
    if value is None and not function.random:
        value = functions.value_of(point, function, arguments)
    elif value is None:
        if (source := point.model.sources.get(function)) is None:
            raise Undefined
        member = None if source.members == "joint" else functions.key_of(point, arguments)
        shared = [] if source.members == "iid" else arguments
        value = functions.value_of(point, function, shared, _number(point, source, member, indices))
    for nudged, place, nudge in point.nudges:
        if nudged == function and functions.are_equal(point, place, arguments):
            value = pairwise(add, value, nudge)
    return value


def _by_recipe(
    point: Valuation, owner: Symbol | Unknown, arguments: list[Matrix], indices: Indices
) -> Matrix | None:
    recipe = point.model.recipes.get(owner)
    parts = recipe and functions.matched(point, recipe, arguments, indices)
    if recipe is None or parts is None or recipe.law is None:
        return parts and parts[0]
    name, member = recipe.law, functions.key_of(point, arguments)

    def draw(place: int, *parameters: Real) -> Real:
        law = law_of(point, name, *parameters)
        if (
            name == "moments"
            and not isinstance(law, InfiniteLaw)
            and point.model.sources[owner].members == "joint"
        ):
            # Nothing says that the members are independent, so those that can move together do.
            weights = functions.key_of(point, [[[weight for weight, _ in law]]])
            return _drawn(point, indices, (owner, weights, place), law)
        return _drawn(point, indices, (owner, member, place), law)

    if name in ("normal", "moments"):
        shape, variances = _decorrelated(matrices.square(point.spend, parts[1]))
        noise = [[draw(k, variance)] for k, variance in enumerate(variances)]
        return pairwise(add, parts[0], matrices.product(shape, noise))
    numbers = [part[0][0] for part in parts]
    if name == "uniform":
        return [[numbers[0] + (numbers[1] - numbers[0]) * draw(0)]]
    return [[draw(0, *numbers)]]


def _decorrelated(covariance: Matrix) -> tuple[Matrix, list[Real]]:
    """L and the diagonal of D, where the covariance is L·D·Lᵀ."""
    left, columns, variances = covariance, [], []
    for k in range(len(covariance)):
        pivot, column = left[k][k], [row[k] for row in left]
        share = reciprocal(pivot) if sign(pivot) != 0 else ZERO
        column = [ZERO if i < k else UNIT if i == k else x * share for i, x in enumerate(column)]
        left = [
            [x - column[i] * y for x, y in zip(row, left[k], strict=True)]
            for i, row in enumerate(left)
        ]
        columns.append(column)
        variances.append(pivot)
    return matrices.transpose(columns), variances


def outcomes(
    point: Valuation, of: Sequence[Term], indices: Indices, start: SamplePoint | None = None
) -> Iterator[tuple[Real | None, Indices]]:
    """Each way the terms can turn out, with its probability: None for a sample of infinitely many.

    Such a sample is a tiny ball, so that what is false at it is false with positive probability.
    """
    start = start or outcome_in(indices)
    here = _at(indices, start)
    draw = _attempt(point, lambda at: [point.value(term, at) for term in of], here)
    if not isinstance(draw, Undrawn):
        yield UNIT, here
        return
    law, results = draw.law, list[tuple[Real | None, Real]]()
    if isinstance(law, InfiniteLaw):
        numbers = totals.numbers_in(point, law.kind, law.lower, law.upper)
        # The first draw goes near and far. Later ones are few, since their numbers multiply.
        numbers = numbers[law.lower is None :]
        few = ([*numbers[:2], *numbers[-2:]], numbers[1:3], numbers[2:3])[
            min(len(start.infinite), 2)
        ]
        results += [(None, x if law.kind == "integers" else blurred(x)) for x in few]
    else:
        results += [(weight, k) for k, (weight, _) in enumerate(law)]
    for weight, result in results:
        for rest, found in outcomes(point, of, indices, _extended(point, start, draw, result)):
            yield None if weight is None or rest is None else weight * rest, found


def expectation(point: Valuation, term: terms.Expectation, indices: Indices) -> Matrix:
    if any(x.random and x in point.values for x in term.free):
        raise Undefined  # It has been given one value, which says nothing of the other outcomes.
    if any(x.random and x in term.free for x, _, _ in point.nudges):
        raise Undefined
    degree = degree_in_chance(point, term.body, indices)
    known = [point.value(x, indices) for x in term.given]
    start, compared = _held(point, term.given, indices)
    if not compared:
        return _mean(point, lambda at: point.value(term.body, at), indices, start, degree)
    rows, columns = point.extent(term.shape)

    def part(at: Indices) -> Matrix:
        """The body where the given terms are as known, and below it a row of ones."""
        values = [point.value(term.given[k], at) for k in compared]
        if functions.are_equal(point, values, [known[k] for k in compared]):
            return [*point.value(term.body, at), [UNIT] * columns]
        return [[ZERO] * columns] * (rows + 1)

    *total, (mass, *_) = _mean(point, part, indices, start, degree)
    return matrices.scale(reciprocal(mass), total)


def _held(
    point: Valuation, given: Sequence[Term], indices: Indices
) -> tuple[SamplePoint, list[int]]:
    """The draws from infinite laws that the given terms reveal, and the places of the others."""
    names: set[Hashable] = set()
    compared = []
    for place, term in enumerate(given):
        if not term.random:
            continue
        if not degree_in_chance(point, term, indices):
            compared.append(place)
            continue
        recipe = point.model.recipes.get(owner_in_model(term))
        inputs = (*recipe.parts, *terms.children(term)) if recipe and recipe.law else None
        if inputs is None or any(x.random for x in inputs):
            raise Undefined
        names |= outcome_in(next(outcomes(point, [term], indices, _NOTHING_DRAWN))[1]).infinite
    draws = outcome_in(indices).draws
    held = SamplePoint({name: draws[name] for name in names}, frozenset(names))
    return held if names else _NOTHING_DRAWN, compared


def _mean(
    point: Valuation,
    function: Callable[[Indices], Matrix],
    indices: Indices,
    outcome: SamplePoint,
    degree: float,
) -> Matrix:
    draw = _attempt(point, function, _at(indices, outcome))
    if not isinstance(draw, Undrawn):
        return draw

    def given(result: Real) -> Matrix:
        return _mean(point, function, indices, _extended(point, outcome, draw, result), degree)

    if isinstance(draw.law, InfiniteLaw):
        return draw.law.mean_of(point, given, degree)
    return weighted((weight, given(k)) for k, (weight, _) in enumerate(draw.law))


def are_independent(point: Valuation, of: Sequence[Term], indices: Indices) -> bool:
    """Mutually. False means "not shown"."""
    seen: set[Hashable] = set()
    for term in of:
        draws = {
            name for _, at in outcomes(point, [term], indices) for name in outcome_in(at).draws
        }
        if not seen.isdisjoint(draws):
            return _factorise(point, of, indices)
        seen |= draws
    return True


def _factorise(point: Valuation, of: Sequence[Term], indices: Indices) -> bool:
    joint: dict[tuple[Any, ...], Real] = {}
    margins: list[dict[Hashable, Real]] = [{} for _ in of]
    for weight, at in outcomes(point, of, indices):
        values = tuple(tuple(map(plain, entries(point.value(term, at)))) for term in of)
        if any(type(x) is not fmpq for x in (weight, *sum(values, ()))):
            return False
        joint[values] = joint.get(values, ZERO) + weight
        for margin, value in zip(margins, values, strict=True):
            margin[value] = margin.get(value, ZERO) + weight
    for values, weight in joint.items():
        for margin, value in zip(margins, values, strict=True):
            weight /= margin[value]
        if weight != 1:
            return False
    return True
