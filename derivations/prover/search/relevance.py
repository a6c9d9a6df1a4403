"""Which hypotheses may bear on a claim."""

from __future__ import annotations

from collections.abc import Sequence

from derivations import terms as t
from derivations.terms import Statement

_MOST_PREMISES = 24


def relevant(
    claim: Statement, hypotheses: Sequence[Statement], most: int = _MOST_PREMISES
) -> list[Statement]:
    """Those about sizes alone, and the nearest of those linked to it, in the order given.

    Of two that are as near, the one that brings in less is preferred, and then the later.
    """
    links = {h: _links(h) for h in hypotheses}
    reached = _links(claim)
    chosen = {h for h in links if not links[h]}
    room = most
    while room:
        near = [h for h in reversed(links) if h not in chosen and links[h] & reached]
        if not near:
            break
        near = sorted(near, key=lambda h: len(links[h] - reached))[:room]
        chosen.update(near)
        reached.update(*map(links.__getitem__, near))
        room -= len(near)
    return [h for h in links if h in chosen]


def gives_a_free_value(claim: Statement, premises: Sequence[Statement]) -> bool:
    """Whether one side is an unknown of which neither the other side nor a premise speaks."""
    if not isinstance(claim, t.Relation):
        return False
    for side, other in (claim.terms, claim.terms[::-1]):
        whole = side.matrix if isinstance(side, t.Entry) else side
        name = whole.function if isinstance(whole, t.Call) else whole
        if isinstance(name, t.Symbol | t.Unknown):
            if not any(name in each.free for each in (other, *premises)):
                return True
    return False


def _links(statement: Statement) -> set[t.Free]:
    return {x for x in statement.free if isinstance(x, t.Symbol | t.Unknown)}
