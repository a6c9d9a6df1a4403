"""Σ and ∏: their range, and how far they reach."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations.readers.latex import subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.dots import Progression
from derivations.readers.latex.grammar import densities, special, variables
from derivations.readers.latex.names import Base, Name, index_places, letter, mentions, names_in
from derivations.readers.latex.nodes import Node, Run, spell, split
from derivations.readers.latex.prescan import BIG_OPERATORS
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.usage import is_event
from derivations.terms import (
    ONE,
    SCALAR,
    Domain,
    Index,
    Mul,
    Predicate,
    Product,
    Size,
    Sum,
    Symbol,
    Term,
    conditions,
    free_symbols,
    integers,
    integral,
    opaque,
    product_over,
    relate,
    size_of,
    substitute,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor, Factor

_REACHING = (*BIG_OPERATORS, *v.BINDERS)
_EQUALS = Node("MARK", "=")


@dataclass
class Range:
    """What one letter runs over: an index between sizes, or else a symbol over a domain."""

    name: Name
    variable: Index | Symbol
    domain: Domain | None = None
    parts: dict[Name, Term] = field(default_factory=dict)
    """The x and y of a sum over pairs (x, y), as functions of the pair."""


def only_index(cursor: Cursor, node: Node, body: Run) -> Index:
    (first, *others), condition = ranges(cursor, node, body)
    if others or condition or not isinstance(first.variable, Index):
        raise Unread(_advice(node))
    return first.variable


def _advice(node: Node) -> str:
    return rf"`{spell((node,))}` has no range that can be read: write it as `_{{i=1}}^{{n}}`"


def ranges(cursor: Cursor, node: Node, body: Run) -> tuple[list[Range], Run]:
    """The ranges, outermost first, and the condition that picks from them."""
    below, above = node.script("_") or (), node.script("^")
    if len(node.scripts) > bool(below) + bool(above):
        raise Unread(_advice(node))
    below, above, condition = _parted(cursor.state, below, above)
    written, *rest = split(below, "=" if above else r"\in")
    if rest[1:]:
        raise Unread(_advice(node))
    if len(written) == 1 and written[0].text == "(" and rest and not above:
        return [_over_tuples(cursor, node, written[0].arguments[0], rest[0])], condition
    if not rest and len(written) == 1 and written[0].kind == "NUMBER" and above:
        written, rest = (), [written]
    names = [variables.variable_name(part) for part in split(written, ",")]
    if len(written) == 2 and not rest and all(letter((each,)) for each in written):
        names = [variables.variable_name((each,)) for each in written]
    if not written:
        names = [Name(Base(text)) for text in _unbound(cursor.state, body)]
    found = [name for name in names if name]
    if len(set(found)) < max(len(names), 1) or (names[1:] and not written):
        raise Unread(_advice(node))
    if above:
        first = rest[0] if rest else (Node("NUMBER", "1"),)
        return [_between(cursor, name, first, above) for name in found], condition
    if rest:
        return [_over_set(cursor, name, rest[0]) for name in found], condition
    return [_over_all(cursor.state, name, body) for name in found], condition


def _parted(state: ReadState, below: Run, above: Run | None) -> tuple[Run, Run | None, Run]:
    """The part that gives the range, the upper limit, and the condition."""
    own, *condition = split(below, ":", ";", "|", r"\mid")
    if condition[1:]:
        return below, above, ()
    rest = condition[0] if condition else ()
    marks = [k for k, node in enumerate(own) if node.kind == "MARK"]
    signs = [k for k in marks if own[k].text != ","]
    if signs and (comma := next((k for k in marks if k > signs[0] and k not in signs), None)):
        more = own[comma + 1 :]
        if rest or not is_event(more):
            return below, above, ()
        own, rest, signs = own[:comma], more, [k for k in signs if k < comma]
    texts = [own[k].text for k in signs]
    if texts == ["<=", "<="] and not above:
        first, names, last = split(own, "<=")
        return (*names, _EQUALS, *first), last, rest
    if texts == ["<=", "<", "<="] and not above and not rest:
        first, pair, last = split(own, "<=")
        left, right = split(pair, "<")
        return (*left, Node("MARK", ","), *right, _EQUALS, *first), last, pair
    if texts == ["=", "!="] and above and not rest:
        raise Unread(f"`{spell(below)}` is no range that can be read")
    if len(texts) != 1 or rest or texts == [r"\in"] or (texts == ["="] and above):
        return own, above, rest
    names, other = own[: signs[0]], own[signs[0] + 1 :]
    text = letter(other)
    if texts == [">="] and not above and spell(other).isdecimal():
        if letter(names) not in state.scope.prescan.ranges:
            return (*names, _EQUALS, *other), (Node("OTHER", r"\infty"),), ()
    if letter(names) in state.indices and text and text not in state.indices:
        return other, above, own
    if text in v.INDEX_LETTERS and not _is_bound(state, text or ""):
        advice = f"in `{spell(below)}`, `{text}` needs a `let` or a sum of its own"
        if len(other) != 1 or not letter(names) or not _is_guessed(state, text or ""):
            raise Unread(advice)
        state.doubt(advice)
        if state.is_other_way(advice):
            return (*names, Node("MARK", ","), *other), above, own
    return names, above, own


def _is_guessed(state: ReadState, text: str) -> bool:
    return not any(each.by_directive for each in state.scope.of_base(Base(text)))


def _is_bound(state: ReadState, text: str) -> bool:
    is_declared = text not in state.free_indices and subscripts.known_index(state, text)
    return text in state.indices or bool(is_declared)


def _between(cursor: Cursor, name: Name, first: Run, last: Run) -> Range:
    state, text = cursor.state, str(name)
    if not any(mentions((*first, *last), each) for each in state.indices):
        try:
            sizes = [subscripts.size(state, first), subscripts.size(state, last)]
        except Unread:
            sizes = []
        is_sized = all(each in state.scope.prescan.sizes for s in sizes for each, _ in s.parts)
        is_free = any(subscripts.is_index(state, s) for n in names_in(last) for _, s in n.scripts)
        if sizes and is_sized and not is_free and letter(_run_of(name)):
            return Range(name, Index(text, sizes[1], sizes[0]))
    lower, upper = variables.limit_of(cursor, first, "-"), variables.limit_of(cursor, last, "+")
    if lower is None and upper is not None:
        raise Unread(r"a sum from `-\infty` is read only as far as `\infty`")
    sizes = [size for end in (lower, upper) if end and (size := size_of(end))]
    if len(sizes) == 2 and letter(_run_of(name)):
        return Range(name, Index(text, sizes[1], sizes[0]))
    return Range(name, Symbol(text), integers(lower, upper))


def _run_of(name: Name) -> Run:
    return () if name.base.marks else (Node("LETTER", name.base.text, scripts=name.scripts),)


def _over_set(cursor: Cursor, name: Name, run: Run) -> Range:
    if len(run) == 1 and run[0].text == r"\{" and not run[0].scripts:
        items = split(run[0].arguments[0], ",")
        numbers = [int(text) for item in items if (text := spell(item)).isdecimal()]
        has_dots = len(items) > 2 and spell(items[-2]) == r"\dots"
        listed = numbers[: len(items) - 2] if has_dots else numbers
        if listed and len(listed) == len(items) - 2 * has_dots:
            if all(b == a + 1 for a, b in pairwise(listed)):
                return _between(cursor, name, items[0], items[-1])
    symbol = variables.symbol_for(cursor.state, name, str(name) in v.INDEX_LETTERS)
    if name in names_in(run):
        raise Unread(f"the set `{spell(run)}` depends on its own variable")
    return Range(name, symbol, variables.named_domain(cursor, run, is_counted=True))


def _over_tuples(cursor: Cursor, node: Node, written: Run, run: Run) -> Range:
    names = [name for part in split(written, ",") if (name := variables.variable_name(part))]
    if len(set(names)) < len(split(written, ",")):
        raise Unread(_advice(node))
    member = Symbol(rf"\omega_{{{len(cursor.state.parameters)}}}")
    parts: dict[Name, Term] = {
        name: opaque(
            rf"\mathrm{{part}}_{{{k}}}(#1)",
            member,
            size=variables.symbol_for(cursor.state, name).shape,
        )
        for k, name in enumerate(names, 1)
    }
    domain = variables.named_domain(cursor, run, is_counted=True)
    return Range(Name(Base(r"\omega"), (("_", written),)), member, domain, parts)


def _over_all(state: ReadState, name: Name, body: Run) -> Range:
    text = str(name)
    if letter(_run_of(name)) and (last := _range(state, text, body)):
        return Range(name, Index(text, last))
    if text in v.INDEX_LETTERS:
        state.leave_open(rf"it does not show how far `{text}` runs: write `_{{{text}=1}}^{{n}}`")
    symbol = variables.symbol_for(state, name, text in v.INDEX_LETTERS)
    return Range(name, symbol, variables.all_values(name, is_counted=True))


def _unbound(state: ReadState, body: Run) -> list[str]:
    """The indices that a bare Σ may run over."""
    found = {
        letter(place)
        for name in names_in(body)
        for script in name.scripts
        for place in index_places(*script)
        if subscripts.is_index(state, place)
    }
    used = sorted(text for text in found if text and mentions(body, text))
    # In Σxᵢ Σyᵢ the second binds i again.
    return [text for text in used if text not in state.indices] or used


def _range(state: ReadState, text: str, body: Run) -> Size | None:
    """That of what the index picks from."""
    scope = state.scope
    found: set[Size] = set()
    for name in names_in(body):
        for part, _ in name.readings():
            for meaning, slots in scope.matching(part):
                pairs = zip(meaning.indices, slots, strict=True)
                found |= {index.last for index, slot in pairs if letter(slot) == text}
        whole = scope.plain(name.readings()[-1][0]) or scope.plain(Name(name.base.bold()))
        places = [letter(p) for script in reversed(name.scripts) for p in index_places(*script)]
        sizes = [size for size in whole.value.shape if size != ONE] if whole else None
        sizes = sizes if whole else list(scope.prescan.sequences.get(name.base, ()))
        if sizes and len(sizes) == len(places):
            found |= {size for size, place in zip(sizes, places, strict=True) if place == text}
    if not found and isinstance(declared := subscripts.known_index(state, text), Index):
        return declared.last
    if not found and text in scope.prescan.ranges:
        return scope.prescan.ranges[text]
    return found.pop() if len(found) == 1 else None


def big_operator(cursor: Cursor, node: Node, tight: bool) -> tuple[Term, list[Factor]]:
    """`tight` is set where it matters if a sum takes in the factors that follow it."""
    state, start = cursor.state, cursor.at
    ends = [end for end in cursor.term_ends() if end > start] or [start]
    found, condition = ranges(cursor, node, cursor.run[start : ends[0]])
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
    (own,), _ = ranges(cursor, pattern.under(r"\sum"), pattern.term)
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


def _may_be_undefined(term: Term, varied: Collection[object]) -> bool:
    """At some values of what varies. That a mean exists is only one more condition."""
    needed = conditions(relate(term, "=", term))
    return any(not isinstance(x, Predicate) and not x.free.isdisjoint(varied) for x in needed)


def _only_where(
    cursor: Cursor, condition: Run, body: Term, bound: Sequence[Term], is_sum: bool
) -> Term:
    if _may_be_undefined(body, bound):
        raise Unread("a term that the range leaves out may be undefined: mark it `skip`")
    test = special.indicator_of(cursor, condition)
    return Mul((test, body)) if is_sum else test * body + 1 - test


def _all_but(state: ReadState, index: Term, body: Term, left_out: Run) -> Term:
    assert isinstance(index, Index)
    place = subscripts.subscript(state, left_out, index.last, index.first)
    if place is None:
        raise Unread(
            rf"the sum leaves out `{spell(left_out)}`, which needs a `let` or a sum of its own"
        )
    exception = substitute(body, {index: place})
    if _may_be_undefined(exception, place.free or exception.free):
        raise Unread("the term that the sum leaves out may be undefined: mark it `skip`")
    return Sum(index, body) - exception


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
