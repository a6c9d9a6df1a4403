"""The values of unknown functions: tables, smooth forms, and what hypotheses define."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, combinations_with_replacement
from operator import add, mul

from flint import fmpq

from derivations import terms
from derivations.evaluator import reals
from derivations.evaluator.degrees import FUNCTION_DEGREE
from derivations.evaluator.growth import Growth
from derivations.evaluator.matrices import Matrix, entries
from derivations.evaluator.model import Cell, Form, Recipe
from derivations.evaluator.quadrature import weighted
from derivations.evaluator.reals import UNIT, ZERO, Real, Undefined, difference, plain, sign
from derivations.evaluator.valuation import OUTCOME, Indices, Valuation

_GRID = 2**64
_PART, _WHOLE = 378_193, 1_000_003
_OFFSET = fmpq(_PART, _WHOLE)
"""So that no simple number lies on the border between two keys."""
_FEW = 4


def key_of(point: Valuation, arguments: Sequence[Matrix]) -> Hashable:
    """Equal arguments have equal keys, even as balls. So do those that are very close."""
    key = tuple([tuple(map(_rounded, chain(*argument))) for argument in arguments])
    point.spend(2 * sum(map(len, key)))
    point.model.arguments.setdefault(key, [*arguments])
    return key


def _rounded(x: Real) -> int:
    if type(x := plain(x)) is fmpq:
        top, bottom = int(x.p), int(x.q)
        return (top * _GRID * _WHOLE + _PART * bottom) // (bottom * _WHOLE)
    if type(x) is Growth:
        raise Undefined
    place = (x * _GRID + _OFFSET).floor()
    if place.abs_upper() > _GRID**4 or (place := place.unique_fmpz()) is None:
        raise Undefined
    return int(place)


def are_equal(point: Valuation, left: Sequence[Matrix], right: Sequence[Matrix]) -> bool:
    """Balls that overlap are taken as equal, and the point is then not rigorous."""
    xs, ys = ([x for matrix in side for x in entries(matrix)] for side in (left, right))
    if len(xs) != len(ys):
        return False
    point.spend(len(xs))
    signs = [sign(difference(plain(x), plain(y))) for x, y in zip(xs, ys, strict=True)]
    if any(signs):
        return False
    point.reliance.stand_ins |= None in signs
    return True


def value_of(
    point: Valuation, function: terms.Unknown, arguments: Sequence[Matrix], outcome: int = 0
) -> Matrix:
    form = point.model.forms.get(function)
    if form is None:
        return point.cell(Cell(function, key_of(point, arguments), outcome), function.size)
    xs = [x for argument in arguments for x in entries(argument)]
    parts = [
        (weight, point.cell(Cell(function, (len(xs), which), outcome), function.size))
        for which, weight in _basis(form, xs)
    ]
    point.spend(len(parts) * (4 + len(entries(parts[0][1]))))
    return weighted(parts)


def _basis(form: Form, xs: list[Real]) -> Iterator[tuple[tuple[int, ...], Real]]:
    """A monomial goes by the places of its factors. Other forms have the parts () and (0,)."""
    if form == "polynomial":
        for which in _monomials(len(xs)):
            yield which, reduce(mul, [xs[k] for k in which], UNIT)
        return
    squares = reduce(add, [reals.power(x, fmpq(2)) for x in xs], ZERO)
    if form == "even":
        yield from [((), UNIT), ((0,), squares)]
    elif form == "blend":
        near = reals.reciprocal(squares + UNIT)
        yield from [((), near), ((0,), UNIT - near)]
    else:
        yield (), reals.exp(-squares)


@lru_cache(maxsize=64)
def _monomials(count: int) -> list[tuple[int, ...]]:
    if count <= _FEW:
        degrees = range(1 + (FUNCTION_DEGREE if count == 1 else 2))
        return [x for k in degrees for x in combinations_with_replacement(range(count), k)]
    return [(), *(x for k in range(count) for x in [(k,), (k, k), *([(k - 1, k)] if k else [])])]


def matched(
    point: Valuation, recipe: Recipe, arguments: Sequence[Matrix], indices: Indices
) -> list[Matrix] | None:
    """The parts of the recipe, or None if it says nothing of these arguments.

    They are evaluated at the point itself: what binds or varies a symbol round a call cannot
    reach into the function.
    """
    pattern = recipe.pattern
    slots = pattern.arguments if isinstance(pattern, terms.Call) else ()
    if isinstance(pattern, terms.Entry) and pattern.row:
        slots = (pattern.row,)
    if len(slots) != len(arguments):
        return None
    root, values = point.root, {}
    inner = [pair for pair in indices if pair[0] is OUTCOME]
    for slot, argument in zip(slots, arguments, strict=True):
        if root.extent(slot.shape) != (len(argument), len(argument[0])):
            return None
        if isinstance(slot, terms.Index):
            places = (k for k in root.span(slot) if are_equal(point, [argument], [[[fmpq(k)]]]))
            if (place := next(places, None)) is None:
                return None
            inner.append((slot, place))
        elif isinstance(slot, terms.Variable):
            values[slot] = argument
        elif not are_equal(point, [argument], [root.value(slot)]):
            return None
    if values:
        root = root.moved(values)
        root.level = point.level
    return [root.value(part, tuple(inner)) for part in recipe.parts]
