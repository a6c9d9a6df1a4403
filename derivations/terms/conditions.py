"""What must hold for a statement to be defined, read off its written form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import Any, TypeGuard

from derivations.terms import tree as t
from derivations.terms.binding import LIMITS
from derivations.terms.building import relate, size_term
from derivations.terms.digest import structure
from derivations.terms.distributions import LAWS
from derivations.terms.rewriting import (
    free_variables,
    fresh_index,
    fresh_symbol,
    opened,
    substitute,
)
from derivations.terms.sharing import kept
from derivations.terms.sizes import NONE, ONE, SCALAR, SMALL, Size
from derivations.terms.statements import Predicate, Property, Sign, Statement
from derivations.terms.table import Table
from derivations.terms.term import map_children
from derivations.terms.tree import Symbol, Term, children, constant_value, position

Moving = frozenset[Symbol | t.Unknown]
"""The symbols that an enclosing derivative varies."""


class _Reach(IntEnum):
    """How far terms are given values."""

    KERNEL = 0
    ORDINARY = 1
    ACROSS_KINKS = 2


def conditions(*statements: Statement) -> tuple[Statement, ...]:
    """Inner ones first. An index that was bound is left free, and so means "for each"."""
    return tuple(dict.fromkeys(chain.from_iterable(map(_of_statement, statements))))


def ordinary_conditions(*statements: Statement) -> tuple[Statement, ...]:
    """Without those that only the kernel needs, because it goes through logarithms."""
    return tuple(dict.fromkeys(x for each in statements for x in _needs(each, _Reach.ORDINARY)))


def conditions_across_kinks(*statements: Statement) -> tuple[Statement, ...]:
    """Also without those that keep each part of what is differentiated off its kink."""
    return tuple(dict.fromkeys(x for each in statements for x in _needs(each, _Reach.ACROSS_KINKS)))


@kept
def _of_statement(statement: Statement) -> tuple[Statement, ...]:
    return _needs(statement, _Reach.KERNEL)


def _needs(statement: Statement, reach: _Reach) -> tuple[Statement, ...]:
    found = [each for term in statement.terms for each in _within(term, frozenset(), reach)]
    if isinstance(statement, Predicate) and statement.name in LAWS:
        found += filter(_is_telling, LAWS[statement.name].ranges(*statement.terms[1:]))
    return tuple(found)


@kept
def squared_size(term: t.Power) -> tuple[Term, int] | None:
    """(v, k) for ‖v‖²ᵏ or |v|²ᵏ, which is a polynomial and has no kink."""
    base, exponent = term.base, constant_value(term.exponent)
    while isinstance(base, t.Named):
        base = base.value
    if exponent is None or exponent <= 0 or exponent % 2 or base.shape != SCALAR:
        return None
    if isinstance(base, t.Norm) or (isinstance(base, t.Apply) and base.function == "abs"):
        return base.argument, int(exponent / 2)
    return None


def is_a_kink(term: Term) -> TypeGuard[t.Apply]:
    """An absolute value or a step, of which each maximum, indicator and case is made."""
    return isinstance(term, t.Apply) and term.function in ("abs", "step")


def is_whole(term: Term) -> bool:
    """Whether it is a whole number by its form."""
    if isinstance(term, t.Add | t.Neg | t.Mul):
        return all(map(is_whole, children(term)))
    if isinstance(term, t.Variable):
        return term.domain.kind == "integers"
    return position(term) is not None


@lru_cache(maxsize=4096)
def _within(term: Term, moving: Moving, reach: _Reach) -> tuple[Statement, ...]:
    found: list[Statement] = []
    inner = children(term)
    if isinstance(term, t.Named):
        inner = term.parts if term.is_total else (term.value,)
        if term.is_total and term.free & moving:
            regular = (x for x in _within(term.value, moving, reach) if isinstance(x, Predicate))
            found += [x for x in regular if x.name != "converges"]
    elif isinstance(term, t.Scoped):
        point, bodies = opened(term)
        inner = (point, *bodies)
        inside = [each for body in bodies for each in _within(body, moving, reach)]
        found += _not_empty(point, inside)
    elif isinstance(term, t.Derivative):
        moving |= {term.symbol}
    elif isinstance(term, t.Power) and (squared := squared_size(term)):
        inner = (squared[0],)
    elif isinstance(term, t.At):
        values: dict[Term, Term] = dict(term.values)
        inner = tuple(values.values())
        carried = moving | {symbol for symbol, value in term.values if value.free & moving}
        for condition in _within(_apart(term.body, inner), carried, reach):
            found.append(condition.map(lambda side: substitute(side, values)))
    below = [condition for child in inner for condition in _within(child, moving, reach)]
    if reach is _Reach.ACROSS_KINKS and isinstance(term, t.Apply | t.Norm | t.Power):
        moving = frozenset()
    is_spared = reach >= _Reach.ORDINARY and _is_by_logarithms(term)
    own = () if is_spared else _NODES[type(term)](term, moving)
    return tuple(dict.fromkeys([*below, *found, *own]))


def _is_by_logarithms(term: Term) -> bool:
    if isinstance(term, t.Power):
        return constant_value(term.exponent) is None
    return isinstance(term, t.Product | t.Determinant)


def _not_empty(point: t.Variable, inside: Iterable[Statement]) -> Iterator[Statement]:
    """What must hold at each point of an interval is taken to hold somewhere."""
    kind, lower, upper, *_ = point.domain
    if kind == "interval" and lower and upper and constant_value(upper - lower) is None:
        if any(point in each.free and not isinstance(each, Predicate) for each in inside):
            yield relate(upper, "!=", lower)


def _apart(term: Term, others: tuple[Term, ...]) -> Term:
    """The term with no bound index that is free in the others, since conditions set it free."""
    if isinstance(term, t.Binder) and any(term.index in other.free for other in others):
        index = fresh_index(term.index, term, *others)
        term = type(term)(index, substitute(term.body, {term.index: index}))
    if isinstance(term, t.Scoped) and (taken := free_variables(*others)):
        symbol = fresh_symbol(term.variable, *taken, *children(term)[1:])
        bodies = [substitute(body, {term.variable: symbol}) for body in term.bodies]
        term = term.over(symbol, term.domain, bodies)
    return map_children(term, lambda child: _apart(child, others))


def _is_telling(statement: Statement) -> bool:
    """Whether it fails to go without saying."""
    if isinstance(statement, Predicate):
        return statement.name != "whole" or not is_whole(statement.terms[0])
    if isinstance(statement, Property):
        return not isinstance(statement.matrix, t.Identity)
    small, large = statement.terms[:: 1 if statement.sign[0] == "<" else -1]
    if (gap := constant_value(large - small)) is not None:
        return gap < 0 or (gap == 0 and "=" not in statement.sign)
    least = NONE if "=" in statement.sign else ONE
    return not (size := t.size_of(large - small)) or not size.at_least(least)


def _of_variable(term: t.Variable, moving: Moving) -> Iterator[Statement]:
    kind, lower, upper, *_ = term.domain
    if kind == "integers":
        found: list[Statement] = [Predicate("whole", (limit,)) for limit in term.domain.terms]
        found += [relate(lower, "<=", upper)] if lower and upper else []
        yield from filter(_is_telling, found)


def _of_total(term: t.Integral | t.Expectation, moving: Moving) -> Iterator[Statement]:
    domain = term.domain if isinstance(term, t.Integral) else None
    if domain and domain.kind == "integers" and domain.lower and domain.upper:
        return
    yield Predicate("converges", (term,))
    for x in sorted(moving & term.free, key=structure):
        yield Predicate("exchange", (term, x if isinstance(x, Symbol) else t.Call(x, ())))


def _of_call(term: t.Call, moving: Moving) -> Iterator[Statement]:
    if any(argument.free & moving for argument in term.arguments):
        yield Predicate("smooth", (term,))


def _of_operator(term: t.Operator, moving: Moving) -> Iterator[Statement]:
    if term.function.name in LIMITS.values():
        yield Predicate("exists", (term,))


def _of_determinant(term: t.Determinant, moving: Moving) -> Iterator[Statement]:
    if term.free & moving and not SMALL.at_least(term.argument.shape[0]):
        yield Property(term.argument, "invertible")


def _of_entry(term: t.Entry, moving: Moving) -> Iterator[Statement]:
    for subscript, size in zip((term.row, term.column), term.matrix.shape, strict=True):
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
    if isinstance(term, t.Dimension | t.Constant) or (value and (value > 0 or sign == "!=")):
        return
    if sign == "!=" and term.shape != SCALAR:
        yield relate(abs(term), ">", 0)
    else:
        yield relate(term, sign, 0)


def _in_range(subscript: Term, size: Size) -> Iterator[Statement]:
    index, shift = position(subscript) or (None, NONE)
    lowest, highest = (index.first, index.last) if isinstance(index, t.Index) else (NONE, NONE)
    for small, large in ((ONE, lowest.plus(shift)), (highest.plus(shift), size)):
        if not large.at_least(small):
            yield relate(size_term(small), "<=", size_term(large))


_FUNCTIONS: Table[str, Callable[[Term, bool], Iterable[Statement]]] = Table(
    "the list of conditions",
    {
        ("exp", "sin", "cos", "erf", "arctan"): lambda argument, varies: (),
        "log": lambda argument, varies: _each(argument, ">"),
        ("gamma", "digamma"): lambda argument, varies: filter(_is_telling, [argument > 0]),
        "sqrt": lambda argument, varies: _each(argument, ">" if varies else ">="),
        ("abs", "step"): lambda argument, varies: _each(argument, "!=") if varies else (),
    },
)
_ALWAYS_DEFINED = (
    t.Number, t.Constant, t.Dimension, t.Symbol, t.Index, t.Named, t.Identity, t.Filled, t.Add,
    t.Neg, t.Mul, t.Hadamard, t.Transpose, t.Trace, t.Diag, t.Block, t.Sum, t.Stack, t.Derivative,
    t.At,
)  # fmt: skip
_NODES: Table[type[Term], Callable[[Any, Moving], Iterable[Statement]]] = Table(
    "the list of conditions",
    {
        _ALWAYS_DEFINED: lambda x, moving: (),
        t.Div: lambda x, moving: _each(x.denominator, "!="),
        t.Apply: lambda x, moving: _FUNCTIONS[x.function](x.argument, bool(x.free & moving)),
        t.Product: lambda x, moving: _each(x.body, "!=") if x.free & moving else (),
        t.Norm: lambda x, moving: [relate(x.argument, "!=", 0)] if x.free & moving else (),
        t.Power: lambda x, moving: _of_power(x.base, x.exponent, bool(x.base.free & moving)),
        t.Determinant: _of_determinant,
        t.Entry: _of_entry,
        t.Variable: _of_variable,
        t.Call: _of_call,
        t.Operator: _of_operator,
        (t.Integral, t.Expectation): _of_total,
    },
)
