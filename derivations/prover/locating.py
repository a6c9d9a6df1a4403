"""Where in a failing equation its one slip may lie.

A slip in one term leaves a gap that moves only with that term's symbols, and a slip in one factor
leaves such a ratio.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq

from derivations import terms as t
from derivations.evaluator import Point, Real, matrices
from derivations.evaluator.reals import sign
from derivations.evaluator.valuation import owner_of
from derivations.prover.probing import Probe
from derivations.prover.sites import Site
from derivations.terms import Relation, Term


class Trail(NamedTuple):
    """The names that certainly move the gap between the sides, and their ratio."""

    of_gap: frozenset[t.Free] = frozenset()
    of_ratio: frozenset[t.Free] = frozenset()

    def leads_to(self, site: Site) -> bool:
        path = *site.above, site.term
        return self.of_gap <= _in_gap(path) and self.of_ratio <= _in_ratio(path)


def _in_gap(path: Sequence[Term]) -> frozenset[t.Free]:
    """What the first term's change can depend on, when the last is changed."""
    match path:
        case [t.Add() | t.Neg() | t.Sum() | t.Transpose() | t.Trace(), _, *_]:
            return _in_gap(path[1:])
        case [t.Mul(factors), inner, *_]:
            others = list(factors)
            others.remove(inner)
            return _in_gap(path[1:]).union(*(each.free for each in others))
        case [t.Div(above, below), inner, *_] if inner == above:
            return _in_gap(path[1:]) | below.free
    return path[0].free


def _in_ratio(path: Sequence[Term]) -> frozenset[t.Free]:
    """The same, of the factor by which it changes."""
    if path[1:] and all(each.shape == t.SCALAR for each in t.children(path[0])):
        match path[0]:
            case t.Mul() | t.Div() | t.Neg() | t.Apply("sqrt"):
                return _in_ratio(path[1:])
            case t.Power(base, exponent) if path[1] == base != exponent:
                return _in_ratio(path[1:]) | exponent.free
            case t.Apply("exp"):
                return _in_gap(path[1:])
    return path[0].free


def trail(claim: Relation, probe: Probe) -> Trail:
    """At the probe's first point, of the names that its hypotheses leave free."""
    point, guarded = probe.found[0], probe.finder.guarded
    if not (before := guarded(partial(_sides, point, claim))):
        return Trail()
    loose = claim.free.difference(*(each.free for each in probe.problem.given))
    listed = {**point.reliance.cells, **point.values}
    of_gap, of_ratio = set(), set()
    for name in (x for x in probe.problem.owners if isinstance(x, t.Symbol | t.Unknown)):
        own = {slot: value for slot, value in listed.items() if owner_of(slot) == name}
        if own and name in loose:
            nudged = {slot: matrices.each(_nudged, value) for slot, value in own.items()}
            if after := guarded(partial(_sides, point.moved(nudged), claim)):
                (left, right), (new_left, new_right) = before, after
                if sign(left - right - new_left + new_right):
                    of_gap.add(name)
                if claim.left.shape == t.SCALAR and sign(left * new_right - right * new_left):
                    of_ratio.add(name)
    return Trail(frozenset(of_gap), frozenset(of_ratio))


def _nudged(number: Real) -> Real:
    """It keeps its sign, and stays below 1."""
    return number * fmpq(7, 8)


def _sides(point: Point, claim: Relation) -> tuple[Real, Real] | None:
    """Their first entries."""
    for at in point.assignments(claim):
        return point.value(claim.left, at)[0][0], point.value(claim.right, at)[0][0]
    return None
