"""A formula that Beamer's `\\only` changes from slide to slide, as its fullest slide shows it."""

from __future__ import annotations

import re

from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import Lexeme, Stream, unlex

_MAX_SLIDES = 40
_RANGE = re.compile(r"(\d{0,2})(-?)(\d{0,2})")


def fullest_slide(lexemes: list[Lexeme]) -> list[Lexeme]:
    if all(lexeme.text != r"\only" for lexeme in lexemes):
        return lexemes
    slides = [_shown(lexemes, number) for number in range(1, _MAX_SLIDES + 1)]
    fullest = max(slides, key=len)
    for slide in slides:
        rest = (lexeme.text for lexeme in fullest)
        if not all(lexeme.text in rest for lexeme in slide):
            raise DerivationsError(r"`\only` or `\alt` shows another formula on another slide")
    return fullest


def _shown(lexemes: list[Lexeme], slide: int) -> list[Lexeme]:
    stream, shown, pushed = Stream(lexemes), [], 0
    for lexeme in stream:
        if lexeme.text != r"\only":
            shown.append(lexeme)
            continue
        slides = unlex(stream.until(">")) if stream.accept("<") else "-"
        body = stream.argument()
        if (pushed := pushed + len(body)) > 4 * len(lexemes):
            raise DerivationsError(r"`\only` is nested too deeply")
        if _includes(slides.removeprefix("!"), slide) != slides.startswith("!"):
            stream.push(body)
    return shown


def _includes(slides: str, slide: int) -> bool:
    if slides in ("+-", ".-"):
        return slide > 1
    found = False
    for part in slides.split(","):
        match = _RANGE.fullmatch(part)
        if not match or not part or max(int(match[1] or 0), int(match[3] or 0)) >= _MAX_SLIDES:
            raise DerivationsError(f"the slides of the overlay `<{slides}>` cannot be told")
        first = int(match[1] or 1)
        found |= first <= slide <= (int(match[3] or _MAX_SLIDES) if match[2] else first)
    return found
