"""A parabola in one scalar with a kink added to it, whose minimum is a soft threshold."""

from __future__ import annotations

from typing import NamedTuple

from derivations.algebra.calculus import derivative
from derivations.algebra.conditions import goes_without_saying
from derivations.algebra.members import degree_in
from derivations.algebra.names import exposed, length, put, rewritten, shown
from derivations.algebra.simplifying import simplified
from derivations.algebra.tidying import monomials, tidy
from derivations.optimize.draft import Draft
from derivations.printing import plain
from derivations.record.steps import Objective
from derivations.terms import (
    SCALAR,
    Apply,
    Derivative,
    Named,
    Symbol,
    Term,
    as_term,
    children,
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
    calls = (part for part in shown(opened) if isinstance(part, Apply))
    sizes = [call for call in calls if call.function == "abs" and unknown in call.free]
    if len(sizes) != 1 or free_indices(size := sizes[0]):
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
    if unknown in penalty.free or any(
        goes_without_saying(each <= 0, ()) for each in (curvature, penalty)
    ):
        return None
    return Kink(place, curvature, simplified(tidy(-put(first, {unknown: place}))), penalty)


def write_threshold(page: Draft, loss: Named, b: Symbol, kink: Kink) -> Objective:
    d, place, penalty = page.d, kink.place, kink.penalty
    pull = _named(page, [r"\rho", "r", "c"], kink.pull, "Minus the smooth slope at the kink.")
    curvature = _named(page, ["z", "s", "a"], kink.curvature, "The curvature.")
    frame = "Assume that ", ", so that the loss is strictly convex."
    page.suppose([curvature > 0, penalty >= 0], "Then the loss is strictly convex.", *frame)
    d.conditions, u = d._essential(page.hypotheses), tidy(b - place)

    def scaled(move: Term) -> Term:
        move = move if constant_value(curvature) == 1 else move / curvature
        return place + move if monomials(place) else move

    page.heading("The soft threshold")
    t = page.symbol(["t", "u", "v"], SCALAR)
    v = tidy(t - place)
    varying = tidy(curvature / 2) * v**2 - pull * v + penalty * abs(v)
    f = page.function(["f", "g", "h"], varying, [t], "The part that varies.")
    page.tell("Up to a constant, the loss is ", relate(f, "=", varying), ".")
    constant = tidy(rewritten(put(exposed(loss, [b]), {b: place}), _without_zero_size))
    whole = put(f, {t: b}) + constant if monomials(constant) else put(f, {t: b})
    page.show(relate(loss, "=", whole), ("To see this, expand the square.",))
    for sign, side in ((1, b > place), (-1, b < place)):
        with d.section():
            where = "To the right of the kink" if sign > 0 else "To the left of the kink"
            page.assume(side, f"{where}.", f"{where}, ")
            slope = tidy(curvature * u - pull + sign * penalty)
            page.show(relate(Derivative(loss, b), "=", slope), ("Differentiate by ", b, "."))

    value = scaled(signum(pull) * maximum(abs(pull) - penalty, 0))
    reason = (
        "The first is zero on its side only if ",
        pull > penalty,
        ", and the second only if ",
        pull < -penalty,
        ". Otherwise take the kink. In one formula.",
    )
    letter, *script = b.name.partition("_")
    best = page.name([rf"\hat{{{letter}}}{''.join(script)}"], value, *reason)
    results = [d.steps[-1]]
    page.heading("It is the minimum")
    cases = [
        (pull > penalty, scaled(tidy(pull - penalty)), penalty * (abs(u) - u)),
        (pull < -penalty, scaled(tidy(pull + penalty)), penalty * (abs(u) + u)),
        (abs(pull) <= penalty, place, penalty * abs(u) - pull * u),
    ]
    for number, (bound, point, rest) in enumerate(cases, 1):
        with d.section():
            page.assume(bound, f"Case {number}.", f"Case {number}: ")
            results.append(page.show(relate(best, "=", point), ("Then.",)))
            square = tidy(curvature / 2) * (b - point if monomials(point) else b) ** 2
            gap = relate(put(f, {t: b}) - put(f, {t: point}), "=", square + rest)
            page.show(gap, ("Complete the square.",))
            lower = gap.right
            if point == place:
                lower = square + (penalty - abs(pull)) * abs(u)
                page.show(gap.right >= lower, ("Bound the product.",))
            page.show(lower >= square, ("The last term is not negative.",))
            page.show(square >= 0, ())
    d.conclude(*results)
    d.solutions = {b: value}
    d.description = "There is a closed form, by cases. It is the minimum."
    d.openings[d.description] = (
        f"We minimise the {page.noun} over {plain(b)}. It has a kink, so there are three cases."
    )
    return Objective(loss, (b,), nature="minimum")


def _without_zero_size(part: Term) -> Term | None:
    is_size = isinstance(part, Apply) and part.function == "abs"
    return as_term(0) if is_size and not monomials(children(part)[0]) else None


def _named(page: Draft, letters: list[str], value: Term, reason: str) -> Term:
    return value if length(value) == 1 else page.name(letters, value, reason)
