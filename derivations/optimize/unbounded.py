"""Losses that have no optimum to look for, each refused with its cause."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations

from derivations.algebra.calculus import differential
from derivations.algebra.tidying import monomials
from derivations.optimize.page import Page
from derivations.printing import plain
from derivations.prover import satisfiable
from derivations.terms import (
    Apply,
    DerivationsError,
    Power,
    Relation,
    Symbol,
    Term,
    conditions,
    constant_value,
    relate,
    subterms,
)
from derivations.terms.degree import is_affine

MAX_DEGREE = 7

Directions = Mapping[Symbol, Term]


def refuse_odd_degrees(
    page: Page, loss: Term, directions: Directions, constraints: Sequence[Relation]
) -> None:
    if constraints:
        if is_affine(loss, directions):
            raise DerivationsError(
                "the loss is linear, so under linear constraints it is constant or unbounded"
            )
        return
    limits = (*page.hypotheses, *conditions(relate(loss, "=", 0)))
    for unknown, direction in directions.items():
        if any(unknown in limit.free for limit in limits) or not _is_polynomial(loss, unknown):
            continue
        term, degree = loss, 0
        while unknown in term.free and degree < MAX_DEGREE:
            term, degree = differential(term, {unknown: direction}), degree + 1
        if unknown not in term.free and degree % 2 and monomials(term):
            kind = "linear" if degree == 1 else f"of odd degree {degree}"
            why = "its Hessian there is zero" if degree == 1 else "its Hessian takes both signs"
            raise DerivationsError(
                f"the loss is unbounded: it is {kind} in {plain(unknown)}, and {why}"
            )


def _is_polynomial(loss: Term, unknown: Symbol) -> bool:
    return not any(
        unknown in part.free
        and (
            isinstance(part, Apply)
            or (isinstance(part, Power) and constant_value(part.exponent) is None)
        )
        for part in subterms(loss)
    )


def refuse_saddle(page: Page, loss: Term, directions: Directions, bend: Term) -> None:
    """For a quadratic that is not known to bend one way, and moves that are free."""
    if takes_both_signs(page, bend, directions) or any(
        _is_saddle(page, loss, dict([first]), dict([second]))
        for first, second in combinations(directions.items(), 2)
    ):
        raise DerivationsError(
            "the loss is unbounded above and below: its Hessian is constant and indefinite"
        )


def takes_both_signs(page: Page, bend: Term, directions: Directions) -> bool:
    """Whatever the data: a counterexample would otherwise be free to choose them."""
    is_fixed = bend.free <= {*directions.values()}
    return is_fixed and page.refutes(bend >= 0) and page.refutes(bend <= 0)


def _is_saddle(page: Page, loss: Term, first: Directions, second: Directions) -> bool:
    """Whether the curvature in the plane of two directions never has one sign."""

    def bend(one: Directions, other: Directions) -> Term:
        return differential(differential(loss, one), other)

    minor = bend(first, first) * bend(second, second) - bend(first, second) ** 2
    return page.proves(minor <= 0) and not page.proves(relate(minor, "=", 0))


def refuse_impossible(page: Page, equations: Sequence[Relation], cause: str) -> None:
    if equations and satisfiable([*page.hypotheses, *equations]) is False:
        verb = "cannot hold together" if equations[1:] else "never holds"
        raise DerivationsError(f"{cause}: {' and '.join(map(plain, equations))} {verb}")
