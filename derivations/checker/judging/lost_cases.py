"""Cases that a run of arrows loses on the way, because one of its rows is not defined there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.prover import Verdict
from derivations.prover.overreach import ADVICE, listed, ungranted
from derivations.terms import SCALAR, Relation, Statement, Symbol, conditions
from derivations.terms.conditions import ordinary_conditions


def lost_case(
    proof: Verdict,
    premises: Sequence[Statement],
    run: Sequence[Statement],
    assumed: Sequence[Statement],
    judge: Callable[..., Verdict],
) -> str:
    """Why a proof from the premises, which end the run, does not show what the arrows say."""
    claim = proof.claim
    assert claim is not None
    if needs := ungranted(_on_conditions(proof, premises, assumed), [*assumed, *premises]):
        return f"it follows only if {listed(needs)}: {ADVICE}"
    # In x² = 2x ⟹ x²/x = 2 ⟹ x = 2, the row between leaves out a root.
    shown = set(conditions(run[0], claim))
    if run[0] not in premises and not shown.issuperset(conditions(*premises)):
        start = [each for each in run if shown.issuperset(conditions(each))]
        whole = _on_conditions(proof, run, assumed)
        used = (*start, *(x for x in whole.hypotheses if x not in run))
        if needs := ungranted(replace(whole, hypotheses=used), assumed):
            return f"it follows from the start of its run only if {listed(needs)}: {ADVICE}"
    # An equation in one unknown has no parameter, of which a condition could be taken for granted.
    x, *others = claim.free.union(*(each.free for each in premises)) or [None]
    if not others and isinstance(x, Symbol) and x.shape == SCALAR and not x.random:
        for each in ordinary_conditions(claim):
            if isinstance(each, Relation) and x in each.free and each not in conditions(*premises):
                if judge(each, [*assumed, *premises], refute=True).status == "refuted":
                    return f"it drops a solution, unless {listed([each])}: {ADVICE}"
    return ""


def lost_on_the_way_back(
    proof: Verdict,
    after: Sequence[Statement],
    run: Sequence[Statement],
    assumed: Sequence[Statement],
) -> str:
    """In x = y ⟺ log x = log y ⟺ |x| = |y|, the start does not follow from the end."""
    whole = _on_conditions(proof, run, assumed)
    shown = conditions(run[0], *after)
    hidden = tuple(x for x in whole.conditions if x not in shown)
    needs = ungranted(replace(whole, claim=run[0], conditions=hidden), [*assumed, *after])
    return f"the start of its run follows only if {listed(needs)}: {ADVICE}" if needs else ""


def _on_conditions(
    proof: Verdict, rows: Sequence[Statement], assumed: Sequence[Statement]
) -> Verdict:
    """What the rows need to be defined was a hypothesis of the proof, but nobody granted it."""
    taken = [x for x in conditions(*rows) if x not in assumed]
    used = tuple(x for x in proof.hypotheses if x not in taken)
    needs = dict.fromkeys([*proof.conditions, *taken])
    return replace(proof, hypotheses=used, conditions=tuple(needs))
