"""What a step may rest on: what the page has established so far, and the steps just before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from derivations.checker.blocks import Position
from derivations.checker.findings import Finding
from derivations.checker.judging.stated import StatedEquations, unknowns_of
from derivations.checker.judging.stationarity import Stationarity
from derivations.checker.reading.names import PageNames
from derivations.prover import Verdict, judge, satisfiable
from derivations.prover.search import Budget, History
from derivations.readers.latex.reading import Reading
from derivations.terms import Derivative, Statement

if TYPE_CHECKING:
    from derivations.kernel import Theorem

_LEMMAS_KEPT = 8
_RUN_KEPT = 6
_NEAREST_KEPT = 12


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
    links: list[Statement] = field(default_factory=list)
    """All that its own chain says, after an arrow."""
    claims: dict[int, Statement] = field(default_factory=dict)
    """The links of its chain that are judged so far, by their numbers."""
    readings: dict[int, Sequence[Reading[Statement]]] = field(default_factory=dict)
    """Of those links, and of those that can be read in several ways."""
    proofs: dict[int, Verdict] = field(default_factory=dict)
    """By the number of a link, what the proved links up to it say from end to end."""
    derivative: Derivative | None = None
    """The one that the chain works out, until it is set to zero."""
    slips: list[Equation] = field(default_factory=list)
    """The whole equations of this display that were refuted."""
    history: History = field(default_factory=History)
    """Of the searches for the links of its chain."""


@dataclass
class Established:
    """From the start of the page, or the last `reset`."""

    names: PageNames
    stationarity: Stationarity = field(default_factory=Stationarity)
    solving_under: int | None = None
    """The heading under which a derivative was last worked out."""
    is_annotated: bool = False
    """Whether a directive stands above the place in hand."""
    last_proof: Verdict | None = None
    """What the latest proved links say from end to end, for a display that continues them."""
    _lemmas: list[Theorem] = field(default_factory=list)

    @cached_property
    def stated(self) -> StatedEquations:
        return StatedEquations(
            self.names.scope, lambda: [*self.assumed, *self.stationarity.conditions]
        )

    @property
    def assumed(self) -> list[Statement]:
        return list(self.names.scope.hypotheses)

    def everything(self, claim: Statement) -> list[Statement]:
        return [*self.assumed, *self.stationarity.conditions_for(claim)]

    def new_budget(self) -> Budget:
        return Budget() if self.is_annotated else Budget.short()

    def judge(
        self,
        claim: Statement,
        hypotheses: Sequence[Statement],
        *,
        search: bool = True,
        refute: bool = True,
        budget: Budget | None = None,
    ) -> Verdict:
        budget = budget or self.new_budget()
        usable = [each for each in self._lemmas if set(each.hypotheses) <= set(hypotheses)]
        return judge(claim, hypotheses, usable, search=search, refute=refute, budget=budget)

    def remember(self, verdict: Verdict) -> None:
        if verdict.theorem:
            self._lemmas = [*self._lemmas[1 - _LEMMAS_KEPT :], verdict.theorem]

    def impose(self, key: object, condition: Statement) -> None:
        self.stationarity.impose(key, condition)
        self.names.is_solving = True

    def assume(self, statements: Sequence[Statement]) -> bool:
        """Add the hypotheses, unless they are shown to be impossible."""
        new = [each for each in statements if each not in self.names.scope.hypotheses]
        if new and satisfiable([*_nearest(self.assumed, new), *new], self.new_budget()) is False:
            return False
        self.names.scope.hypotheses += new
        return True


def _nearest(hypotheses: list[Statement], new: list[Statement]) -> list[Statement]:
    """Those most closely linked to the new ones. A proof finds any other clash when it meets it."""
    near: list[Statement] = []
    reached = unknowns_of(*(term for each in new for term in each.terms))
    while len(near) < _NEAREST_KEPT:
        linked = [
            each
            for each in reversed(hypotheses)
            if each not in near and (not each.free or unknowns_of(*each.terms) & reached)
        ]
        if not linked:
            break
        near += linked
        reached |= unknowns_of(*(term for each in linked for term in each.terms))
    return near[:_NEAREST_KEPT]


def finding(position: Position, verdict: Verdict) -> Finding:
    return Finding(
        position,
        verdict.status,
        verdict.message,
        "" if verdict.claim is None else verdict.claim.latex(),
        tuple(each.latex() for each in verdict.hypotheses),
        tuple(each.latex() for each in verdict.conditions),
        verdict.counterexample,
    )


def undecided(verdict: Verdict, message: str) -> Verdict:
    return replace(verdict, status="undecided", message=message, counterexample=None, theorem=None)
