"""One display to its findings: each step is read, and then dealt with as its role asks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import assert_never

from derivations.checker.findings import Finding, internal_fault
from derivations.checker.judging.chains import note_chain, with_stray_rows, without_repeats
from derivations.checker.judging.claims import Claim
from derivations.checker.judging.established import Equation, Established, StepContext, finding
from derivations.checker.judging.reservations import Reservations
from derivations.checker.judging.stationarity import with_hats
from derivations.checker.reading import roles
from derivations.checker.reading.derivatives import derivatives_in
from derivations.checker.reading.prose.reader import read_declaration
from derivations.checker.reading.steps import PageStep, ParsedDisplay
from derivations.prover.search import prove
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.guesses import is_operator
from derivations.readers.latex.names import Name
from derivations.readers.latex.nodes import PRIME
from derivations.readers.latex.reading import Reading, only
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.statements import is_plainly_stated, stated, within
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    DerivationsError,
    Named,
    Relation,
    ShapeError,
    Statement,
    Symbol,
    Term,
    children,
)


@dataclass
class PendingResult:
    """Stated before its proof, so that it waits for the givens that follow."""

    claim: Claim
    as_it_stands: Finding
    hypotheses: list[Statement]


class DisplayJudge:
    def __init__(self, known: Established) -> None:
        self.known, self.names, self.scope = known, known.names, known.names.scope
        self._last: Equation | None = None
        self._reservations = Reservations(known)
        self._arrow = ""
        self._heading = 0

    def judge(
        self, formula: ParsedDisplay, arrow_follows: bool
    ) -> Iterator[Finding | PendingResult]:
        try:
            steps = {step.position: step for step in formula.steps}
            for each in self._display(formula, arrow_follows):
                if isinstance(each, Finding) and each.position in steps:
                    each = replace(each, written=steps[each.position].written)
                yield each
        except Exception as error:
            yield internal_fault(formula.display.position(), error)

    def _display(
        self, formula: ParsedDisplay, arrow_follows: bool
    ) -> Iterator[Finding | PendingResult]:
        self.known.is_annotated = formula.follows_a_directive or formula.mark == "given"
        if formula.heading != self._heading or "general" in formula.context.cues:
            self.known.stated.drop_values()
            self.names.leave_example()
        if formula.heading != self._heading:
            self.names.unread.ties.clear()
            self._heading = formula.heading
        steps = [step for step in formula.steps if step.sign != r"\in"]
        if formula.mark == "skip" or not formula.steps:
            why = "marked `skip`" if formula.mark == "skip" else "it states no relation"
            for place in [step.position for step in steps] or [formula.display.position()]:
                yield Finding(place, "skipped", why)
            self._last = Equation(None, formula.display.position().line)
            return
        if all(step.chain.kind == "declaration" for step in formula.steps):
            yield Finding(formula.display.position(), "skipped", "it only declares")
        for chain in formula.chains:
            read_declaration(self.names, chain[0].chain)
        slips: list[Equation] = []
        systems = _systems([chain for chain in formula.chains if chain[0].chain.kind == "step"])
        premise, arrow = self._last, ""
        for chain in formula.chains:
            layout = chain[0].chain
            if layout.kind != "step":
                yield from self._remark(chain) if layout.kind != "declaration" else ()
                continue
            number, system = next((k, each) for k, each in enumerate(systems) if chain in each)
            if chain is system[0]:
                premise, arrow, self._arrow = self._last, layout.arrow or self._arrow, ""
            context = StepContext(arrow=arrow, premise=premise if arrow else None, slips=slips)
            following = [later[0][0].chain.arrow for later in systems[number + 1 :]]
            context.starts_run = bool([*following, formula.ends_with_arrow or arrow_follows][0])
            self.names.arrive(chain[0])
            context.local = roles.side_conditions(self.names, chain[0])
            context.links = roles.whole_chain(self.names, chain) if arrow else []
            if arrow or context.starts_run:
                context.system = [
                    each
                    for other in system
                    if other is not chain
                    for each in roles.whole_chain(self.names, other)
                ]
            yield from self._chain(chain, context)
        self._arrow = formula.ends_with_arrow

    def _remark(self, chain: list[PageStep]) -> Iterator[Finding | PendingResult]:
        first, layout = chain[0], chain[0].chain
        is_hypothesis = first.formula.mark == "given" and is_plainly_stated(layout)
        if layout.kind == "condition" and (
            roles.is_where_definition(self.names, first) or is_hypothesis
        ):
            yield from self._chain(chain, StepContext(), is_remark=True)
            return
        for step in chain:
            self.names.arrive(step)
            if layout.kind == "note" or not step.is_algebra:
                if step.formula.mark == "given" and step.is_algebra:
                    self.names.unread.add(step)
                yield Finding(step.position, "skipped", "it stands in a remark")
                continue
            try:
                read = stated(self.scope, layout)[step.number - len(chain)]
            except DerivationsError as fault:
                yield Finding(step.position, "unread", str(fault))
                continue
            explains = layout.word in v.DEFINING_WORDS
            if explains and (
                verdict := self.known.judge(read, self.known.everything(read), refute=False)
            ):
                yield finding(step.position, verdict)
            else:
                why = "a condition of the step beside it"
                yield Finding(step.position, "given", why, read.latex(), code="side-condition")

    def _chain(
        self, chain: list[PageStep], context: StepContext, is_remark: bool = False
    ) -> Iterator[Finding | PendingResult]:
        outcomes = [self._guarded(step, context) for step in chain]
        found = [
            each.as_it_stands if isinstance(each, PendingResult) else each for each in outcomes
        ]
        found = without_repeats(chain, with_stray_rows(self.known, chain, found, context))
        found = self._reservations.applied(chain, found)
        for outcome, now in zip(outcomes, found, strict=True):
            is_waiting = isinstance(outcome, PendingResult) and outcome.as_it_stands is now
            yield outcome if is_waiting else now
        if is_remark:
            return
        note_chain(self.known, chain, found, context)
        is_refuted = any(each.verdict == "refuted" for each in found)
        is_read = all(each.verdict != "unread" for each in found) or len(chain) == 1
        is_needed = context.starts_run or is_refuted or found[0].code == "carried-slip"
        links = roles.whole_chain(self.names, chain) if is_read and is_needed else []
        whole = links[0] if links else None
        beside = (*links[1:], *context.system)
        earlier = context.premise.run if context.premise else ()
        self._last = Equation(whole, chain[-1].position.line, is_refuted, beside, earlier)
        if (
            (is_refuted or found[0].code == "carried-slip")
            and len(chain) == 1
            and whole is not None
        ):
            context.slips.append(self._last)

    def _guarded(self, step: PageStep, context: StepContext) -> Finding | PendingResult:
        self.names.arrive(step)
        try:
            with within(self.scope, step.chain):
                return self._step(step, context)
        except ShapeError as fault:
            return Claim(self.known, step, context, [Reading(fault)]).judged()
        except DerivationsError as fault:
            cause = self.names.unread.root_cause(self.scope, step, str(fault))
            outcome = Finding(step.position, "unread", cause)
        except Exception as error:
            outcome = internal_fault(step.position, error)
        self.names.unread.add(step)
        return outcome

    def _step(self, step: PageStep, context: StepContext) -> Finding | PendingResult:
        is_solving = context.premise or self.known.stationarity.variables
        is_unknown = partial(self._is_solved_for, step, context) if is_solving else None
        zero = None if is_solving else self._set_to_zero_in_words(step)
        read = roles.read_step(self.names, step, is_unknown if zero is None else lambda _: True)
        match read:
            case roles.NoClaim(why):
                return Finding(step.position, "skipped", why)
            case roles.Defines(meaning):
                return self._defined(step, meaning)
            case roles.Sets(statement):
                found = Finding(step.position, "defined", read_as=statement.latex(), code="value")
                return _named(step, found)
            case roles.Supposes():
                return self._condition(step, read)
            case roles.Assumes():
                return self._hypothesis(step, Claim(self.known, step, context, read.readings))
            case roles.Asserts(readings, old):
                if zero is not None and isinstance(readings[0].value, Statement):
                    context.local = [*context.local, with_hats(zero, readings[0].value)]
                claim = Claim(self.known, step, context, readings)
                return self._defined_again(step, claim, old) if old else self._asserted(claim)
        assert_never(read)

    def _condition(self, step: PageStep, role: roles.Supposes) -> Finding:
        given = Finding(step.position, "given", role.why, code=role.code)
        if step.is_algebra and role.code != "update":
            with suppress(DerivationsError):
                read = only(roles.readings(self.names, step))
                if role.code == "model" and prove(read, search=False):
                    if verdict := self.known.judge(read, self.known.assumed, refute=False):
                        return finding(step.position, verdict)
                return replace(given, read_as=read.latex())
        self.names.unread.add(step)
        return given

    def _set_to_zero_in_words(self, step: PageStep) -> Statement | None:
        """The equation just before an estimate, if words call it a derivative that is zero."""
        head = step.head
        if head is None or head.bracket or r"\hat" not in head.name.base.marks:
            return None
        plain = str(Name(head.name.base.without(r"\hat"), head.name.scripts))
        for last in self.known.stated.in_reach(step)[:1]:
            is_zero = last.step.has_zero_side and "set to zero" in last.step.formula.context.cues
            if is_zero and any(each.name == plain for each in last.unknowns):
                return last.statement
        return None

    def _is_solved_for(self, step: PageStep, context: StepContext, name: Statement) -> bool:
        """Whether the name is an unknown of the equations above."""
        stationarity = self.known.stationarity
        before = context.premise.statement if context.premise else None
        is_solved = before is not None and bool(name.free & before.free)
        is_estimate = step.head is not None and self.scope.prescan.is_estimate(step.head.name)
        follows = is_estimate and self.known.solving_under == step.formula.heading
        return is_solved or (
            stationarity.has_unknown(name) and (follows or bool(stationarity.conditions))
        )

    def _asserted(self, claim: Claim) -> Finding | PendingResult:
        step, readings, context = claim.step, claim.readings, claim.context
        if not self._may_be_a_result(step, readings[0].value, context):
            return claim.judged()
        try:
            now = claim.judged()
        except Unread as fault:
            now = Finding(step.position, "unread", str(fault))
            self.names.unread.add(step)
        if now.verdict in ("proved", "given"):
            return now
        return PendingResult(claim, now, [*self.known.assumed, *self.known.stationarity.conditions])

    def _defined(self, step: PageStep, meaning: Meaning) -> Finding:
        is_changed = step not in self.names.defined and self.names.has_another_meaning(step)
        is_meant = step in self.names.defined or step.formula.follows_a_directive
        line = None if is_meant else self.names.restates(step, meaning)
        if step not in self.names.defined:
            self.names.introduce(step, meaning)
        assert isinstance(meaning.value, Named)
        read_as = Relation(meaning.value, "=", meaning.value.value).latex()
        if not is_changed and line is None:
            return _named(step, Finding(step.position, "defined", read_as=read_as))
        where = "" if line is None else f" on line {line}"
        message = f"it replaces the earlier meaning of `{step.head}`{where}, from which it differs"
        return Finding(
            step.position, "defined", message, read_as, warning=True, code="redefinition"
        )

    def _defined_again(self, step: PageStep, claim: Claim, old: Meaning) -> Finding:
        if old.by_directive or claim.context.premise:
            return claim.judged()
        made = self.names.definitions.get(getattr(old.value, "label", ""))
        if not isinstance(claim.readings[0].value, ShapeError):
            verdict = claim.verdict()
            is_announced = made is not None and "conclusion" in made.formula.context.cues
            if verdict and is_announced and not claim.is_declared:
                # The theorem is not assumed in its own proof.
                if meaning := self.names.meaning(step):
                    found = self._defined(step, meaning)
                    return replace(found, message="", warning=False, code="definition")
            is_elsewhere = made and made.formula.heading != step.formula.heading
            is_a_claim = verdict.status == "undecided" or _is_rewritten(step, verdict.claim)
            if verdict or (is_a_claim and not is_elsewhere):
                self.known.remember(verdict)
                return claim.tempered(verdict)
        if (meaning := self.names.meaning(step)) is None:
            return claim.judged()
        return self._defined(step, meaning)

    def _hypothesis(self, step: PageStep, claim: Claim) -> Finding:
        if isinstance(claim.readings[0].value, ShapeError):
            return claim.judged()
        read = only(list(claim.readings))
        layouts = [step.chain, *step.chain.conditions]
        if not all(map(is_plainly_stated, layouts)) or claim.context.starts_run:
            raise Unread(
                "a hypothesis with a condition or an arrow cannot be read: `assume` its parts"
            )
        if not self.known.assume([read]):
            message = "it contradicts the hypotheses before it, or can never hold"
            return Finding(step.position, "error", message, read.latex(), code="impossible")
        return claim.given(read, "marked `given`", "assumption")

    def _may_be_a_result(
        self, step: PageStep, read: Statement | ShapeError, context: StepContext
    ) -> bool:
        if not step.head or not isinstance(read, Relation) or context.premise:
            return False
        if not self.names.may_be_given_more(step):
            return False
        in_force = [*self.known.stationarity.conditions]
        is_settled = any(read.left.free & each.free for each in in_force if _is_unknown(read.left))
        return not derivatives_in(*read.terms) and not is_settled


def _named(step: PageStep, found: Finding) -> Finding:
    """A result that only gives a new name its meaning must not pass unseen."""
    cues = step.formula.context.cues
    is_whole = len(step.chain.signs) == 1 and step.sign == "=" and step.chain.kind == "step"
    is_result = "worked out" in cues or ("derived" in cues and cues & {"reasoned", "set to zero"})
    is_result = is_result or (found.code == "value" and "rewritten" in cues)
    is_meant = step.formula.mark or step.formula.follows_a_directive or cues & {"define", "assume"}
    name = step.head.name if step.head and step.head.bracket else None
    if name and (("^", PRIME) in name.scripts or is_operator(name)):
        is_result, is_meant = True, step.formula.mark or cues & {"define", "assume"}
    if not is_whole or not is_result or is_meant:
        return found
    message = f"the words derive it, but it is not checked: it only gives `{step.head}` a meaning"
    return replace(found, message=message, warning=True, code="unchecked-result")


def _systems(chains: list[list[PageStep]]) -> list[list[list[PageStep]]]:
    """Equations side by side stand before or after an arrow together."""
    systems: list[list[list[PageStep]]] = []
    for chain in chains:
        if systems and chain[0].chain.is_beside and not chain[0].chain.arrow:
            systems[-1].append(chain)
        else:
            systems.append([chain])
    return systems


def _is_rewritten(step: PageStep, claim: Statement | None) -> bool:
    """Whether the words say that it is the old formula in another form."""
    if claim is None or "rewritten" not in step.formula.context.cues:
        return False
    return claim.terms[0].free == claim.terms[-1].free


def _is_unknown(term: Term) -> bool:
    return isinstance(term, Symbol) or any(isinstance(part, Symbol) for part in children(term))
