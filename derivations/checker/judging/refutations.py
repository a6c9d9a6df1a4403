"""When a counterexample shows a slip: in a closed context, or where a small repair proves it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from derivations.checker.findings import Correction, Finding
from derivations.checker.judging.decimals import is_in_other_units, is_rounded
from derivations.checker.judging.established import Established, StepContext, finding, undecided
from derivations.checker.judging.marking import correction
from derivations.checker.judging.openness import (
    described,
    is_declared,
    may_state_a_property,
    why_open,
)
from derivations.checker.judging.special_cases import special_case
from derivations.checker.judging.stated import unknowns_of
from derivations.checker.reading.derivatives import derivatives_in
from derivations.checker.reading.steps import PageStep
from derivations.prover import Verdict, repair
from derivations.prover.counterexamples import AT_A_GLANCE, plain_counterexample
from derivations.prover.search import relevant
from derivations.prover.verdict import Counterexample
from derivations.readers.latex.names import names_in
from derivations.readers.latex.reading import Reading
from derivations.readers.latex.tokens import Unread
from derivations.terms import ONE, Relation, Statement, conditions


@dataclass
class Grounds:
    """What a claim was judged against."""

    assumed: list[Statement] = field(default_factory=list)
    solved: list[Statement] = field(default_factory=list)
    """The equations that are being solved, which say all that is known of their symbols."""
    stated: list[Statement] = field(default_factory=list)
    is_respected: bool = True
    """Whether the stated equations hold at the counterexample."""


def temper(
    verdict: Verdict,
    known: Established,
    step: PageStep,
    reading: Reading[Statement],
    grounds: Grounds,
    is_on_derivative: bool,
) -> Finding:
    """The finding on a claim that is not proved."""
    claim, found = verdict.claim, finding(step.position, verdict)

    def withheld(message: str, code: str) -> Finding:
        return replace(found, verdict="undecided", message=message, code=code)

    def repaired(slip: Correction) -> Finding:
        shown = replace(found, counterexample=_fit_to_show(verdict, grounds))
        return replace(shown, verdict="refuted", message=slip.words, code="small-slip", repair=slip)

    if verdict.status == "undecided":
        # No point can refute a step under an unknown operator, but a repair still shows its slip.
        if claim is None or reading.misreadings or _why_no_slip_shows(known, step, claim):
            return found
        if may_state_a_property(step, claim):
            return found
        slip = _small_slip(step, claim, replace(grounds, stated=[]))
        return repaired(slip) if slip else found
    if reading.misreadings:
        raise Unread(f"it fails as it is read, but {reading.misreadings[0]}")
    if verdict.status == "error":
        if verdict.message.startswith("internal error"):
            return replace(found, code="internal")
        if is_declared(known, step, reading):
            return replace(found, code="impossible")
        return withheld(f"as it is read, {verdict.message}", "loose-notation")
    why = why_open(known, step, reading, grounds.stated, grounds.solved)
    if claim is None or verdict.counterexample is None:
        if why:
            return withheld(f"as it is read, {verdict.message}; but {why}", "loose-notation")
        return replace(found, code="shape-mismatch")
    if is_rounded(step, verdict.counterexample):
        return withheld(r"it is right only to the digits shown: write `\approx`", "rounded")
    if is_in_other_units(step, verdict.counterexample):
        return withheld(
            "it is right only if rounded or in other units, as words may say", "rounded"
        )
    if reason := _why_no_slip_shows(known, step, claim):
        return withheld(reason, "no-proof")
    if not grounds.is_respected:
        why = why or "the equations before it may not allow those values"
    why = why or (None if is_on_derivative else _unread_condition(known, step))
    may_be_a_slip = grounds.solved or grounds.stated or not may_state_a_property(step, claim)
    slip = _small_slip(step, claim, grounds) if why is None or may_be_a_slip else None
    is_a_slip = slip and may_be_a_slip
    # Within a chain, nobody flips the sign of a term because it is zero.
    is_sure = slip and step.chain.signs[1:] and slip.kind in ("sign", "factor")
    if (why is None or is_a_slip) and not is_sure and not is_declared(known, step, reading):
        symbols = described(step, claim)
        if slip and slip.kind == "index":
            symbols = [each for each in symbols if ONE not in each.size]
        if case := special_case(claim, relevant(claim, grounds.assumed), symbols):
            why = f"it fails in general, but seems to hold where {case}, as the words may say"
            return withheld(why, "open-context")
    if why is None:
        return replace(found, repair=slip)
    if slip and is_a_slip:
        return repaired(slip)
    hint = f" (it {verdict.message})" if verdict.message.startswith("holds if") else ""
    return withheld(f"it fails in general{hint}, but {why}", "open-context")


def _fit_to_show(verdict: Verdict, grounds: Grounds) -> Counterexample | None:
    """One that was found at a glance is made simple only once it is to be reported."""
    if verdict.claim is None or verdict.message != AT_A_GLANCE:
        return verdict.counterexample
    given = [*grounds.assumed, *grounds.solved, *(grounds.stated if grounds.is_respected else ())]
    return plain_counterexample(verdict.claim, given) or verdict.counterexample


def _why_no_slip_shows(known: Established, step: PageStep, claim: Statement) -> str | None:
    """Where the page plainly says more than was read, not even a repair shows a slip."""
    if step.chain.is_limited or step.chain.is_hedged:
        return "it fails in general, but words before or beside it may limit it, and are not read"
    is_alone = len(step.chain.signs) == 1 and not step.formula.follows_a_directive
    if is_alone and "condition" in step.formula.context.cues and not derivatives_in(*claim.terms):
        return "it fails in general, but the words may make it a condition: mark it `given`"
    if lost := known.names.unread.given:
        return f"it fails without line {lost.line}, which is not read"
    if isinstance(claim, Relation) and claim.sign == "!=":
        return "the sides are sometimes equal, which `≠` may allow for"
    return None


def _unread_condition(known: Established, step: PageStep) -> str | None:
    variables = {name.base.text for name in known.names.scope.prescan.variables}
    lost = known.names.unread.condition
    if lost and any(n.base.text in variables for s in step.readable_sides for n in names_in(s)):
        return f"line {lost.line}, which may set a derivative to zero, is not read"
    return None


def _small_slip(step: PageStep, claim: Statement, grounds: Grounds) -> Correction | None:
    given = [*grounds.assumed, *grounds.solved]
    found = repair(claim, given)
    if found is None and grounds.stated:
        found = repair(claim, [*given, *grounds.stated])
    # Nobody displays x = x alone, so a lone equation that is one edit from it states a symmetry.
    if found and len(step.formula.steps) == 1 and len({*found.statement.terms}) == 1:
        is_random = any(each.random for each in unknowns_of(*claim.terms))
        if is_random or step.formula.context.cautions.is_wordy:
            return None
    return correction(step, claim, found) if found else None


def excuse(
    verdict: Verdict,
    known: Established,
    step: PageStep,
    context: StepContext,
    assumed: Sequence[Statement],
) -> Finding | None:
    """A refutation is withdrawn where the page may rest the step on something else."""
    stationarity, claim = known.stationarity, verdict.claim
    if verdict.status != "refuted" or claim is None or step.number:
        return None
    for slip in reversed(context.slips[-2:] if len(step.chain.signs) == 1 else []):
        assert slip.statement is not None
        beside = [[], *([each] for each in stationarity.conditions_for(claim))]
        given = [*assumed, slip.statement, *conditions(slip.statement)]
        if any(known.judge(claim, [*given, *more], refute=False) for more in beside):
            why = f"it follows from line {slip.line}, which is refuted"
            return replace(finding(step.position, undecided(verdict, why)), code="carried-slip")
    if stationarity.has_unknown(claim) and (open_ones := stationarity.unimposed(claim)):
        if known.judge(claim, [*known.everything(claim), *open_ones.values()], refute=False):
            why = "it holds only where the derivatives above are zero: say so"
            return finding(step.position, undecided(verdict, why))
    return None
