"""Per cent, degrees and bits: the units that are pure numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.readers.latex.nodes import Node, walk
from derivations.readers.latex.reading import ReadState
from derivations.terms import Constant, Named, Term

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor


def in_units(cursor: Cursor, term: Term, following: Node) -> Term:
    """With the unit after it taken, if there is one."""
    state = cursor.state
    if following.scripts or term.free:
        return term
    after = cursor.peek(1)
    if following.text == r"\%" and (after is None or after.kind in ("SIGN", "TIMES")):
        cursor.take()
        state.doubt(r"a factor 100 may only turn a share into a percentage: write `100\%`")
        return term / 100
    if following.kind == "WORD" and following.text in ("bit", "bits"):
        if not state.scope.is_word(following.text):
            cursor.take()
            if _stands_in_the_chain(state, r"\log"):
                state.doubt(r"the logarithms of bits may be to base 2: write `\log_2`")
    return term


def in_degrees(state: ReadState, number: Term) -> Term:
    state.doubt(r"`^\circ` is read as an angle, which is then in radians")
    return Named(r"#1^{\circ}", number * Constant("pi") / 180, (number,))


def _stands_in_the_chain(state: ReadState, text: str) -> bool:
    sides = state.scope.focus.sides if state.scope.focus else ()
    return any(
        n.text == text and not n.scripts for side in sides for run in walk(side) for n in run
    )
