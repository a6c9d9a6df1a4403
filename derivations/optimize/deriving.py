"""The order of the work in `derive`: loss, gradient, Hessian, stationary point, its nature."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from derivations.algebra.calculus import derivative
from derivations.algebra.conditions import goes_without_saying
from derivations.algebra.members import carriers, places
from derivations.algebra.names import holds
from derivations.algebra.scalars import NoTerm
from derivations.algebra.simplifying import simplified, symmetric_matrices
from derivations.algebra.tidying import tidy
from derivations.authoring.context import as_list
from derivations.authoring.derivation import Derivation
from derivations.optimize import losses, wording
from derivations.optimize.backward import BackwardPass
from derivations.optimize.curvature import UNSETTLED, Curvature
from derivations.optimize.draft import Draft, Unproved
from derivations.optimize.eigenvalues import (
    is_eigenproblem,
    quotient_of,
    write_eigenproblem,
    write_quotient,
)
from derivations.optimize.given_names import to_define
from derivations.optimize.layers import LayeredLoss
from derivations.optimize.logarithms import with_logs_expanded
from derivations.optimize.logistic import in_probabilities
from derivations.optimize.piecewise import pieces_of, write_pieces
from derivations.optimize.problem import LossProblem, read
from derivations.optimize.stationary import is_terse, solved
from derivations.optimize.thresholding import kink_of, write_threshold
from derivations.optimize.unbounded import refuse_impossible
from derivations.printing import plain
from derivations.prover.signs import is_evident
from derivations.record.steps import Objective, Step
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    DerivationsError,
    Named,
    Relation,
    Statement,
    Symbol,
    Term,
    conditions,
    relate,
    subterms,
)

_NO_FORMULA = f"No closed form was found. {wording.ITERATES}"


def derive(
    loss: object,
    wrt: Iterable[object],
    context: Iterable[object] = (),
    subject_to: Iterable[object] = (),
    *,
    name: str = "derived",
    title: str = "",
    maximize: bool = False,
) -> Derivation:
    """Differentiate a loss, solve for its stationary point where that can be done, and prove it.

    Everything may be LaTeX, terms or SymPy. The context holds directives and relations, and
    `subject_to` linear equations, or one quadratic equation for a quadratic form.
    """
    problem = read(loss, as_list(wrt), as_list(context), as_list(subject_to))
    made = Derivation(name)
    made.is_summed_up = False
    own_title = _write(made, problem, maximize)
    made.title = title or (own_title if name == "derived" else name)
    _state_conditions_as_assumed(made)
    _set_idle_names_aside(made)
    return made


def _write(d: Derivation, problem: LossProblem, maximize: bool) -> str:
    """Returns a title that fits."""
    term, unknowns, hypotheses, constraints, has_members = problem
    given = [term, *(side for each in (*hypotheses, *constraints) for side in each.terms)]
    page = Draft(d, *given)
    page.noun = "likelihood" if wording.is_likelihood(term) else "objective" if maximize else "loss"
    page.subject = f"the {page.noun}"
    # A function of a family is one of all its members, so it shows none.
    loss, first = _introduced(page, given, [] if has_members else unknowns, hypotheses), unknowns[0]
    aim = "Maximising" if maximize else "Minimising"
    if isinstance(first, Symbol) and is_eigenproblem(loss, unknowns, constraints):
        d.objective = write_eigenproblem(page, loss, first, constraints[0], maximize)
        return f"{aim} a quadratic form in {plain(first)}"
    if isinstance(first, Symbol) and not (unknowns[1:] or constraints or page.limits(unknowns)):
        with suppress(Unproved), page.tentatively():
            if forms := quotient_of(loss, first):
                d.objective = write_quotient(page, loss, first, forms, maximize)
                return f"{aim} a quotient of quadratic forms in {plain(first)}"
    if not constraints and (pieces := pieces_of(loss, unknowns)):
        try:
            d.objective = write_pieces(page, loss, unknowns, pieces, maximize)
        except Unproved as error:
            raise DerivationsError(f"the loss has a joint, and {error} was not proved") from None
        d.description = f"{_NO_FORMULA} {wording.verdict(UNSETTLED, False, maximize)}"
        d.openings[d.description] = wording.opening(page.noun, d.objective, False, [])
        return wording.title(loss, d.objective, is_closed=False)
    if isinstance(first, Symbol) and not (unknowns[1:] or constraints or maximize):
        with suppress(Unproved), page.tentatively():
            if kink := kink_of(loss, first):
                d.objective = write_threshold(page, loss, first, kink)
                return f"The soft threshold for {plain(first)}"
    return _by_derivatives(page, loss, problem, maximize)


def _by_derivatives(page: Draft, given: Named, problem: LossProblem, maximize: bool) -> str:
    d, unknowns, constraints = page.d, problem.unknowns, problem.constraints
    loss, network = _prepared(page, given, unknowns)
    refuse_impossible(page, constraints, "no point meets the constraints")
    slopes, layers = _gradient(page, loss, unknowns, network)
    gradient = {unknown: step.right for unknown, step in slopes.items()}
    if not d.proved:
        d.description = "The gradient could not be proved, so the derivation stops there."
        return f"The gradient by {wording.listed(unknowns)}"
    shown = [step if layers else _with_names(page, step) for step in slopes.values()]

    is_one_number = [unknown.shape for unknown in unknowns] == [SCALAR]
    page.heading("The second derivative" if is_one_number else "The Hessian")
    curvature = _curvature(page, loss, gradient, constraints, layers)
    solutions, unconfirmed, closed_form = (
        ({}, [], _NO_FORMULA) if layers else solved(page, loss, slopes, constraints)
    )

    page.heading("Minimum or maximum")
    outcome = curvature.settle(solutions) if curvature else UNSETTLED
    if maximize and outcome.nature == "minimum" and not (outcome.provided or outcome.is_local):
        raise DerivationsError("there is no maximum to find: each stationary point is a minimum")
    second = curvature.results(outcome, bool(solutions)) if curvature else []
    d.conclude(*([*solutions.values()] or [*shown, *second]), *filter(None, [outcome.step]))
    for unknown, result in zip(solutions, d.results, strict=False):
        d._note_solution(result, unknown)
    if not solutions:
        d.conditions = d._essential(page.hypotheses)
        if curvature and curvature.hessian and not (unknowns[1:] or constraints):
            _newtons_step(page, unknowns[0], shown[0].right, second[0].right)
    if unconfirmed:
        page.heading("The root put back")
    for need in unconfirmed:
        reason = "The closed form solves its equation only if "
        page.assume(need, f"{reason}this holds.", reason)
        d.conditions = (*d.conditions, need)
        page.caveats.append(f"The closed form is a stationary point only if {plain(need)}.")

    maximize = maximize or wording.is_likelihood(given)
    is_free = page.subject == "the loss" and not (constraints or page.limits(unknowns))
    is_paraboloid = bool(curvature and curvature.is_quadratic and solutions and is_free)
    verdict = wording.verdict(outcome, is_paraboloid, maximize)
    d.description = " ".join([closed_form, verdict, *page.caveats])
    # A numerical search must not step off the symmetric matrices.
    mirrored = [relate(u, "=", u.T) for u in unknowns if u in symmetric_matrices(page.hypotheses)]
    d.objective = Objective(
        loss,
        tuple(unknowns),
        (*constraints, *mirrored),
        gradient,
        curvature.hessian if curvature else {},
        "not settled" if outcome.provided else outcome.nature,
        outcome.is_local,
        maximize,
    )
    findings = [*wording.findings(outcome, verdict, bool(solutions), maximize), *page.caveats]
    d.openings[d.description] = wording.opening(page.noun, d.objective, bool(solutions), findings)
    if layers and layers.is_deep:
        return f"Backpropagation for {wording.listed(unknowns)}"
    return wording.title(given, d.objective, bool(solutions))


def _gradient(
    page: Draft, loss: Named, unknowns: Sequence[Term], network: LayeredLoss | None
) -> tuple[dict[Term, Step], BackwardPass | None]:
    if network is not None:
        with suppress(Unproved), page.tentatively():
            layers = BackwardPass(page, loss, network)
            return layers.write(), layers
    is_one_number = [unknown.shape for unknown in unknowns] == [SCALAR]
    page.heading("The derivative" if is_one_number else "The gradient")
    terse = is_terse(unknowns)
    steps = {
        u: page.differentiate(loss, u, page.label("gradient", u), terse=terse) for u in unknowns
    }
    return steps, None


def _curvature(
    page: Draft,
    loss: Named,
    gradient: Mapping[Term, Term],
    constraints: Sequence[Relation],
    layers: BackwardPass | None,
) -> Curvature | None:
    """None where second derivatives would fill pages and settle nothing, or cannot be written."""
    slopes, first = dict(gradient), next(iter(gradient))
    if any(map(places, slopes)) and (layers or len(slopes) > 1 or first.shape[1] != ONE):
        return None
    if layers and not layers.has_hessian:
        if layers.is_deep or any(unknown.shape[1] != ONE for unknown in slopes):
            return None
        layers, slopes = None, {u: simplified(derivative(loss, u)) for u in slopes}
    with suppress(NoTerm, Unproved), page.tentatively():
        curvature = Curvature(page, loss, slopes, constraints, layers)
        curvature.write_hessian()
        curvature.settle_everywhere()
        return curvature
    return None


def _newtons_step(page: Draft, unknown: Term, slope: Term, hessian: Term) -> None:
    page.heading("Newton's step")
    move = slope / hessian if unknown.shape == SCALAR else tidy(hessian**-1 * slope)
    letters = unknown.latex()
    new = rf"{letters}{'^' if '_' in letters else '_'}{{\mathrm{{new}}}}"
    page.name([new], tidy(unknown - move), "Repeat this step, where the Hessian is invertible.")
    page.d.results += (page.d._result(page.d.steps[-1]),)


def _state_conditions_as_assumed(d: Derivation) -> None:
    """A result needs Zᵢₖ ≠ 0, if the page assumed that, and not the same with Z written out."""

    def is_same(first: Statement, second: Statement) -> bool:
        return goes_without_saying(first, [second]) and goes_without_saying(second, [first])

    def as_assumed(need: Statement, in_force: Sequence[Statement]) -> Statement:
        return next((h for h in in_force if is_same(h, need)), need)

    d.results = tuple(
        replace(r, conditions=tuple(as_assumed(need, r.step.in_force) for need in r.conditions))
        for r in d.results
    )


def _set_idle_names_aside(d: Derivation) -> None:
    results = (result.statement for result in d.results if result.statement is not None)
    used = set(subterms(*(side for result in results for side in result.terms)))
    for step in reversed(d.shown_steps):
        labels = {part.label for part in used if isinstance(part, Named)}
        name = step.left if step.kind == "definition" else None
        if isinstance(name, Named) and name.label not in labels:
            d.asides |= {step.label}
        elif step.statement is not None:
            used.update(subterms(*step.statement.terms))


def _with_names(page: Draft, slope: Step) -> Step:
    named = in_probabilities(page, slope.right)
    if named == slope.right:
        return slope
    return page.attempt(relate(slope.left, "=", named), "Use the name.") or slope


def _introduced(
    page: Draft, given: Sequence[Term], shown: Sequence[Term], hypotheses: Sequence[Statement]
) -> Named:
    """The names, the hypotheses and the loss."""
    page.heading(f"The {page.noun}")
    term = given[0]
    for name in to_define(page, given):
        page.adopt(name, f"The {page.noun}." if name == term else "As given.")
        page.tell(
            f"The {page.noun} is " if name == term else "Define ",
            relate(name, "=", name.value),
            ".",
        )
    for hypothesis in hypotheses:
        page.d.assume(hypothesis, "As given.")
        page.tell("Assume that ", hypothesis, ".")
    is_defined = any(step.kind == "definition" and step.left == term for step in page.d.steps)
    if isinstance(term, Named) and is_defined and set(shown) <= set(term.parts):
        return term
    loss = page.function(["L", "J", "F"], term, shown, f"The {page.noun}.")
    page.tell(f"The {page.noun} is ", relate(loss, "=", term), ".")
    return loss


def _prepared(
    page: Draft, term: Named, unknowns: Sequence[Term]
) -> tuple[Named, LayeredLoss | None]:
    """What is to be differentiated, and its layers if it has any."""
    loss = losses.prepared(page, term, unknowns)
    expanded = with_logs_expanded(loss)
    # The author's names, such as that of a softmax, are worth more than shorter logarithms.
    is_kept = loss == term and not losses.has_powers(loss)
    network = LayeredLoss(loss if is_kept else expanded, unknowns)
    if network.is_nonlinear and is_kept:
        expanded = loss
    if not (network.is_nonlinear and losses.has_only_hidden_kinks(network)):
        losses.refuse_kinks(expanded, carriers(unknowns))
    layered = network if network.is_nonlinear else None
    defined, start = [*page.hypotheses, *conditions(relate(term, "=", 0))], len(page.hypotheses)
    where = f"the {page.noun} is" if expanded == term else f"this form of the {page.noun} is"
    where = where if not isinstance(loss, Apply) else "the logarithm of each factor is"
    frame = "Assume that ", f", so that {where} defined."
    page.suppose(losses.domain(expanded, unknowns), f"Work where {where} defined.", *frame)
    added = [h for h in page.hypotheses[start:] if holds(h.terms[0], carriers(unknowns))]
    if expanded != term and (narrower := [h for h in added if not is_evident(h, defined)]):
        page.region = f" with {' and '.join(map(plain, narrower))}"
        page.caveats.append(f"Only points{page.region} are considered.")
    if expanded != loss and not page.attempt(relate(loss, "=", expanded), "Expand the logarithm."):
        expanded = loss
    if isinstance(expanded, Named):
        return expanded, layered
    is_same = isinstance(loss, Named)
    reason = "Work with this form." if is_same else "The logarithm is increasing: work with it."
    name = page.function([r"\ell", "G"], expanded, term.parts, reason)
    if expanded != loss:
        why = "." if is_same else f". It has the same optimum as the {page.noun}."
        page.tell("Call this ", name, why)
    return name, layered
