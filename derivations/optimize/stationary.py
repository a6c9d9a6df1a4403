"""Setting the gradient to zero, with a multiplier for each constraint."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from derivations.algebra.calculus import inner
from derivations.algebra.members import carrier, places
from derivations.algebra.scalars import NoTerm
from derivations.algebra.tidying import content, monomials, tidy
from derivations.optimize import wording
from derivations.optimize.draft import Draft, Unproved, joined
from derivations.optimize.elimination import Elimination, NoClosedForm
from derivations.optimize.unbounded import refuse_impossible
from derivations.record.steps import Step, Wording
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Named,
    Relation,
    Symbol,
    Term,
    relate,
)


def is_terse(unknowns: Collection[Term]) -> bool:
    """Whether the formulas are so large that a textbook would leave the routine steps out."""
    has_matrix = any(unknown.shape[1] != ONE for unknown in unknowns)
    return any(map(places, unknowns)) or (has_matrix and len(unknowns) > 1)


def solved(
    page: Draft, loss: Named, slopes: dict[Term, Step], constraints: Sequence[Relation]
) -> tuple[dict[Term, Step], list[Relation], str]:
    """The closed forms, the equations that they are not shown to solve, and a sentence on them.

    A search that fails leaves no steps behind.
    """
    try:
        with page.tentatively():
            multipliers: list[Symbol] = []
            idle: list[Step] = []
            if constraints:
                loss, multipliers = _lagrangian(page, loss, slopes, constraints)
                tied = [u for u in slopes if any(carrier(u) in c.free for c in constraints)]
                idle = [link for u in tied for link in page.d._chain(slopes[u])]
                slopes = slopes | {
                    u: page.differentiate(loss, u, terse=True) for u in (*tied, *multipliers)
                }
            page.heading("The stationary point")
            gradient = {unknown: step.right for unknown, step in slopes.items()}
            equations = [relate(value, "=", 0) for value in gradient.values()]
            # For families the search for a point is slow, and each step has a witness anyway.
            if not any(map(places, slopes)):
                refuse_impossible(page, equations, f"the loss has no stationary point{page.region}")
            unshown: dict[Term, Wording] = {}
            for (unknown, step), equation in zip(slopes.items(), equations, strict=True):
                page.d._stationary.add(equation)
                words = "Set ", step.left, " to zero"
                assumed = page.d._assume(
                    equation, (*words[:2], " to zero."), page.label("stationary", unknown)
                )
                if is_terse(slopes):
                    is_constraint = unknown in multipliers
                    unshown[unknown] = ("Take the constraint",) if is_constraint else words
                    idle += [assumed, *[step] * is_constraint]
            elimination = Elimination(page, loss, gradient, unshown)
            solutions = elimination.run(multipliers)
            page.set_aside(idle)
            return solutions, elimination.unconfirmed, "There is a closed form."
    except (NoClosedForm, NoTerm):
        outcome = "No closed form was found"
    except Unproved as error:
        outcome = f"No closed form was proved, since the step {error} was not"
    return {}, [], f"{outcome}. {wording.ITERATES}"


def _lagrangian(
    page: Draft, loss: Named, slopes: dict[Term, Step], constraints: Sequence[Relation]
) -> tuple[Named, list[Symbol]]:
    page.heading("Lagrange multipliers")
    letters = [r"\lambda", r"\nu", r"\mu", r"\kappa"]
    multipliers = [page.symbol(letters, constraint.left.shape) for constraint in constraints]
    parts = [part for step in slopes.values() for part in monomials(step.right)]
    factor = content(parts).numerator
    penalties = [
        _paired(m, c.left - c.right) for m, c in zip(multipliers, constraints, strict=True)
    ]
    reason = "The Lagrangian adds a multiple of the constraint" + "s" * bool(constraints[1:])
    remark = "."
    if factor > 1:
        penalties = [tidy(factor * penalty) for penalty in penalties]
        remark += f" The {factor} will cancel the one in the gradient."
    value, of = Add((loss, *penalties)), [*loss.parts, *multipliers] if loss.parts else []
    words = f"{reason} ", *joined(constraints), remark
    return page.function([r"\mathcal{L}", r"\Lambda"], value, of, *words), multipliers


def _paired(multiplier: Term, gap: Term) -> Term:
    return multiplier * gap if gap.shape == SCALAR else inner(multiplier, gap)
