"""The commonest reasons why claims were not checked, and the declaration that most of them want."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from derivations.checker.findings import Finding

_DECLARATION = re.compile(r"`((?:let|define|assume|random|density) [^`]+)`")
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
    """The commonest first."""
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    named = None
    for step in steps:
        if step.verdict in ("undecided", "unread"):
            if step.code != "unread-above" or named is None:
                named = step
            groups[_reason(named.message), named.code].append(named)
    found = [_obstacle(reason, code, group) for (reason, code), group in groups.items()]
    return sorted(found, key=lambda each: -each.steps)


def _reason(message: str) -> str:
    """Without its names, numbers and advice."""
    general = re.sub(r"`[^`]*`|\S+×\S+\b|\b\d+\b", "…", message)
    return re.sub(r" \(it holds if.*\)(?=, but)", "", general).partition(": ")[0]


def _declaration(step: Finding) -> str:
    if guessed := _GUESSED_SHAPE.search(step.message):
        return rf"let {guessed[1]} \in ..."
    found = _DECLARATION.search(step.message)
    return found[1] if found else ""


def _obstacle(reason: str, code: str, group: list[Finding]) -> Obstacle:
    wishes = [(step.position.path, _declaration(step)) for step in group]
    for wish, count in Counter(wish for wish in wishes if wish[1]).most_common(1):
        return Obstacle(reason, code, len(group), group[wishes.index(wish)], wish[1], count)
    return Obstacle(reason, code, len(group), group[0])
