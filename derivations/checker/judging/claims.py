"""A step that defines nothing: a claim, or a hypothesis that the page takes up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from derivations.checker.findings import Finding
from derivations.checker.judging.established import Established, finding, undecided
from derivations.checker.judging.stationarity import derivatives_in, is_derivative, with_hats
from derivations.checker.reading.steps import PageStep
from derivations.prover import Verdict, satisfiable
from derivations.prover.readings import judge_readings
from derivations.readers.latex.names import names_in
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
    free_symbols,
    subterms,
)

_RUN_KEPT = 6


@dataclass(frozen=True)
class Equation:
    """A whole chain, as an arrow after it sees it."""

    statement: Statement | None
    line: int
    is_refuted: bool = False
    beside: tuple[Statement, ...] = ()
    """The others of a system, such as `a = 1, b = 2`."""
    earlier: tuple[Statement, ...] = ()
    """Those before it in its run of arrows."""

    @property
    def run(self) -> tuple[Statement, ...]:
        own = () if self.statement is None else (self.statement, *self.beside)
        return (*self.earlier, *own)[-_RUN_KEPT:]


@dataclass
class StepContext:
    """Where a step stands in its chain and display."""

    local: list[Statement] = field(default_factory=list)
    """Side conditions, such as "if a > 0"."""
    arrow: str = ""
    premise: Equation | None = None
    starts_run: bool = False
    system: list[Statement] = field(default_factory=list)
    """The equations beside this one."""
    derivative: Derivative | None = None
    """The one that the chain works out, until it is set to zero."""
    slips: list[Equation] = field(default_factory=list)
    """The whole equations of this display that were refuted."""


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
            verdict = self._excused(claim, verdict)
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
        self.known.impose(stationarity.key_of(derivative), claim)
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

    def _excused(self, claim: Statement, verdict: Verdict) -> Verdict:
        """A refutation is withdrawn where the page may rest the step on something else."""
        known, stationarity = self.known, self.known.stationarity
        if verdict.status != "refuted":
            return verdict
        if self.step.number == 0 and len(self.step.chain.signs) == 1:
            for slip in reversed(self.context.slips[-2:]):
                assert slip.statement is not None
                beside = [[], *([each] for each in stationarity.conditions_for(claim))]
                given = [*self.assumed, slip.statement, *conditions(slip.statement)]
                if any(known.judge(claim, [*given, *more]) for more in beside):
                    return undecided(verdict, f"it follows from line {slip.line}, which is refuted")
        if stationarity.has_unknown(claim) and (open_ones := stationarity.unimposed(claim)):
            if self.step.number == 0 and known.judge(claim, [*known.everything(claim), *open_ones]):
                return undecided(
                    verdict, "it holds only where the derivatives above are zero: say so"
                )
        return verdict

    def tempered(self, verdict: Verdict) -> Finding:
        """A counterexample counts only if nothing that was guessed or left unread could undo it."""
        step, known, reading = self.step, self.known, self.readings[0]
        claim = verdict.claim
        if verdict.status not in ("refuted", "error"):
            return finding(step.position, verdict)
        reading.require_no_doubt()
        # An unread hypothesis has its own message, below.
        symbols = [] if claim is None or known.lost_given else free_symbols(*claim.terms)
        involved = {each.latex() for each in (*reading.guesses, *symbols)}
        for name, why in known.scope.unsettled.items():
            if str(name) in involved:
                raise Unread(f"it fails as it is read, but `{name}` {why}: `define` it")
        if claim is None:
            return finding(step.position, verdict)
        if step.chain.is_limited or step.chain.is_hedged:
            raise Unread("it fails in general, and the remark beside it is not read: `assume` that")
        for side, other in (claim.terms, claim.terms[::-1]) if isinstance(claim, Relation) else ():
            if (
                side in reading.guesses
                and side not in subterms(other)
                and not (known.stationarity.conditions and known.stationarity.has_unknown(claim))
            ):
                new = side.latex()
                raise Unread(
                    f"`{new}` is not declared: add `define {new} = ...`, or a `let` for it"
                )
        lost = known.lost_given
        if not self._about_a_derivative(claim) and self._names_a_variable():
            lost = lost or known.lost_condition
        if lost:
            verdict = undecided(verdict, f"it fails without line {lost.line}, which is not read")
        elif isinstance(claim, Relation) and claim.sign == "!=":
            verdict = undecided(verdict, "the sides are sometimes equal, which `≠` may allow for")
        return finding(step.position, verdict)

    def _names_a_variable(self) -> bool:
        variables = {name.base.text for name in self.known.scope.prescan.variables}
        return any(
            name.base.text in variables
            for side in self.step.readable_sides
            for name in names_in(side)
        )
