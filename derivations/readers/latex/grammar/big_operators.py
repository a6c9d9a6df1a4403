"""Σ and ∏: how far they reach, and the terms that they make."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations.readers.latex import subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.dots import Progression
from derivations.readers.latex.grammar import densities, ranges, special, variables
from derivations.readers.latex.names import Name, letter
from derivations.readers.latex.nodes import Node, Run, spell, split
from derivations.readers.latex.prescan import BIG_OPERATORS
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Index,
    Mul,
    Predicate,
    Product,
    Sum,
    Term,
    conditions,
    free_symbols,
    integral,
    opaque,
    product_over,
    relate,
    substitute,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor, Factor
    from derivations.readers.latex.grammar.ranges import Range

_REACHING = (*BIG_OPERATORS, *v.BINDERS)


def big_operator(cursor: Cursor, node: Node, tight: bool) -> tuple[Term, list[Factor]]:
    """`tight` is set where it matters if a sum takes in the factors that follow it."""
    state, start = cursor.state, cursor.at
    ends = [end for end in cursor.term_ends() if end > start] or [start]
    first_term = cursor.run[start : ends[0]]
    # After one failure none is tried, or nested sums would take exponential time.
    if "no triangle" not in state.memo and (triangle := ranges.triangle(state, node, first_term)):
        depth = state.depth
        try:
            return _over(cursor, node, *triangle, ends, tight)
        except Unread:
            cursor.at, state.depth, state.memo["no triangle"] = start, depth, True
    return _over(cursor, node, *ranges.ranges(cursor, node, first_term), ends, tight)


def _over(
    cursor: Cursor, node: Node, found: list[Range], condition: Run, ends: list[int], tight: bool
) -> tuple[Term, list[Factor]]:
    state, start = cursor.state, cursor.at
    end = max(_reach(state, cursor.run, ends, each) for each in found)
    indices = {each.variable.name: each.variable for each in found if each.domain is None}
    symbols: dict[Name, Term] = {
        name: value
        for each in found
        if each.domain
        for name, value in (each.parts or {each.name: each.variable}).items()
    }
    counters = {
        each.variable.name: each.variable
        for each in found
        if each.domain and each.domain.has_limits
    }
    is_sum = node.text == r"\sum"
    hidden = {each.name: each.variable for each in found if each.name in state.parameters}
    with state.binding({**indices, **counters}, hidden), variables.binding(state, symbols):
        bound = [each.variable for each in found]
        body, rest = operand(cursor, end, ends[0], bound, tight or not is_sum)
        if not is_sum and body.shape != SCALAR:
            raise Unread("a product sign is read only over numbers")
        left_out = _left_out(state, found, condition) if is_sum else None
        if condition and not left_out:
            body = _only_where(cursor, condition, body, bound, is_sum)
    if named := {x.name for x in free_symbols(body) if not x.random} & set(indices):
        raise Unread(
            rf"`{named.pop()}` is the index here, and a symbol in a definition: rename one"
        )
    if left_out:
        return _all_but(state, next(iter(indices.values())), body, left_out), rest
    for each in reversed(found):
        body = _total(state, each, cursor.run[start : cursor.at], body, is_sum)
    return body, rest


def _total(state: ReadState, own: Range, run: Run, body: Term, is_sum: bool) -> Term:
    if isinstance(own.variable, Index):
        return (Sum if is_sum else Product)(own.variable, body)
    assert own.domain is not None
    symbol = variables.settled(state, own.variable)
    variables.require_bound(state, own.name, symbol, run, body)
    domain = densities.on_support(state, own.name, symbol, body, own.domain)
    return integral(symbol, body, domain) if is_sum else product_over(symbol, body, domain)


def every_item(cursor: Cursor, pattern: Progression) -> Term:
    """A term that depends on each item of a list with dots."""
    state = cursor.state
    (own,), _ = ranges.ranges(cursor, pattern.under(r"\sum"), pattern.term)
    with state.binding({own.variable.name: own.variable}):
        item = opaque(r"\mathrm{item}(#1, #2)", own.variable, cursor.read(pattern.term))
    return _total(state, own, (), item, is_sum=True)


def _reach(state: ReadState, run: Run, ends: list[int], own: Range) -> int:
    text = own.variable.name
    if text in state.indices or own.name in state.parameters:
        return ends[0]
    last = last_use(run, ends, list(own.parts) or [own.name])
    advice = f"it is not clear if the sum takes in the later `{text}`: use brackets"
    is_counter = own.domain is None or text in v.INDEX_LETTERS
    may_be_free = subscripts.known_index(state, text) is not None or not is_counter
    return ends[0] if last > ends[0] and may_be_free and state.is_other_way(advice) else last


def last_use(run: Run, ends: list[int], names: Sequence[Name]) -> int:
    """Where the last term ends in which one of the names would otherwise be free."""
    return max(
        (b for a, b in pairwise(ends) if variables.is_free_in(run[a:b], names)), default=ends[0]
    )


def operand(
    cursor: Cursor, end: int, first_end: int, bound: Sequence[Term], tight: bool
) -> tuple[Term, list[Factor]]:
    """What an operator governs, and the factors that it leaves."""
    if end > first_end:
        return cursor.terms(end), []
    factors = cursor.factors()
    count = _governed(cursor.state, factors, bound, tight)
    return cursor.product(factors[:count]), factors[count:]


def _left_out(state: ReadState, found: list[Range], condition: Run) -> Run | None:
    """The k of a sum over j ≠ k."""
    own, *other = split(condition, "!=")
    if found[1:] or found[0].domain or len(other) != 1 or letter(own) != found[0].variable.name:
        return None
    return None if any(node.kind == "MARK" for node in other[0]) else other[0]


def _require_defined(body: Term, bound: Sequence[Term], test: Term) -> None:
    """The terms that a range leaves out must be defined too, and a proof lists that.

    It is too much to ask where the test may be there to leave out those that are not.
    """
    for needed in conditions(relate(body, "=", body)):
        if isinstance(needed, Predicate) or needed.free.isdisjoint(bound):
            continue
        are_indices = all(isinstance(x, Index) or x.latex() in v.INDEX_LETTERS for x in bound)
        is_indexed = are_indices and needed.free - {*bound}
        is_of_pairs = len({*bound} & needed.free) > 1
        if not is_indexed or is_of_pairs or not needed.free.isdisjoint(test.free - {*bound}):
            raise Unread("a term that the range leaves out may be undefined: mark it `skip`")


def _only_where(
    cursor: Cursor, condition: Run, body: Term, bound: Sequence[Term], is_sum: bool
) -> Term:
    test = special.indicator_of(cursor, condition)
    _require_defined(body, bound, test)
    return Mul((test, body)) if is_sum else test * body + 1 - test


def _all_but(state: ReadState, index: Term, body: Term, left_out: Run) -> Term:
    assert isinstance(index, Index)
    place = subscripts.subscript(state, left_out, index.last, index.first)
    if place is None:
        raise Unread(
            rf"the sum leaves out `{spell(left_out)}`, which needs a `let` or a sum of its own"
        )
    _require_defined(body, [index], place)
    return Sum(index, body) - substitute(body, {index: place})


def _governed(state: ReadState, factors: list[Factor], indices: Sequence[Term], tight: bool) -> int:
    using = [k for k, factor in enumerate(factors) if factor.term.free & set(indices)]
    needed = using[-1] + 1 if using else 1
    others = [k for k in range(needed, len(factors)) if factors[k].node.text in _REACHING]
    most = others[0] if others else len(factors)
    if needed < most and tight:
        shown = spell((factors[needed].node,))
        advice = f"it is not clear if `{shown}` stands under the sum or product: use brackets"
        return needed if state.is_other_way(advice) else most
    return most
