"""Losses that have no optimum to look for, each refused with its cause."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import inf

from derivations.algebra.calculus import differential
from derivations.algebra.members import degree_in
from derivations.algebra.tidying import monomials
from derivations.optimize.draft import Draft
from derivations.printing import plain
from derivations.prover import satisfiable
from derivations.terms import (
    DerivationsError,
    Relation,
    Term,
    conditions,
    relate,
)

MAX_DEGREE = 7

Directions = Mapping[Term, Term]


def refuse_odd_degrees(
    page: Draft, loss: Term, directions: Directions, constraints: Sequence[Relation]
) -> None:
    if constraints:
        if degree_in(loss, directions) <= 1:
            raise DerivationsError(
                f"{page.subject} is linear, so under linear constraints it is constant or "
                + ("has no optimum inside its domain" if page.limits(directions) else "unbounded")
            )
        return
    limits = (*page.hypotheses, *conditions(relate(loss, "=", 0)))
    for unknown, direction in directions.items():
        if any(unknown in limit.free for limit in limits) or degree_in(loss, [unknown]) == inf:
            continue
        term, order = loss, 0
        while unknown in term.free and order < MAX_DEGREE:
            term, order = differential(term, {unknown: direction}), order + 1
        if unknown not in term.free and order % 2 and monomials(term):
            kind = "linear" if order == 1 else f"of odd degree {order}"
            why = "its Hessian there is zero" if order == 1 else "its Hessian takes both signs"
            raise DerivationsError(
                f"{page.subject} is unbounded: it is {kind} in {plain(unknown)}, and {why}"
            )


def refuse_saddle(page: Draft, loss: Term, directions: Directions, curvature: Term) -> None:
    """For a quadratic that is not known to curve one way, and moves that are free."""
    if page.limits(directions):
        return
    if takes_both_signs(page, curvature, directions) or any(
        _is_saddle(page, loss, dict([first]), dict([second]))
        for first, second in combinations(directions.items(), 2)
    ):
        raise DerivationsError(
            f"{page.subject} is unbounded above and below: its Hessian is constant and indefinite"
        )


def takes_both_signs(page: Draft, curvature: Term, directions: Directions) -> bool:
    """Whatever the data: a counterexample would otherwise be free to choose them."""
    is_fixed = curvature.free <= {*directions.values()}
    return is_fixed and page.refutes(curvature >= 0) and page.refutes(curvature <= 0)


def _is_saddle(page: Draft, loss: Term, first: Directions, second: Directions) -> bool:
    """Whether the curvature in the plane of two directions never has one sign."""

    def curvature(one: Directions, other: Directions) -> Term:
        return differential(differential(loss, one), other)

    minor = curvature(first, first) * curvature(second, second) - curvature(first, second) ** 2
    return page.proves(minor <= 0) and not page.proves(relate(minor, "=", 0))


def refuse_impossible(page: Draft, equations: Sequence[Relation], cause: str) -> None:
    if equations and satisfiable([*page.hypotheses, *equations]) is False:
        verb = "cannot hold together" if equations[1:] else "never holds"
        raise DerivationsError(f"{cause}: {' and '.join(map(plain, equations))} {verb}")
