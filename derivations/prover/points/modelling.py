"""The choices behind a model: the forms of functions, and which random values go together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from random import Random

from flint import fmpq

from derivations import terms
from derivations.evaluator.model import Form, Measure, Owner, RandomSource
from derivations.prover.points.problem import PointProblem, Style, stand_in
from derivations.prover.points.recipes import behind, owner_of_pattern
from derivations.prover.points.sizes import Sizes
from derivations.terms import Predicate, Symbol, Unknown

_UNEVEN = (1, 1, 2, 3)
_FAIR = (fmpq(1, 2), fmpq(1, 2))
_CERTAIN = RandomSource(0, (fmpq(1),))


def forms(
    problem: PointProblem, style: Style, measure: Measure, random: Random
) -> dict[Unknown, Form]:
    def form(function: Unknown) -> Form:
        if function in problem.under_improper and measure is not Measure.FIXED_RULE:
            return "bell"
        if problem.own[stand_in(function)] or style in (Style.POSITIVE, Style.FRACTIONS):
            return random.choice(("even", "blend"))
        return "polynomial"

    return {function: form(function) for function in sorted(problem.smooth)}


def shares(count: int, is_even: bool, random: Random) -> tuple[fmpq, ...]:
    parts = [1] * count if is_even else random.choices(_UNEVEN, k=count)
    return tuple(fmpq(part, sum(parts)) for part in parts)


def sources(
    problem: PointProblem, sizes: Sizes, style: Style, random: Random
) -> Mapping[Owner, RandomSource]:
    """Whatever need not be independent shares a draw."""
    owners = [x for x in problem.owners if isinstance(x, Symbol | Unknown) and x.random]
    if not owners or problem.is_pointwise:
        return dict.fromkeys(owners, _CERTAIN)
    members, rivals, is_pairwise = _independence(problem)
    given = [
        x
        for term in problem.written
        if isinstance(term, terms.Expectation)
        for part in term.given
        for x in behind(part.free, problem.recipes)
    ]
    count = 2 if given or style is Style.TINY else 3
    if style is Style.ODD and given:
        count = 3
    elif style is Style.ODD:
        # A covariance matrix is regular only with more outcomes than rows.
        count = random.choice((2, 3, 4, 2 + max(x.size[0].value(sizes) for x in owners)))
    is_even = style is Style.TINY or random.random() < 0.5
    groups: list[list[Symbol | Unknown]] = []
    found: dict[Owner, RandomSource] = {}
    for x in owners:
        if x in members:
            found[x] = RandomSource(x, shares(2, is_even, random), members[x])  # type: ignore[arg-type]
        elif open_to := [g for g in groups if not any((x, y) in rivals for y in g)]:
            random.choice(open_to).append(x)
        else:
            groups.append([x])
    draws = [RandomSource(k, shares(count, is_even, random)) for k in range(len(groups))]
    if is_pairwise and len(groups) == 3 and random.random() < 0.5:
        first, second = RandomSource(0, _FAIR), RandomSource(1, _FAIR)
        draws = [first, second, RandomSource(2, _FAIR, sum_of=(first, second))]
    for group, draw in zip(groups, draws, strict=True):
        known = [x for x in group if x in given]
        weights = shares(2, is_even, random)
        for x in group:
            # What is given must leave something open.
            rest = RandomSource((draw.name, x if x in known else None), weights)
            found[x] = draw if not known or x == known[0] else replace(rest, after=draw)
    return found


def _independence(
    problem: PointProblem,
) -> tuple[dict[Owner, str], set[tuple[object, object]], bool]:
    """How the members of each sample stand, the pairs to keep apart, and if only pairs are."""
    members: dict[Owner, str] = {}
    rivals: set[tuple[object, object]] = set()
    is_pairwise = True
    for statement in problem.statements:
        if not isinstance(statement, Predicate):
            continue
        if statement.name == "independent":
            is_pairwise &= len(statement.terms) == 2
            sides = [behind(term.free, problem.recipes) for term in statement.terms]
            rivals |= {(x, y) for a in sides for b in sides if a is not b for x in a for y in b}
        elif statement.name in ("iid", "independent members"):
            owner = owner_of_pattern(statement.terms[0])
            if owner and members.get(owner) != "iid":
                members[owner] = statement.name
    for x in problem.owners:
        if (x, x) in rivals:
            members.setdefault(x, "independent members")
    return members, rivals, is_pairwise
