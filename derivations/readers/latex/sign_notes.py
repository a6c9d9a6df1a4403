"""What is written over, under or just before a relation sign, and the labels that a text cites."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derivations.readers.latex import vocabulary as v
from derivations.terms.lexer import Lexeme, lex

_REFERENCE = re.compile(r"\\(?:eq|auto|[cC])?ref\s*\{([^{}]*)\}")
_TYPOGRAPHY = re.compile(r"\\(?:text|math|operatorname|tiny|script)[a-z]*|\\[,;!]|[\s{}().]")
_BY_DEFINITION = ("def", "defn", r"\Delta", r"\triangle", r"\vartriangle")


def notes(latex: str) -> list[tuple[int, str]]:
    """Each note, with the offset after which its sign comes."""
    found = []
    lexemes = (each for each in lex(latex) if not each.text.isspace())
    for lexeme in lexemes:
        if v.SAME.get(lexeme.text, lexeme.text) in (r"\overset", r"\intertext"):
            if argument := _argument(lexemes):
                inside = argument[1:-1] if argument[1:] else argument
                text = latex[inside[0].at : inside[-1].end] if inside else ""
                is_prose = "intertext" in lexeme.text
                found.append((argument[-1].end, rf"\text{{{text}}}" if is_prose else text))
    return found


def _argument(lexemes: Iterator[Lexeme]) -> list[Lexeme]:
    taken, level = [], 0
    for lexeme in lexemes:
        taken.append(lexeme)
        level += (lexeme.text == "{") - (lexeme.text == "}")
        if level <= 0:
            break
    return taken


def cited(latex: str) -> list[str]:
    return [label.strip() for labels in _REFERENCE.findall(latex) for label in labels.split(",")]


def gist(note: str) -> str:
    """The note without its references and typography, such as `iid` or `!`."""
    return _TYPOGRAPHY.sub("", _REFERENCE.sub("", note)).strip(",")


def is_by_definition(note: str) -> bool:
    return gist(note) in _BY_DEFINITION
