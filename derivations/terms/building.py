"""From Python values to terms."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from derivations.terms.errors import DerivationsError, ShapeError
from derivations.terms.sizes import ONE, SCALAR, TIMES, Size, describe
from derivations.terms.statements import Relation, Sign
from derivations.terms.tree import Add, Dimension, Div, Entry, Filled, Mul, Neg, Number, Term

# A longer float is more likely a rounded quotient than a decimal that someone typed.
_TYPED_DIGITS = 10

FOREIGN_READERS: dict[str, Callable[[object], Term]] = {}
"""By package, what reads its objects. The readers are floors above, so `authoring` enters them."""


def package_of(value: object) -> str:
    # The class that `sympy.Function("f")` makes has no module.
    return next(filter(None, (kind.__module__ for kind in type(value).__mro__))).partition(".")[0]


def as_term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if type(value) is int and value >= 0:
        return _natural(value)
    if isinstance(value, bool):
        raise DerivationsError(
            f"got {value} where a term belongs: `==` compares two terms, and states no equation"
        )
    if type(value) not in (int, Fraction) and (read := FOREIGN_READERS.get(package_of(value))):
        return read(value)
    if isinstance(value, numbers.Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        size = _natural(abs(top)) if bottom == 1 else Div(_natural(abs(top)), _natural(bottom))
        return Neg(size) if top < 0 else size
    if isinstance(value, float):
        typed = f"{abs(value):.{_TYPED_DIGITS}g}"
        if not math.isfinite(value) or float(typed) != abs(value):
            raise DerivationsError(
                f"{value} is a rounded float: write it exactly, as in Fraction(1, 3) or x / 3"
            )
        return Neg(Number(Fraction(typed))) if value < 0 else Number(Fraction(typed))
    raise DerivationsError(f"expected a term or a number, not {type(value).__name__}")


@lru_cache(maxsize=256)
def _natural(value: int) -> Number:
    return Number(Fraction(value))


def add(left: object, right: object) -> Term:
    first = as_term(left)
    return Add((*(first.terms if isinstance(first, Add) else (first,)), as_term(right)))


def multiply(left: object, right: object) -> Term:
    """A product. As on paper, −2·x is −(2x)."""
    first = as_term(left)
    if isinstance(first, Neg):
        return Neg(multiply(first.argument, right))
    return Mul((*(first.factors if isinstance(first, Mul) else (first,)), as_term(right)))


def entry(matrix: Term, subscripts: object) -> Term:
    given = subscripts if isinstance(subscripts, tuple) else (subscripts,)
    places = [None if _is_colon(place) else as_term(place) for place in given]
    rows, columns = matrix.shape
    if len(places) == 2:
        return Entry(matrix, *places)
    if len(places) != 1 or (rows == ONE) == (columns == ONE):
        raise ShapeError(f"{describe(matrix.shape)} does not take {len(places)} subscript(s)")
    return Entry(matrix, places[0], None) if columns == ONE else Entry(matrix, None, places[0])


def _is_colon(subscript: object) -> bool:
    return isinstance(subscript, slice) and subscript == slice(None)


def relate(left: object, sign: Sign, right: object) -> Relation:
    """A relation, in which a bare 0 takes the shape of the other side."""

    def fit(side: Term, other: Term) -> Term:
        return Filled(0, other.shape) if side == as_term(0) and other.shape != SCALAR else side

    first, second = as_term(left), as_term(right)
    return Relation(fit(first, second), sign, fit(second, first))


def _product(name: str) -> Term:
    factors = tuple(map(Dimension, name.split(TIMES)))
    return Mul(factors) if factors[1:] else factors[0]


def size_term(size: Size) -> Term:
    """A size as a number."""
    signed: list[tuple[int, Term]] = [
        (times, _product(name) if abs(times) == 1 else abs(times) * _product(name))
        for name, times in size.parts
    ]
    if size.constant or not signed:
        signed.append((size.constant, as_term(abs(size.constant))))
    signed.sort(key=lambda part: part[0] < 0)
    parts = tuple(Neg(part) if times < 0 else part for times, part in signed)
    return parts[0] if len(parts) == 1 else Add(parts)
