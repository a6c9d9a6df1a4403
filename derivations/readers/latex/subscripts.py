"""Sizes, and the subscripts that pick an entry, a row or a column."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derivations.readers.latex.names import (
    WHOLE_AXIS,
    Name,
    index_places,
    letter,
    name_of,
    names_in,
)
from derivations.readers.latex.prescan import read_size, varies
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import Run, parse_text, spell, walk
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.unify import guessed_size, is_unknown
from derivations.readers.latex.vocabulary import INDEX_LETTERS
from derivations.terms import (
    NONE,
    ONE,
    SCALAR,
    Add,
    Dimension,
    Entry,
    Index,
    Neg,
    Size,
    Term,
    describe,
    position,
    size_of,
    size_term,
)

_NO_NAME = re.compile(r"[(\[.\d]|\\(\{|frac|sqrt|l[vV]ert)")


def _meaning_of(state: ReadState, text: str) -> Term | None:
    name = name_of(parse_text(text)[0])
    assert isinstance(name, Name)
    meaning = state.scope.plain(name)
    return meaning.value if meaning else None


def bound(state: ReadState, text: str) -> Term | None:
    """What an operator round this place, or the function being defined, makes of a letter."""
    found = [term for name, term in state.parameters.items() if str(name) == text]
    return state.indices.get(text) or next(iter(found), None)


def free_index(
    state: ReadState, text: str, last: Size | None = None, first: Size = ONE
) -> Index | None:
    """One that nothing binds runs over what it indexes, or else as far as the page's sums."""
    if text not in state.free_indices and _may_be_free(state, text):
        last = last or usual_range(state, text) or guessed_range(state, text)
        state.free_indices[text] = Index(text, state.sizes.fresh("", default=last), first)
        _list_range(state, Index(text, last, first))
    return state.free_indices.get(text)


def _is_in_doubt(state: ReadState, text: str) -> bool:
    """Whether the index picks here from a sequence whose length the page leaves open."""
    scope = state.scope
    if (found := state.memo.get("doubted indices")) is None:
        names = (
            name for side in (scope.focus.sides if scope.focus else ()) for name in names_in(side)
        )
        found = state.memo["doubted indices"] = {
            letter(place)
            for name in names
            if name.scripts
            if scope.prescan.has_rival_lengths(name.base)
            or scope.prescan.has_rival_starts(name.base)
            for script in name.scripts
            for place in index_places(*script)
        }
    return text in found


def usual_range(state: ReadState, text: str) -> Size | None:
    """How far the index runs in the sums that say so, unless those may stop short."""
    prescan = state.scope.prescan
    last = prescan.ranges.get(text)
    return None if last is None or last in prescan.parts or _is_in_doubt(state, text) else last


def guessed_range(state: ReadState, text: str) -> Size:
    """How far an index with no limits runs: as far as the others that pick from the same family."""
    scope, survey = state.scope, state.scope.survey
    fellows, ranges = survey.fellows.get(text, {text}), scope.prescan.ranges
    if _is_in_doubt(state, text):
        return guessed_size("range", min(fellows))
    lengths = {ranges[each] for each in fellows if each in ranges}
    if len(lengths) == 1 and not lengths & scope.prescan.parts:
        return lengths.pop()
    fellows, lengths = fellows - ranges.keys() or {text}, set()
    for key, written in survey.letters.items():
        base, places = survey.uses[key].name.base, survey.uses[key].member.places
        axes = {k for letters in written for k, each in enumerate(letters) if each in fellows}
        for whole in (base, base.bold()) if axes else ():
            sizes = [size for size in scope.shape(Name(whole)) or () if size != ONE]
            lengths |= {sizes[k] for k in axes if len(sizes) == len(places) and sizes[k].parts}
    return lengths.pop() if len(lengths) == 1 else guessed_size("range", min(fellows))


def size(state: ReadState, run: Run) -> Size:
    written = read_size(run)
    scripted = [name for node in run for _, script in node.scripts for name in names_in(script)]
    if varies(state.scope.prescan, run) or any(map(state.is_bound, scripted)):
        raise Unread(f"`{spell(run)}` changes with its index, and so is no size")
    result = Size(written.constant)
    for text, times in written.parts:
        value = bound(state, text) or _meaning_of(state, text) or Dimension(text)
        if (known := size_of(value)) is None:
            raise Unread(f"`{text}` stands for a size here, but has another meaning")
        result = result.plus(known, times)
    return result


def known_index(state: ReadState, text: str) -> Term | None:
    found = bound(state, text) or state.scope.local_indices.get(text)
    found = found or _meaning_of(state, text) or state.free_indices.get(text)
    return found if found is not None and position(found) else None


def is_index(state: ReadState, place: Run) -> bool:
    """Whether a subscript such as `i` or `i+1` holds an index."""
    for node in place:
        text = letter((node,))
        known = known_index(state, text) if text else None
        if isinstance(known, Index) or (known is None and _may_be_free(state, text)):
            return True
    return False


def _may_be_free(state: ReadState, text: str | None) -> bool:
    prescan = state.scope.prescan
    return text not in prescan.sizes and (text in INDEX_LETTERS or text in prescan.ranges)


def subscript(state: ReadState, place: Run, last: Size, first: Size = ONE) -> Term | None:
    """The place as a whole number in that range, if it is one."""
    try:
        written = read_size(place)
    except Unread:
        return None
    last = state.sizes.size(last)
    index, offset = None, Size(written.constant)
    for text, times in written.parts:
        value = known_index(state, text)
        if value is None and bound(state, text):
            return None
        if value is None and _may_be_free(state, text) and not is_unknown(last):
            value = state.free_indices[text] = Index(text, last, first)
            _list_range(state, value)
        if value is None and text in state.scope.prescan.sizes:
            value = Dimension(text)
        if value is None:
            return None
        if (known := size_of(value)) is not None:
            offset = offset.plus(known, times)
        elif isinstance(value, Index) and index is None and times == 1:
            index = value
        else:
            return None
    if index is None:
        outside = first.at_least(offset.plus(ONE)) or offset.at_least(last.plus(ONE))
        return None if outside else size_term(offset)
    state.sizes.unify(last, index.last.plus(offset))
    last, index = (
        state.sizes.size(last),
        Index(index.name, state.sizes.size(index.last), index.first),
    )
    if not (index.first.plus(offset).at_least(first) and last.at_least(index.last.plus(offset))):
        return None
    if offset == NONE:
        return index
    back = NONE.minus(offset)
    return Add((index, Neg(size_term(back)) if back.at_least(ONE) else size_term(offset)))


def _list_range(state: ReadState, index: Index) -> None:
    """Beside a sum, it matters whether a free index is among those that are summed."""
    scope = state.scope
    sides = scope.focus.sides if scope.focus else ()
    if index.last in scope.prescan.ranges.values():
        if any(node.text == r"\sum" for side in sides for run in walk(side) for node in run):
            state.suppose(f"`{index.name}` lies between `{index.first}` and `{index.last}`")


def _is_whole_axis(place: Run) -> bool:
    return len(place) == 1 and place[0].text in WHOLE_AXIS


def pick(state: ReadState, matrix: Term, places: Sequence[Run], shown: str) -> Term:
    """The entry, row or column. `shown` is the whole as it was written."""
    rows, columns = matrix.shape
    if len(places) == 1 and len(digits := spell(places[0])) == 2 and ONE not in matrix.shape:
        places = [parse_text(digit) for digit in digits] if digits.isdigit() else places
    is_vector = matrix.shape != SCALAR and ONE in matrix.shape
    if len(places) == 1 and is_vector and not _is_whole_axis(places[0]):
        whole = parse_text(":")
        places = [places[0], whole] if columns == ONE else [whole, places[0]]
    is_name = not _NO_NAME.match(shown)
    if len(places) != 2:
        advice = f": say what it is with `define {shown} = ...`" * is_name
        raise Unread(
            f"`{shown}` puts {len(places)} subscript(s) on {describe(matrix.shape)}{advice}"
        )
    found: list[Term | None] = []
    for place, last in zip(places, (rows, columns), strict=True):
        found.append(None if _is_whole_axis(place) else subscript(state, place, last))
        if found[-1] is None and not _is_whole_axis(place):
            last, text = state.sizes.size(last), letter(place)
            ways = [f"`define {shown} = ...` if it is a name of its own"] * is_name
            ways += [rf"`let {text} \in \{{1, \dots, {last}\}}`"] if text else []
            raise Unread(
                f"in `{shown}`, `{spell(place)}` is not known to lie between 1 and {last}"
                + f": add {', or '.join(ways)}" * bool(ways)
            )
    return Entry(state.sizes.term(matrix), *found)
