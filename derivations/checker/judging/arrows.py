"""A claim after an arrow, against the equations before it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.checker.judging.established import Equation, Established, StepContext, undecided
from derivations.checker.judging.lost_cases import lost_case, lost_on_the_way_back
from derivations.checker.judging.stationarity import with_hats
from derivations.prover import Verdict
from derivations.prover.overreach import Overreach
from derivations.terms import Statement, conditions


def by_arrow(
    known: Established,
    claim: Statement,
    premise: Equation,
    arrow: str,
    context: StepContext,
    assumed: Sequence[Statement],
    stationary: Sequence[Statement],
    judge: Callable[..., Verdict],
) -> Verdict:
    """The way back, which `\\iff` and `\\impliedby` claim, starts from all of the claim's chain."""
    assert premise.statement is not None
    before = with_hats(premise.statement, claim)
    beside = [with_hats(each, claim) for each in premise.beside]
    near = [before, *beside]
    given = [*assumed, *conditions(*near)]
    run = [with_hats(each, claim) for each in premise.run]
    if arrow != r"\impliedby":
        forward = judge(claim, [*given, *near, *stationary])
        if forward and (why := lost_case(forward, near, run, [*assumed, *stationary], judge)):
            return Overreach.because(forward, why)
        if forward.status == "refuted" and arrow == r"\implies" and premise.earlier:
            if not premise.is_refuted and judge(claim, [*given, *premise.run], refute=False):
                return undecided(forward, f"it needs more of the run than line {premise.line}")
        if arrow != r"\iff" or not forward:
            return forward
    after = [claim, *context.links, *context.system]
    verdicts = [judge(each, [*given, *after, *conditions(*after)]) for each in near]
    back = next((each for each in verdicts if not each), verdicts[0])
    if back:
        for each in verdicts:
            why = lost_case(each, after, after, assumed, judge)
            if why := why or lost_on_the_way_back(each, after, run, assumed):
                return Overreach.because(replace(each, claim=claim), f"read backwards, {why}")
        return forward if arrow == r"\iff" else replace(back, claim=claim)
    back = replace(back, claim=claim)
    if back.status != "refuted" or (arrow == r"\iff" and len(known.stationarity.conditions) > 1):
        return undecided(back, f"found no proof that line {premise.line} follows from it")
    return replace(back, message=f"line {premise.line} does not follow from it")
