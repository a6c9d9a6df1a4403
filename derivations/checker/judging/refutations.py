"""When a counterexample shows a slip: what guesses, remarks and unread steps mean for it."""

from __future__ import annotations

from derivations.checker.judging.established import Established, StepContext, undecided
from derivations.checker.reading.steps import PageStep
from derivations.prover import Verdict
from derivations.prover.readings import require_no_doubt
from derivations.readers.latex.names import names_in
from derivations.readers.latex.reading import Reading
from derivations.readers.latex.tokens import Unread
from derivations.terms import Relation, Statement, conditions, free_symbols, subterms


def temper(
    verdict: Verdict,
    known: Established,
    step: PageStep,
    reading: Reading[Statement],
    is_on_derivative: bool,
) -> Verdict:
    """A counterexample counts only if nothing that was guessed or left unread could undo it."""
    claim, unread = verdict.claim, known.names.unread
    if verdict.status not in ("refuted", "error"):
        return verdict
    require_no_doubt(reading)
    # An unread hypothesis has its own message, below.
    symbols = [] if claim is None or unread.given else free_symbols(*claim.terms)
    involved = {each.latex() for each in (*reading.guesses, *symbols)}
    for name, why in unread.meanings.items():
        if str(name) in involved:
            raise Unread(f"it fails as it is read, but `{name}` {why}: `define` it")
    if claim is None:
        return verdict
    if step.chain.is_limited or step.chain.is_hedged:
        raise Unread("it fails in general, and the remark beside it is not read: `assume` that")
    for side, other in (claim.terms, claim.terms[::-1]) if isinstance(claim, Relation) else ():
        if (
            side in reading.guesses
            and side not in subterms(other)
            and not (known.stationarity.conditions and known.stationarity.has_unknown(claim))
        ):
            new = side.latex()
            raise Unread(f"`{new}` is not declared: add `define {new} = ...`, or a `let` for it")
    lost = unread.given
    variables = {name.base.text for name in known.names.scope.prescan.variables}
    if not is_on_derivative and any(
        name.base.text in variables for side in step.readable_sides for name in names_in(side)
    ):
        lost = lost or unread.condition
    if lost:
        verdict = undecided(verdict, f"it fails without line {lost.line}, which is not read")
    elif isinstance(claim, Relation) and claim.sign == "!=":
        verdict = undecided(verdict, "the sides are sometimes equal, which `≠` may allow for")
    return verdict


def excuse(
    verdict: Verdict, known: Established, step: PageStep, context: StepContext, claim: Statement
) -> Verdict:
    """A refutation is withdrawn where the page may rest the step on something else."""
    stationarity = known.stationarity
    if verdict.status != "refuted":
        return verdict
    if step.number == 0 and len(step.chain.signs) == 1:
        for slip in reversed(context.slips[-2:]):
            assert slip.statement is not None
            beside = [[], *([each] for each in stationarity.conditions_for(claim))]
            given = [*known.assumed, *context.local, slip.statement, *conditions(slip.statement)]
            if any(known.judge(claim, [*given, *more]) for more in beside):
                return undecided(verdict, f"it follows from line {slip.line}, which is refuted")
    if stationarity.has_unknown(claim) and (open_ones := stationarity.unimposed(claim)):
        if step.number == 0 and known.judge(claim, [*known.everything(claim), *open_ones]):
            return undecided(verdict, "it holds only where the derivatives above are zero: say so")
    return verdict
