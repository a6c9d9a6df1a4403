"""Proofs that hold only because their conditions leave out what the claim is about.

The kernel takes xᵏ only for x > 0, and so proves xᵏ > 0. It proves √x = −√−x, since both sides are
defined only at 0. Such a proof is taken back, and nothing is refuted.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from derivations.printing import plain
from derivations.prover.degenerate import (
    at_a_degenerate_law,
    fails_over_nothing,
    only_as_equations,
    only_at_special_sizes,
)
from derivations.prover.exchanges import doubtful_exchange
from derivations.prover.outside import is_an_equation, outside, related
from derivations.prover.supports import beyond_a_support
from derivations.prover.verdict import Verdict
from derivations.terms import Operator, Predicate, Statement, subterms

ADVICE = "if that is meant, `assume` it"


@dataclass(frozen=True)
class Overreach(Verdict):
    """Undecided, though the kernel has a proof."""

    @staticmethod
    def because(verdict: Verdict, message: str) -> Overreach:
        return Overreach("undecided", verdict.claim, message)


def within_reach(verdict: Verdict, known: Sequence[Statement]) -> Verdict:
    """The verdict, unless a condition that is not granted is what makes the claim true."""
    why = why_it_overreaches(verdict, known)
    return Overreach.because(verdict, why) if why else verdict


def why_it_overreaches(
    verdict: Verdict,
    known: Sequence[Statement],
    more: Callable[[], Sequence[Statement]] = tuple,
    *,
    may_be_empty: bool = True,
    by_custom: bool = False,
) -> str:
    """`more` gives further hypotheses, which are asked for only once the claim has failed.

    `by_custom`, an equation between densities is meant on their support.
    """
    if not verdict or (claim := verdict.claim) is None:
        return ""
    own = [x for x in verdict.conditions if x not in known]
    if needs := only_as_equations(own, known):
        return f"it is defined only if {listed(needs)}, which leaves only the case of equality"
    if needs := only_at_special_sizes(own, known):
        return f"it is defined only if {listed(needs)}, which needs sizes that are equal, or 1"
    by_custom &= is_an_equation(claim)
    inside = beyond_a_support(claim, [*verdict.hypotheses, *known], by_custom=by_custom)
    if inside is not None:
        return f"it holds if {plain(inside)}, but a density is 0 off its support: {ADVICE}"
    exchange = doubtful_exchange(claim, own, verdict.hypotheses, known)
    if exchange is not None:
        return f"it holds if {plain(exchange)}, which seems to fail where a part of it is zero"
    need = listed(ungranted(verdict, known, more) or at_a_degenerate_law(claim, own, known))
    # A formula for a total is meant for the ranges that have terms. Its sign may hang on them.
    if not need and may_be_empty and not is_an_equation(claim):
        need = fails_over_nothing(claim, [*verdict.hypotheses, *known])
    return f"it holds if {need}, but can fail otherwise: {ADVICE}" if need else ""


def listed(conditions: Sequence[Statement]) -> str:
    return " and ".join(map(plain, conditions))


def ungranted(
    verdict: Verdict, known: Sequence[Statement], more: Callable[[], Sequence[Statement]] = tuple
) -> Sequence[Statement]:
    """The conditions of a proof without which its claim has values, and fails."""
    claim, used = verdict.claim, verdict.hypotheses
    own = tuple(x for x in verdict.conditions if not isinstance(x, Predicate) and x not in known)
    if not verdict or claim is None or not own:
        return ()
    # The evaluator makes up an arg min, which bears out only what the kernel proved as it stands.
    is_restated = verdict.theorem is None or verdict.theorem.statement != claim
    if is_restated and any(isinstance(x, Operator) for x in subterms(*claim.terms)):
        return ()
    # An equation that the proof does not use is dear to meet, and seldom matters.
    few = related(claim, used, [x for x in known if getattr(x, "sign", "") != "="])
    if not (broken := outside(claim, few, own).broken):
        return ()
    again = outside(claim, related(claim, used, [*known, *more()]), own)
    return broken if again.is_blind else again.broken
