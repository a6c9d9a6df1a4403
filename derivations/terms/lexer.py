"""The LaTeX lexer: text as TeX's characters and commands, and TeX's ways of taking arguments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from derivations.terms.errors import DerivationsError

GAP = "\0"
"""Stands for a character that was taken out, so that the others keep their offsets."""

_LEXEME = (
    r"(?P<environment>\\(?:begin|end)\s*\{ *[\w*]{1,40} *\})"
    r"|\\[A-Za-z@]+|\\[^\0]|%[^\n]*|\n[ \t]*(?=\n)|[^\0]"
)


class Lexeme(NamedTuple):
    """A character, a command, a whole `\\begin{name}` or a whole comment."""

    text: str
    at: int
    end: int
    """Past its last character. What a macro makes stands where the whole call does."""
    depth: int = 0
    """How many macros deep it was made."""
    built_in: bool = False
    """It has LaTeX's own meaning, saved by `\\let`, whatever has been redefined since."""


def lex(text: str, offset: int = 0, *, whole: str = "") -> Iterator[Lexeme]:
    """Spaces are lexemes too. So is each match of the pattern `whole`, which is tried first."""
    for match in re.finditer(f"{whole}|{_LEXEME}" if whole else _LEXEME, text):
        word, (start, end) = match[0], match.span()
        if match.lastgroup == "environment":
            word = "".join(word.split())
        yield Lexeme(word, offset + start, offset + end)


def spelt(lexemes: Iterable[Lexeme]) -> Iterator[tuple[str, Lexeme]]:
    """Each lexeme's text, after a space where a command would run into it."""
    last = ""
    for lexeme in lexemes:
        joins = last[:1] == "\\" and last[-1].isalpha() and lexeme.text[0].isalpha()
        yield " " * joins + (last := lexeme.text), lexeme


def unlex(lexemes: Iterable[Lexeme]) -> str:
    return "".join(text for text, _ in spelt(lexemes))


class Stream:
    """Lexemes that can be put back, with TeX's ways of taking arguments."""

    def __init__(self, lexemes: Iterable[Lexeme]) -> None:
        self._rest = iter(lexemes)
        self._put_back: list[Lexeme] = []
        self.end = 0
        """Where the last argument or sign that was taken ends."""

    def __iter__(self) -> Stream:
        return self

    def __next__(self) -> Lexeme:
        return self._put_back.pop() if self._put_back else next(self._rest)

    def push(self, lexemes: Sequence[Lexeme]) -> None:
        self._put_back += reversed(lexemes)

    def peek(self) -> str:
        """The next text that is no space or comment. Empty at the end."""
        if self._put_back and (found := _shown(self._put_back[-1])):
            return found
        seen, found = [], ""
        for lexeme in self:
            seen.append(lexeme)
            if found := _shown(lexeme):
                break
        self.push(seen)
        return found

    def take(self) -> Lexeme:
        """What `peek` has seen."""
        self.end = (lexeme := next(filter(_shown, self))).end
        return lexeme

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def argument(self) -> list[Lexeme]:
        if self.peek() in ("", "}"):
            raise DerivationsError("an argument is missing")
        return self.until("}") if self.accept("{") else [self.take()]

    def optional(self) -> list[Lexeme] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str, opener: str = "{") -> list[Lexeme]:
        """Up to the first `closer` outside braces that no `opener` matches. It is dropped."""
        taken: list[Lexeme] = []
        depth = opened = 0
        for lexeme in self:
            if lexeme.text == closer and depth == 0:
                if not opened:
                    self.end = lexeme.end
                    return taken
                opened -= 1
            depth += (lexeme.text == "{") - (lexeme.text == "}")
            opened += lexeme.text == opener and depth == 0
            if lexeme.text[0] != "%":
                taken.append(lexeme)
        raise DerivationsError(f"a closing {closer} is missing")


def _shown(lexeme: Lexeme) -> str:
    return "" if lexeme.text.isspace() or lexeme.text[0] == "%" else lexeme.text
