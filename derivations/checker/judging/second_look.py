"""A second look at the links of a chain that are left open. It may prove them, and nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product, takewhile

from derivations.checker.findings import Finding
from derivations.checker.judging.claims import Claim
from derivations.checker.judging.conventions import Conventions
from derivations.checker.judging.established import Established, StepContext
from derivations.checker.judging.restatements import restatements
from derivations.checker.reading import roles
from derivations.checker.reading.steps import PageStep
from derivations.prover import Verdict
from derivations.readers.latex.abbreviations import Abbreviations
from derivations.readers.latex.reading import Reading, ReadState, read_all
from derivations.readers.latex.statements import SIGNS, statement, within
from derivations.terms import DerivationsError, ShapeError, Statement


def reconsidered(
    known: Established, chain: Sequence[PageStep], found: Sequence[Finding], context: StepContext
) -> list[Finding]:
    found = list(found)
    if context.premise or all(each.verdict not in ("undecided", "unread") for each in found):
        return found
    with suppress(DerivationsError), within(known.names.scope, chain[0].chain):
        for k, step in enumerate(chain):
            if _is_an_open_claim(step, found[k], context):
                with suppress(DerivationsError):
                    found[k] = _by_custom(known, step, context, found[k]) or found[k]
        for k, pair in enumerate(pairwise(chain)):
            if all(each.verdict == "unread" for each in found[k : k + 2]):
                with suppress(DerivationsError):
                    found[k : k + 2] = _by_both_links(known, pair, context) or found[k : k + 2]
    return found


def _is_an_open_claim(step: PageStep, found: Finding, context: StepContext) -> bool:
    if found.verdict != "unread":
        return found.code in ("open-context", "no-proof")
    is_claim = step.number > 0 or step.head is None or step.number in context.claims
    return is_claim and step.sign in SIGNS and not step.formula.mark


def _by_custom(
    known: Established, step: PageStep, context: StepContext, found: Finding
) -> Finding | None:
    """With its abbreviations written out, or else as it stands."""
    scope, sides = known.names.scope, (step.left, step.right)
    claim = None
    if found.verdict != "unread" or step.number in context.claims:
        readings = context.readings.get(step.number) or roles.readings(known.names, step)
        claim = Claim(known, step, replace(context, claims={}), readings)
    abbreviations = Abbreviations(scope, sides, step.formula.context.page_words)
    left, right = map(abbreviations.written_out, sides)

    def in_full(state: ReadState) -> Statement:
        for clause in abbreviations.taken:
            state.suppose(clause)
        return statement(left, step.sign, right, state)

    if abbreviations.taken and not (claim and claim.is_declared):
        with suppress(DerivationsError):
            full = Claim(known, step, replace(context, claims={}), read_all(scope, in_full))
            if proof := _in_each_reading(full, is_new=True):
                return proof
    return _in_each_reading(claim, is_new=False) if claim else None


def _in_each_reading(claim: Claim, *, is_new: bool) -> Finding | None:
    """Unless it `is_new`, it has failed without conventions already."""
    found = []
    for read in (each.value for each in claim.readings):
        if isinstance(read, ShapeError):
            return None
        proof = _by_restatement(claim, read)
        if proof is None and ((customs := _customs(claim, read)) or is_new):
            verdict = claim.judge(read, [*claim.assumed, *customs], refute=False)
            proof = claim.tempered(verdict) if verdict else None
        if proof is None:
            return None
        found.append(proof)
    return found[0]


def _by_restatement(claim: Claim, read: Statement) -> Finding | None:
    for restated in restatements(claim.known.names.scope, read):
        statements, reason, _ = restated
        proofs = (_proof(claim, each, _customs(claim, each)) for each in statements)
        verdicts = [each for each in takewhile(bool, proofs) if each]
        if len(verdicts) == len(statements):
            hypotheses = restated.in_its_variable(x for each in verdicts for x in each.hypotheses)
            conditions = restated.in_its_variable(x for each in verdicts for x in each.conditions)
            whole = replace(verdicts[-1], claim=read, hypotheses=hypotheses, conditions=conditions)
            found = claim.tempered(whole)
            return replace(found, hypotheses=(*found.hypotheses, rf"\text{{{reason}}}"))
    return None


def _customs(claim: Claim, read: Statement) -> list[Statement]:
    if claim.is_declared:
        return []
    found = Conventions(claim.known.names.scope, claim.step, read).found()
    return [each for each in found if each not in claim.assumed]


def _proof(claim: Claim, read: Statement, customs: Sequence[Statement]) -> Verdict | None:
    for stated in ([], *claim.known.stated.grounds(read, claim.step)):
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
