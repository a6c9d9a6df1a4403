"""A page from top to bottom: its directives, its prose and its displays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import pairwise

from derivations.checker.blocks import Block, Directive, DisplayMaths, Fault, PagePart
from derivations.checker.findings import Finding, internal_fault
from derivations.checker.judging.displays import DisplayJudge, PendingResult
from derivations.checker.judging.established import Established
from derivations.checker.reading.names import PageNames
from derivations.checker.reading.prose.cautions import CautionLog
from derivations.checker.reading.prose.glosses import note_glosses
from derivations.checker.reading.prose.hints import hedge, note_hints
from derivations.checker.reading.prose.in_force import InForce
from derivations.checker.reading.prose.lengths import note_lengths
from derivations.checker.reading.prose.mentions import MentionLog
from derivations.checker.reading.prose.parameters import ParameterNames
from derivations.checker.reading.prose.reader import ProseReader, prescan_prose
from derivations.checker.reading.prose.relations import RelationReader
from derivations.checker.reading.prose.remarks import drawn, remarks
from derivations.checker.reading.prose.revisions import with_revisions
from derivations.checker.reading.prose.sentences import Outline
from derivations.checker.reading.prose.setting import section_settings
from derivations.checker.reading.steps import ParsedDisplay, parse_displays
from derivations.prover.readings import judge_readings
from derivations.readers.latex import directives
from derivations.readers.latex.guesses import with_sizes_in_words
from derivations.readers.latex.names import names_in
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.terms import DerivationsError


def judge_page(parts: Sequence[PagePart]) -> Iterator[Finding]:
    """A finding for each step, in the order written."""
    for each in _findings(parts):
        yield replace(each, message=with_sizes_in_words(each.message))


def _findings(parts: Sequence[PagePart]) -> Iterator[Finding]:
    scope, outline = NameScope(), Outline(parts)
    numbers = {id(block): number for number, block in enumerate(outline.blocks)}
    items = parse_displays(outline.blocks, scope.prescan)
    said = list(remarks(outline.sentences))
    prescan_prose(scope.prescan, said)
    note_hints(scope.prescan, outline.sentences, outline.headings)
    note_glosses(scope.prescan, outline.sentences)
    note_lengths(scope.prescan, outline.sentences)
    formulas = [item for item in items if isinstance(item, ParsedDisplay)]
    names = PageNames(scope, formulas)
    before_arrows = {
        first
        for first, second in pairwise(formulas)
        if second.chains and second.chains[0][0].chain.arrow
    }
    displays = DisplayJudge(Established(names))
    by_number = {numbers[id(formula.display)]: formula for formula in formulas}
    said = with_revisions(said, outline.sentences, by_number)
    said += drawn(outline.sentences, by_number)
    hedge(outline.sentences, by_number)
    in_force = InForce(scope, displays.known.assume)
    parameters = ParameterNames(outline.sentences, outline.words)
    prose = ProseReader(names, said, RelationReader(in_force, said, by_number, parameters))
    mentions = MentionLog(scope, outline.sentences)
    settings = section_settings(outline.sentences, outline.headings)
    cautions = CautionLog(outline.sentences, outline.headings)
    waiting: list[Finding | PendingResult] = []
    for item in items:
        block = item.display if isinstance(item, ParsedDisplay) else item
        if isinstance(block, DisplayMaths | Directive):
            try:
                prose.advance(numbers[id(block)])
            except Exception as error:  # A fault of ours must not cost the steps.
                yield internal_fault(block.position(), error)
        if isinstance(block, DisplayMaths):
            block.context.tied = in_force.ties()
            block.context.mentions = mentions.at(numbers[id(block)])
            block.context.setting = settings[block.context.section]
            block.context.cautions = cautions.at(numbers[id(block)])
            block.context.premises = in_force.premises(cautions.number_of)
        if isinstance(item, Directive) and item.text.strip() == "reset":
            yield from _settled(waiting, displays.known, in_force)
            names.reset()
            in_force.tied.clear()
            displays = DisplayJudge(Established(names))
            continue
        outcomes = (
            displays.judge(item, item in before_arrows)
            if isinstance(item, ParsedDisplay)
            else _other(item, displays)
        )
        with in_force.set_aside() if _is_marked_given(item) else nullcontext():
            for outcome in outcomes:
                if waiting or isinstance(outcome, PendingResult):
                    waiting.append(outcome)
                else:
                    yield outcome
    yield from _settled(waiting, displays.known, in_force)


def _is_marked_given(item: Block | ParsedDisplay) -> bool:
    if isinstance(item, ParsedDisplay):
        return item.mark == "given"
    return isinstance(item, Directive) and item.text.lstrip().startswith("assume")


def _other(block: Block, displays: DisplayJudge) -> Iterator[Finding]:
    displays.names.leave()
    if isinstance(block, Fault):
        yield Finding(block.position, "unread" if block.in_display else "error", block.message)
    elif isinstance(block, Directive) and block.text.strip() not in ("given", "skip"):
        try:
            _follow(block.text, displays.known)
        except DerivationsError as fault:
            if block.text.lstrip().startswith("assume") and isinstance(fault, Unread):
                displays.names.unread.given = displays.names.unread.given or block.position()
            with suppress(Unread):
                why = f"stands in the directive of line {block.position().line}, which was refused"
                for name in names_in(parse_text(block.text.strip().partition(" ")[2])):
                    displays.names.unread.ties.setdefault(name.base, why)
            yield Finding(block.position(), "error", str(fault))


def _follow(text: str, known: Established) -> None:
    found = directives.keyword_of(text)
    if found is None:
        raise DerivationsError(
            "a directive is `given`, `skip` or `reset`, or starts with `let`, `define`, `assume`, "
            "`random` or `density`"
        )
    known.is_annotated = True
    if not known.assume(directives.follow(known.names.scope, *found)):
        raise DerivationsError("it contradicts the hypotheses before it, or can never hold")


def _settled(
    waiting: list[Finding | PendingResult], known: Established, in_force: InForce
) -> Iterator[Finding]:
    # A result may wait for a later given, but not for later prose.
    in_force.end(lambda _: True)
    for each in waiting:
        if isinstance(each, PendingResult):
            each = replace(_against_later_givens(each, known), written=each.claim.step.written)
        yield each
    waiting.clear()


def _against_later_givens(result: PendingResult, known: Established) -> Finding:
    claim = result.claim
    place = claim.step.position
    is_unchanged = {*known.assumed, *known.stationarity.conditions} <= {*result.hypotheses}
    if is_unchanged and not known.names.unread.given and not known.names.unread.condition:
        return result.as_it_stands
    earlier = [each for each in result.hypotheses if each not in known.stationarity.conditions]
    try:
        verdict = judge_readings(
            claim.readings,
            lambda read: known.judge(
                read,
                [*dict.fromkeys([*earlier, *known.everything(read)])],
                refute=claim.may_be_refuted,
            ),
        )
        found = claim.tempered(verdict)
    except DerivationsError as fault:
        return Finding(place, "unread", str(fault))
    return replace(found, message="by the givens that follow") if verdict else found
