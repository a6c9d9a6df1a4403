"""Where the calls of a density may not be those of one positive law with the total 1."""

from __future__ import annotations

import re
from itertools import combinations, pairwise
from typing import NamedTuple

from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import Name, name_of, names_in
from derivations.readers.latex.nodes import Run, spell, split, walk
from derivations.readers.latex.scope import NameScope

_BARS = ("|", r"\mid")
_OF_ONE_LAW = re.compile(r"bayes|posterior|marginal|joint|evidence")
_ADVICE = "if it is, declare it with `density`"


class _Density(NamedTuple):
    name: Name
    own: frozenset[str]
    given: frozenset[str]
    letters: frozenset[str]
    written: str


def doubted_law(scope: NameScope, step: PageStep) -> str | None:
    """As a clause after "it holds" or "it fails"."""
    calls = {each for side in step.readable_sides for each in _densities(side)}
    if not calls or step.formula.follows_a_directive:
        return None
    departures, context = scope.prescan.departures, step.formula.context
    for first, second in combinations(sorted(calls, key=str), 2):
        letter = first.name.base.text
        if first.name != second.name or "bayes" in context.cautions.lead_in:
            continue
        is_reversed = bool(first.own & second.given and second.own & first.given)
        is_reversed |= (
            first[:3] == second[:3]
            and ("kernel", letter) in departures
            and "=" not in first.written
        )
        is_a_kernel = ("kernel", letter) in departures or len(first.letters) == 1
        is_modelled = ("model", letter) in departures
        is_modelled &= not any(map(_OF_ONE_LAW.match, context.page_words))
        if is_reversed and (is_a_kernel or is_modelled) and _differ(step, first, second):
            return (
                f"if all calls of `{first.name}` are of one joint law, "
                f"but the page may give each its own: {_ADVICE}"
            )
    texts = [{node.text for run in walk(side) for node in run} for side in step.readable_sides]
    totals = [not each.isdisjoint((r"\sum", *v.INTEGRALS, "E")) for each in texts]
    for letter in sorted({each.name.base.text for each in calls}) if any(totals) else ():
        if ("zeros", letter) in departures and _needs_a_fixed_support(step, letter):
            return f"if `{letter}` is positive, but the words may make it zero in places: {_ADVICE}"
        has_a_tilde = all(r"\tilde" in each.name.base.marks for each in calls)
        if (has_a_tilde or ("improper", letter) in departures) and not all(totals):
            if not any(each.given for each in calls):
                return f"if `{letter}` has the total 1, but it may be improper: {_ADVICE}"
    return None


def _densities(side: Run) -> list[_Density]:
    found = []
    for node, bracket in (pair for run in walk(side) for pair in pairwise(run)):
        if bracket.text == "(" and (name := name_of(node)) and name.base.text in v.DENSITIES:
            inside = split(bracket.arguments[0], ";")[0]
            own, *given = (
                frozenset(spell(split(item, "=")[0]) for item in split(group, ","))
                for group in split(inside, *_BARS)
            )
            letters = frozenset(x.base.text for node in inside if (x := name_of(node)))
            found.append(_Density(name, own, frozenset().union(*given), letters, spell(inside)))
    return found


def _differ(step: PageStep, *pair: _Density) -> bool:
    """A step that only moves the same calls about needs no law to join them."""
    sides = [set(_densities(side)) for side in step.readable_sides[step.number :][:2]]
    return len(sides) == 2 and sides[0] != sides[1] and {*pair} <= sides[0] | sides[1]


def _needs_a_fixed_support(step: PageStep, letter: str) -> bool:
    """Whether it differentiates the density, or divides by it with no logarithm."""
    nodes = [node for side in step.readable_sides for run in walk(side) for node in run]
    has_a_logarithm = any(node.text in (r"\log", r"\ln") for node in nodes)
    for node in nodes:
        below = node.arguments[1] if node.text == r"\frac" else ()
        if node.text in (r"\partial", r"\nabla") or spell(below[:1]) == "d":
            return True
        if not has_a_logarithm and any(name.base.text == letter for name in names_in(below)):
            return True
    return False
