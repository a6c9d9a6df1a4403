"""The gradient of a loss that takes, of each residual, a function whose pieces join smoothly."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from derivations.algebra.calculus import derivative
from derivations.algebra.members import carriers, degree_in, is_kin, moved_to
from derivations.algebra.names import holds, length, meaning, put, rewritten, throughout
from derivations.algebra.pieces import is_smooth, joints, rising, slope_by_pieces
from derivations.algebra.simplifying import in_matrix_notation
from derivations.algebra.tidying import tidy
from derivations.algebra.wholes import as_entry, with_entry_names
from derivations.optimize.draft import Draft
from derivations.record.steps import Objective
from derivations.terms import (
    SCALAR,
    Call,
    Derivative,
    Named,
    Sum,
    Symbol,
    Term,
    Unknown,
    free_indices,
    relate,
    subterms,
)

_RESIDUAL = Symbol("the residual")


class Pieces(NamedTuple):
    residual: Term
    """Affine in the unknowns."""
    function: Term
    """Of `_RESIDUAL`."""
    slope: Call
    """What stands for the function's derivative."""
    tangent: Term
    """The loss with slope·residual for the function. It has the same gradient."""


def pieces_of(loss: Term, unknowns: Sequence[Term]) -> Pieces | None:
    """None unless every kink and jump is in one function, which has a continuous derivative."""
    moving, found = carriers(unknowns), list[tuple[Term, Term, Call]]()

    def has_joints(term: Term) -> bool:
        return any(holds(joint, moving) for joint in joints(term))

    def rule(part: Term) -> Term | None:
        sums = (t for t in subterms(part) if isinstance(t, Sum))
        if part.shape != SCALAR or not has_joints(part) or any(map(has_joints, sums)):
            return None
        inner = (t for t in subterms(part) if t.shape == SCALAR and degree_in(t, unknowns) == 1)
        for residual in sorted(inner, key=length, reverse=True):
            function = throughout(part, {residual: _RESIDUAL}.get)
            if not holds(function, moving) and set(free_indices(residual)) <= part.free:
                slope = Call(Unknown("the slope", SCALAR), tuple(free_indices(part)))
                found.append((residual, function, slope))
                return slope * residual
        return None

    if not has_joints(loss):
        return None
    tangent = rewritten(meaning(loss), rule)
    if len(found) != 1 or has_joints(tangent) or not is_smooth(found[0][1], _RESIDUAL):
        return None
    return Pieces(*found[0], tangent)


def write_pieces(
    page: Draft, loss: Named, unknowns: Sequence[Term], pieces: Pieces, maximize: bool
) -> Objective:
    d = page.d
    # The slopes meet, so the solver need not keep off the joints.
    d.conditions = d._essential(page.hypotheses)
    page.heading("The gradient")
    residual = page.name(["r", "u", "z"], pieces.residual, "The argument.")
    by_pieces = put(slope_by_pieces(pieces.function, _RESIDUAL), {_RESIDUAL: residual})
    slope = as_entry(page.name([r"\psi", "g", "s"], by_pieces, "The slope on each piece."))
    own = (joint for joint in joints(pieces.function) if _RESIDUAL in joint.free)
    needs = [
        relate(put(rising(j.argument, _RESIDUAL), {_RESIDUAL: residual}), "!=", 0) for j in own
    ]
    reason = "The proof keeps off the joints"
    page.suppose(needs, f"{reason}.", f"{reason}, so assume that ")

    def restored(part: Term) -> Term | None:
        return moved_to(part, pieces.slope, slope) if is_kin(part, pieces.slope) else None

    steps = {}
    for unknown in unknowns:
        value = tidy(throughout(derivative(pieces.tangent, unknown), restored))
        value = min(value, in_matrix_notation(value), key=length)
        value = with_entry_names(page.with_rows(value))
        page.require(relate(Derivative(loss, unknown), "=", value), "Apply the chain rule.")
        steps[unknown] = d._labelled(page.label("gradient", unknown))
    d.conclude(*steps.values())
    gradient = {unknown: step.right for unknown, step in steps.items()}
    return Objective(loss, tuple(unknowns), gradient=gradient, seeks_maximum=maximize)
