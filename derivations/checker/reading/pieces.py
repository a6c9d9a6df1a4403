"""Whether a definition with limits beside it is all that there is of its name, or one piece."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from derivations.checker.reading.steps import PageStep
from derivations.readers.latex.extents import ONE_CASE, Limit, extent
from derivations.readers.latex.names import Base, names_in
from derivations.readers.latex.prescan import Prescan
from derivations.readers.latex.rows import content
from derivations.readers.latex.syntax import spell
from derivations.readers.latex.tokens import Unread

_GOES_ON_IN_WORDS = re.compile(r"(?is).{0,160}?\b(?:otherwise|elsewhere|else|outside)\b")


def limits_of(
    step: PageStep, prescan: Prescan, definitions: Mapping[Base, Sequence[PageStep]]
) -> list[Limit]:
    """Unread for a piece, such as `f(x) = 0, x < 0`."""
    assert step.head is not None
    arguments = {name for run in step.head.arguments for name in names_in(run)}
    subscripts = {name for _, run in step.head.name.scripts for name in names_in(run)}
    # The letter of a series is no index that a definition can have.
    subscripts = {x for x in subscripts if str(x) in prescan.ranges or str(x) not in prescan.bound}
    if limits := extent(step.chain, arguments, subscripts):
        letters = {name.base for name in arguments or subscripts}
        is_constant = letters.isdisjoint(name.base for name in names_in(step.body))
        is_a_tail = is_constant and (not limits[1:] or spell(step.body) == "0")
        others = definitions.get(step.head.name.base, ())
        display = step.formula.display
        goes_on = _GOES_ON_IN_WORDS.match(display.source.text, max(display.ends))
        if is_a_tail or goes_on or any(_is_another_piece(step, other) for other in others):
            raise Unread(ONE_CASE)
    return limits


def _is_another_piece(step: PageStep, other: PageStep) -> bool:
    if other.formula.heading != step.formula.heading or str(other.head) != str(step.head):
        return False
    return bool(other.chain.remarks) and _remarks(other) != _remarks(step)


def _remarks(step: PageStep) -> list[str]:
    rows = (row for each in step.chain.remarks for row in (*each.sides, each.signs))
    return [token.text for row in rows for token in content(row)]
