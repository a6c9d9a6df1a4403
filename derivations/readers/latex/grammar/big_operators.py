"""Σ and ∏: their range, and how far they reach."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations.readers.latex import subscripts
from derivations.readers.latex.names import Name, index_places, letter, mentions, names_in
from derivations.readers.latex.prescan import BIG_OPERATORS
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import Node, Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import ONE, Index, Product, Size, Sum, Term, conditions, relate, substitute

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor, Factor

_BINDERS = {r"\sum": Sum, r"\prod": Product}


def limits(state: ReadState, node: Node, body: Run) -> list[Index]:
    below, above = node.script("_"), node.script("^")
    if below and not above and len(bounds := split(below, "<=")) == 3:
        below, above = (*bounds[1], Node("MARK", "="), *bounds[0]), bounds[2]
    advice = rf"`{spell((node,))}` has no range that can be read: write it as `_{{i=1}}^{{n}}`"
    names, *start = split(below or (), "=")
    letters = [letter(part) for part in split(names, ",")] if below else _unbound(state, body)
    if len(names) == 2 and not start and all(letter((each,)) for each in names):
        letters = [letter((each,)) for each in names]
    if (
        len(set(letters) - {None}) < max(len(letters), 1)
        or start[1:]
        or (letters[1:] and not below)
    ):
        raise Unread(advice)
    try:
        first = subscripts.size(state, start[0]) if start else ONE
        last = subscripts.size(state, above) if above else None
    except Unread:
        raise Unread(advice) from None
    return [
        Index(text, last or _range(state, text, body, advice), first) for text in letters if text
    ]


def _unbound(state: ReadState, body: Run) -> list[str | None]:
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
    return [*([text for text in used if text not in state.indices] or used)]


def _range(state: ReadState, text: str, body: Run, advice: str) -> Size:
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
    if len(found) != 1:
        raise Unread(advice)
    return found.pop()


def big_operator(cursor: Cursor, node: Node, tight: bool) -> tuple[Term, list[Factor]]:
    """`tight` is set where it matters if a sum takes in the factors that follow it."""
    state, start = cursor.state, cursor.at
    ends = [end for end in cursor.term_ends() if end > start] or [start]
    node, left_out = _without_exception(node)
    indices = limits(state, node, cursor.run[start : ends[0]])
    end = ends[0]
    for index in indices:
        if index.name not in state.indices:
            pairs = pairwise(ends)
            last = max((b for a, b in pairs if mentions(cursor.run[a:b], index.name)), default=end)
            advice = f"it is not clear if the sum takes in the later `{index.name}`: use brackets"
            is_declared = subscripts.known_index(state, index.name) is not None
            if last > end and not (is_declared and state.is_other_way(advice)):
                end = last
    rest: list[Factor] = []
    with state.binding({index.name: index for index in indices}):
        if end > ends[0]:
            body = cursor.terms(end)
        else:
            factors = cursor.factors()
            count = _governed(state, factors, indices, tight or node.text == r"\prod")
            body, rest = cursor.product(factors[:count]), factors[count:]
    if named := {each.latex() for each in state.guesses & body.free} & {i.name for i in indices}:
        raise Unread(
            rf"`{named.pop()}` is the index here, and a symbol in a definition: rename one"
        )
    if left_out:
        return _all_but(state, indices, body, left_out), rest
    for index in reversed(indices):
        body = _BINDERS[node.text](index, body)
    return body, rest


def _without_exception(node: Node) -> tuple[Node, Run]:
    """Σ over j ≠ k, as Σ over j and the k."""
    parts = split(node.script("_") or (), "!=")
    if node.text != r"\sum" or len(parts) != 2:
        return node, ()
    scripts = tuple((sign, parts[0] if sign == "_" else run) for sign, run in node.scripts)
    return replace(node, scripts=scripts), parts[1]


def _all_but(state: ReadState, indices: list[Index], body: Term, left_out: Run) -> Term:
    index = indices[0]
    text = letter(left_out) or ""
    is_bound = text not in state.free_indices and subscripts.known_index(state, text)
    place = (
        subscripts.subscript(state, left_out, index.last, index.first)
        if is_bound or not text
        else None
    )
    if place is None or indices[1:]:
        raise Unread(
            rf"the sum leaves out `{spell(left_out)}`, which needs a `let` or a sum of its own"
        )
    exception = substitute(body, {index: place})
    if conditions(relate(exception, "=", exception)):
        raise Unread("the term that the sum leaves out may be undefined: mark it `skip`")
    return Sum(index, body) - exception


def _governed(state: ReadState, factors: list[Factor], indices: list[Index], tight: bool) -> int:
    using = [k for k, factor in enumerate(factors) if factor.term.free & set(indices)]
    needed = using[-1] + 1 if using else 1
    others = [k for k in range(needed, len(factors)) if factors[k].node.text in BIG_OPERATORS]
    most = others[0] if others else len(factors)
    if needed < most and tight:
        shown = spell((factors[needed].node,))
        advice = f"it is not clear if `{shown}` stands under the sum or product: use brackets"
        return needed if state.is_other_way(advice) else most
    return most
