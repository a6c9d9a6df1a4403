"""Formulas that a step uses beyond the arguments, indices or case for which the page gave them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import name_of, names_in
from derivations.readers.latex.nodes import spell, walk
from derivations.readers.latex.scope import NameScope

_OF_TWO_MEMBERS = re.compile(r"(\\?[A-Za-z]+\}?)_([i-l])\b.*\1_(?!\2)[i-l]\b[^=]* = 0$")
_OF_ONE_MEMBER = re.compile(r"for (?:an?|the|one|this|that) \w")


def beyond_reach(
    scope: NameScope, step: PageStep, sources: Iterable[PageStep], hypotheses: Sequence[str]
) -> Iterator[str]:
    """Each as a message. `sources` gave the formulas that the verdict rests on."""
    if step.formula.follows_a_directive:
        return
    for each in filter(_OF_TWO_MEMBERS.search, hypotheses):
        if r"\sum" in step.written or len(_indices(step)) < 2:
            yield f"it holds if `{each}`, which may be meant for different indices: `assume` it"
    here = step.formula.context.cautions
    for source in sources:
        there, line = source.formula.context.cautions, source.position.line
        is_cited = {*source.labels} & {*step.cited}
        if source.head and not is_cited and _is_described_anew(scope, source, step):
            name = f"`{source.head.name}`"
            yield f"it rests on line {line}, but this section may mean another {name}: `define` it"
        is_a_rival = here.case and there.case not in ("", here.case) and not is_cited
        if is_a_rival or (there.limit and _is_used_elsewhere(source, step, there.limit)):
            words = there.limit or there.case
            yield f'it rests on line {line}, which "{words}" may limit: if not, `define` its name'


def _is_described_anew(scope: NameScope, source: PageStep, step: PageStep) -> bool:
    """As "the ridge estimate β̂" is, under the heading after the one that defined β̂."""
    here, there = step.formula.context, source.formula.context
    said = here.mentions.get(scope.key(source.head.name)) if source.head else None
    is_later = there.section < here.section
    is_described = said is not None and said.unread_under == here.section
    return is_later and (is_described or not here.cautions.rivals <= there.cautions.rivals)


def _is_used_elsewhere(source: PageStep, step: PageStep, limit: str) -> bool:
    if (head := source.head) and head.bracket:
        runs = (run for side in step.readable_sides for run in walk(side))
        calls = (y for run in runs for x, y in pairwise(run) if name_of(x) == head.name)
        own = spell(head.bracket.arguments[0])
        return any(each.text == "(" and spell(each.arguments[0]) != own for each in calls)
    is_a_value = bool(_indices(source)) and not names_in(source.right)
    return is_a_value and r"\sum" in step.written and bool(_OF_ONE_MEMBER.match(limit))


def _indices(step: PageStep) -> set[str]:
    nodes = (node for side in step.readable_sides for run in walk(side) for node in run)
    return {node.text for node in nodes} & {*v.INDEX_LETTERS}
