"""The order of the work in `derive`: loss, gradient, Hessian, stationary point, its nature."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from derivations.algebra.calculus import inner
from derivations.algebra.names import names_in
from derivations.algebra.simplifying import symmetric_matrices
from derivations.algebra.tidying import content, monomials, tidy
from derivations.authoring.context import listed
from derivations.authoring.derivation import Derivation
from derivations.optimize import losses
from derivations.optimize.curvature import Curvature, Outcome
from derivations.optimize.draft import Draft, Unproved
from derivations.optimize.elimination import Elimination, NoClosedForm
from derivations.optimize.logistic import in_probabilities
from derivations.optimize.problem import read
from derivations.optimize.unbounded import refuse_impossible
from derivations.printing import plain
from derivations.prover.signs import is_evident
from derivations.record.steps import Objective, Step
from derivations.terms import (
    SCALAR,
    Add,
    Apply,
    Named,
    Relation,
    Statement,
    Symbol,
    Term,
    conditions,
    relate,
)


def derive(
    loss: object,
    wrt: Iterable[object],
    context: Iterable[object] = (),
    subject_to: Iterable[object] = (),
    *,
    name: str = "derived",
) -> Derivation:
    """Differentiate a loss, solve for its stationary point where that can be done, and prove it.

    Everything may be LaTeX, terms or SymPy. The context holds directives and relations, and
    `subject_to` linear equations.
    """
    problem = read(loss, listed(wrt), listed(context), listed(subject_to))
    made = Derivation(name, "The stationary point of a loss" if name == "derived" else name)
    _write(made, *problem)
    return made


def _write(
    d: Derivation,
    term: Term,
    unknowns: Sequence[Symbol],
    hypotheses: Sequence[Statement],
    constraints: Sequence[Relation],
) -> None:
    given = [term, *(side for each in (*hypotheses, *constraints) for side in each.terms)]
    page = Draft(d, *given)
    loss = _introduced(page, given, unknowns, hypotheses)

    refuse_impossible(page, constraints, "no point meets the constraints")

    page.heading("The gradient")
    slopes = {u: d.differentiate(loss, u, label=page.label("gradient", u)) for u in unknowns}
    gradient = {unknown: step.right for unknown, step in slopes.items()}
    if not d.proved:
        d.description = "The gradient could not be proved, so the derivation stops there."
        return
    shown = [_with_names(page, step) for step in slopes.values()]

    page.heading("The second derivatives")
    curvature = Curvature(page, loss, gradient, constraints)
    curvature.write_hessian()
    curvature.settle_everywhere()

    solutions, unconfirmed, closed_form = _solved(page, loss, slopes, constraints)

    page.heading("Minimum or maximum")
    outcome = curvature.settle(solutions)
    results = [*solutions.values()] or [*shown, *curvature.second_derivatives]
    d.conclude(*results, *filter(None, [outcome.step]))
    if not solutions:
        d.conditions = d._essential(page.hypotheses)
    if unconfirmed:
        page.heading("The root put back")
    for need in unconfirmed:
        d._assume(need, ("The closed form solves its equation only if this holds.",))
        d.conditions = (*d.conditions, need)
        page.caveats.append(f"The closed form is a stationary point only if {plain(need)}.")
    is_free = page.subject == "the loss" and not (constraints or page.limits(unknowns))
    is_paraboloid = curvature.is_quadratic and bool(solutions) and is_free
    d.description = " ".join([closed_form, _verdict(outcome, is_paraboloid), *page.caveats])
    nature = "not settled" if outcome.provided else outcome.nature
    # A numerical search must not step off the symmetric matrices.
    mirrored = [relate(u, "=", u.T) for u in unknowns if u in symmetric_matrices(page.hypotheses)]
    d.objective = Objective(
        loss,
        tuple(unknowns),
        (*constraints, *mirrored),
        gradient,
        curvature.hessian,
        nature,
        outcome.is_local,
    )


def _with_names(page: Draft, slope: Step) -> Step:
    named = in_probabilities(page, slope.right)
    if named == slope.right:
        return slope
    return page.attempt(relate(slope.left, "=", named), "Use the name.") or slope


def _verdict(outcome: Outcome, is_paraboloid: bool) -> str:
    if outcome.nature == "not settled":
        return "Whether a stationary point is a minimum or a maximum is not settled."
    found = f"A stationary point is a {'local ' * outcome.is_local}{outcome.nature}"
    if outcome.provided:
        needs = " and ".join(map(plain, outcome.provided))
        return f"{found} if {needs}; without that, this is not settled."
    if outcome.nature == "minimum":
        return f"{found}."
    why = ": the Hessian is constant and negative, so the loss is unbounded below"
    return f"{found}, not a minimum{why if is_paraboloid else ''}."


def _introduced(
    page: Draft, given: Sequence[Term], unknowns: Sequence[Symbol], hypotheses: Sequence[Statement]
) -> Named:
    """The names, the hypotheses and the loss. Returns what is to be differentiated."""
    page.heading("The loss")
    term, names = given[0], {name.label: name for name in reversed(names_in(*given))}
    for name in reversed(names.values()):
        page.adopt(name, "The loss." if name == term else "A name, as given.")
    for hypothesis in hypotheses:
        page.d.assume(hypothesis, "As given.")
    if not (isinstance(term, Named) and set(unknowns) <= set(term.parts)):
        term = page.function(["L", "J", "F"], term, unknowns, "The loss.")
    loss = losses.prepared(page, term, unknowns)
    expanded = losses.with_logs_expanded(loss)
    losses.refuse_kinks(expanded, unknowns)
    defined, start = [*page.hypotheses, *conditions(relate(term, "=", 0))], len(page.hypotheses)
    where = "the loss is" if expanded == term else "this form of the loss is"
    where = where if not isinstance(loss, Apply) else "the logarithm of each factor is"
    page.suppose(losses.domain(expanded, unknowns), f"Work where {where} defined.")
    added = [h for h in page.hypotheses[start:] if not h.free.isdisjoint(unknowns)]
    if expanded != term and (narrower := [h for h in added if not is_evident(h, defined)]):
        page.caveats.append(
            f"Only points with {' and '.join(map(plain, narrower))} are considered."
        )
    if expanded != loss and not page.attempt(relate(loss, "=", expanded), "Expand the logarithm."):
        expanded = loss
    if isinstance(expanded, Named):
        return expanded
    is_same = isinstance(loss, Named)
    reason = "Work with this form." if is_same else "The logarithm is increasing: work with it."
    return page.function([r"\ell", "G"], expanded, unknowns, reason)


def _solved(
    page: Draft, loss: Named, slopes: dict[Symbol, Step], constraints: Sequence[Relation]
) -> tuple[dict[Symbol, Step], list[Relation], str]:
    """The closed forms, and a sentence on them. A search that fails leaves no steps behind."""
    try:
        with page.tentatively():
            multipliers: list[Symbol] = []
            if constraints:
                loss, multipliers = _lagrangian(page, loss, slopes, constraints)
                slopes = {u: page.d.differentiate(loss, u) for u in (*slopes, *multipliers)}
            page.heading("The stationary point")
            gradient = {unknown: step.right for unknown, step in slopes.items()}
            equations = [relate(value, "=", 0) for value in gradient.values()]
            refuse_impossible(page, equations, "the loss has no stationary point")
            for unknown, step in slopes.items():
                page.d.set_to_zero(step, label=page.label("stationary", unknown))
            elimination = Elimination(page, loss, gradient)
            return elimination.run(multipliers), elimination.unconfirmed, "There is a closed form."
    except NoClosedForm:
        outcome = "No closed form was found"
    except Unproved as error:
        outcome = f"No closed form was proved, since the step {error} was not"
    return {}, [], f"{outcome}. The solver iterates on the proved derivatives."


def _lagrangian(
    page: Draft, loss: Named, slopes: dict[Symbol, Step], constraints: Sequence[Relation]
) -> tuple[Named, list[Symbol]]:
    page.heading("Lagrange multipliers")
    letters = [r"\lambda", r"\nu", r"\mu", r"\kappa"]
    multipliers = [page.symbol(letters, constraint.left.shape) for constraint in constraints]
    parts = [part for step in slopes.values() for part in monomials(step.right)]
    factor = content(parts).numerator
    penalties = [
        _paired(m, c.left - c.right) for m, c in zip(multipliers, constraints, strict=True)
    ]
    reason = "The Lagrangian adds a multiple of each constraint."
    if factor > 1:
        penalties = [tidy(factor * penalty) for penalty in penalties]
        reason += f" The {factor} will cancel the one in the gradient."
    value, of = Add((loss, *penalties)), [*slopes, *multipliers]
    return page.function([r"\mathcal{L}", r"\Lambda"], value, of, reason), multipliers


def _paired(multiplier: Term, gap: Term) -> Term:
    return multiplier * gap if gap.shape == SCALAR else inner(multiplier, gap)
