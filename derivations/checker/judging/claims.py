"""The readings of an asserted step to its finding: what it is judged against, and how it fares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.findings import Finding
from derivations.checker.judging.established import (
    Equation,
    Established,
    StepContext,
    finding,
    undecided,
)
from derivations.checker.judging.refutations import excuse, temper
from derivations.checker.judging.stationarity import variable_key, with_hats
from derivations.checker.reading.derivatives import derivatives_in, is_derivative
from derivations.checker.reading.steps import PageStep
from derivations.prover import Verdict, satisfiable
from derivations.prover.readings import judge_readings
from derivations.readers.latex.reading import Reading
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Derivative,
    Filled,
    Relation,
    ShapeError,
    Statement,
    Term,
    as_term,
    conditions,
)


def _is_zero(term: Term) -> bool:
    return term == as_term(0) or (isinstance(term, Filled) and term.entry == 0)


def _zeroed(claim: Statement) -> Term | None:
    if not isinstance(claim, Relation) or claim.sign != "=":
        return None
    return claim.left if _is_zero(claim.right) else claim.right if _is_zero(claim.left) else None


class Claim:
    def __init__(
        self,
        known: Established,
        step: PageStep,
        context: StepContext,
        readings: Sequence[Reading[Statement]],
    ) -> None:
        self.known, self.step, self.context, self.readings = known, step, context, readings
        self.assumed = [*known.assumed, *context.local]

    def given(self, claim: Statement, why: str, warning: bool = False) -> Finding:
        return Finding(self.step.position, "given", why, claim.latex(), warning=warning)

    def judged(self) -> Finding:
        claim = self.readings[0].value
        if isinstance(claim, ShapeError):
            return self.tempered(judge_readings(self.readings, self._plainly))
        self._require_independence(claim)
        derivative = self._derivative_set_to_zero(claim)
        if derivative:
            return self._stationary(claim, derivative)
        verdict = judge_readings(self.readings, self._plainly)
        self._note_values(claim)
        if verdict:
            self.known.remember(verdict)
            return finding(self.step.position, verdict)
        if not self._about_a_derivative(claim) and not self.readings[1:]:
            if taken := self._taken_as_given(claim, verdict):
                return taken
            verdict = excuse(verdict, self.known, self.step, self.context, claim)
        return self.tempered(verdict)

    def _require_independence(self, claim: Statement) -> None:
        """A derivative holds the other symbols fixed, even one that a hypothesis ties to it."""
        equations = [h.terms for h in self.assumed if isinstance(h, Relation) and h.sign == "="]
        for derivative in derivatives_in(*claim.terms):
            for alone, value in [*equations, *(terms[::-1] for terms in equations)]:
                is_tied = derivative.variable in value.free and alone in derivative.body.free
                if is_tied and alone.shape == SCALAR and value != derivative.variable:
                    name = alone.latex()
                    raise Unread(
                        f"`{name}` is assumed to depend on the variable: `define {name} = ...`"
                    )

    def _about_a_derivative(self, claim: Statement) -> bool:
        return bool(self.context.derivative or derivatives_in(*claim.terms))

    def _plainly(self, claim: Statement) -> Verdict:
        premise = self.context.premise
        if premise and (self.step.number == 0 or not self.context.derivative):
            return self._by_arrow(claim, premise)
        if self._about_a_derivative(claim):
            return self.known.judge(claim, self.assumed)
        return self.known.judge(claim, [*self.known.everything(claim), *self.context.local])

    def _by_arrow(self, claim: Statement, premise: Equation) -> Verdict:
        known = self.known
        is_whole = len(self.step.chain.signs) == 1
        arrow = self.context.arrow if is_whole else r"\implies"
        others = [] if premise.is_refuted else known.stationarity.conditions_for(claim)
        if premise.statement is None:
            verdict = known.judge(claim, [*self.assumed, *others])
            if not verdict:
                raise Unread(f"it is drawn from line {premise.line}, which is not read")
            return verdict
        if self._about_a_derivative(claim) and _zeroed(premise.statement) is None:
            others = []
        before = with_hats(premise.statement, claim)
        beside = [with_hats(each, claim) for each in premise.beside]
        given = [*self.assumed, *conditions(before, *beside)]
        if arrow != r"\impliedby":
            forward = known.judge(claim, [*given, before, *beside, *others])
            if forward.status == "refuted" and arrow == r"\implies" and premise.earlier:
                if not premise.is_refuted and known.judge(claim, [*given, *premise.run]):
                    return undecided(forward, f"it needs more of the run than line {premise.line}")
            if arrow != r"\iff" or not forward:
                return forward
        given += conditions(claim)
        whole = [*given, claim, *self.context.system, *conditions(*self.context.system)]
        verdicts = [known.judge(each, whole) for each in (before, *beside)]
        back = next((each for each in verdicts if not each), verdicts[0])
        if back:
            return forward if arrow == r"\iff" else replace(back, claim=claim)
        message = f"line {premise.line} does not follow from it"
        if back.status != "refuted" or (
            arrow == r"\iff" and len(known.stationarity.conditions) > 1
        ):
            return undecided(
                replace(back, claim=claim),
                f"found no proof that line {premise.line} follows from it",
            )
        return replace(back, claim=claim, message=message)

    def _derivative_set_to_zero(self, claim: Statement) -> Derivative | None:
        value = _zeroed(claim)
        if value is None:
            return None
        own = derivatives_in(value)[0] if is_derivative(value) else None
        if own and is_derivative(own.body):
            return None
        return own or self.context.derivative

    def _stationary(self, claim: Statement, derivative: Derivative) -> Finding:
        stationarity, value = self.known.stationarity, _zeroed(claim)
        assert value is not None
        stationarity.note(derivative, value)
        # After `0 = ∂f`, the chain goes on to work the derivative out.
        self.context.derivative = derivative if _is_zero(claim.terms[0]) else None
        verdict = judge_readings(self.readings, lambda each: self.known.judge(each, self.assumed))
        if verdict or verdict.status == "error":
            return finding(self.step.position, verdict)
        if not stationarity.has_unknown(claim) and derivative.symbol not in claim.free:
            if derivatives_in(*claim.terms) or self._is_at_a_point():
                return self.tempered(verdict)
        if satisfiable([*self.assumed, claim]) is False:
            return self.tempered(verdict)
        if self.readings[1:]:
            raise Unread(self.readings[0].choices[0])
        if self.step.chain.is_limited:
            raise Unread("the remark beside it cannot be read: `assume` what is set to zero")
        self.known.impose(variable_key(derivative), claim)
        return self.given(claim, "a derivative is set to zero")

    def _is_at_a_point(self) -> bool:
        return self.context.derivative is None and self.step.number > 0

    def _note_values(self, claim: Statement) -> None:
        if not isinstance(claim, Relation) or claim.sign != "=":
            return
        context, stationarity = self.context, self.known.stationarity
        for side, other in (claim.terms, claim.terms[::-1]):
            if context.derivative is None and is_derivative(side):
                first = derivatives_in(side)[0]
                if not is_derivative(first.body):
                    context.derivative = first
                    stationarity.note(first, side)
                    stationarity.note(first, other)
                    return
        if context.derivative:
            stationarity.note(context.derivative, claim.right)

    def _taken_as_given(self, claim: Statement, verdict: Verdict) -> Finding | None:
        stationarity, context = self.known.stationarity, self.context
        is_zero = _zeroed(claim) is not None
        is_whole = self.step.number == 0 or is_zero
        if isinstance(claim, Relation) and claim.sign == "=" and is_whole and not context.premise:
            if stationarity.has_unknown(claim) and not context.slips:
                if (key := stationarity.restated(claim, self.assumed, is_zero)) is not None:
                    self.known.impose(key, claim)
                    return self.given(claim, "it says that a derivative above is zero")
        if (
            context.starts_run
            and not context.premise
            and (len(self.step.chain.signs) == 1 or self.step.chain.is_bound)
        ):
            return self.given(claim, "it is not proved, and the arrows start from it", warning=True)
        return None

    def tempered(self, verdict: Verdict) -> Finding:
        is_on_derivative = verdict.claim is not None and self._about_a_derivative(verdict.claim)
        verdict = temper(verdict, self.known, self.step, self.readings[0], is_on_derivative)
        return finding(self.step.position, verdict)
