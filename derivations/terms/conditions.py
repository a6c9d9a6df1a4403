"""What must hold for a statement to be defined, read off its written form."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from derivations.terms.building import relate, size_term
from derivations.terms.rewriting import fresh_index, substitute
from derivations.terms.sizes import NONE, ONE, SCALAR, SMALL, Size
from derivations.terms.statements import Property, Sign, Statement
from derivations.terms.tree import (
    Add,
    Apply,
    At,
    Binder,
    Constant,
    Derivative,
    Determinant,
    Dimension,
    Div,
    Entry,
    Index,
    Mul,
    Named,
    Neg,
    Norm,
    Power,
    Product,
    Symbol,
    Term,
    children,
    constant_value,
    map_children,
    position,
)

Moving = frozenset[Symbol]
"""The symbols that an enclosing derivative varies."""


def conditions(*statements: Statement) -> tuple[Statement, ...]:
    """Inner ones first. An index that was bound is left free, and so means "for each"."""
    terms = (term for statement in statements for term in statement.terms)
    return tuple(dict.fromkeys(found for term in terms for found in _within(term, frozenset())))


def squared_size(term: Power) -> tuple[Term, int] | None:
    """(v, k) for ‖v‖²ᵏ or |v|²ᵏ, which is a polynomial and has no kink."""
    base, exponent = term.base, constant_value(term.exponent)
    while isinstance(base, Named):
        base = base.value
    if exponent is None or exponent <= 0 or exponent % 2 or base.shape != SCALAR:
        return None
    if isinstance(base, Norm) or (isinstance(base, Apply) and base.function == "abs"):
        return base.argument, int(exponent / 2)
    return None


def is_whole(term: Term) -> bool:
    """Whether it is a whole number by its form."""
    if isinstance(term, Add | Neg | Mul):
        return all(map(is_whole, children(term)))
    return position(term) is not None


@lru_cache(maxsize=4096)
def _within(term: Term, moving: Moving) -> tuple[Statement, ...]:
    found: list[Statement] = []
    inner = children(term)
    if isinstance(term, Named):
        inner = (term.value,)
    elif isinstance(term, Derivative):
        moving |= {term.symbol}
    elif isinstance(term, Power) and (squared := squared_size(term)):
        inner = (squared[0],)
    elif isinstance(term, At):
        values: dict[Term, Term] = dict(term.values)
        inner = tuple(values.values())
        carried = moving | {symbol for symbol, value in term.values if value.free & moving}
        for condition in _within(_apart(term.body, inner), carried):
            found.append(condition.map(lambda side: substitute(side, values)))
    below = [condition for child in inner for condition in _within(child, moving)]
    return tuple(dict.fromkeys([*below, *found, *_own(term, moving)]))


def _apart(term: Term, others: tuple[Term, ...]) -> Term:
    """The term with no bound index that is free in the others, since conditions set it free."""
    if isinstance(term, Binder) and any(term.index in other.free for other in others):
        index = fresh_index(term.index, term, *others)
        term = type(term)(index, substitute(term.body, {term.index: index}))
    return map_children(term, lambda child: _apart(child, others))


def _own(term: Term, moving: Moving) -> Iterator[Statement]:
    def varies(part: Term) -> bool:
        return bool(part.free & moving)

    match term:
        case Div(_, denominator):
            yield from _each(denominator, "!=")
        case Apply("log", argument):
            yield from _each(argument, ">")
        case Apply("sqrt", argument):
            yield from _each(argument, ">" if varies(argument) else ">=")
        case Apply("abs", argument) | Product(_, argument) if varies(argument):
            yield from _each(argument, "!=")
        case Norm(argument) if varies(argument):
            yield relate(argument, "!=", 0)
        case Determinant(argument) if varies(argument) and not SMALL.at_least(argument.shape[0]):
            yield Property(argument, "invertible")
        case Power(base, exponent):
            yield from _of_power(base, exponent, varies(base))
        case Entry(matrix, row, column):
            for subscript, size in zip((row, column), matrix.shape, strict=True):
                if subscript is not None:
                    yield from _in_range(subscript, size)


def _of_power(base: Term, exponent: Term, varies: bool) -> Iterator[Statement]:
    value = constant_value(exponent)
    if value is not None and value.denominator == 1:
        if value < 0:
            yield from _each(base, "!=") if base.shape == SCALAR else [Property(base, "invertible")]
    elif base.shape != SCALAR:
        yield Property(base, "positive definite")
    elif is_whole(exponent):
        index, shift = position(exponent) or (None, Size(-1))
        least = shift.plus(index.first) if index else shift
        if varies or min(least.constant, *dict(least.parts).values(), 0) < 0:
            yield from _each(base, "!=")
    else:
        yield from _each(base, ">=" if value is not None and value > 0 and not varies else ">")


def _each(term: Term, sign: Sign) -> Iterator[Statement]:
    """Each entry compared with zero, unless that goes without saying."""
    value = constant_value(term)
    if isinstance(term, Dimension | Constant) or (value and (value > 0 or sign == "!=")):
        return
    if sign == "!=" and term.shape != SCALAR:
        yield relate(abs(term), ">", 0)
    else:
        yield relate(term, sign, 0)


def _in_range(subscript: Term, size: Size) -> Iterator[Statement]:
    index, shift = position(subscript) or (None, NONE)
    lowest, highest = (index.first, index.last) if isinstance(index, Index) else (NONE, NONE)
    for small, large in ((ONE, lowest.plus(shift)), (highest.plus(shift), size)):
        if not large.at_least(small):
            yield relate(size_term(small), "<=", size_term(large))
