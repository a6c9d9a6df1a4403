"""LaTeX as the tokens that a reader sees: one spelling for each sign, and no typography."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from derivations.printing import glyphs
from derivations.readers.latex import vocabulary as v
from derivations.terms.errors import DerivationsError

MAX_NESTING = 40
_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\[[\d.\s-]+[a-z]{2}\])?"
    r"|\\(?:m?kern|[mh]skip)\s*-?[\d.]+\s*[a-z]{2}|\\[A-Za-z]+|\\.|\.\.\.+"
    r"|:=|=:|<=|>=|\d*\.\d+|\S",
    re.DOTALL,
)


_KERN = re.compile(r"\\(m?kern|[mh]skip)[^A-Za-z]")


class Unread(DerivationsError):
    """Notation that cannot be read for certain. The message says what would settle it."""


class Token(NamedTuple):
    kind: str
    """A terminal of the grammar, or one of RELATION, ARROW, TEXT, GAP and ROW for the layout."""
    text: str
    at: int


Raw = tuple[str, int]


def tokenize(latex: str) -> list[Token]:
    """Each argument stands between BEGIN and END. Other braces are invisible, and are dropped."""
    return list(_tokenized(latex))


@lru_cache(maxsize=1024)  # A formula is surveyed before it is read.
def _tokenized(latex: str) -> tuple[Token, ...]:
    return tuple(_Lexer(latex, _with_fractions(list(_raw(latex))), 0).tokens())


def _raw(latex: str) -> Iterator[Raw]:
    for match in _TOKEN.finditer(latex):
        text = match[0]
        if not text.isascii():
            yield from ((part, match.start()) for part in _TOKEN.findall(_typed(text)))
        else:
            yield text, match.start()


def _with_fractions(raw: list[Raw]) -> list[Raw]:
    """`{a \\over b}` as `{\\frac{a}{b}}`."""
    found: list[Raw] = []
    opened: list[tuple[int, bool]] = []
    for text, at in raw:
        if text == r"\over" and opened and not opened[-1][1]:
            start = opened.pop()[0]
            found[start:start] = [(r"\frac", at), ("{", at)]
            found += [("}", at), ("{", at)]
            opened.append((start, True))
            continue
        found += [(text, at)] * (2 if text == "}" and opened and opened.pop()[1] else 1)
        if text == "{":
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
    letter, *marks = list(unicodedata.normalize("NFD", glyph))
    accents = [name for name, mark in glyphs.ACCENTS.items() if [mark] == (marks or [letter])]
    if accents:
        return f"{accents[0]}{{{_typed(letter)}}}" if marks else f"\\after{accents[0]}"
    return "" if unicodedata.category(glyph[-1]) == "Cf" else glyph


class _Lexer:
    def __init__(self, latex: str, raw: list[Raw], depth: int) -> None:
        self.latex, self.raw, self.depth = latex, raw[::-1], depth
        self.environments: list[bool] = []
        """For each open one, whether it is a matrix."""
        self._require_shallow()

    def _require_shallow(self) -> None:
        if self.depth > MAX_NESTING:
            raise Unread(f"it is nested more than {MAX_NESTING} deep")

    def _peek(self) -> str:
        return self.raw[-1][0] if self.raw else ""

    def _group(self, opening: str = "{", closing: str = "}") -> list[Raw]:
        """The next argument: what stands in braces, or one character, or a command with its own."""
        if not self.raw:
            return []
        first = text, at = self.raw.pop()
        if text[-1].isdigit() and len(text) > 1:
            self.raw.append((text[1:], at + 1))
            return [(text[0], at)]
        if text != opening:
            taken, name = [first], v.SAME.get(text, text)
            count = 2 if name == r"\frac" else name in v.WITH_ARGUMENT or name in v.UPRIGHT
            for _ in range(count):
                self.depth += 1
                self._require_shallow()
                taken += [("{", at), *self._group(), ("}", at)]
                self.depth -= 1
            return taken
        taken, level = [], 1
        while self.raw:
            level += (self._peek() == opening) - (self._peek() == closing)
            if not level:
                self.raw.pop()
                return taken
            taken.append(self.raw.pop())
        return [*taken, (r"\unclosed", at)]

    def _inner(self, raw: list[Raw]) -> list[Token]:
        return _Lexer(self.latex, raw, self.depth + 1).tokens()

    def _argument(self, at: int, raw: list[Raw] | None = None) -> list[Token]:
        inner = self._inner(self._group() if raw is None else raw)
        kept = [token for token in inner if token.kind != "GAP"]
        return [Token("BEGIN", "{", at), *kept, Token("END", "}", at)]

    def tokens(self) -> list[Token]:
        found: list[Token] = []
        braces = 0
        while self.raw:
            text, at = self.raw.pop()
            braces += (text == "{") - (text == "}")
            if text == r"\after" and found and self.raw:
                accent, letter = self.raw.pop()[0], found.pop()
                found += [Token("ACCENT", accent, letter.at), Token("BEGIN", "{", at), letter]
                found.append(Token("END", "}", at))
            elif text == r"\typed" and self._peek() in ("_", "^"):
                sign = self.raw.pop()[0]
                script = self._argument(at)
                # Small characters in a row, as in A⁻¹, are one script.
                continues = found[-1:] == [Token("END", sign, at - 1)]
                found[len(found) - continues :] = (
                    script[1:] if continues else [Token("SCRIPT", sign, at), *script]
                )
                found[-1] = Token("END", sign, at)
            else:
                found += self._token(text, at)
            if braces < 0 or (braces and not self.raw):
                found.append(Token("OTHER", r"\unclosed", at))
                braces = 0
        return found

    def _token(self, text: str, at: int) -> Iterator[Token]:
        name = v.SAME.get(text, text)
        if name in v.SIZED:
            yield from self._sized(name, at)
        elif name in v.DROPPED_ARGUMENTS:
            if self._peek() == "*":
                self.raw.pop()
            for _ in range(v.DROPPED_ARGUMENTS[name]):
                self._group()
            if name in (r"\hspace", r"\intertext"):
                yield Token("GAP" if name == r"\hspace" else "ROW", name, at)
        elif name in (r"\underbrace", r"\overbrace"):
            yield from self._braced(name, at)
        elif name in (r"\land", r"\wedge"):
            yield Token("TEXT", "and", at)
        elif name == r"\overset":
            yield from self._stacked(at)
        elif name in v.UPRIGHT:
            yield from self._upright(name, at)
        elif name.startswith((r"\begin", r"\end")) and name.endswith("}"):
            yield from self._environment(name, at)
        elif name.startswith("\\\\") or name in ("&", r"\cr"):
            in_matrix = self.environments[-1:] == [True]
            if in_matrix or not any(self.environments):
                sign = "&" if name == "&" else "\\\\"
                yield Token("MARK" if in_matrix else "GAP" if name == "&" else "ROW", sign, at)
        elif name in ("_", "^"):
            yield from (Token("SCRIPT", name, at), *self._argument(at))
        elif name == r"\frac":
            yield from (Token("FRACTION", name, at), *self._argument(at), *self._argument(at))
        elif name == r"\sqrt" and self._peek() == "[":
            degree = self._argument(at, self._group("[", "]"))
            yield from (Token("FRACTION", name, at), *degree, *self._argument(at))
        elif name == r"\mathbf":
            yield from self._bold(text, at)
        elif name in v.WITH_ARGUMENT:
            yield from (Token("ACCENT", name, at), *self._argument(at))
        elif name in (r"\bf", r"\rm", r"\cal"):
            font = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal"}[name]
            governed = self._rest_of_braces()
            self.raw += [("}", at), *governed[::-1], ("{", at), (font, at)]
        elif name == r"\not" and self._peek() == "=":
            yield Token("RELATION", "!=", self.raw.pop()[1])
        elif name[-1].isdigit() and not name.startswith("\\"):
            while self._peek()[-1:].isdigit() and self.raw[-1][1] == at + len(name):
                name += self.raw.pop()[0]
            yield Token("NUMBER", name, at)
        elif name not in v.INVISIBLE and name.strip() != "\\" and not _KERN.match(name):
            yield Token(v.kind(name), name, at)

    def _braced(self, name: str, at: int) -> Iterator[Token]:
        """A brace under a sum looks like brackets, so a factor after it has two readings."""
        inner = self._inner(self._group())
        if self._peek() in ("_", "^"):
            self.raw.pop()
            self._group()
        depths = accumulate(
            (t.kind in ("OPEN", "BEGIN")) - (t.kind in ("CLOSE", "END")) for t in inner
        )
        is_sum = any(
            t.kind == "SIGN" and not d for t, d in list(zip(inner, depths, strict=True))[1:]
        )
        is_factor = v.kind(v.SAME.get(self._peek(), self._peek())) in ("LETTER", "OPEN", "TIMES")
        yield from [*inner, Token("OTHER", name, at)] if is_sum and is_factor else inner

    def _bold(self, text: str, at: int) -> Iterator[Token]:
        """`\\mathbf{X'X}` is a product of bold letters, but `\\mathbf{RSS}` a word."""
        argument = self._argument(at)
        inner = argument[1:-1]
        spelt = "".join(token.text for token in inner)
        is_word = spelt.isalpha() and (len(spelt) > 2 or text == r"\textbf")
        if is_word or not any(token.kind == "LETTER" for token in inner):
            yield from (Token("ACCENT", r"\mathbf", at), *argument)
            return
        scripts: list[bool] = []
        for before, token in pairwise(argument[:-1]):
            scripts = [*scripts, before.kind == "SCRIPT"] if token.kind == "BEGIN" else scripts
            scripts = scripts[:-1] if token.kind == "END" else scripts
            if token.kind == "LETTER" and not any(scripts):
                yield from (Token("ACCENT", r"\mathbf", token.at), argument[0], token, argument[-1])
            else:
                yield token

    def _rest_of_braces(self) -> list[Raw]:
        taken: list[Raw] = []
        level = 0
        while self.raw and (level or self._peek() != "}"):
            level += (self._peek() == "{") - (self._peek() == "}")
            taken.append(self.raw.pop())
        return taken

    def _sized(self, name: str, at: int) -> Iterator[Token]:
        """A sized bar shows which side it is on."""
        if self._peek() == ".":
            self.raw.pop()
            yield Token("BLANK", name, at)
        elif (bar := v.SAME.get(self._peek(), self._peek())) in ("|", r"\|") and v.SIZED[name]:
            self.raw.pop()
            yield Token(v.SIZED[name], v.SIDED[v.SIZED[name], bar], at)

    def _stacked(self, at: int) -> Iterator[Token]:
        note, below = "".join(text for text, _ in self._group()), self._inner(self._group())
        if [token.text for token in below] == ["="] and "?" in note:
            yield Token("RELATION", "?", at)
        elif len(below) == 1 and below[0].kind in ("RELATION", "ARROW"):
            yield below[0]
        else:
            yield from (*below, Token("OTHER", r"\overset", at))

    def _upright(self, name: str, at: int) -> Iterator[Token]:
        if self._peek() == "*":
            self.raw.pop()
        raw = self._group()
        written = self.latex[raw[0][1] : raw[-1][1] + len(raw[-1][0])] if raw else ""
        word = re.sub(r"\\[,;: !]|~", " ", written).strip()
        is_text = name == r"\text"
        if not word:
            yield Token("GAP", name, at)
        elif re.fullmatch(r"arg\s*(min|max)", word):
            yield Token("OTHER", r"\arg", at)
        elif word.isascii() and word.isalpha() and len(word) == 1:
            yield Token("LETTER", word, at)
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", word) and word.lower() not in v.PROSE:
            yield Token("WORD", word, at)
        elif is_text or word.lower() in v.PROSE:
            yield Token("TEXT", word, at)
        else:
            yield from self._inner(raw)

    def _environment(self, text: str, at: int) -> Iterator[Token]:
        name = text[text.index("{") + 1 : -1].strip().rstrip("*")
        if text.startswith(r"\end"):
            if self.environments and self.environments.pop():
                yield Token("FINISH", name, at)
            elif not self.environments and name not in (*v.LAYOUTS, "cases"):
                yield Token("OTHER", text, at)
            return
        in_brackets = name == "array" and re.search(r"[(\[|]\s*$", self.latex[max(at - 20, 0) : at])
        # Cases with nothing before them are a system of equations.
        is_system = name == "cases" and not re.sub(
            r"\\(begin|label)\{.*?\}|\s", "", self.latex[:at]
        )
        self.environments.append(not (name in v.LAYOUTS or is_system) or bool(in_brackets))
        if (
            self._peek() == "["
            and name in ("aligned", "array", "alignedat")
            and self._is_placement()
        ):
            self._group("[", "]")
        if name in ("array", "alignat", "alignedat"):
            self._group()
        if self.environments[-1]:
            yield Token("MATRIX", name, at)

    def _is_placement(self) -> bool:
        return "".join(text for text, _ in self.raw[-3:]) in ("]t[", "]b[", "]c[")
