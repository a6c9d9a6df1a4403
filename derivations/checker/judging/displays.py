"""One display: what kind of step each relation sign makes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from derivations.checker.findings import Finding
from derivations.checker.judging.claims import Claim, Equation, StepContext
from derivations.checker.judging.established import Established, finding
from derivations.checker.judging.stationarity import derivatives_in, is_derivative
from derivations.checker.reading.names import PageNames, is_circular
from derivations.checker.reading.steps import PageStep, ParsedDisplay
from derivations.prover.readings import judge_readings
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.definitions import introduce
from derivations.readers.latex.directives import is_plainly_stated, only, stated, statement
from derivations.readers.latex.names import Name, names_in
from derivations.readers.latex.reading import Reading, read_all
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.statements import within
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
    def __init__(self, known: Established, names: PageNames) -> None:
        self.known, self.names, self.scope = known, names, known.scope
        self._last: Equation | None = None
        self._arrow = ""
        self._unread_names: dict[Name, tuple[int, str]] = {}

    def judge(
        self, formula: ParsedDisplay, arrow_follows: bool
    ) -> Iterator[Finding | PendingResult]:
        steps = [step for step in formula.steps if step.sign != r"\in"]
        if formula.mark == "skip" or not formula.steps:
            why = "marked `skip`" if formula.mark == "skip" else "it states no relation"
            for place in [step.position for step in steps] or [formula.display.position()]:
                yield Finding(place, "skipped", why)
            self._last = Equation(None, formula.display.position().line)
            return
        for chain in formula.chains:
            self.names.declare_from_prose(chain[0].chain)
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
            context.local = self._side_conditions(chain[0])
            if arrow or context.starts_run:
                others = [
                    each for other in system if other is not chain for each in self._whole(other)
                ]
                context.system = others
            yield from self._chain(chain, context)
        self._arrow = formula.ends_with_arrow

    def _side_conditions(self, step: PageStep) -> list[Statement]:
        found: list[Statement] = []
        if step.chain.is_limited:
            return found
        for first, *_ in step.formula.chains:
            if first.chain in step.chain.conditions and not self._is_definition(first):
                try:
                    found += stated(self.scope, first.chain)
                except DerivationsError:
                    step.chain.is_hedged = True
        return found

    def _remark(self, chain: list[PageStep]) -> Iterator[Finding | PendingResult]:
        first, layout = chain[0], chain[0].chain
        is_hypothesis = first.formula.mark == "given" and is_plainly_stated(layout)
        if layout.kind == "condition" and (self._is_definition(first) or is_hypothesis):
            yield from self._chain(chain, StepContext(), is_remark=True)
            return
        for step in chain:
            self.names.arrive(step)
            if layout.kind == "note" or not step.is_algebra:
                if step.formula.mark == "given" and step.is_algebra:
                    self._lose(step)
                yield Finding(step.position, "skipped", "it stands in a remark")
                continue
            try:
                read = stated(self.scope, layout)[step.number - len(chain)]
            except DerivationsError as fault:
                yield Finding(step.position, "unread", str(fault))
                continue
            explains = layout.word in v.DEFINING_WORDS
            if explains and (verdict := self.known.judge(read, self.known.everything(read))):
                yield finding(step.position, verdict)
            else:
                why = "a condition of the step beside it"
                yield Finding(step.position, "given", why, read.latex())

    def _is_definition(self, step: PageStep) -> bool:
        """A "where" clause that gives a name its meaning, or gives it again."""
        with suppress(DerivationsError):
            if step.head and step.chain.word in v.DEFINING_WORDS:
                is_known = step in self.names.defined or self._own_definition(step) is not None
                return is_known or self.names.may_define(step)
        return False

    def _chain(
        self, chain: list[PageStep], context: StepContext, is_remark: bool = False
    ) -> Iterator[Finding | PendingResult]:
        outcomes = []
        for step in chain:
            self.names.arrive(step)
            try:
                with within(self.scope, step.chain):
                    outcome = self._step(step, context)
            except ShapeError as fault:
                outcome = Finding(step.position, "refuted", str(fault))
            except DerivationsError as fault:
                outcome = Finding(step.position, "unread", self._traced(step, str(fault)))
                self._lose(step)
            outcomes.append(outcome.as_it_stands if isinstance(outcome, PendingResult) else outcome)
            yield outcome
        if is_remark:
            return
        is_refuted = any(each.verdict == "refuted" for each in outcomes)
        is_read = all(each.verdict != "unread" for each in outcomes) or len(chain) == 1
        links = self._whole(chain) if is_read else []
        whole = links[0] if links else None
        beside = (*links[1:], *context.system)
        earlier = context.premise.run if context.premise else ()
        self._last = Equation(whole, chain[-1].position.line, is_refuted, beside, earlier)
        is_carried = outcomes[0].verdict == "undecided" and bool(context.slips)
        if (is_refuted or is_carried) and len(chain) == 1 and whole is not None:
            context.slips.append(self._last)

    def _whole(self, chain: list[PageStep]) -> list[Statement]:
        """Of equations, the first side against the last, or the last link if it ends at zero."""
        last, layout = chain[-1], chain[-1].chain
        with suppress(DerivationsError), within(self.scope, layout):
            if layout.is_limited or not all(step.is_algebra for step in chain):
                return []
            if any(step.sign not in ("=", ":=") for step in chain):
                return stated(self.scope, layout)
            first = last.left if last.has_zero_side else last.side(0)
            return [only(read_all(self.scope, partial(statement, first, "=", last.right)))]
        return []

    def _traced(self, step: PageStep, message: str) -> str:
        """A name whose definition is unread needs that mended, and no declaration."""
        for name, (line, cause) in self._unread_names.items():
            if message.startswith((f"`{name}`", f"`{name}(")) and not any(
                self.scope.matching(name)
            ):
                return f"`{name}` gets its meaning on line {line}, which is unread: {cause}"
        if step.head and not message.startswith(f"`{step.head.name}"):
            self._unread_names.setdefault(step.head.name, (step.position.line, message))
        return message

    def _lose(self, step: PageStep) -> None:
        """Remember what the page may go on to rely on."""
        known = self.known
        if step.formula.mark == "given":
            known.lost_given = known.lost_given or step.position
        elif step.has_zero_side:
            known.lost_condition = known.lost_condition or step.position
        if step.head:
            why = f"gets its meaning on line {step.position.line}, which is not read"
            # `y = f(x) + noise` leaves y free, and ties only the noise.
            for name in step.noise or [step.head.name]:
                self.scope.unsettled[name] = self.scope.unsettled[Name(name.base)] = why

    def _readings(self, step: PageStep) -> list[Reading[Statement]]:
        if not step.left:
            raise Unread(f"nothing stands before `{step.sign}`")
        readings = read_all(self.scope, partial(statement, step.left, step.sign, step.right))
        read, following = readings[0].value, step.following
        if isinstance(read, Relation) and following and following.has_zero_side:
            # ∂f/∂a = ∂f/∂b = 0 sets both to zero.
            found = [derivatives_in(side)[:1] for side in read.terms if is_derivative(side)]
            if len(found) == 2 and found[0][0].variable != found[1][0].variable:
                return read_all(self.scope, partial(statement, step.left, "=", following.right))
        return readings

    def _step(self, step: PageStep, context: StepContext) -> Finding | PendingResult:
        if not step.is_algebra:
            if step.head or step.sign == r"\approx":
                self._lose(step)
            return Finding(step.position, "skipped", "it is no claim of algebra")
        if step.head and is_circular(step) and _is_update(step):
            return Finding(step.position, "skipped", "it updates a value, and claims nothing")
        if meaning := self.names.defined.get(step) or self._new_meaning(step, context):
            return self._defined(step, meaning, context)
        readings = self._readings(step)
        for name in (name for side in step.readable_sides for name in names_in(side)):
            guessed = {each.latex() for each in readings[0].guesses}
            self.scope.guessed.update(part for part, _ in name.readings() if str(part) in guessed)
        claim = Claim(self.known, step, context, readings)
        if step.formula.mark == "given" or step.formula.states_a_model:
            return self._hypothesis(step, claim)
        if step.head and (old := self._own_definition(step)) is not None:
            return self._defined_again(step, claim, old)
        if not self._may_be_a_result(step, readings[0].value, context):
            return claim.judged()
        try:
            now = claim.judged()
        except Unread as fault:
            now = Finding(step.position, "unread", str(fault))
            self._lose(step)
        if now.verdict in ("proved", "given"):
            return now
        return PendingResult(claim, now, [*self.known.assumed, *self.known.stationarity.conditions])

    def _new_meaning(self, step: PageStep, context: StepContext) -> Meaning | None:
        if not self.names.may_define(step):
            return None
        assert step.head is not None
        stationarity = self.known.stationarity
        if step.formula.states_a_model or context.premise or stationarity.variables:
            # A name that reads as an unknown of the equations above is solved for, not defined.
            with suppress(DerivationsError):
                claim = only(self._readings(step))
                alone = Relation(claim.terms[0], "=", claim.terms[0])
                before = context.premise.statement if context.premise else None
                is_solved = before is not None and bool(alone.free & before.free)
                is_unknown = stationarity.has_unknown(alone) and bool(stationarity.conditions)
                if not step.head.bracket and (
                    step.formula.states_a_model or is_solved or is_unknown
                ):
                    return None
        try:
            return self.names.meaning(step)
        except ShapeError as fault:
            self._lose(step)
            if step.formula.states_a_model:
                raise Unread(str(fault)) from None
            raise

    def _defined(self, step: PageStep, meaning: Meaning, context: StepContext) -> Finding:
        if step not in self.names.defined:
            introduce(self.scope, meaning)
        assert isinstance(meaning.value, Named)
        read_as = Relation(meaning.value, "=", meaning.value.value).latex()
        return Finding(step.position, "defined", read_as=read_as)

    def _own_definition(self, step: PageStep) -> Meaning | None:
        """The meaning of a defined name that stands alone on the left again."""
        assert step.head is not None
        value = self.names.known_value(step)
        if not isinstance(value, Named) or is_circular(step) or step.chain.is_continued:
            return None
        for meaning, _ in self.scope.matching(step.head.name):
            if meaning.value == value and not meaning.declared:
                return meaning
        is_implied = not any(self.scope.matching(step.head.name)) and not value.parts
        return Meaning(step.head.name, value, by_directive=False) if is_implied else None

    def _defined_again(self, step: PageStep, claim: Claim, old: Meaning) -> Finding:
        if old.by_directive or claim.context.premise:
            return claim.judged()
        first = claim.readings[0].value
        if not isinstance(first, ShapeError):
            known = self.known
            verdict = judge_readings(claim.readings, lambda c: known.judge(c, known.everything(c)))
            if verdict.status != "refuted":
                known.remember(verdict)
                return finding(step.position, verdict)
        if (meaning := self.names.meaning(step)) is None:
            return claim.judged()
        message = f"it replaces the earlier meaning of `{step.head}`, from which it differs"
        return replace(self._defined(step, meaning, claim.context), message=message, warning=True)

    def _hypothesis(self, step: PageStep, claim: Claim) -> Finding:
        is_marked = step.formula.mark == "given"
        if isinstance(claim.readings[0].value, ShapeError):
            if not is_marked:
                self._lose(step)
                return Finding(
                    step.position,
                    "skipped",
                    f"it states a model, but {claim.readings[0].value}: declare its symbols",
                )
            return claim.judged()
        read = only(list(claim.readings))
        if not is_marked and (verdict := self.known.judge(read, self.known.assumed)):
            return finding(step.position, verdict)
        layouts = [step.chain, *step.chain.conditions]
        if not all(map(is_plainly_stated, layouts)) or claim.context.starts_run:
            raise Unread(
                "a hypothesis with a condition or an arrow cannot be read: `assume` its parts"
            )
        if not self.known.assume([read]):
            message = "it contradicts the hypotheses before it, or can never hold"
            return Finding(step.position, "error", message, read.latex())
        return claim.given(read, "marked `given`" if is_marked else "it states a model")

    def _may_be_a_result(
        self, step: PageStep, read: Statement | ShapeError, context: StepContext
    ) -> bool:
        if not step.head or not isinstance(read, Relation) or context.premise:
            return False
        in_force = [*self.known.stationarity.conditions]
        is_settled = any(read.left.free & each.free for each in in_force if _is_unknown(read.left))
        return not derivatives_in(*read.terms) and not is_settled


def _systems(chains: list[list[PageStep]]) -> list[list[list[PageStep]]]:
    """Equations side by side stand before or after an arrow together."""
    systems: list[list[list[PageStep]]] = []
    for chain in chains:
        if systems and chain[0].chain.is_beside and not chain[0].chain.arrow:
            systems[-1].append(chain)
        else:
            systems.append([chain])
    return systems


def _is_unknown(term: Term) -> bool:
    return isinstance(term, Symbol) or any(isinstance(part, Symbol) for part in children(term))


def _is_update(step: PageStep) -> bool:
    """θ := θ − ηg, or the same with a plain sign."""
    start = len(step.left)
    following = step.right[start : start + 1]
    repeats = step.right[:start] == step.left and bool(following) and following[0].kind == "SIGN"
    return step.sign == ":=" or (repeats and any(node.text in _STEP_SIZES for node in step.right))


_STEP_SIZES = (r"\alpha", r"\eta", r"\gamma", r"\epsilon", r"\nabla")
