"""Where in a failing equation its one slip may lie.

A slip in one term leaves a gap that moves only with that term's symbols, and a slip in one factor
leaves such a ratio.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from flint import fmpq

from derivations.evaluator import Point, Real, matrices
from derivations.evaluator.reals import sign
from derivations.prover.probing import Probe
from derivations.prover.sites import Site
from derivations.terms import SCALAR, Relation, Symbol

_NUDGE = fmpq(7, 8)


class Trail(NamedTuple):
    """The symbols that certainly move the gap between the sides, and their ratio."""

    of_gap: frozenset[Symbol] = frozenset()
    of_ratio: frozenset[Symbol] = frozenset()

    def leads_to(self, site: Site) -> bool:
        summand, factor = site.summand or site.term, site.factor or site.term
        return self.of_gap <= summand.free and self.of_ratio <= factor.free


def trail(claim: Relation, probe: Probe) -> Trail:
    """At the probe's first point, of the symbols that its hypotheses leave free."""
    point, guarded = probe.found[0], probe.finder.guarded
    if not (before := guarded(partial(_sides, point, claim))):
        return Trail()
    tied = frozenset().union(*(each.free for each in probe.problem.given))
    of_gap, of_ratio = set(), set()
    for x in probe.problem.symbols:
        if x in claim.free and x not in tied and x in point.values:
            moved = point.moved({x: matrices.each(lambda v: v * _NUDGE, point.values[x])})
            if after := guarded(partial(_sides, moved, claim)):
                (left, right), (new_left, new_right) = before, after
                if sign(left - right - new_left + new_right):
                    of_gap.add(x)
                if claim.left.shape == SCALAR and sign(left * new_right - right * new_left):
                    of_ratio.add(x)
    return Trail(frozenset(of_gap), frozenset(of_ratio))


def _sides(point: Point, claim: Relation) -> tuple[Real, Real] | None:
    """Their first entries."""
    for at in point.assignments(claim):
        return point.value(claim.left, at)[0][0], point.value(claim.right, at)[0][0]
    return None
