"""LaTeX as the tokens that a reader sees: one spelling for each sign, and no typography."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile
from string import ascii_letters
from typing import NamedTuple

from derivations.printing import glyphs
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.lexemes import INFIXES, PendingLexemes, lexemes_of, made
from derivations.readers.latex.text_boxes import unwrapped
from derivations.readers.latex.undefined import GUESSED
from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import Lexeme

_FONT_SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal"} | dict.fromkeys(
    v.UPRIGHT_SWITCHES, r"\mathrm"
)
_PLACED = ("aligned", "alignedat", "array", "gathered", "multlined")
_TAKES_LIMITS = re.compile(r"\\?(sum|prod|int|lim|max|min|sup|inf|arg(max|min)?)")
_SPACE_WIDTHS = {r"\;": 1, r"\:": 1, r"\ ": 1, "~": 1, r"\,": 0.6, r"\quad": 2, r"\qquad": 2}
OPENING, CLOSING = ("OPEN", "BEGIN", "MATRIX"), ("CLOSE", "END", "FINISH")
OPERAND_ENDS = ("LETTER", "NUMBER", "WORD", "CLOSE", "END", "FINISH", "PRIME")
_SELF_EVIDENT = {text: v.kind(text) for text in (*ascii_letters, *glyphs.LETTERS, *"()[]+-=,/")}
"""The commonest by far, and each is a token as it stands."""
_A_RELATION = re.compile(r"[=<>]|\\(?:[lgn]eq?|in)\b")
_THOUSANDS = re.compile(r"((\\,\d{3})+|(,\d{3})*,000)(?![\d.]?\d|,\d)")
_ANGLES = {("OPEN", "<"): r"\langle", ("CLOSE", ">"): r"\rangle"}
_CONDITION_IN_WORDS = re.compile(r"(if|when|for|where|with)\b\s*\$[^$]+\$[\s.,]*")
THIN_GAP = r"\;"
_KERN = re.compile(r"\\(m?kern|[mhv]skip)[^A-Za-z]")


class Unread(DerivationsError):
    """Notation that cannot be read for certain. The message says what would settle it."""


class Aside(NamedTuple):
    """What is written over or under a sign, at a brace, or between two rows. It is no operand."""

    latex: str
    start: int
    end: int
    """With `start`, the range of the whole construct. Its last token holds the aside."""


class Token(NamedTuple):
    kind: str
    """LETTER, NUMBER, SIGN, OPEN and so on. RELATION, ARROW, TEXT, GAP and ROW are for layout."""
    text: str
    at: int
    end: int = 0
    """Past its last character. It is 0 for a token that nobody typed."""
    aside: Aside | None = None
    guessed: str = ""
    """The undefined command that it is taken to stand for."""


def tokenize(latex: str) -> list[Token]:
    """Each argument stands between BEGIN and END. Other braces are invisible, and are dropped."""
    return list(_tokenized(latex))


@lru_cache(maxsize=1024)  # A formula is surveyed before it is read.
def _tokenized(latex: str) -> tuple[Token, ...]:
    try:
        return tuple(_Tokenizer(latex, lexemes_of(latex), 0).tokens())
    except DerivationsError as error:
        raise Unread(str(error)) from None


class _Tokenizer(PendingLexemes):
    def __init__(self, latex: str, raw: list[Lexeme], depth: int) -> None:
        super().__init__(latex, raw, depth)
        self.environments: list[tuple[str, bool]] = []
        """The name of each open one, and whether it is a matrix."""
        self.delimiters: list[str] = []
        """What stands after each `\\left` that is still open."""

    def _token(self, kind: str, text: str, at: int) -> Token:
        return Token(kind, text, at, self.end)

    def _inner(self, raw: list[Lexeme]) -> list[Token]:
        return _Tokenizer(self.latex, raw, self.depth + 1).tokens()

    def _argument(self, at: int, raw: list[Lexeme] | None = None) -> list[Token]:
        inner = self._inner(self._group() if raw is None else raw)
        kept = [token for token in inner if token.kind != "GAP"]
        return [self._token("BEGIN", "{", at), *kept, self._token("END", "}", at)]

    def tokens(self) -> list[Token]:
        found: list[Token] = []
        braces, before = 0, ["", ""]
        while self.raw:
            text, at = (lexeme := self._take())[:2]
            braces += (text == "{") - (text == "}")
            if kind := _SELF_EVIDENT.get(text):
                found.append(Token(kind, text, at, self.end))
            elif text == r"\after" and found and self.raw:
                accent, letter = self._take().text, found.pop()
                found += [
                    self._token("ACCENT", accent, letter.at),
                    self._token("BEGIN", "{", at),
                    letter,
                ]
                found.append(self._token("END", "}", at))
            elif text == r"\typed" and self._peek() in ("_", "^"):
                sign = self._take().text
                script = self._argument(at)
                # Small characters in a row, as in A⁻¹, are one script.
                continues = bool(found) and found[-1][:3] == ("END", sign, at - 1)
                found[len(found) - continues :] = (
                    script[1:] if continues else [self._token("SCRIPT", sign, at), *script]
                )
                found[-1] = self._token("END", sign, at)
            elif text == "_" and (before == ["{", "}"] or before[1] in ("{", r"\,", r"\;", "~")):
                # It stands before its letter, and is no subscript of the letter before it.
                found += [self._token("OTHER", "{}", at), *self._read(lexeme)]
            elif v.SAME.get(text, text) == r"\intertext":
                self._between_rows(found, at)
            elif self._parts_a_row(found, text):
                found.append(self._token("MARK", "&", at))
            elif text in _SPACE_WIDTHS and v.SAME.get(text, text) != r"\quad":
                found += self._thin_spaces(lexeme)
            else:
                found += self._read(lexeme)
            before = [before[1], text]
            if braces < 0 or (braces and not self.raw):
                found.append(self._token("OTHER", r"\unclosed", at))
                braces = 0
        return found

    def _thin_spaces(self, first: Lexeme) -> list[Token]:
        """Enough of them make a gap."""
        width = _SPACE_WIDTHS[first.text]
        while _SPACE_WIDTHS.get(self._peek(), 2) < 2:
            width += _SPACE_WIDTHS[self._take().text]
        return [self._token("GAP", THIN_GAP, first.at)] if width >= 3 else []

    def _parts_a_row(self, found: list[Token], text: str) -> bool:
        """Take a wide space between two entries, as in `[P \\;\\; Q]` or `(a \\quad b)`."""
        if text not in _SPACE_WIDTHS or not found or found[-1].kind not in OPERAND_ENDS:
            return False
        spaces = [*takewhile(lambda each: each.text in _SPACE_WIDTHS, reversed(self.raw))]
        following = self.raw[-len(spaces) - 1].text if len(self.raw) > len(spaces) else ""
        following = v.SAME.get(following, following)
        is_operand = v.kind(following) == "LETTER" or following in v.DECORATIONS
        width = _SPACE_WIDTHS[text] + sum(_SPACE_WIDTHS[each.text] for each in spaces)
        if width < 2 or not (is_operand or following[-1:].isdigit()):
            return False
        depths = accumulate((t.kind in OPENING) - (t.kind in CLOSING) for t in reversed(found))
        around = (t.text for t, depth in zip(reversed(found), depths, strict=True) if depth > 0)
        bracket, is_quad = next(around, ""), _SPACE_WIDTHS[text] == 2
        if bracket != "[" and not (is_quad and bracket in ("(", *v.MATRICES)):
            return False
        for _ in spaces:
            self._take()
        return True

    def _read(self, lexeme: Lexeme) -> Iterator[Token]:
        text, at = lexeme[:2]
        name = v.SAME.get(text, text)
        if name.startswith(GUESSED + "\\"):
            meaning = [*self._read(self._take())] if self.raw else [self._token("OTHER", name, at)]
            yield from (each._replace(guessed=name.removeprefix(GUESSED)) for each in meaning)
        elif name[0].isalpha() and name[1:]:
            yield self._token("WORD", name.replace("{}", ""), at)
        elif name in v.SIZED:
            yield from self._sized(name, at)
        elif name in v.DROPPED_ARGUMENTS:
            if self._peek() == "*":
                self._take()
            for _ in range(v.DROPPED_ARGUMENTS[name]):
                self._group()
            if name == r"\hspace":
                yield self._token("GAP", name, at)
        elif name in (r"\underbrace", r"\overbrace", r"\boxed"):
            yield from self._braced(name, at)
        elif name in (r"\cancel", r"\cancelto"):
            yield from self._cancelled(name, at)
        elif name == r"\land" or (name == r"\wedge" and _A_RELATION.search(self.latex, 0, at)):
            yield self._token("TEXT", "and", at)
        elif name == r"\substack":
            lines = self._inner(self._group())
            yield from (t._replace(kind="MARK", text=",") if t.kind == "ROW" else t for t in lines)
        elif name == r"\overset":
            yield from self._stacked("_" if text == r"\underset" else "^", at)
        elif name in v.UPRIGHT:
            yield from self._upright(name, at)
        elif name.startswith((r"\begin", r"\end")) and name.endswith("}"):
            yield from self._environment(name, at)
        elif name.startswith("\\\\") or name == "&":
            yield from self._separator("&" if name == "&" else "\\\\", at)
        elif name in ("_", "^"):
            yield from self._script(name, at)
        elif name in INFIXES.values():
            kind = "FRACTION" if name == r"\frac" else "BINOMIAL"
            yield from (self._token(kind, name, at), *self._argument(at), *self._argument(at))
        elif name == r"\sqrt" and self._peek() == "[":
            degree = self._argument(at, self._group("[", "]"))
            yield from (self._token("FRACTION", name, at), *degree, *self._argument(at))
        elif name == r"\mathbf":
            yield from self._bold(text, at)
        elif name in v.WITH_ARGUMENT:
            yield from (self._token("ACCENT", name, at), *self._argument(at))
        elif font := _FONT_SWITCHES.get(name):
            governed = self._rest_of_braces()
            self.raw += [Lexeme("}", at, self.end), *governed[::-1], *made(lexeme, "{", font)]
        elif name == r"\not" and self._peek() in ("=", r"\in"):
            sign = self._take()
            yield self._token("RELATION", "!=" if sign.text == "=" else r"\notin", sign.at)
        elif name[-1].isdigit() and not name.startswith("\\"):
            while self._peek()[-1:].isdigit() and self.raw[-1].at == at + len(name):
                name += self._take().text
            name += self._thousands(name)
            yield self._token("NUMBER", name, at)
        elif name not in v.INVISIBLE and name.strip() != "\\" and not _KERN.match(name):
            yield self._token(v.kind(name), name, at)

    def _script(self, sign: str, at: int) -> list[Token]:
        """`^{^T}` only sets it higher, and `\\atop` stacks the conditions of a sum."""
        script = self._argument(at)
        if script[1].text == sign == "^" and len(script) == 6:
            return script[1:-1]
        if sign == "_":
            script = [
                t._replace(kind="MARK", text=",") if t.text == r"\atop" else t for t in script
            ]
        return [self._token("SCRIPT", sign, at), *script]

    def _thousands(self, first: str) -> str:
        """The rest of `12\\,500` or `1,000,000`. `1,500` may be a decimal, or two numbers."""
        groups = _THOUSANDS.match(self.latex, self.end) if self._peek() in (",", r"\,") else None
        if not groups or not (first.isdigit() and len(first) <= 3 and first[0] != "0"):
            return ""
        while self.raw and self.raw[-1].at < groups.end():
            self._take()
        return re.sub(r"\D", "", groups[0])

    def _with_aside(self, tokens: list[Token], aside: list[Lexeme], at: int) -> list[Token]:
        if not aside:
            return tokens
        *rest, last = tokens or [self._token("GAP", "", at)]
        both = [last.aside.latex] if last.aside else []
        return [
            *rest,
            last._replace(aside=Aside(", ".join([*both, self._written(aside)]), at, self.end)),
        ]

    def _separator(self, sign: str, at: int) -> Iterator[Token]:
        if not any(is_matrix for _, is_matrix in self.environments):
            yield self._token("GAP" if sign == "&" else "ROW", sign, at)
        elif self.environments[-1][1] or self.environments[-1][0] == "array":
            yield self._token("MARK", sign, at)
        elif sign != "&":
            yield self._token("OTHER", sign, at)

    def _between_rows(self, found: list[Token], at: int) -> None:
        """The relations in an `\\intertext` are also a remark on the chain that it interrupts."""
        raw = self._group()
        dollars = [k for k, each in enumerate(raw) if each.text in ("$", r"\(", r"\)")]
        following = next((each.text for each in reversed(self.raw) if each.text != "&"), "")
        if found and v.kind(v.SAME.get(following, following)) == "RELATION":
            for start, end in zip(dollars[::2], dollars[1::2], strict=False):
                maths = self._inner(raw[start + 1 : end])
                if any(token.kind == "RELATION" for token in maths):
                    while found and found[-1].kind == "ROW":
                        found.pop()
                    found += [self._token("TEXT", "since", at), *maths]
        found += self._with_aside([self._token("ROW", r"\intertext", at)], raw, at)

    def _cancelled(self, name: str, at: int) -> Iterator[Token]:
        """What is struck out keeps its value. But a sign is denied, and a script may replace it."""
        aside = self._group() if name == r"\cancelto" else []
        inner = self._inner(self._group())
        if self._peek() in ("_", "^") or any(t.kind in ("RELATION", "ARROW") for t in inner[:1]):
            inner = [self._token("OTHER", name, at), *inner, self._token("OTHER", name, at)]
        yield from self._with_aside(inner, aside, at)

    def _braced(self, name: str, at: int) -> Iterator[Token]:
        """A brace or box round a sum looks like brackets, so a factor after it has two readings."""
        inner = self._inner(self._group())
        if self._peek() == {r"\underbrace": "_", r"\overbrace": "^"}.get(name):
            self._take()
            inner = self._with_aside(inner, self._group(), at)
        depths = accumulate(
            (t.kind in ("OPEN", "BEGIN")) - (t.kind in ("CLOSE", "END")) for t in inner
        )
        is_sum = any(
            t.kind == "SIGN" and not d for t, d in list(zip(inner, depths, strict=True))[1:]
        )
        is_factor = v.kind(v.SAME.get(self._peek(), self._peek())) in ("LETTER", "OPEN", "TIMES")
        is_raised = self._peek() in ("_", "^") and len(inner) > 1
        is_doubtful = is_raised or (is_sum and is_factor)
        yield from [*inner, self._token("OTHER", name, at)] if is_doubtful else inner

    def _bold(self, text: str, at: int) -> Iterator[Token]:
        """`\\mathbf{X'X}` is a product of bold letters, but `\\mathbf{RSS}` a word."""
        argument = self._argument(at)
        inner = argument[1:-1]
        spelt = "".join(token.text for token in inner)
        is_word = spelt.isalpha() and (len(spelt) > 2 or text == r"\textbf")
        if is_word or not any(token.kind == "LETTER" for token in inner):
            yield from (self._token("ACCENT", r"\mathbf", at), *argument)
            return
        scripts: list[bool] = []
        for before, token in pairwise(argument[:-1]):
            scripts = [*scripts, before.kind == "SCRIPT"] if token.kind == "BEGIN" else scripts
            scripts = scripts[:-1] if token.kind == "END" else scripts
            if token.kind == "LETTER" and not any(scripts):
                yield from (
                    self._token("ACCENT", r"\mathbf", token.at),
                    argument[0],
                    token,
                    argument[-1],
                )
            else:
                yield token

    def _sized(self, name: str, at: int) -> Iterator[Token]:
        """A sized bar shows which side it is on."""
        opened = self.delimiters.pop() if name == r"\right" and self.delimiters else ""
        self.delimiters += [self._peek()] if name == r"\left" else []
        is_scripted = any(each.text in ("_", "^") for each in self.raw[-2:-1])
        if self._peek() == ".":
            self._take()
            yield self._token("BLANK", name, at)
        elif opened == "." and self._peek() in ("|", r"\vert") and not is_scripted:
            # The bar of a condition, as tall as what stands before it.
            self._take()
            yield self._token("MARK", "|", at)
        elif angle := _ANGLES.get((v.SIZED[name], self._peek())):
            self._take()
            yield self._token(v.SIZED[name], angle, at)
        elif (bar := v.SAME.get(self._peek(), self._peek())) in ("|", r"\|") and v.SIZED[name]:
            self._take()
            yield self._token(v.SIZED[name], v.SIDED[v.SIZED[name], bar], at)

    def _stacked(self, script: str, at: int) -> Iterator[Token]:
        aside, main = self._group(), self._inner(self._group())
        said = [each.text for each in aside]
        is_sign = len(main) == 1 and main[0].kind in ("RELATION", "ARROW")
        is_mean = [token.text for token in main if token.kind in ("LETTER", "WORD")] == ["E"]
        is_mean &= script == "_" and len(main) in (1, 4) and r"\times" not in said
        if is_one_operator(main) or is_mean:
            yield from (*main, self._token("SCRIPT", script, at), *self._argument(at, aside))
            return
        if is_sign and main[0].text == "=" and "?" in said:
            main = [self._token("RELATION", "?", at)]
        elif not is_sign and r"\times" not in said:  # A size under a matrix leaves it as it is.
            main.append(self._token("OTHER", r"\overset", at))
        yield from self._with_aside(main, aside, at)

    def _upright(self, name: str, at: int) -> Iterator[Token]:
        if self._peek() == "*":
            self._take()
        is_text = name == r"\text"
        raw, is_bold = unwrapped(self._group()) if is_text else (self._group(), False)
        texts, written = [each.text for each in raw], self._written(raw)
        word = re.sub(r"\\[,;: !]|~", " ", written).strip()
        is_maths = texts.count("$") == 2 and texts[0] == texts[-1] == "$"
        if is_bold and (is_maths or (word.lstrip("\\").isalpha() and word.lower() not in v.PROSE)):
            font = r"\textbf" if raw[1:] and not is_maths else r"\mathbf"
            yield from self._inner([*made(raw[0], font, "{"), *raw, *made(raw[-1], "}")])
        elif is_maths or (len(raw) == 1 and r"\_" in word[1:]):
            yield from self._inner(raw)
        elif not word:
            yield self._token("GAP", name, at)
        elif arrow := v.ARROWS_IN_WORDS.get(word):
            yield self._token("ARROW", arrow, at)
        elif re.fullmatch(r"I\s*(\\!\s*)+[EPR]", written):
            yield from self._inner(made(raw[-1], r"\mathbb", written[-1]))
        elif re.fullmatch(r"arg\s*(min|max)", word):
            yield self._token("OTHER", rf"\arg{word[-3:]}", at)
        elif word.isascii() and word.isalpha() and len(word) == 1:
            yield self._token("LETTER", word, at)
        elif re.fullmatch("d[rstuvwxyz]", word):
            yield from self._inner(raw)
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", word) and word.lower() not in v.PROSE:
            yield self._token("WORD", word, at)
        elif condition := _CONDITION_IN_WORDS.fullmatch(word):
            yield self._token("TEXT", condition[1], at)
            yield from self._inner(raw[texts.index("$") :])
        elif re.fullmatch(r"[-+=/%()\[\]]|\\%|[\d.]*\d", word):
            yield from self._inner(raw)
        elif is_text or word.lower() in v.PROSE:
            yield self._token("TEXT", word, at)
        else:
            yield from self._inner(raw)

    def _environment(self, text: str, at: int) -> Iterator[Token]:
        name = text[text.index("{") + 1 : -1].strip().rstrip("*")
        if text.startswith(r"\end"):
            if self.environments and self.environments[-1][0] == name:
                yield from [self._token("FINISH", name, at)] if self.environments.pop()[1] else []
            elif name not in v.LAYOUTS or any(is_matrix for _, is_matrix in self.environments):
                yield self._token("OTHER", text, at)
            return
        in_brackets = name == "array" and re.search(r"[(\[|]\s*$", self.latex[max(at - 20, 0) : at])
        # With nothing before them, cases and a bare matrix of equations only lay those out.
        is_first = not re.sub(r"\\(begin|label)\{.*?\}|\s", "", self.latex[:at])
        is_system = is_first and name == "cases"
        if is_first and name == "matrix":
            is_system = "=" in re.sub(r"\{[^{}]*\}", "", self.latex.partition(r"\end{matrix}")[0])
        is_matrix = not (name in v.LAYOUTS or is_system) or bool(in_brackets)
        self.environments.append((name, is_matrix))
        is_placed = name in _PLACED or text.endswith("matrix*}")
        if is_placed and re.fullmatch(r"\][tbclr]\[", "".join(t.text for t in self.raw[-3:])):
            self._group("[", "]")
        if name in ("array", "alignat", "alignedat"):
            self._group()
        if is_matrix:
            yield self._token("MATRIX", name, at)


def is_one_operator(tokens: list[Token]) -> bool:
    """One that takes limits, with none but its own scripts after it."""
    depth, outer = 0, []
    for token in tokens:
        depth += (token.kind == "BEGIN") - (token.kind == "END")
        if not depth and token.kind not in ("SCRIPT", "END"):
            outer.append(token)
    is_one = len(outer) == 1 or 0 < len(outer) == len(tokens)  # As in `\arg\max`.
    return is_one and all(_TAKES_LIMITS.fullmatch(token.text) for token in outer)
