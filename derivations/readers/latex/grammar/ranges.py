"""What the scripts of a Σ or a ∏ make it run over, and the condition that picks from that."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations.readers.latex import subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.grammar import variables
from derivations.readers.latex.names import (
    Base,
    Name,
    index_places,
    letter,
    mentions,
    name_of,
    names_in,
)
from derivations.readers.latex.nodes import Node, Run, spell, split, walk
from derivations.readers.latex.prescan import BIG_OPERATORS
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.unify import is_guessed
from derivations.readers.latex.usage import holds_arguments, is_event
from derivations.terms import (
    ONE,
    Domain,
    Index,
    Size,
    Symbol,
    Term,
    free_symbols,
    integers,
    opaque,
    size_of,
    size_term,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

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
    below, above, condition = _parted(cursor.state, below, above, body)
    written, *rest = split(below, "=" if above else r"\in")
    if rest[1:]:
        raise Unread(_advice(node))
    if rest and not above and not condition and (text := _picked(cursor.state, below, body)):
        return [_over_all(cursor.state, Name(Base(text)), (*below, *body))], below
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
    whole = [_over_all(cursor.state, name, body) for name in found]
    last = whole[0].variable.last if isinstance(whole[0].variable, Index) else None
    is_all = last and spell(condition) == f"{found[0]}<={_spelt(last)}"
    return whole, () if is_all else condition


def _spelt(size: Size) -> str:
    return spell(parse_text(size_term(size).latex()))


def triangle(state: ReadState, node: Node, body: Run) -> tuple[list[Range], Run] | None:
    """A sum of entries from or up to an outer index i, as one over the range of i with a test."""
    below, above = node.script("_") or (), node.script("^") or ()
    text, is_plain = letter(below[:1]), len(node.scripts) == 2 and below[1:2] == (_EQUALS,)
    if node.text != r"\sum" or not is_plain or text is None or text in state.indices:
        return None
    for name, outer in state.indices.items():
        if not isinstance(outer, Index) or outer.first != ONE:
            continue
        last = _spelt(outer.last)
        signs = {
            (f"{name}+1", last): ">",
            (name, last): ">=",
            ("1", f"{name}-1"): "<",
            ("1", name): "<=",
        }
        sign = signs.get((spell(below[2:]), spell(above)))
        if sign and any(mentions(each.script("_") or (), text) for each in names_in(body)):
            test = (below[0], Node("MARK", sign), *parse_text(name))
            return [Range(Name(Base(text)), Index(text, outer.last))], test
    return None


def _parted(
    state: ReadState, below: Run, above: Run | None, body: Run
) -> tuple[Run, Run | None, Run]:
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
    if text and text.rstrip("'") in v.INDEX_LETTERS and not _is_bound(state, text):
        advice = f"in `{spell(below)}`, `{text}` needs a `let` or a sum of its own"
        if len(other) != 1 or not letter(names) or not _is_guessed(state, text):
            raise Unread(advice)
        state.doubt(advice)
        is_certain = _is_over_pairs(state, own, body)
        if is_certain:
            state.suppose(f"a sum over `{spell(below)}` runs over pairs")
        if is_certain or state.is_other_way(advice):
            return (*names, Node("MARK", ","), *other), above, own
    return names, above, own


def _picked(state: ReadState, below: Run, body: Run) -> str | None:
    """In Σ_{xᵢ ∈ R} yᵢ the i may run, with yᵢ; or else only the value of xᵢ does."""
    written, values = split(below, r"\in")
    loose = [text for text in _unbound(state, written) if not _is_bound(state, text)]
    if len(loose) != 1 or (values[:1] and values[0].text == r"\{") or mentions(values, loose[0]):
        return None
    own = {name.base for name in names_in(written)}
    factors = (
        name
        for run in walk(body)
        for node, after in zip(run, (*run[1:], None), strict=False)
        if (name := name_of(node)) and not (after and after.text == "(" and holds_arguments(after))
    )
    if not any(mentions(s, loose[0]) for x in factors if x.base not in own for _, s in x.scripts):
        return None
    advice = (
        rf"`{loose[0]}` may run under the sum, or not: write `_{{{loose[0]} : {spell(below)}}}`"
    )
    state.doubt(advice)
    return None if state.is_other_way(advice) else loose[0]


def _is_over_pairs(state: ReadState, below: Run, body: Run) -> bool:
    """Under Σ_{i<j}, j stands in the terms and nowhere else in a chain that has other sums."""
    sides, text = state.scope.focus.sides if state.scope.focus else (), letter(below[-1:]) or ""
    sums = [node for side in sides for run in walk(side) for node in run if node.text == r"\sum"]
    if not mentions(body, text) or all(node.script("_") == below for node in sums):
        return False
    return not any(_stands_outside_sums(side, text) for side in sides)


def _stands_outside_sums(run: Run, text: str) -> bool:
    is_under = False
    for node in run:
        if node.text in BIG_OPERATORS:
            is_under |= any(letter((each,)) == text for each in node.script("_") or ())
        elif node.kind == "SIGN":
            is_under = False
        elif not is_under:
            inner = (*node.arguments, *(script for _, script in node.scripts))
            if letter((node,)) == text or any(_stands_outside_sums(each, text) for each in inner):
                return True
    return False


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
        if listed and list(map(spell, items[: len(items) - 2 * has_dots])) == list(
            map(str, listed)
        ):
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
    text, focus = str(name), state.scope.focus
    if letter(_run_of(name)) and (last := _range(state, text, body)):
        if last == state.scope.prescan.usage.guessed_count:
            state.suppose(f"a sum with no limits has `{last}` terms")
            state.leave_open(
                rf"it does not show how far `{text}` runs: write `_{{{text}=1}}^{{n}}`"
            )
        elif not any(map(is_guessed, dict(last.parts))) and not _is_declared(state, text, body):
            state.suppose(f"`{text}` runs up to `{last}` where no limit is written")
        return Range(name, Index(text, last))
    # A lone expression, such as a loss to solve, gets no size that its author has not named.
    is_index = (
        state.scope.nesting and letter(_run_of(name)) and text not in state.scope.prescan.sizes
    )
    is_index = is_index and _only_picks((body, *(focus.sides if focus else ())), text)
    if is_index or text in v.INDEX_LETTERS:
        state.leave_open(rf"it does not show how far `{text}` runs: write `_{{{text}=1}}^{{n}}`")
    if is_index:
        state.suppose(f"`{text}` runs over all of what it picks from")
        return Range(name, Index(text, subscripts.guessed_range(state, text)))
    _require_a_variable(state, name, body)
    symbol = variables.symbol_for(state, name, text in v.INDEX_LETTERS)
    return Range(name, symbol, variables.all_values(name, is_counted=True))


def _is_declared(state: ReadState, text: str, body: Run) -> bool:
    """Whether the page gives the index a range, or a shape to something that it picks from."""
    bases = [Base(text), *(name.base for name in names_in(body) if name.scripts)]
    meanings = (
        each for base in bases for own in (base, base.bold()) for each in state.scope.of_base(own)
    )
    return any(each.declared or each.by_directive for each in meanings)


def _require_a_variable(state: ReadState, name: Name, body: Run) -> None:
    """Under Σ_S and Σ_cells stands a set, and the letter that runs over it does not show."""
    focus, text = state.scope.focus, str(name)
    is_set = name.base.is_capital or name.base.is_word
    runs = [body] if is_set or not focus else [body, *focus.sides]
    if any(_shows(run, name) for run in runs) or not names_in(body):
        return
    meanings = (each for own in names_in(body) for each in state.scope.of_base(own.base))
    if not any(x.name == text for each in meanings for x in free_symbols(each.value)):
        raise Unread(rf"`{text}` is not in the terms: write what runs, as in `_{{s \in S}}`")


def _shows(run: Run, name: Name) -> bool:
    """Outside the range of a Σ or a ∏."""
    for node in run:
        own = name_of(node)
        if own and own.base.text.lower() == name.base.text.lower():
            if own.base.text == name.base.text or not name.base.is_capital:
                return True
        scripts = () if node.text in BIG_OPERATORS else (script for _, script in node.scripts)
        if any(_shows(inner, name) for inner in (*node.arguments, *scripts)):
            return True
    return False


def _only_picks(runs: Sequence[Run], text: str) -> bool:
    """Whether the letter stands only as a whole subscript, so that its values do not matter."""
    nodes = [node for each in runs for run in walk(each) for node in run]
    scripts = (script for node in nodes if name_of(node) for script in node.scripts)
    picks = sum(letter(place) == text for script in scripts for place in index_places(*script))
    totals = (node.script("_") or () for node in nodes if node.text in BIG_OPERATORS)
    tests = sum(
        letter((each,)) == text for run in totals for each in run if not split(run, r"\in")[1:]
    )
    return picks > 0 and picks + tests == sum(letter((node,)) == text for node in nodes)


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
    if not found:
        return subscripts.usual_range(state, text)
    return found.pop() if len(found) == 1 else None
