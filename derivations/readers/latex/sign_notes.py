"""What is written over, under or just before a relation sign, and the labels that a text cites."""

from __future__ import annotations

import re

_REFERENCE = re.compile(r"\\(?:eq|auto|[cC])?ref\s*\{([^{}]*)\}")
_TYPOGRAPHY = re.compile(r"\\(?:text|math|operatorname|tiny|script)[a-z]*|\\[,;!]|[\s{}().]")
_BY_DEFINITION = ("def", "defn", r"\Delta", r"\triangle", r"\vartriangle")
_OF_ANOTHER_RELATION = re.compile(
    r"[cdelp+]|(?:in)?(?:law|dist[a-z]*|prob[a-z]*|mean|expectation)|st|i?cx|lr|ae|almosteverywhere"
    r"|cdot|circ|sim|approx[a-z]*|asy[a-z]*|const[a-z]*|\+c(?:onst)?|upto.*|mod.*|o\d"
)
_HARMLESS = ("as", "by", "df", "eq", "if")
_A_LABEL = re.compile(r"\(\s*(?:\\\w+\s*\{)?\s*\w{1,4}\s*\}?\s*\)")


def cited(latex: str) -> list[str]:
    return [label.strip() for labels in _REFERENCE.findall(latex) for label in labels.split(",")]


def gist(note: str) -> str:
    """The note without its references and typography, such as `iid` or `!`."""
    return _TYPOGRAPHY.sub("", _REFERENCE.sub("", note)).strip(",")


def is_by_definition(note: str) -> bool:
    return gist(note) in _BY_DEFINITION


def weakens(note: str, *, is_alone: bool) -> bool:
    """Whether it makes the sign another relation, as in "equal in law" or "almost everywhere".

    A short mark is harmless only if it is known, or is a label, which a lone sign seldom needs.
    """
    said = gist(note).replace("\\", "").lower()
    if _OF_ANOTHER_RELATION.fullmatch(said):
        return is_alone or not _A_LABEL.search(note)
    is_harmless = said in _HARMLESS or cited(note) or _A_LABEL.search(note) or gist(note).isupper()
    return len(said) <= 2 and said.isalpha() and not is_harmless
