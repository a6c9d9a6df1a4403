"""A second look at the links of a chain that are left open. It may prove them, and nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product

from derivations.checker.findings import Finding
from derivations.checker.judging.claims import Claim
from derivations.checker.judging.conventions import Conventions
from derivations.checker.judging.established import Established, StepContext
from derivations.checker.judging.optimisers import likenesses
from derivations.checker.reading import roles
from derivations.checker.reading.steps import PageStep
from derivations.prover import Verdict
from derivations.readers.latex.reading import Reading
from derivations.readers.latex.statements import within
from derivations.terms import DerivationsError, ShapeError, Statement

_SAME_OPTIMISERS = r"\text{a constant, a positive factor or a logarithm moves no optimum}"


def reconsidered(
    known: Established, chain: Sequence[PageStep], found: Sequence[Finding], context: StepContext
) -> list[Finding]:
    found = list(found)
    if context.premise or all(each.verdict not in ("undecided", "unread") for each in found):
        return found
    with suppress(DerivationsError), within(known.names.scope, chain[0].chain):
        for k, step in enumerate(chain):
            is_misread = found[k].verdict == "unread" and step.number in context.claims
            if is_misread or found[k].code in ("open-context", "no-proof"):
                with suppress(DerivationsError):
                    found[k] = _by_custom(known, step, context) or found[k]
        for k, pair in enumerate(pairwise(chain)):
            if all(each.verdict == "unread" for each in found[k : k + 2]):
                with suppress(DerivationsError):
                    found[k : k + 2] = _by_both_links(known, pair, context) or found[k : k + 2]
    return found


def _by_custom(known: Established, step: PageStep, context: StepContext) -> Finding | None:
    """Each of its readings must hold."""
    readings = roles.readings(known.names, step)
    claim = Claim(known, step, replace(context, claims={}), readings)
    found = []
    for read in (each.value for each in readings):
        if isinstance(read, ShapeError):
            return None
        if not (proof := _by_objectives(claim, read) or _by_conventions(claim, read)):
            return None
        found.append(proof)
    return found[0]


def _by_objectives(claim: Claim, read: Statement) -> Finding | None:
    for changes, direction in likenesses(read):
        signs = claim.judge(direction, claim.assumed, refute=False)
        if signs and (verdict := _proof(claim, changes, _customs(claim, changes))):
            hypotheses = tuple(dict.fromkeys((*verdict.hypotheses, *signs.hypotheses)))
            conditions = tuple(dict.fromkeys((*verdict.conditions, *signs.conditions)))
            found = claim.tempered(
                replace(verdict, claim=read, hypotheses=hypotheses, conditions=conditions)
            )
            return replace(found, hypotheses=(*found.hypotheses, _SAME_OPTIMISERS))
    return None


def _by_conventions(claim: Claim, read: Statement) -> Finding | None:
    customs = _customs(claim, read)
    verdict = customs and claim.judge(read, [*claim.assumed, *customs], refute=False)
    return claim.tempered(verdict) if verdict else None


def _customs(claim: Claim, read: Statement) -> list[Statement]:
    if claim.is_declared:
        return []
    found = Conventions(claim.known.names.scope, claim.step, read).found()
    return [each for each in found if each not in claim.assumed]


def _proof(claim: Claim, read: Statement, customs: Sequence[Statement]) -> Verdict | None:
    known = claim.known
    for stated in ([], *known.stated.grounds(read, claim.step)):
        if verdict := claim.judge(read, [*claim.assumed, *stated, *customs], refute=False):
            return verdict
    return None


def _by_both_links(
    known: Established, pair: Sequence[PageStep], context: StepContext
) -> list[Finding] | None:
    """A row with two readings means the one that equals both the row above and the row below."""
    if any(step.sign != "=" for step in pair):
        return None
    readings = [roles.readings(known.names, step) for step in pair]
    if not all(each[1:] for each in readings):
        return None
    proofs: dict[tuple[int, int], Finding | None] = {}

    def proof(link: int, number: int) -> Finding | None:
        if (link, number) not in proofs:
            proofs[link, number] = _as_read(known, pair[link], context, readings[link][number])
        return proofs[link, number]

    for (i, above), (k, below) in product(*map(enumerate, readings)):
        assert isinstance(above.value, Statement) and isinstance(below.value, Statement)
        if above.value.terms[-1] == below.value.terms[0]:
            if (first := proof(0, i)) and (second := proof(1, k)):
                return [first, second]
    return None


def _as_read(
    known: Established, step: PageStep, context: StepContext, reading: Reading[Statement]
) -> Finding | None:
    claim = Claim(known, step, replace(context, claims={}), [reading])
    assert isinstance(reading.value, Statement)
    verdict = _proof(claim, reading.value, ())
    found = claim.tempered(verdict) if verdict else None
    return found if found and found.verdict == "proved" else None
