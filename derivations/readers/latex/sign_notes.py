"""What is written over, under or just before a relation sign, and the labels that a text cites."""

from __future__ import annotations

import re

_REFERENCE = re.compile(r"\\(?:eq|auto|[cC])?ref\s*\{([^{}]*)\}")
_TYPOGRAPHY = re.compile(r"\\(?:text|math|operatorname|tiny|script)[a-z]*|\\[,;!]|[\s{}().]")
_BY_DEFINITION = ("def", "defn", r"\Delta", r"\triangle", r"\vartriangle")


def cited(latex: str) -> list[str]:
    return [label.strip() for labels in _REFERENCE.findall(latex) for label in labels.split(",")]


def gist(note: str) -> str:
    """The note without its references and typography, such as `iid` or `!`."""
    return _TYPOGRAPHY.sub("", _REFERENCE.sub("", note)).strip(",")


def is_by_definition(note: str) -> bool:
    return gist(note) in _BY_DEFINITION
