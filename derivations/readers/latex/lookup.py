"""From a written name to its term: declared, defined, an entry of one of those, or guessed."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.readers.latex import guesses, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    Scripts,
    index_places,
    marks_an_estimate,
    places,
)
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.syntax import walk
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    Div,
    Entry,
    Index,
    Named,
    Stack,
    Sum,
    Symbol,
    Term,
    fresh_index,
    size_term,
    substitute,
)


def instances(
    state: ReadState, name: Name, called: bool
) -> Iterator[tuple[Meaning, dict[Term, Term]]]:
    """The meanings that the name may have here, each with the values of its indices."""
    for meaning, slots in state.scope.matching(name):
        if called == (meaning.parameters is not None):
            before = dict(state.free_indices)
            values = {
                index: subscripts.subscript(state, slot, index.last, index.first)
                for index, slot in zip(meaning.indices, slots, strict=True)
            }
            if None in values.values():
                state.free_indices = before
            else:
                yield meaning, {index: value for index, value in values.items() if value}


def used(state: ReadState, meaning: Meaning, values: dict[Term, Term]) -> Term:
    state.scope.in_use.add(meaning)
    state.note(*meaning.notes)
    state.guesses |= meaning.guesses
    return substitute(meaning.value, values)


def _known(state: ReadState, name: Name) -> Term | None:
    if name in state.parameters:
        return state.parameters[name]
    if not name.base.marks and (
        index := (state.scope.local_indices | state.indices).get(str(name))
    ):
        return index
    for called in (False, True):
        for meaning, values in instances(state, name, called):
            scripted = {
                node.text for _, script in name.scripts for inner in walk(script) for node in inner
            }
            if not meaning.indices and (summed := sorted(scripted & set(state.indices))):
                advice = rf"put `let {summed[0]} \in \{{1, \dots, n\}}` before it"
                raise Unread(f"`{name}` was introduced as one name, with no index: {advice}")
            return used(state, meaning, values)
    return None


def is_defined(state: ReadState, name: Name) -> bool:
    whole = Name(name.base)
    return state.scope.plain(whole) is not None or state.scope.surroundings.define_ahead(whole)


def _look_up(state: ReadState, name: Name) -> tuple[Term, Scripts]:
    for part, rest in name.readings():
        term = _known(state, part)
        if term is None and state.scope.surroundings.define_ahead(part):
            term = _known(state, part)
        term = term or _implied(state, part)
        if term and (found := _with_subscripts(state, term, rest, name)):
            return found
    if not name.base.marks and (index := state.free_indices.get(str(name.readings()[-1][0]))):
        if not name.script("_"):
            return index, name.scripts
    return guesses.constant(state, name) or guesses.guess(state, name)


def _with_subscripts(
    state: ReadState, term: Term, rest: Scripts, name: Name
) -> tuple[Term, Scripts] | None:
    below = next((script for sign, script in rest[:1] if sign == "_"), None)
    if term.shape == SCALAR:
        return None if below else (term, rest)
    picks = places(below) if below else []
    rest = rest[1:] if below else rest
    if rest and rest[0][0] == "^" and (above := index_places(*rest[0])):
        # X⁽⁻¹⁾ is a power, and θ⁽⁰⁾ an iterate, whose meaning only the author knows.
        if all(subscripts.is_index(state, place) for place in above):
            picks, rest = above + picks, rest[1:]
        elif above[0][:1] and above[0][0].kind != "SIGN":
            raise guesses.needs_declaration(name)
    return (subscripts.pick(state, term, picks, str(name)) if picks else term), rest


def _implied(state: ReadState, name: Name) -> Term | None:
    """What follows from the meaning of a kindred name."""
    scope, base = state.scope, name.base
    if not name.script("^") and base.text in v.DEVIATIONS:
        if scope.plain(name.squared()) is None:
            scope.surroundings.define_ahead(name.squared())
        square = scope.plain(name.squared())
        if square and square.value.shape == SCALAR:
            return Named(str(name), Apply("sqrt", used(state, square, {})))
    if estimate := _estimate(state, name):
        return estimate
    if name.scripts:
        return None
    if base.marks[-1:] == (r"\bar",) and (
        vector := column_of(state, Base(base.text, base.marks[:-1]))
    ):
        return _mean(name, vector)
    return None


def _estimate(state: ReadState, name: Name) -> Term | None:
    """β̂, β̃ and β* have the shape of β."""
    scope, base = state.scope, name.base
    is_starred = [marks_an_estimate(script) for _, script in name.scripts] == [True]
    is_marked = base.marks[-1:] in ((r"\hat",), (r"\tilde",)) and not name.scripts
    if is_starred:
        estimated = scope.plain(Name(base)) or scope.plain(Name(base.without(r"\hat")))
    elif is_marked and not scope.of_base(base):
        estimated = scope.plain(Name(Base(base.text, base.marks[:-1])))
    else:
        return None
    # A* may be a conjugate transpose, and X̃ may have a column more than X.
    if estimated is None or estimated.parameters is not None or estimated.value.shape[1] != ONE:
        return None
    guesses.note_doubt(state, name, guesses.declaration(name))
    state.guesses.add(symbol := Symbol(str(name), estimated.value.shape))
    return symbol


def column_of(state: ReadState, base: Base) -> Term | None:
    """The column whose entries are written with that base."""
    scope = state.scope
    for spelling in (base, base.bold(), base.without(BOLD)):
        if meaning := scope.plain(Name(spelling)):
            if meaning.value.shape != SCALAR and meaning.value.shape[1] == ONE:
                return used(state, meaning, {})
            return None
    if stacked := _whole_of_entries(state, base):
        return stacked
    sizes = scope.prescan.sequences.get(base, ())
    return guesses.sequence(state, base, sizes) if len(sizes) == 1 else None


def _whole_of_entries(state: ReadState, base: Base) -> Term | None:
    """The column r, where only rᵢ is defined."""
    found = [meaning for meaning in state.scope.of_base(base) if meaning.indices]
    if len(found) != 1 or len(found[0].indices) != 1 or len(found[0].name.scripts) != 1:
        return None
    meaning = found[0]
    if meaning.parameters or meaning.value.shape != SCALAR or meaning.indices[0].first != ONE:
        return None
    return Named(str(base), Stack(meaning.indices[0], used(state, meaning, {})))


def _mean(name: Name, vector: Term) -> Term:
    index = fresh_index(Index("i", vector.shape[0]), vector)
    if isinstance(vector, Named) and isinstance(vector.value, Stack):
        index, body = vector.value.index, vector.value.body
    else:
        body = Entry(vector, index, None)
    return Named(str(name), Div(Sum(index, body), size_term(vector.shape[0])))


def look_up(state: ReadState, name: Name) -> tuple[Term, Scripts]:
    """The term, and the scripts that are not part of the name.

    xᵢ may be an entry of a bold x, and r the column of the rᵢ.
    """
    scope, base = state.scope, name.base
    below = name.script("_") or name.script("^")
    sign = "_" if name.script("_") else "^"
    picks = index_places(sign, below) if below else []
    indexed = any(subscripts.is_index(state, place) for place in picks)
    if not scope.of_base(base) and Name(base) not in state.parameters:
        bold = scope.plain(Name(base.bold()))
        numbered = sign == "_" and bool(picks) and all(place[:1] for place in picks)
        if bold and (indexed or numbered) and bold.value.shape != SCALAR:
            if not any(scope.surroundings.define_ahead(part) for part, _ in name.readings()):
                return _look_up(state, Name(base.bold(), name.scripts))
    try:
        return _look_up(state, name)
    except Unread:
        whole = None if name.script("_") else _whole_of_entries(state, base.without(BOLD))
        if whole is None or indexed:
            raise
        return whole, name.scripts
