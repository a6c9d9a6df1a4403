"""What must hold for a statement to be defined, read off its written form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from derivations.terms import tree as t
from derivations.terms.building import relate, size_term
from derivations.terms.rewriting import fresh_index, substitute
from derivations.terms.sizes import NONE, ONE, SCALAR, SMALL, Size
from derivations.terms.statements import Property, Sign, Statement
from derivations.terms.table import Table
from derivations.terms.tree import Symbol, Term, children, constant_value, map_children, position

Moving = frozenset[Symbol]
"""The symbols that an enclosing derivative varies."""


def conditions(*statements: Statement) -> tuple[Statement, ...]:
    """Inner ones first. An index that was bound is left free, and so means "for each"."""
    terms = (term for statement in statements for term in statement.terms)
    return tuple(dict.fromkeys(found for term in terms for found in _within(term, frozenset())))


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


def is_whole(term: Term) -> bool:
    """Whether it is a whole number by its form."""
    if isinstance(term, t.Add | t.Neg | t.Mul):
        return all(map(is_whole, children(term)))
    return position(term) is not None


@lru_cache(maxsize=4096)
def _within(term: Term, moving: Moving) -> tuple[Statement, ...]:
    found: list[Statement] = []
    inner = children(term)
    if isinstance(term, t.Named):
        inner = (term.value,)
    elif isinstance(term, t.Derivative):
        moving |= {term.symbol}
    elif isinstance(term, t.Power) and (squared := squared_size(term)):
        inner = (squared[0],)
    elif isinstance(term, t.At):
        values: dict[Term, Term] = dict(term.values)
        inner = tuple(values.values())
        carried = moving | {symbol for symbol, value in term.values if value.free & moving}
        for condition in _within(_apart(term.body, inner), carried):
            found.append(condition.map(lambda side: substitute(side, values)))
    below = [condition for child in inner for condition in _within(child, moving)]
    return tuple(dict.fromkeys([*below, *found, *_NODES[type(term)](term, moving)]))


def _apart(term: Term, others: tuple[Term, ...]) -> Term:
    """The term with no bound index that is free in the others, since conditions set it free."""
    if isinstance(term, t.Binder) and any(term.index in other.free for other in others):
        index = fresh_index(term.index, term, *others)
        term = type(term)(index, substitute(term.body, {term.index: index}))
    return map_children(term, lambda child: _apart(child, others))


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
        "exp": lambda argument, varies: (),
        "log": lambda argument, varies: _each(argument, ">"),
        "sqrt": lambda argument, varies: _each(argument, ">" if varies else ">="),
        "abs": lambda argument, varies: _each(argument, "!=") if varies else (),
        "arctan": lambda argument, varies: (),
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
    },
)
