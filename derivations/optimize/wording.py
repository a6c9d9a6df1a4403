"""The title of a derived page, and the sentence on what was found."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.algebra.members import degree_in
from derivations.algebra.names import shown
from derivations.optimize.curvature import Classification
from derivations.printing import plain
from derivations.record.steps import Objective
from derivations.terms import Add, Apply, Named, Norm, Power, Product, Sum, Term, subterms

ITERATES = "The solver iterates on the proved derivatives."


def verdict(outcome: Classification, is_paraboloid: bool, maximize: bool) -> str:
    if outcome.nature == "not settled":
        return "Whether a stationary point is a minimum or a maximum is not settled."
    found = f"A stationary point is a {'local ' * outcome.is_local}{outcome.nature}"
    if outcome.provided:
        needs = " and ".join(map(plain, outcome.provided))
        return f"{found} if {needs}; without that, this is not settled."
    if outcome.nature == "minimum" or maximize:
        return f"{found}."
    why = ": the Hessian is constant and negative, so the loss is unbounded below"
    return f"{found}, not a minimum{why if is_paraboloid else ''}."


def opening(noun: str, objective: Objective, is_closed: bool, findings: Sequence[str]) -> str:
    """What the page sets out to do, and how far it gets."""
    unknowns, nature = listed(objective.unknowns), objective.nature
    given = [c for c in objective.constraints if c.right != c.left.T]
    where = f", subject to the constraint{'s' * (len(given) > 1)}" if given else ""
    if not is_closed:
        what = "gradient and the Hessian" if objective.hessian else "gradient"
        aim = (
            f"We derive the {what} of the {noun} with respect to {unknowns}, for an iterative fit."
        )
    elif nature == "not settled" or objective.is_local:
        aim = f"We solve for the {unknowns} at which the {noun} is stationary{where}."
    else:
        aim = f"We {nature[:-2]}ise the {noun} over {unknowns}{where}."
    return " ".join([aim, *findings])


def findings(outcome: Classification, verdict: str, is_closed: bool, maximize: bool) -> list[str]:
    """What an opening must add on the nature of a stationary point."""
    if outcome.nature == "not settled":
        wanted = "maximum" if maximize else "minimum"
        return [f"We do not show that this point is a {wanted}."] * is_closed
    is_plain = not (outcome.provided or outcome.is_local) and "not a minimum" not in verdict
    return [] if is_plain and is_closed else [verdict]


def listed(unknowns: Sequence[Term]) -> str:
    *others, last = map(plain, unknowns)
    return f"{', '.join(others)} and {last}" if others else last


def is_likelihood(loss: Term) -> bool:
    """Whether it is a product over a sample."""
    return isinstance(loss.value if isinstance(loss, Named) else loss, Product)


def title(given: Named, objective: Objective, is_closed: bool) -> str:
    unknowns, parts = listed(objective.unknowns), list(subterms(given))
    has_factorials = any(isinstance(t, Apply) and t.function == "gamma" for t in parts)
    if is_likelihood(given) or has_factorials:
        return f"Maximum likelihood for {unknowns}"
    is_polynomial = degree_in(given, objective.unknowns) == 2
    has_squares = any(
        isinstance(t, Power) and isinstance(t.base, Add | Norm | Named) for t in parts
    )
    if is_polynomial and has_squares and objective.nature == "minimum" and is_closed:
        return f"{'Constrained least' if objective.constraints else 'Least'} squares for {unknowns}"
    if any(isinstance(part, Sum) and part.index in part.body.free for part in shown(given.value)):
        return f"Estimating {unknowns}"
    if objective.nature == "not settled" and is_closed and not objective.seeks_maximum:
        return f"The stationary point in {unknowns}"
    is_maximum = objective.nature == "maximum" or objective.seeks_maximum
    return f"{'Maximising' if is_maximum else 'Minimising'} a function of {unknowns}"
