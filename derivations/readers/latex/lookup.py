"""From a written name to its term: declared, defined, an entry of one of those, or guessed."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.readers.latex import guessing, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.attempt import Attempt
from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    Scripts,
    index_places,
    marks_an_estimate,
    places,
)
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
    attempt: Attempt, name: Name, called: bool
) -> Iterator[tuple[Meaning, dict[Term, Term]]]:
    """The meanings that the name may have here, each with the values of its indices."""
    for meaning, slots in attempt.scope.matching(name):
        if called == (meaning.parameters is not None):
            before = dict(attempt.free_indices)
            values = {
                index: subscripts.subscript(attempt, slot, index.last, index.first)
                for index, slot in zip(meaning.indices, slots, strict=True)
            }
            if None in values.values():
                attempt.free_indices = before
            else:
                yield meaning, {index: value for index, value in values.items() if value}


def used(attempt: Attempt, meaning: Meaning, values: dict[Term, Term]) -> Term:
    attempt.scope.in_use.add(meaning)
    attempt.doubt(*meaning.doubts)
    attempt.guesses |= meaning.guesses
    return substitute(meaning.value, values)


def _known(attempt: Attempt, name: Name) -> Term | None:
    if name in attempt.parameters:
        return attempt.parameters[name]
    if not name.base.marks and (
        index := (attempt.scope.local_indices | attempt.indices).get(str(name))
    ):
        return index
    for called in (False, True):
        for meaning, values in instances(attempt, name, called):
            scripted = {
                node.text for _, script in name.scripts for inner in walk(script) for node in inner
            }
            if not meaning.indices and (summed := sorted(scripted & set(attempt.indices))):
                advice = rf"put `let {summed[0]} \in \{{1, \dots, n\}}` before it"
                raise Unread(f"`{name}` was introduced as one name, with no index: {advice}")
            return used(attempt, meaning, values)
    return None


def is_defined(attempt: Attempt, name: Name) -> bool:
    whole = Name(name.base)
    return attempt.scope.plain(whole) is not None or attempt.scope.look_ahead(whole)


def _look_up(attempt: Attempt, name: Name) -> tuple[Term, Scripts]:
    for part, rest in name.readings():
        term = _known(attempt, part)
        if term is None and attempt.scope.look_ahead(part):
            term = _known(attempt, part)
        term = term or _implied(attempt, part)
        if term and (found := _with_subscripts(attempt, term, rest, name)):
            return found
    if not name.base.marks and (index := attempt.free_indices.get(str(name.readings()[-1][0]))):
        if not name.script("_"):
            return index, name.scripts
    return guessing.constant(attempt, name) or guessing.guess(attempt, name)


def _with_subscripts(
    attempt: Attempt, term: Term, rest: Scripts, name: Name
) -> tuple[Term, Scripts] | None:
    below = next((script for sign, script in rest[:1] if sign == "_"), None)
    if term.shape == SCALAR:
        return None if below else (term, rest)
    picks = places(below) if below else []
    rest = rest[1:] if below else rest
    if rest and rest[0][0] == "^" and (above := index_places(*rest[0])):
        # X⁽⁻¹⁾ is a power, and θ⁽⁰⁾ an iterate, whose meaning only the author knows.
        if all(subscripts.is_index(attempt, place) for place in above):
            picks, rest = above + picks, rest[1:]
        elif above[0][:1] and above[0][0].kind != "SIGN":
            raise guessing.needs_declaration(name)
    return (subscripts.picked(attempt, term, picks, str(name)) if picks else term), rest


def _implied(attempt: Attempt, name: Name) -> Term | None:
    """What follows from the meaning of a kindred name."""
    scope, base = attempt.scope, name.base
    if not name.script("^") and base.text in v.DEVIATIONS:
        if scope.plain(name.squared()) is None:
            scope.look_ahead(name.squared())
        square = scope.plain(name.squared())
        if square and square.value.shape == SCALAR:
            return Named(str(name), Apply("sqrt", used(attempt, square, {})))
    if estimate := _estimate(attempt, name):
        return estimate
    if name.scripts:
        return None
    if base.marks[-1:] == (r"\bar",) and (
        vector := column_of(attempt, Base(base.text, base.marks[:-1]))
    ):
        return _mean(name, vector)
    return None


def _estimate(attempt: Attempt, name: Name) -> Term | None:
    """β̂, β̃ and β* have the shape of β."""
    scope, base = attempt.scope, name.base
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
    guessing.note_doubt(attempt, name, guessing.declaration(name))
    attempt.guesses.add(symbol := Symbol(str(name), estimated.value.shape))
    return symbol


def column_of(attempt: Attempt, base: Base) -> Term | None:
    """The column whose entries are written with that base."""
    scope = attempt.scope
    for spelling in (base, base.bold(), base.without(BOLD)):
        if meaning := scope.plain(Name(spelling)):
            if meaning.value.shape != SCALAR and meaning.value.shape[1] == ONE:
                return used(attempt, meaning, {})
            return None
    if stacked := _whole_of_entries(attempt, base):
        return stacked
    sizes = scope.survey.sequences.get(base, ())
    return guessing.sequence(attempt, base, sizes) if len(sizes) == 1 else None


def _whole_of_entries(attempt: Attempt, base: Base) -> Term | None:
    """The column r, where only rᵢ is defined."""
    found = [meaning for meaning in attempt.scope.of_base(base) if meaning.indices]
    if len(found) != 1 or len(found[0].indices) != 1 or len(found[0].name.scripts) != 1:
        return None
    meaning = found[0]
    if meaning.parameters or meaning.value.shape != SCALAR or meaning.indices[0].first != ONE:
        return None
    return Named(str(base), Stack(meaning.indices[0], used(attempt, meaning, {})))


def _mean(name: Name, vector: Term) -> Term:
    index = fresh_index(Index("i", vector.shape[0]), vector)
    if isinstance(vector, Named) and isinstance(vector.value, Stack):
        index, body = vector.value.index, vector.value.body
    else:
        body = Entry(vector, index, None)
    return Named(str(name), Div(Sum(index, body), size_term(vector.shape[0])))


def look_up(attempt: Attempt, name: Name) -> tuple[Term, Scripts]:
    """The term, and the scripts that are not part of the name.

    xᵢ may be an entry of a bold x, and r the column of the rᵢ.
    """
    scope, base = attempt.scope, name.base
    below = name.script("_") or name.script("^")
    sign = "_" if name.script("_") else "^"
    picks = index_places(sign, below) if below else []
    indexed = any(subscripts.is_index(attempt, place) for place in picks)
    if not scope.of_base(base) and Name(base) not in attempt.parameters:
        bold = scope.plain(Name(base.bold()))
        numbered = sign == "_" and bool(picks) and all(place[:1] for place in picks)
        if bold and (indexed or numbered) and bold.value.shape != SCALAR:
            if not any(scope.look_ahead(part) for part, _ in name.readings()):
                return _look_up(attempt, Name(base.bold(), name.scripts))
    try:
        return _look_up(attempt, name)
    except Unread:
        whole = None if name.script("_") else _whole_of_entries(attempt, base.without(BOLD))
        if whole is None or indexed:
            raise
        return whole, name.scripts
