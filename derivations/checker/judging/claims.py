"""The readings of an asserted step to its finding: what it is judged against, and how it fares."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial

from derivations.checker.findings import Finding
from derivations.checker.judging.arrows import by_arrow
from derivations.checker.judging.bold_guesses import bold_guess
from derivations.checker.judging.established import (
    Established,
    StepContext,
    finding,
    undecided,
)
from derivations.checker.judging.held_variables import require_no_constraint, with_a_name_held
from derivations.checker.judging.identities import as_an_identity, definitions_in
from derivations.checker.judging.openness import (
    is_declared,
    looks_like_an_identity,
    may_seek_an_optimum,
)
from derivations.checker.judging.provisos import Provisos
from derivations.checker.judging.refutations import Grounds, excuse, temper
from derivations.checker.judging.stationarity import is_of_other_values, variable_key
from derivations.checker.reading.derivatives import derivatives_in, is_derivative
from derivations.checker.reading.roles import conditions_over
from derivations.checker.reading.steps import PageStep
from derivations.prover import Verdict, satisfiable
from derivations.prover.overreach import Overreach
from derivations.prover.readings import judge_readings
from derivations.prover.search import relevant
from derivations.readers.latex import sign_notes
from derivations.readers.latex.reading import Reading
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.variation import is_written_as_partial
from derivations.terms import (
    SCALAR,
    Derivative,
    Expectation,
    Filled,
    Relation,
    Scoped,
    ShapeError,
    Statement,
    Term,
    Unknown,
    as_term,
    subterms,
)

_FEW_HYPOTHESES, _NEAREST = 2, 4


def _is_zero(term: Term) -> bool:
    return term == as_term(0) or (isinstance(term, Filled) and term.entry == 0)


def _zeroed(claim: Statement | None) -> Term | None:
    if not isinstance(claim, Relation) or claim.sign != "=":
        return None
    return claim.left if _is_zero(claim.right) else claim.right if _is_zero(claim.left) else None


def _has_totals(claim: Statement) -> bool:
    return any(isinstance(term, Scoped | Expectation) for term in subterms(*claim.terms))


class Claim:
    def __init__(
        self,
        known: Established,
        step: PageStep,
        context: StepContext,
        readings: Sequence[Reading[Statement]],
    ) -> None:
        self.known, self.step, self.context, self.readings = known, step, context, readings
        over = conditions_over(known.names, step) if step.note else []
        self.assumed = [*known.assumed, *context.local, *over, *readings[0].implied]
        self.grounds = Grounds(self.assumed)
        self._is_general = False
        self._budget = replace(known.new_budget(), history=context.history)
        self.judge = partial(known.judge, budget=self._budget)
        if isinstance(readings[0].value, Statement):
            context.readings.setdefault(step.number, readings)
            if not readings[1:]:
                context.claims[step.number] = readings[0].value

    @cached_property
    def is_declared(self) -> bool:
        return is_declared(self.known, self.step, self.readings[0])

    @property
    def may_be_refuted(self) -> bool:
        """Where a counterexample alone would show no slip, a long hunt for one is wasted."""
        return not self.readings[0].doubts

    def given(self, claim: Statement, why: str, code: str, warning: bool = False) -> Finding:
        return Finding(self.step.position, "given", why, claim.latex(), warning=warning, code=code)

    def verdict(self) -> Verdict:
        return judge_readings(self.readings, self._on_its_grounds)

    def judged(self) -> Finding:
        claim = self.readings[0].value
        if isinstance(claim, ShapeError):
            return self.tempered(self.verdict())
        self._require_independence(claim)
        derivative = self._derivative_set_to_zero(claim)
        if derivative:
            return self._stationary(claim, derivative)
        verdict = self.verdict()
        self._note_values(claim)
        if not verdict and self.step.formula.follows_a_directive and not self.context.premise:
            if not self.known.stationarity.has_unknown(claim):
                self.known.stated.note_formula(claim, self.step)
        if verdict:
            self.known.remember(verdict)
            self._impose_what_it_used(claim, verdict)
        elif not self._about_a_derivative(claim) and not self.readings[1:]:
            if other := self._taken_as_given(claim) or excuse(
                verdict, self.known, self.step, self.context, self.assumed
            ):
                return other
        return self.tempered(verdict)

    def _impose_what_it_used(self, claim: Statement, verdict: Verdict) -> None:
        """A derivative that the words have set to zero stays so."""
        if verdict.hypotheses and "set to zero" in self.step.formula.context.cues:
            for key, condition in self.known.stationarity.unimposed(claim).items():
                if condition in verdict.hypotheses:
                    self.known.impose(key, condition)

    def _on_its_grounds(self, claim: Statement) -> Verdict:
        """As an identity; then from the hypotheses; then from the equations stated before it."""
        known = self.known
        self.grounds = grounds = Grounds(self.assumed)
        general = None if self.context.premise else as_an_identity(claim, known.names.definitions)
        self._is_general = general is not None
        if general:
            return general
        choices = known.stated.grounds(claim, self.step)
        # The search from more hypotheses comes first, since it mostly covers the one from fewer.
        is_brief = bool(choices) and not self.is_declared
        with self._budget.part() if choices else nullcontext():
            if verdict := self._from(claim, [], search=not is_brief):
                return verdict
        for stated in choices if verdict.status != "error" else ():
            if more := self._from(claim, stated):
                return more
            if is_brief and verdict.status == "undecided" and more.status != "refuted":
                is_brief = False
                if verdict := self._from(claim, []):
                    return verdict
            grounds.stated, grounds.is_respected = stated, more.status == "refuted"
            verdict = more if grounds.is_respected else verdict
        return verdict

    def _require_independence(self, claim: Statement) -> None:
        """A derivative holds the other symbols fixed, even one that a hypothesis ties to it."""
        models = [
            s.statement for s in self.known.stated.in_reach(self.step) if s.standing == "model"
        ]
        ties = [*self.assumed, *models]
        equations = [h.terms for h in ties if isinstance(h, Relation) and h.sign == "="]
        for derivative in derivatives_in(*claim.terms):
            for alone, value in [*equations, *(terms[::-1] for terms in equations)]:
                is_tied = derivative.variable in value.free and alone in derivative.body.free
                if is_tied and alone.shape == SCALAR and value != derivative.variable:
                    name = alone.latex()
                    raise Unread(
                        f"`{name}` is assumed to depend on the variable: `define {name} = ...`"
                    )
        is_partial = is_written_as_partial(self.step.readable_sides)
        shown = [*self.assumed, *self.known.stated.formulas_at(self.step)]
        require_no_constraint(claim, shown, self.known.names.scope, is_partial=is_partial)

    def _about_a_derivative(self, claim: Statement) -> bool:
        return bool(self.context.derivative or derivatives_in(*claim.terms))

    def _stationary_for(self, claim: Statement) -> list[Statement]:
        """The derivatives that are zero. An estimate after a gradient is meant to make it so."""
        stationarity, premise = self.known.stationarity, self.context.premise
        if (premise and premise.is_refuted) or is_of_other_values(self.step):
            return []
        if self._about_a_derivative(claim):
            is_drawn = premise and _zeroed(premise.statement) is not None
            if not is_drawn or (self.step.number and self.context.derivative):
                return []
        found = stationarity.conditions_for(claim)
        if self.known.solving_under == self.step.formula.heading and stationarity.has_unknown(
            claim
        ):
            head, prescan = self.step.head, self.known.names.scope.prescan
            is_estimator = head and prescan.is_estimate(head.name) and not found
            is_said = "set to zero" in self.step.formula.context.cues and _zeroed(claim) is None
            if is_estimator or is_said:
                return [*found, *stationarity.unimposed(claim).values()]
        return found

    def _solved(self, claim: Statement) -> list[Statement]:
        premise, formula = self.context.premise, self.step.formula
        before = premise.run if premise else ()
        is_said = self.known.stationarity.conditions or "set to zero" in formula.context.cues
        is_near = self.known.solving_under == formula.heading
        return [*before, *(self._stationary_for(claim) if is_said and is_near else [])]

    def _from(self, claim: Statement, stated: list[Statement], *, search: bool = True) -> Verdict:
        known, context, premise = self.known, self.context, self.context.premise
        assumed, stationary = [*self.assumed, *stated], self._stationary_for(claim)
        if not premise or (self.step.number and context.derivative):
            return self._sparingly(claim, [*assumed, *stationary], search)
        if premise.statement is None:
            verdict = self.judge(claim, [*assumed, *stationary], refute=False)
            if verdict.status == "refuted":
                return undecided(
                    verdict, f"it is drawn from line {premise.line}, which is not read"
                )
            return verdict
        is_last = self.step.following is None and bool(context.links)
        arrow = r"\implies" if context.arrow == r"\iff" and not is_last else context.arrow
        is_hard = self._budget.is_short and _has_totals(claim)
        judge = partial(self.judge, refute=self.may_be_refuted and not is_hard)
        return by_arrow(known, claim, premise, arrow, context, assumed, stationary, judge)

    def _sparingly(self, claim: Statement, given: list[Statement], search: bool) -> Verdict:
        """The long searches are for what directives declare, and for plain, isolated claims."""
        if not self.is_declared:
            verdict = self.judge(claim, given, search=search, refute=False)
            if verdict or not search or not self.may_be_refuted:
                return verdict
            is_hard = _has_totals(claim) or len(relevant(claim, given)) > _FEW_HYPOTHESES
            if is_hard and verdict.status == "undecided":
                return verdict
        return self.judge(claim, given)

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
        self.known.solving_under = self.step.formula.heading
        # After `0 = ∂f`, the chain goes on to work the derivative out.
        self.context.derivative = derivative if _is_zero(claim.terms[0]) else None
        verdict = judge_readings(
            self.readings,
            lambda each: self.judge(each, self.assumed, refute=self.is_declared),
        )
        if verdict or verdict.status == "error":
            return self.tempered(verdict)
        if not stationarity.has_unknown(claim) and derivative.symbol not in claim.free:
            if derivatives_in(*claim.terms) or (self._is_at_a_point() and self.is_declared):
                return self.tempered(verdict)
        if satisfiable([*relevant(claim, self.assumed, _NEAREST), claim], self._budget) is False:
            return self.tempered(verdict)
        if self.readings[1:]:
            raise Unread(self.readings[0].choices[0])
        if self.step.chain.is_limited:
            raise Unread("the remark beside it cannot be read: `assume` what is set to zero")
        if any(isinstance(each, Unknown) for each in claim.free) and self.readings[0].doubts:
            # What it says of the variable is unknown, as the function is.
            self.known.names.unread.condition = self.step.position
        self.known.impose(variable_key(derivative), claim)
        is_solvable = derivative.symbol in derivative.body.free or not self.is_declared
        if self.context.starts_run or may_seek_an_optimum(self.step, is_solvable=is_solvable):
            return self.given(claim, "a derivative is set to zero", "stationary-point")
        why = "it is not proved, and no word sets the derivative to zero: if so, mark it `given`"
        return self.given(claim, why, "stationary-point", warning=True)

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
                    self.known.solving_under = self.step.formula.heading
                    stationarity.note(first, side)
                    stationarity.note(first, other)
                    return
        if context.derivative:
            stationarity.note(context.derivative, claim.right)

    def _taken_as_given(self, claim: Statement) -> Finding | None:
        stationarity, context = self.known.stationarity, self.context
        is_zero = _zeroed(claim) is not None
        is_whole = self.step.number == 0 or is_zero
        if isinstance(claim, Relation) and claim.sign == "=" and is_whole and not context.premise:
            if stationarity.has_unknown(claim) and not context.slips:
                budget = self.known.new_budget()
                if (key := stationarity.restated(claim, self.assumed, is_zero, budget)) is not None:
                    self.known.impose(key, claim)
                    why = "it says that a derivative above is zero"
                    return self.given(claim, why, "stationary-point")
        if (
            context.starts_run
            and not context.premise
            and (len(self.step.chain.signs) == 1 or self.step.chain.is_bound)
        ):
            why = "it is not proved, and the arrows start from it"
            return self.given(claim, why, "premise", warning=True)
        if is_zero and self.step.starts_a_run_of_zeros:
            context.local = [*context.local, claim]
            why = "it is not proved, and the other equations of its chain start from it"
            return self.given(claim, why, "premise", warning=True)
        if self._is_supposed() and not stationarity.has_unknown(claim):
            if "solve" in self.step.formula.context.cues:
                return self.given(claim, "it is an equation to solve", "constraint")
            if looks_like_an_identity(claim) and len(claim.free) > 1 and self.step.sign == "=":
                why = "the words seem to suppose it, and it is no identity"
                return self.given(claim, why, "assumption", warning=True)
            return self.given(claim, "the page supposes it", "assumption")
        return None

    def _is_supposed(self) -> bool:
        """Whether the words before it, or a `!` over its sign, make it a condition."""
        step, cues = self.step, self.step.formula.context.cues
        if (len(step.chain.signs) > 1 and not step.chain.is_bound) or self.context.premise:
            return False
        if "solve" in cues or sign_notes.gist(step.note) == "!":
            return True
        return bool(cues & {"assume", "case"}) and not self.is_declared

    def _withheld(self, verdict: Verdict, why: str) -> Finding:
        return replace(finding(self.step.position, undecided(verdict, why)), code="doubtful-guess")

    def _as_a_partial_derivative(self, claim: Statement | None) -> str | None:
        """After y = x², ∂(xy)/∂x may hold y fixed."""
        if claim is None or not is_written_as_partial(self.step.readable_sides):
            return None
        for name, other in with_a_name_held(claim):
            if self.known.judge(other, self.assumed, refute=False):
                return f"it holds only if ∂ keeps `{name.latex()}` fixed: else write it with d"
        return None

    def _provisos(self, proof: Verdict) -> Provisos:
        return Provisos(self.known, self.step, self.context, self.readings[0], self.assumed, proof)

    def tempered(self, verdict: Verdict) -> Finding:
        """The finding, which lists all that a proof rests on, and refutes only a sure slip."""
        step, claim, reading = self.step, verdict.claim, self.readings[0]
        if verdict and (objection := self._provisos(verdict).objection()):
            return self._withheld(verdict, objection)
        if isinstance(verdict, Overreach):
            return self._withheld(verdict, verdict.message)
        if not verdict:
            is_on_derivative = claim is not None and self._about_a_derivative(claim)
            self.grounds.solved = [] if claim is None else self._solved(claim)
            found = temper(verdict, self.known, step, reading, self.grounds, is_on_derivative)
            if found.verdict == "refuted" and (why := bold_guess(self.known.names, step, reading)):
                return self._withheld(verdict, f"it fails {why}")
            if found.verdict == "refuted" and (why := self._as_a_partial_derivative(claim)):
                return self._withheld(verdict, why)
            return found
        found = finding(step.position, verdict)
        if claim is None:
            return found
        if why := bold_guess(self.known.names, step, reading):
            return self._withheld(verdict, f"it holds {why}")
        labels = () if self._is_general else self.known.names.definitions
        defined = [each.latex() for each in definitions_in(claim, labels)]
        guessed = map(_as_latex, reading.listed)
        return replace(found, hypotheses=(*found.hypotheses, *defined, *guessed))


def _as_latex(clause: str) -> str:
    """Words with maths in backticks."""
    parts = enumerate(clause.split("`"))
    return "".join(part if k % 2 else rf"\text{{{part}}}" for k, part in parts if part)
