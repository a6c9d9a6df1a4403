"""An author's macros: learning their definitions, and expanding them as TeX would."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derivations.terms.errors import DerivationsError, TooLarge

MAX_DEPTH = 50
MAX_FORMULA_TOKENS = 50_000
MAX_PAGE_TOKENS = 2_000_000

GAP = "\0"
"""Stands for a character that was taken out, so that the others keep their offsets."""

_TOKEN = re.compile(
    r"\\(?:begin|end) *\{[\w*]{1,40}\}|\\[A-Za-z]+|\\[^\0]|%[^\n]*|\n[ \t]*(?=\n)|[^\0]"
)
_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DEFS = {r"\def", r"\gdef", r"\edef", r"\xdef"}
_ENVIRONMENTS = {r"\newenvironment", r"\renewenvironment"}
_DOCUMENT_COMMANDS = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare")}
DEFINERS = frozenset(
    {r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"}
    | _COMMANDS
    | _DEFS
    | _ENVIRONMENTS
    | _DOCUMENT_COMMANDS
)
_TAKES_TWO = re.compile(r"\\[dtc]?(frac|binom)|\\(over|under)set|\\stackrel")
_TAKES_ONE = re.compile(
    r"\\((wide)?(hat|tilde|check)|bar|vec|d?dot|sqrt|(over|under)(line|brace)|bm|boldsymbol|boxed"
    r"|math(bf|rm|sf|it|cal|bb))"
)


class Token(NamedTuple):
    """A character, a command, a whole `\\begin{name}` or a whole comment."""

    text: str
    offset: int
    depth: int = 0
    """How many macros deep it was made."""
    built_in: bool = False
    """It has LaTeX's own meaning, saved by `\\let`, whatever has been redefined since."""


def tokenize(text: str, offset: int = 0) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        word = match[0]
        if word.startswith((r"\begin", r"\end")):
            word = word.replace(" ", "")
        yield Token(word, offset + match.start())


def spell(tokens: Iterable[Token]) -> tuple[str, tuple[int, ...]]:
    """The tokens as text, and the offset of each character."""
    words: list[str] = []
    offsets: list[int] = []
    for token in tokens:
        last = words[-1] if words else ""
        joins = last.startswith("\\") and last[-1].isalpha() and token.text[0].isalpha()
        words += [" ", token.text] if joins else [token.text]
        offsets += [token.offset] * (len(token.text) + joins)
    return "".join(words), tuple(offsets)


class Stream:
    """Tokens that can be put back, with TeX's ways of taking arguments."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._rest = iter(tokens)
        self._put_back: list[Token] = []

    def __iter__(self) -> Stream:
        return self

    def __next__(self) -> Token:
        return self._put_back.pop() if self._put_back else next(self._rest)

    def push(self, tokens: Sequence[Token]) -> None:
        self._put_back += reversed(tokens)

    def peek(self) -> str:
        """The next token's text, after dropping spaces and comments. Empty at the end."""
        for token in self:
            if not token.text.isspace() and token.text[0] != "%":
                self._put_back.append(token)
                return token.text
        return ""

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(next(self))

    def argument(self) -> list[Token]:
        if self.peek() in ("", "}"):
            raise DerivationsError("an argument is missing")
        return self.until("}") if self.accept("{") else [next(self)]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str) -> list[Token]:
        """Up to the first `closer` outside braces, which is dropped."""
        taken: list[Token] = []
        depth = 0
        for token in self:
            if token.text == closer and depth == 0:
                return taken
            depth += (token.text == "{") - (token.text == "}")
            if token.text[0] != "%":
                taken.append(token)
        raise DerivationsError(f"a closing {closer} is missing")


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Sequence[Token] | None] = ()
    """For each, its default if it is optional."""
    starred: bool = False
    """It may be followed by a star, which changes only how it looks."""
    readable: bool = True


_UNREADABLE = Macro((), readable=False)
_NO_MEANING = {
    r"\ensuremath": Macro(list(tokenize("#1")), [None]),
    **dict.fromkeys((r"\xspace", r"\protect", r"\relax"), Macro(())),
}


class Macros:
    """The macros of one page."""

    def __init__(self) -> None:
        self.known: dict[str, Macro] = dict(_NO_MEANING)
        self.shadowed: list[tuple[str, Macro]] = []
        """The meanings that were replaced, for the end of a group to bring back."""
        self._spent = 0

    def expand_text(self, latex: str) -> str:
        """Learn the definitions in `latex`, and expand the rest."""
        return spell(self.expand(tokenize(latex)))[0]

    def expand(self, tokens: Iterable[Token]) -> list[Token]:
        stream = Stream(tokens)
        done: list[Token] = []
        limit = self._spent + MAX_FORMULA_TOKENS
        for token in stream:
            if token.text in DEFINERS:
                self.define(token.text, stream)
            elif token.text in self.known and not token.built_in:
                body = self.call(token, stream)
                # In `\frac\a\b` each macro is one argument, however long its body.
                if not self.known[token.text].parameters and self._awaits_argument(done):
                    body = [Token("{", token.offset), *body, Token("}", token.offset)]
                stream.push(body)
            elif token.text[0] != "%":
                done.append(token)
            if self._spent > limit or len(done) > MAX_FORMULA_TOKENS:
                raise TooLarge(
                    f"the formula has more than {MAX_FORMULA_TOKENS:,} tokens "
                    "once its macros are expanded"
                )
        return done

    def call(self, name: Token, stream: Stream) -> list[Token]:
        """Take the arguments of one macro from the stream, and return its body."""
        macro = self.known[name.text]
        if not macro.readable:
            raise DerivationsError(
                f"the definition of {name.text} cannot be read: define it with \\newcommand"
            )
        if name.depth >= MAX_DEPTH:
            raise TooLarge(
                f"the macro {name.text} is recursive, or nested more than {MAX_DEPTH} deep"
            )
        arguments: dict[str, Sequence[Token]] = {}
        if macro.starred:
            stream.accept("*")

        def made_here(token: Token) -> Token:
            return Token(token.text, name.offset, name.depth + 1, token.built_in)

        try:
            for number, default in enumerate(macro.parameters, 1):
                given = stream.argument() if default is None else stream.optional()
                arguments[str(number)] = (
                    [*map(made_here, default or ())] if given is None else given
                )
        except DerivationsError as error:
            raise DerivationsError(f"after {name.text}, {error}") from None
        result: list[Token] = []
        body = iter(macro.body)
        for token in body:
            marked = next(body, token) if token.text == "#" else None
            part = arguments.get(marked.text, [made_here(marked)]) if marked else [made_here(token)]
            self._spend(len(part) or 1)
            result += part
        return result

    def define(self, definer: str, stream: Stream) -> None:
        """Learn the definition that follows `definer` in the stream."""
        try:
            stream.accept("*")
            name = spell(stream.argument())[0].strip()
            if definer in _ENVIRONMENTS:
                self.known[rf"\begin{{{name}}}"] = _command(stream)
                self.known[rf"\end{{{name}}}"] = Macro(stream.argument())
                return
            macro = self._definition(definer, name, stream)
        except DerivationsError as error:
            raise DerivationsError(f"after {definer}, {error}") from None
        is_command = name.startswith("\\") and _TOKEN.fullmatch(name)
        if is_command and not (definer == r"\providecommand" and name in self.known):
            if name in self.known and definer not in (r"\gdef", r"\xdef"):
                self.shadowed.append((name, self.known[name]))
            self.known[name] = macro

    def restore(self, count: int) -> None:
        """Undo the redefinitions since `shadowed` was that long."""
        self.known.update(reversed(self.shadowed[count:]))
        del self.shadowed[count:]

    def _definition(self, definer: str, name: str, stream: Stream) -> Macro:
        if definer in _COMMANDS:
            return _command(stream)
        if definer in _DOCUMENT_COMMANDS:
            return _document_command(stream)
        if definer in _DEFS:
            stream.peek()
            pattern = spell(stream.until("{"))[0].strip()
            count = len(pattern) // 2
            body = stream.until("}")
            if pattern != "#1#2#3#4#5#6#7#8#9"[: 2 * count]:
                return _UNREADABLE
            expanded_at_once = definer in (r"\edef", r"\xdef")
            return Macro(self.expand(body) if expanded_at_once else body, [None] * count)
        if definer == r"\let":
            stream.accept("=")
            old = next(stream) if stream.peek() else Token(name, 0)
            return self.known.get(old.text, Macro([old._replace(built_in=True)]))
        if definer == r"\DeclareMathOperator":
            return Macro([*tokenize(r"\operatorname{"), *stream.argument(), *tokenize("}")])
        if definer == r"\DeclarePairedDelimiter":
            left, right = stream.argument(), stream.argument()
            body = [*tokenize(r"\left"), *left, *tokenize(r" #2 \right"), *right]
            return Macro(body, [(), None], starred=True)
        return _UNREADABLE

    def _awaits_argument(self, done: Sequence[Token]) -> bool:
        """Whether one of LaTeX's own commands takes what comes next as an argument."""
        depth = items = 0
        for token in reversed(done):
            self._spend(1)
            if token.text.isspace():
                continue
            depth += (token.text == "}") - (token.text == "{")
            if depth == 0:
                if _TAKES_TWO.fullmatch(token.text):
                    return True
                if items == 0 and _TAKES_ONE.fullmatch(token.text):
                    return True
                items += 1
            if depth < 0 or items == 2:
                break
        return False

    def _spend(self, tokens: int) -> None:
        self._spent += tokens
        if self._spent > MAX_PAGE_TOKENS:
            raise TooLarge(f"the page's macros expand to more than {MAX_PAGE_TOKENS:,} tokens")


def _command(stream: Stream) -> Macro:
    """`[count][default]{body}`"""
    count = spell(stream.optional() or ())[0].strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise DerivationsError("the number of arguments must be one digit")
    parameters = [stream.optional(), *[None] * 8][: int(count)]
    return Macro(stream.argument(), parameters)


def _document_command(stream: Stream) -> Macro:
    """`{m O{default}}{body}`"""
    kinds, body = Stream(stream.argument()), stream.argument()
    parameters: list[Sequence[Token] | None] = []
    while kinds.peek():
        if kinds.accept("m"):
            parameters.append(None)
        elif kinds.accept("O"):
            parameters.append(kinds.argument())
        else:
            return _UNREADABLE
    return Macro(body, parameters)
