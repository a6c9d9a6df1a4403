"""From a written name to its term: declared, defined, an entry of one of those, or guessed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext, suppress

from derivations.readers.latex import families, guesses, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.indexing import own_part
from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    Scripts,
    brackets_of,
    index_places,
    letter,
    marks_an_estimate,
    names_in,
    places,
)
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.syntax import PRIME, spell, walk
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    Call,
    Div,
    Entry,
    Index,
    Named,
    Size,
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
            if meaning.declared and isinstance(meaning.value, Call):
                continue
            values = {
                index: subscripts.subscript(state, slot, index.last, index.first)
                or families.any_index(state, meaning, index, slot)
                for index, slot in zip(meaning.indices, slots, strict=True)
            }
            if None in values.values():
                state.free_indices = before
            else:
                yield meaning, {index: value for index, value in values.items() if value}


def used(state: ReadState, meaning: Meaning, values: dict[Term, Term]) -> Term:
    meaning = state.scope.with_randomness(meaning)
    state.scope.in_use.add(meaning)
    state.note(*meaning.notes)
    state.guesses |= meaning.guesses
    return substitute(meaning.value, values)


def _known(state: ReadState, name: Name) -> Term | None:
    if name in state.parameters:
        return state.parameters[name]
    if (
        (state.indices or state.scope.local_indices)
        and not name.base.marks
        and (index := (state.scope.local_indices | state.indices).get(str(name)))
    ):
        return index
    for called in (False, True) if state.scope.of_base(name.base) else ():
        for meaning, values in instances(state, name, called):
            scripted = {
                node.text for _, script in name.scripts for inner in walk(script) for node in inner
            }
            summed = sorted(scripted & {*state.indices, *map(str, state.parameters)})
            if not meaning.indices and summed and (called is False or summed[0] in state.indices):
                if not meaning.by_directive or summed[0] not in state.indices:
                    return None
                advice = rf"put `let {summed[0]} \in \{{1, \dots, n\}}` before it"
                raise Unread(f"`{name}` was introduced as one name, with no index: {advice}")
            return used(state, meaning, values)
    return None


def is_defined(state: ReadState, name: Name) -> bool:
    whole = Name(name.base)
    return state.scope.plain(whole) is not None or state.scope.surroundings.define_ahead(whole)


def _look_up(state: ReadState, name: Name) -> tuple[Term, Scripts]:
    if guesses.is_operator(name):
        guesses.require_no_operator(state, name)
    for part, rest in name.readings():
        term = _known(state, part)
        if term is None and state.scope.surroundings.define_ahead(part):
            term = _known(state, part)
        if term is None or _is_an_example(state, part, term):
            term = _implied(state, part) or term
        if term and (found := _with_scripts(state, term, part, rest, name)):
            return found
    if not name.base.marks and not name.script("_"):
        if index := families.written_as_index(state, name.readings()[-1][0]):
            return index, name.scripts
    return guesses.constant(state, name) or _kronecker(state, name) or families.guess(state, name)


def _kronecker(state: ReadState, name: Name) -> tuple[Term, Scripts] | None:
    """δᵢⱼ, before anything else in the formula has shown how far i and j run."""
    texts = [letter(place) for place in index_places("_", name.script("_") or ())]
    if name.base != Base(r"\delta") or len(texts) != 2 or not {*texts} <= {*v.INDEX_LETTERS}:
        return None
    if any(
        subscripts.known_index(state, text or "") or subscripts.bound(state, text or "")
        for text in texts
    ):
        return None
    before = dict(state.free_indices)
    for text in texts:
        subscripts.free_index(state, text or "")
    if (found := guesses.constant(state, name)) is None:
        state.free_indices = before
    return found


def _is_an_example(state: ReadState, name: Name, term: Term) -> bool:
    """A mean that was given a number, in a chain that is about any values."""
    focus, meaning = state.scope.focus, state.scope.plain(name)
    if term.free or not (focus and meaning) or meaning.by_directive:
        return False
    others = (other for side in focus.sides for other in names_in(side))
    plain = name.base.without(r"\bar")
    return plain != name.base and any(
        other.base == plain and state.scope.key(other) != str(other) for other in others
    )


def _with_scripts(
    state: ReadState, term: Term, part: Name, rest: Scripts, name: Name
) -> tuple[Term, Scripts] | None:
    """A known part of the name with the rest of its scripts, unless they make a new name."""
    scope = state.scope
    own, left = own_part(scope.prescan, name)
    below = next((script for sign, script in rest[:1] if sign == "_"), None)
    meaning = scope.plain(part)
    is_stated = meaning is not None and meaning.by_directive
    if len(left) >= len(rest):
        return term, rest
    above = own.script("^") or ()
    if term.shape == SCALAR:
        is_power = brackets_of(above) == "(" and not subscripts.is_index(state, places(above)[0])
        is_power = is_power and (is_stated or places(above)[0][0].kind == "LETTER")
        return None if below or not (is_power or (is_stated and above == PRIME)) else (term, rest)
    if not below and above == PRIME and (is_stated or scope.shape(own) is None):
        return term, rest
    # A directive may declare the iterate θₖ beside the vector θ.
    if any(
        each.name == own and each.by_directive and each.value.shape != SCALAR
        for each in scope.of_base(own.base)
        if isinstance(each.value, Call)
    ):
        return None
    # G₁₁ is a block of a matrix of any size, and an entry of one whose size is a number.
    is_small = ONE not in term.shape and not any(size.parts for size in term.shape)
    is_entry = is_small and len(digits := spell(below or ())) == 2 and digits.isdigit()
    if not (is_stated or is_entry) and scope.shape(own) not in (None, SCALAR):
        return None
    picks = places(below) if below else []
    rest = rest[1:] if below else rest
    if rest and rest[0][0] == "^" and brackets_of(rest[0][1]) == "(":
        # X⁽⁻¹⁾ is a power, and θ⁽⁰⁾ an iterate, whose meaning only the author knows.
        indices = places(rest[0][1])
        if all(subscripts.is_index(state, place) for place in indices):
            picks, rest = indices + picks, rest[1:]
    if (len(rest) > len(left) and above != PRIME) or brackets_of(below or ()):
        if is_stated and not brackets_of(below or ()):
            raise guesses.needs_declaration(name)
        return None
    entry = families.entry(state, term, own, picks, is_stated)
    return None if entry is None else (entry, rest)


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
    if base.marks[-1:] != (r"\bar",) or base in scope.prescan.renamed:
        return None
    plain = Base(base.text, base.marks[:-1])
    # The n of x̄ₙ may say of how many values it is the mean.
    count = letter(name.script("_") or ()) if len(name.scripts) == 1 else None
    if name.scripts and not (count and scope.prescan.count_of(plain) == Size.named(count)):
        return None
    if name.scripts and (scope.of_base(plain) or state.is_bound(Name(Base(count or "")))):
        return None
    if not any(scope.of_base(each) for each in (plain, plain.bold(), plain.without(BOLD))):
        return families.mean(state, name, plain)
    vector = column_of(state, plain)
    return vector and _mean(name, vector)


def _estimate(state: ReadState, name: Name) -> Term | None:
    """β̂, β̃ and β* have the shape of β."""
    scope, base = state.scope, name.base
    if not (name.scripts or base.marks):
        return None
    is_starred = [marks_an_estimate(script) for _, script in name.scripts] == [True]
    is_marked = base.marks[-1:] in ((r"\hat",), (r"\tilde",)) and not name.scripts
    if is_starred:
        estimated = scope.plain(Name(base)) or scope.plain(Name(base.without(r"\hat")))
    elif is_marked and not scope.of_base(base):
        estimated = scope.plain(Name(Base(base.text, base.marks[:-1])))
    else:
        return None
    # A* may be a conjugate transpose, and X̃ may have a column more than X.
    if estimated is None or estimated.parameters is not None:
        return None
    if estimated.value.shape[1] != ONE and r"\hat" not in base.marks:
        return None
    if scope.shape(name) not in (None, estimated.value.shape) and not estimated.by_directive:
        return None
    guesses.note_doubt(state, name, guesses.declaration(name))
    state.guesses.add(symbol := Symbol(str(name), estimated.value.shape, scope.is_random(name)))
    scope.origins[symbol] = name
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
    return families.whole(state, base, 1)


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

    Under the same binders a name means the same all through a formula, unless a size is open.
    """
    key = name, *state.indices.items(), *state.parameters.items()
    if (found := state.looked_up.get(key)) is None:
        found = _entry_or_whole(state, name) or _look_up(state, name)
        if not (state.free_indices or state.sizes.has_unknowns):
            state.looked_up[key] = found
    return found


def _entry_or_whole(state: ReadState, name: Name) -> tuple[Term, Scripts] | None:
    """xᵢ may be an entry of a bold x, and r the column of the rᵢ."""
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
                with suppress(Unread) if not bold.by_directive else nullcontext():
                    term, whole = used(state, bold, {}), Name(base.bold())
                    if found := _with_scripts(state, term, whole, name.scripts, name):
                        return found
    is_whole = not (indexed or name.script("_") or Name(base) in state.parameters)
    has_entries = is_whole and any(each.indices for each in scope.of_base(base.without(BOLD)))
    if has_entries and not scope.plain(Name(base)) and scope.shape(Name(base)) != SCALAR:
        if column := _whole_of_entries(state, base.without(BOLD)):
            return column, name.scripts
    return None
