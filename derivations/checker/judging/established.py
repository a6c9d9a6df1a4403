"""What a page has established so far, and how a claim fares against it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from derivations.checker.blocks import Position
from derivations.checker.findings import Finding
from derivations.checker.judging.stationarity import Stationarity
from derivations.prover import Verdict, judge, satisfiable
from derivations.readers.latex.scope import NameScope
from derivations.terms import Statement

if TYPE_CHECKING:
    from derivations.kernel import Theorem

_LEMMAS_KEPT = 8


@dataclass
class Established:
    """From the start of the page, or the last `reset`."""

    scope: NameScope
    stationarity: Stationarity = field(default_factory=Stationarity)
    lost_given: Position | None = None
    """A hypothesis that could not be read, on which any later step may rest."""
    lost_condition: Position | None = None
    """An unread equation that may set a derivative to zero."""
    _lemmas: list[Theorem] = field(default_factory=list)

    @property
    def assumed(self) -> list[Statement]:
        return list(self.scope.hypotheses)

    def everything(self, claim: Statement) -> list[Statement]:
        return [*self.assumed, *self.stationarity.conditions_for(claim)]

    def judge(self, claim: Statement, hypotheses: Sequence[Statement]) -> Verdict:
        usable = [each for each in self._lemmas if set(each.hypotheses) <= set(hypotheses)]
        return judge(claim, hypotheses, usable)

    def remember(self, verdict: Verdict) -> None:
        if verdict.theorem:
            self._lemmas = [*self._lemmas[1 - _LEMMAS_KEPT :], verdict.theorem]

    def impose(self, key: object, condition: Statement) -> None:
        self.stationarity.impose(key, condition)
        self.scope.is_solving = True

    def assume(self, statements: Sequence[Statement]) -> bool:
        """Add the hypotheses, unless they are shown to be impossible."""
        new = [each for each in statements if each not in self.scope.hypotheses]
        if new and satisfiable([*self.assumed, *new]) is False:
            return False
        self.scope.hypotheses += new
        return True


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
