"""A formula as characters and commands, with typed glyphs and old forms spelt the usual way."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from derivations.printing import glyphs
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.overlays import fullest_slide
from derivations.readers.latex.undefined import GUESSED, ends_of_groups, with_usual_meanings
from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import Lexeme, lex

MAX_NESTING = 40
SNAKE_CASE = r"(?<![A-Za-z])(?:[A-Za-z]+\\_(?:\{\})?)+(?![ijklmnst]+\b)[A-Za-z]{3,}"
"""A name from a program. What ends in an index may be a subscript with a needless escape."""
_WHOLE = (
    r"\\\\\*?(?:\[(?:[\d.\s+-]+[a-z]{2}|[\d.\s+-]*\\(?:jot|\w*skip\w*))\s*\])?"
    rf"|{SNAKE_CASE}"
    r"|\\(?:m?kern|[mhv]skip)\s*-?[\d.]+\s*[a-z]{2}"
    r"|\.\.\.+|:=|=:|<=|>=|(?<![_^\d])\d+(?:\{,\}\d+)+|\d*\.\d+|%"
)
_BRACED_ROWS = {rf"\begin{{{name}}}" for name in ("array", "matrix", "aligned")}
_ONE_BRACE = ((r"\left", r"\{", r"\right", "."), (r"\left", ".", r"\right", r"\}"))
_FONTS = {
    "BOLD": r"\mathbf{%s}",
    "DOUBLE": r"\mathbb{%s}",
    "SCRIPT": r"\mathcal{%s}",
    "ITALIC": "%s",
}
INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}


def lexemes_of(latex: str) -> list[Lexeme]:
    return with_usual_meanings(_with_fractions(_with_cases(fullest_slide([*_lexemes(latex)]))))


def _lexemes(latex: str) -> Iterator[Lexeme]:
    for lexeme in lex(latex, whole=_WHOLE):
        if not lexeme.text.isascii():
            typed = lex(_typed(lexeme.text), whole=_WHOLE)
            yield from (lexeme._replace(text=t.text) for t in typed if not t.text.isspace())
        elif "{,}" in lexeme.text:
            yield lexeme._replace(text=_number_with_commas(lexeme.text.split("{,}")))
        elif not lexeme.text.isspace():
            yield lexeme


def _number_with_commas(parts: list[str]) -> str:
    """`0{,}5` is a half and `1{,}000{,}000` a million, but `1{,}500` depends on the country."""
    in_thousands = parts[0][0] != "0" and all(len(part) == 3 for part in parts[1:])
    if in_thousands == (len(parts) > 2):
        return ("" if in_thousands else ".").join(parts)
    return "{,}"


def made(place: Lexeme, *texts: str) -> list[Lexeme]:
    return [place._replace(text=text) for text in texts]


def _with_cases(lexemes: list[Lexeme]) -> list[Lexeme]:
    """An array with a brace on one side and nothing on the other, as `cases`."""
    texts = [lexeme.text for lexeme in lexemes]
    for start in reversed([k for k, text in enumerate(texts) if text in _BRACED_ROWS]):
        closer = texts[start].replace("begin", "end")
        end = texts.index(closer, start) if closer in texts[start:] else start
        around = (*texts[max(start - 2, 0) : start], *texts[end + 1 : end + 3])
        if tuple(v.SAME.get(text, text) for text in around) not in _ONE_BRACE:
            continue
        first = start + 1
        if "array" in closer:
            first = ends_of_groups(texts[:end]).get(first, end) + 1
        if first <= end and texts[start] not in texts[first:end]:
            begins, ends = (
                made(lexemes[start - 2], r"\begin{cases}"),
                made(lexemes[end], r"\end{cases}"),
            )
            lexemes[start - 2 : end + 3] = [*begins, *lexemes[first:end], *ends]
            texts[start - 2 :] = [lexeme.text for lexeme in lexemes[start - 2 :]]
    return lexemes


def _with_fractions(lexemes: Iterable[Lexeme]) -> list[Lexeme]:
    """`{a \\over b}` as `{\\frac{a}{b}}`."""
    found: list[Lexeme] = []
    opened: list[tuple[int, bool]] = []
    for lexeme in lexemes:
        if lexeme.text in INFIXES and opened and not opened[-1][1]:
            start = opened.pop()[0]
            found[start:start] = made(lexeme, INFIXES[lexeme.text], "{")
            found += made(lexeme, "}", "{")
            opened.append((start, True))
            continue
        found += [lexeme] * (2 if lexeme.text == "}" and opened and opened.pop()[1] else 1)
        if lexeme.text == "{":
            opened.append((len(found), False))
    return found


def _typed(glyph: str) -> str:
    """The LaTeX for a character that was typed as it prints."""
    if glyph in v.TYPED or glyph in glyphs.COMMANDS:
        return v.TYPED.get(glyph) or glyphs.COMMANDS[glyph]
    for sign, table in (("_", glyphs.SUBSCRIPTS), ("^", glyphs.SUPERSCRIPTS)):
        for full, small in table.items():
            if small == glyph:
                return f"\\typed{sign}{{{_typed(full)}}}"
    if font := re.match("MATHEMATICAL (BOLD|DOUBLE|SCRIPT|ITALIC)", unicodedata.name(glyph[0], "")):
        plain = unicodedata.normalize("NFKC", glyph)
        return _FONTS[font[1]] % (plain if plain.isascii() else _typed(plain))
    if "⁄" in (fraction := unicodedata.normalize("NFKC", glyph)).strip("⁄"):
        return r"\frac{{{}}}{{{}}}".format(*fraction.split("⁄"))
    letter, *marks = list(unicodedata.normalize("NFD", glyph))
    accents = [name for name, mark in glyphs.ACCENTS.items() if [mark] == (marks or [letter])]
    if accents:
        return f"{accents[0]}{{{_typed(letter)}}}" if marks else f"\\after{accents[0]}"
    return "" if unicodedata.category(glyph[-1]) == "Cf" else glyph


class PendingLexemes:
    """Those of a formula, or of one argument in it, that are still to be read."""

    def __init__(self, latex: str, raw: list[Lexeme], depth: int) -> None:
        self.latex, self.raw, self.depth = latex, raw[::-1], depth
        self.end = 0
        self._require_shallow()

    def _require_shallow(self) -> None:
        if self.depth > MAX_NESTING:
            raise DerivationsError(f"it is nested more than {MAX_NESTING} deep")

    def _take(self) -> Lexeme:
        lexeme = self.raw.pop()
        if lexeme.end > self.end:
            self.end = lexeme.end
        return lexeme

    def _peek(self) -> str:
        return self.raw[-1].text if self.raw else ""

    def _group(self, opening: str = "{", closing: str = "}") -> list[Lexeme]:
        """The next argument: what stands in braces, or one character, or a command with its own."""
        if not self.raw:
            return []
        text, at = (first := self.raw.pop())[:2]
        self.end = max(self.end, at + 1 if text[-1].isdigit() else first.end)
        if text[-1].isdigit() and len(text) > 1:
            self.raw.append(Lexeme(text[1:], at + 1, first.end))
            return [Lexeme(text[0], at, at + 1)]
        if text.startswith(GUESSED + "\\") and not self._peek().startswith(GUESSED):
            return [first, *self._group()]
        if text != opening:
            taken, name = [first], v.SAME.get(text, text)
            count = 2 if name in INFIXES.values() else name in v.WITH_ARGUMENT or name in v.UPRIGHT
            for _ in range(count):
                self.depth += 1
                self._require_shallow()
                taken += [*made(first, "{"), *self._group(), Lexeme("}", at, self.end)]
                self.depth -= 1
            return taken
        taken, level = [], 1
        while self.raw:
            level += (self._peek() == opening) - (self._peek() == closing)
            if not level:
                self._take()
                return taken
            taken.append(self._take())
        return [*taken, *made(first, r"\unclosed")]

    def _rest_of_braces(self) -> list[Lexeme]:
        taken: list[Lexeme] = []
        level = 0
        while self.raw and (level or self._peek() != "}"):
            level += (self._peek() == "{") - (self._peek() == "}")
            taken.append(self.raw.pop())
        return taken

    def _written(self, raw: list[Lexeme]) -> str:
        return self.latex[raw[0].at : raw[-1].end] if raw else ""
