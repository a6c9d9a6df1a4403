"""The commonest reasons why claims were not checked, and the declaration that most of them want."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from derivations.checker.findings import Finding

_MOST_SHOWN = 5
_DECLARATION = re.compile(r"`((?:let|define|assume|random|density) [^`]+)`")
_PARTICULAR = re.compile(r"(`[^`]*`|\S+×\S+\b|\b\d+\b)")
_GUESSED_SHAPE = re.compile(r"the shape of `([^`]+)` is a guess")


class Obstacle(NamedTuple):
    reason: str
    code: str
    steps: int
    first: Finding
    """The first step that wants the declaration, or else the first of all."""
    declaration: str = ""
    wanted_by: int = 0
    """How many steps of that file want it."""


def obstacles(steps: Iterable[Finding]) -> list[Obstacle]:
    """The few commonest, in that order."""
    groups: dict[tuple[str, ...], list[Finding]] = defaultdict(list)
    named = None
    for step in steps:
        if step.verdict in ("undecided", "unread"):
            if step.code != "unread-above" or named is None:
                named = step
            groups[named.code, *_pieces(named)[::2]].append(named)
    found = map(_obstacle, groups.values())
    return sorted(found, key=lambda each: -each.steps)[:_MOST_SHOWN]


def _pieces(step: Finding) -> list[str]:
    """Words, and between them names and numbers. Advice to declare is counted apart."""
    message = re.sub(r" \(it holds if.*\)(?=, but)", "", step.message)
    return _PARTICULAR.split(message.partition(": ")[0] if _declaration(step) else message)


def _declaration(step: Finding) -> str:
    if guessed := _GUESSED_SHAPE.search(step.message):
        return rf"let {guessed[1]} \in ..."
    found = _DECLARATION.search(step.message)
    return found[1] if found else ""


def _obstacle(group: list[Finding]) -> Obstacle:
    columns = zip(*map(_pieces, group), strict=True)
    reason = "".join(column[0] if len(set(column)) == 1 else "…" for column in columns)
    code = group[0].code
    wishes = [(step.position.path, _declaration(step)) for step in group]
    for wish, count in Counter(wish for wish in wishes if wish[1]).most_common(1):
        return Obstacle(reason, code, len(group), group[wishes.index(wish)], wish[1], count)
    return Obstacle(reason, code, len(group), group[0])
