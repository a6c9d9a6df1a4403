"""An undeclared name to its term: a symbol, an entry of one, or a member of a family."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from derivations.readers.latex import guesses, subscripts
from derivations.readers.latex.indexing import Member, member, own_part
from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    Scripts,
    index_places,
    letter,
    name_of,
    names_in,
)
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.syntax import Node, Run, parse_text, spell, walk
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.unify import is_guessed
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Call,
    Dimension,
    Entry,
    Index,
    Mul,
    Named,
    Neg,
    Shape,
    Size,
    Sum,
    Symbol,
    Term,
    Unknown,
    as_term,
    opaque,
    position,
    size_term,
    subterms,
)

_PLUS_ONE = (Node("SIGN", "+"), Node("NUMBER", "1"))
_ONE_INDEX = ("_{#1}", "^{(#1)}")


def is_member(call: Call) -> bool:
    """Whether it is xᵢ or x⁽ⁱ⁾, and no f(x)."""
    return not re.search(r"(?<!\{)\(#", call.function.name)


def _is_live(state: ReadState, name: Name) -> bool:
    """Whether it is an index or a bound variable, with which a name that bears it changes."""
    if state.is_bound(name) or state.scope.prescan.may_be_an_index(name):
        return True
    known = state.scope.plain(name)
    return str(name) in state.scope.local_indices or bool(known and isinstance(known.value, Index))


def guess(state: ReadState, name: Name) -> tuple[Term, Scripts]:
    """The term, and the scripts that act on it."""
    scope = state.scope
    own, rest = own_part(scope.prescan, name)
    written = member(scope.prescan, own, partial(_is_live, state))
    if str(own) in scope.prescan.sizes and not written.is_indexed:
        return Dimension(str(own)), rest
    guesses.require_no_operator(state, own)
    if own.base.text[0].isdigit():
        raise guesses.needs_declaration(own)
    shape = scope.shape(own) or _by_looks(own)
    kin = scope.survey.uses.get(written.label) if written.places else None
    is_member = written.is_indexed or (kin is not None and scope.shape(kin.name) == shape)
    if shape == SCALAR and written.is_plain and not _has_a_rival(state, own, written):
        matrix = whole(state, own.base, len(written.places), own if is_member else None)
        if matrix and (found := entry(state, matrix, own, written.places)):
            return found, rest
    if not is_member:
        return guesses.symbol(state, own, shape), rest
    family = Unknown(written.label, shape, scope.is_random(kin.name if kin else own))
    term = Call(family, _places(state, own, written))
    guesses.note(state, term, family, kin.name if kin and not written.is_indexed else own)
    return term, rest


def _places(state: ReadState, name: Name, written: Member) -> tuple[Term, ...]:
    """A free index runs as far as the sums over the family."""
    prescan = state.scope.prescan
    spans = [(ONE, size) for size in prescan.sequences.get(name.base, ())]
    if prescan.counts_from_zero(name.base):
        only, *others = prescan.spans[name.base]
        spans = [] if others else [span for span in only if span]
    for k, run in enumerate(written.places):
        text = letter(run)
        if not text or subscripts.bound(state, text) or subscripts.known_index(state, text):
            continue
        if len(spans) == len(written.places) and not state.scope.is_word(text):
            subscripts.free_index(state, text, spans[k][1], spans[k][0])
        elif name.base in prescan.spans and text not in (*prescan.ranges, *prescan.sizes):
            state.leave_open(
                rf"it does not show how far `{text}` runs: give it a range", is_of_values=True
            )
    return tuple(place(state, run) for run in written.places)


def _by_looks(name: Name) -> Shape:
    """For a name that the first look at the page did not see."""
    if name.base.is_capital or {BOLD, r"\vec"} & set(name.base.marks):
        raise guesses.needs_declaration(name)
    return SCALAR


def _has_a_rival(state: ReadState, name: Name, written: Member) -> bool:
    """Where the page has both xᵢ and x⁽ⁱ⁾, only the first is an entry of x."""
    below, above = (f"{name.base}{script}" for script in _ONE_INDEX)
    return written.label == above and below in state.scope.survey.families


def whole(state: ReadState, base: Base, count: int, member: Name | None = None) -> Symbol | None:
    """The undeclared vector or matrix whose entries have that base and so many subscripts."""
    scope, prescan = state.scope, state.scope.prescan
    names = [name for name in (Name(base), Name(base.bold())) if not scope.plain(name)]
    for name in sorted(names, key=lambda each: each not in state.parameters):
        shape = scope.shape(name)
        if shape and sum(size != ONE for size in shape) == count:
            if isinstance(bound := state.parameters.get(name), Symbol) and bound.shape == shape:
                return bound
            found = guesses.symbol(state, name, shape)
            is_random = member is not None and scope.is_random(member)
            return None if is_random and not found.random else found
    sizes = prescan.sequences.get(base, ()) or _by_ranges(state, base, member)
    if len(sizes) != count or count > 2 or prescan.counts_from_zero(base) or base.is_word:
        return None
    # Where the bare letter is something else, the column of the entries is the bold one.
    for name in names:
        if scope.shape(name) is None and BOLD not in base.marks:
            written = member or name_of(parse_text(f"{base}_i")[0])
            return guesses.symbol(state, name, (sizes[0], [*sizes, ONE][1]), written)
    return None


def _by_ranges(state: ReadState, base: Base, member: Name | None) -> tuple[Size, ...]:
    """Where no sum takes a letter's entries, they run as far as their indices do elsewhere."""
    scope = state.scope
    if member is None or base in scope.prescan.spans:
        return ()
    written = scope.survey.letters.get(scope.key(member), ())
    found = {tuple(scope.prescan.ranges.get(text or "") for text in each) for each in written}
    sizes = found.pop() if len(found) == 1 else ()
    is_whole = None not in sizes and scope.prescan.parts.isdisjoint(sizes)
    return tuple(size for size in sizes if size) if is_whole else ()


def entry(
    state: ReadState, matrix: Term, name: Name, places: Sequence[Run], is_stated: bool = False
) -> Term | None:
    """The entry that the name picks, or None if it is more likely a name of its own.

    With `is_stated`, a directive gave the shape, and a subscript that does not fit is a fault.
    """
    prescan, base = state.scope.prescan, name.base.without(BOLD)
    names = [each for run in places for each in names_in(run)]
    is_indexed = any(_is_live(state, each) for each in names)
    picks = places
    if not is_stated and ONE in matrix.shape and len(places) == 1:
        if prescan.counts_from_zero(base):
            state.suppose(f"the entries of `{base}` are counted from 0")
            picks = [(*places[0], *_PLUS_ONE)]
        elif not is_indexed and base in prescan.numbered_zero and base not in prescan.sequences:
            return None
    try:
        return subscripts.pick(state, matrix, picks, str(name))
    except Unread:
        is_loose = any(each in state.parameters for each in names)
        if is_stated and not is_loose:
            raise
    written = member(prescan, name, partial(_is_live, state))
    count = sum(size != ONE for size in matrix.shape)
    if not (is_indexed and written.is_plain and len(places) == count):
        return None
    state.leave_open(f"`{name}` is not known to lie within `{base}`: give its index a range")
    label = "{#1}_{#2}" if count == 1 else "{#1}_{#2,#3}"
    return opaque(label, matrix, *(place(state, run) for run in places))


def place(state: ReadState, run: Run) -> Term:
    """A subscript such as i, 2 or n − k + 1, as a number."""
    terms: list[Term] = []
    factors: list[Term] = []
    is_negative = False
    for node in (*run, Node("SIGN", "+")):
        if node.kind != "SIGN":
            factors.append(
                as_term(int(node.text)) if node.kind == "NUMBER" else _letter(state, node)
            )
            continue
        if factors:
            product = Mul(tuple(factors)) if factors[1:] else factors[0]
            terms.append(Neg(product) if is_negative else product)
            factors, is_negative = [], False
        is_negative ^= node.text == "-"
    return Add(tuple(terms)) if terms[1:] else terms[0]


def _letter(state: ReadState, node: Node) -> Term:
    scope, name = state.scope, name_of(node)
    if name is None:
        raise Unread(f"`{spell((node,))}` is no subscript that can be read")
    text, known = str(name), scope.plain(name)
    found = subscripts.bound(state, text) or scope.local_indices.get(text)
    found = found or (known.value if known and not known.parameters else None)
    if found is None and text in scope.prescan.sizes:
        return Dimension(text)
    return found or subscripts.free_index(state, text) or guess(state, name)[0]


def written_as_index(state: ReadState, name: Name) -> Index | None:
    """The k of k·xₖ is the same index in both places."""
    focus, text = state.scope.focus, str(name)
    if text in state.free_indices or not (focus and state.scope.prescan.may_be_an_index(name)):
        return state.free_indices.get(text)
    for other in (each for side in focus.sides for each in names_in(side)):
        if any(letter(run) == text for script in other.scripts for run in index_places(*script)):
            return subscripts.free_index(state, text)
    return None


def any_index(state: ReadState, meaning: Meaning, index: Index, slot: Run) -> Term | None:
    """What a definition with no range of its own, or a sum over a set, puts for an index."""
    names = names_in(slot)
    has_no_range = any(is_guessed(name) for name, _ in index.last.parts)
    is_over_a_set = len(slot) == 1 and any(name in state.parameters for name in names)
    is_simple = all(node.kind == "SIGN" or node.text.isdigit() or letter((node,)) for node in slot)
    if not (is_simple and (has_no_range or is_over_a_set)):
        return None
    if not any(_is_live(state, name) for name in names):
        return None
    picks = [part for part in subterms(meaning.value) if isinstance(part, Entry)]
    if any(own and index in own.free for part in picks for own in (part.row, part.column)):
        return None
    value = place(state, slot)
    return value if value.shape == SCALAR and (position(value) or is_over_a_set) else None


def mean(state: ReadState, name: Name, base: Base) -> Term | None:
    """x̄, where nothing declares x."""
    scope, survey = state.scope, state.scope.survey
    count, own = scope.prescan.count_of(base), scope.shape(name)
    labels = [key for script in _ONE_INDEX if (key := f"{base}{script}") in survey.families]
    if labels and base not in scope.prescan.spans and "i" not in scope.prescan.ranges:
        is_summed = ("i",) in survey.letters[labels[0]] and _has_a_sum(state)
        count = subscripts.guessed_range(state, "i") if is_summed else None
    if count and labels:
        written = name_of(parse_text(labels[0].replace("#1", "i"))[0])
        if written is None or own not in (None, scope.shape(survey.uses[labels[0]].name)):
            return None
        with state.binding({"i": (index := Index("i", count))}):
            body = guess(state, written)[0]
        if len(scope.prescan.spans.get(base, ())) != 1:
            state.leave_open(f"`{name}` is read as the mean of {count} values: `define` it")
    else:
        shape = scope.shape(Name(base))
        if not shape or shape[1] != ONE or own not in (None, SCALAR) or shape == SCALAR:
            return None
        if any(is_guessed(text) for text, _ in shape[0].parts) or (
            base in scope.prescan.spans and not count
        ):
            return None
        count, index = shape[0], Index("i", shape[0])
        body = Entry(guesses.symbol(state, Name(base), shape), index, None)
    is_named = not any(is_guessed(text) for text, _ in count.parts)
    state.suppose(f"`{name}` is the mean of {f'`{count}` values of ' * is_named}`{base}`")
    return Named(str(name), Sum(index, body) / size_term(count))


def _has_a_sum(state: ReadState) -> bool:
    sides = state.scope.focus.sides if state.scope.focus else ()
    return any(node.text == r"\sum" for side in sides for run in walk(side) for node in run)


def declared(state: ReadState, name: Name, shape: Shape, by_directive: bool) -> Meaning | None:
    """A family with any indices and members of any shape, if the name has an index."""
    scope = state.scope
    written = member(scope.prescan, name, partial(_is_live, state))
    if not written.is_indexed:
        return None
    scope.describe(name, shape=shape)
    family = Unknown(written.label, shape, scope.is_random(name))
    places = list(map(state.sizes.with_defaults, _places(state, name, written)))
    indices = tuple(each for each in places if isinstance(each, Index))
    return Meaning(name, Call(family, tuple(places)), True, by_directive, indices)
