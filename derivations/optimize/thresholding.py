"""A parabola in one scalar with a kink added to it, whose minimum is a soft threshold."""

from __future__ import annotations

from typing import NamedTuple

from derivations.algebra.calculus import derivative
from derivations.algebra.members import degree_in
from derivations.algebra.moments import shown
from derivations.algebra.names import exposed, length, put, rewritten
from derivations.algebra.signs import is_evident
from derivations.algebra.simplifying import simplified
from derivations.algebra.tidying import monomials, tidy
from derivations.optimize.draft import Draft
from derivations.record.steps import Objective
from derivations.terms import (
    SCALAR,
    Apply,
    Derivative,
    Named,
    Symbol,
    Term,
    as_term,
    constant_value,
    free_indices,
    maximum,
    relate,
    signum,
)

_SIZE = Symbol("the distance from the kink")


class Kink(NamedTuple):
    """The loss is curvature·u²/2 − pull·u + penalty·|u| and a constant, for u = unknown − place."""

    place: Term
    curvature: Term
    pull: Term
    penalty: Term


def kink_of(loss: Term, unknown: Term) -> Kink | None:
    if not isinstance(unknown, Symbol) or unknown.shape != SCALAR:
        return None
    opened = exposed(loss, [unknown])
    sizes = [t for t in shown(opened) if getattr(t, "function", "") == "abs" and unknown in t.free]
    if len(sizes) != 1 or not isinstance(size := sizes[0], Apply) or free_indices(size):
        return None
    smooth = rewritten(opened, lambda part: _SIZE if part == size else None)
    if size.shape != SCALAR or degree_in(size.argument, [unknown]) != 1:
        return None
    slope = constant_value(derivative(size.argument, unknown))
    if not slope or degree_in(smooth, [unknown]) != 2 or degree_in(smooth, [_SIZE]) != 1:
        return None
    place = tidy(-put(size.argument, {unknown: as_term(0)}) / slope)
    penalty, first = tidy(derivative(smooth, _SIZE) * abs(slope)), derivative(smooth, unknown)
    curvature = derivative(first, unknown)
    if unknown in penalty.free or any(is_evident(each <= 0, ()) for each in (curvature, penalty)):
        return None
    return Kink(place, curvature, simplified(tidy(-put(first, {unknown: place}))), penalty)


def write_threshold(page: Draft, loss: Named, b: Symbol, kink: Kink) -> Objective:
    d, place, penalty = page.d, kink.place, kink.penalty
    pull = _named(page, [r"\rho", "r", "c"], kink.pull, "The pull of the smooth part at the kink.")
    curvature = _named(page, ["z", "s", "a"], kink.curvature, "Its second derivative.")
    page.suppose([curvature > 0, penalty >= 0], "Then the loss is strictly convex.")
    d.conditions, u = d._essential(page.hypotheses), tidy(b - place)

    def shifted(move: Term) -> Term:
        return place + move if monomials(place) else move

    page.heading("The derivative on each side of the kink")
    for sign, side in ((1, b > place), (-1, b < place)):
        with d.section():
            d._assume(side, ("To the right of it." if sign > 0 else "To the left of it.",))
            slope = tidy(curvature * u - pull + sign * penalty)
            page.show(relate(Derivative(loss, b), "=", slope), ("Differentiate by ", b, "."))

    page.heading("The soft threshold")
    value = shifted(signum(pull) * maximum(abs(pull) - penalty, 0) / curvature)
    reason = "Each derivative can be zero only on its own side. Otherwise take the kink."
    best = page.name([rf"\hat{{{b.name}}}"], value, reason)
    results = []
    cases = [
        (pull > penalty, shifted(tidy(pull - penalty) / curvature), penalty * (abs(u) - u)),
        (pull < -penalty, shifted(tidy(pull + penalty) / curvature), penalty * (abs(u) + u)),
        (abs(pull) <= penalty, place, penalty * abs(u) - pull * u),
    ]
    for number, (bound, point, rest) in enumerate(cases, 1):
        with d.section(f"Case {number}"):
            d._assume(bound, ("In this case.",))
            results.append(page.show(relate(best, "=", point), ("The threshold gives this.",)))
            if number == len(cases):
                page.show(rest >= 0, ("The penalty outweighs the pull.",))
            square = tidy(curvature / 2) * (b - point if monomials(point) else b) ** 2
            gap = relate(loss - put(loss, {b: point}), "=", square + rest)
            page.show(gap, ("Complete the square.",))
            page.show(gap.right >= 0, ("No other point is lower.",))
    d.conclude(*results)
    d.solutions = {b: value}
    d.description = "There is a closed form, by cases. It is the minimum."
    return Objective(loss, (b,), nature="minimum")


def _named(page: Draft, letters: list[str], value: Term, reason: str) -> Term:
    return value if length(value) == 1 else page.name(letters, value, reason)
