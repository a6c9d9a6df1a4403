"""An author's macros: learning their definitions, and expanding them as TeX would."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from derivations.terms.errors import DerivationsError, TooLarge
from derivations.terms.lexer import Lexeme, Stream, lex, unlex

MAX_DEPTH = 50
MAX_FORMULA_TOKENS = 50_000
MAX_PAGE_TOKENS = 2_000_000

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


@dataclass(frozen=True)
class Macro:
    body: Sequence[Lexeme]
    parameters: Sequence[Sequence[Lexeme] | None] = ()
    """For each, its default if it is optional."""
    starred: bool = False
    """It may be followed by a star, which changes only how it looks."""
    readable: bool = True


_UNREADABLE = Macro((), readable=False)
_NO_MEANING = {
    r"\ensuremath": Macro(list(lex("#1")), [None]),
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
        return unlex(self.expand(lex(latex)))

    def expand(self, tokens: Iterable[Lexeme]) -> list[Lexeme]:
        stream = Stream(tokens)
        done: list[Lexeme] = []
        limit = self._spent + MAX_FORMULA_TOKENS
        for token in stream:
            if token.text in DEFINERS:
                self.define(token.text, stream)
            elif token.text in self.known and not token.built_in:
                body = self.call(token, stream)
                # In `\frac\a\b` each macro is one argument, however long its body.
                if not self.known[token.text].parameters and self._awaits_argument(done):
                    body = [token._replace(text="{"), *body, token._replace(text="}")]
                stream.push(body)
            elif token.text[0] != "%":
                done.append(token)
            if self._spent > limit or len(done) > MAX_FORMULA_TOKENS:
                raise TooLarge(
                    f"the formula has more than {MAX_FORMULA_TOKENS:,} tokens "
                    "once its macros are expanded"
                )
        return done

    def call(self, name: Lexeme, stream: Stream) -> list[Lexeme]:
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
        arguments: dict[str, Sequence[Lexeme]] = {}
        end = name.end
        if macro.starred:
            stream.accept("*")

        def made_here(token: Lexeme) -> Lexeme:
            return Lexeme(token.text, name.at, end, name.depth + 1, token.built_in)

        try:
            for number, default in enumerate(macro.parameters, 1):
                given = stream.argument() if default is None else stream.optional()
                end = end if given is None else max(end, stream.end)
                arguments[str(number)] = (
                    [*map(made_here, default or ())] if given is None else given
                )
        except DerivationsError as error:
            raise DerivationsError(f"after {name.text}, {error}") from None
        result: list[Lexeme] = []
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
            name = unlex(stream.argument()).strip()
            if definer in _ENVIRONMENTS:
                self.known[rf"\begin{{{name}}}"] = _command(stream)
                self.known[rf"\end{{{name}}}"] = Macro(stream.argument())
                return
            macro = self._definition(definer, name, stream)
        except DerivationsError as error:
            raise DerivationsError(f"after {definer}, {error}") from None
        is_command = name.startswith("\\") and len([*lex(name)]) == 1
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
            pattern = unlex(stream.until("{")).strip()
            count = len(pattern) // 2
            body = stream.until("}")
            if pattern != "#1#2#3#4#5#6#7#8#9"[: 2 * count]:
                return _UNREADABLE
            expanded_at_once = definer in (r"\edef", r"\xdef")
            return Macro(self.expand(body) if expanded_at_once else body, [None] * count)
        if definer == r"\let":
            stream.accept("=")
            old = next(stream) if stream.peek() else Lexeme(name, 0, 0)
            return self.known.get(old.text, Macro([old._replace(built_in=True)]))
        if definer == r"\DeclareMathOperator":
            return Macro([*lex(r"\operatorname{"), *stream.argument(), *lex("}")])
        if definer == r"\DeclarePairedDelimiter":
            left, right = stream.argument(), stream.argument()
            body = [*lex(r"\left"), *left, *lex(r" #2 \right"), *right]
            return Macro(body, [(), None], starred=True)
        return _UNREADABLE

    def _awaits_argument(self, done: Sequence[Lexeme]) -> bool:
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
    count = unlex(stream.optional() or ()).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise DerivationsError("the number of arguments must be one digit")
    parameters = [stream.optional(), *[None] * 8][: int(count)]
    return Macro(stream.argument(), parameters)


def _document_command(stream: Stream) -> Macro:
    """`{m O{default}}{body}`"""
    kinds, body = Stream(stream.argument()), stream.argument()
    parameters: list[Sequence[Lexeme] | None] = []
    while kinds.peek():
        if kinds.accept("m"):
            parameters.append(None)
        elif kinds.accept("O"):
            parameters.append(kinds.argument())
        else:
            return _UNREADABLE
    return Macro(body, parameters)
