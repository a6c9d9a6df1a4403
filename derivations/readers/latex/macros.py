"""An author's macros: learning their definitions, and expanding them as TeX would."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from derivations.readers.latex import packages
from derivations.readers.latex.conditionals import CONDITIONALS, FALSE, NO_VALUE, TRUE
from derivations.terms.errors import DerivationsError, TooLarge
from derivations.terms.lexer import Lexeme, Stream, lex, unlex

MAX_DEPTH = 50
MAX_FORMULA_TOKENS = 50_000
MAX_PAGE_TOKENS = 2_000_000

_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"} | {
    rf"\{verb}robustcmd" for verb in ("new", "renew", "provide")
}
_DEFS = {r"\def", r"\gdef", r"\edef", r"\xdef"}
_VERBS = ("New", "Renew", "Declare", "Provide")
_DOCUMENT_COMMANDS = {rf"\{v}{kind}DocumentCommand" for v in _VERBS for kind in ("", "Expandable")}
_ENVIRONMENTS = {r"\newenvironment", r"\renewenvironment"}
_DOCUMENT_ENVIRONMENTS = {rf"\{verb}DocumentEnvironment" for verb in _VERBS}
_DELIMITERS = {r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"}
DEFINERS = frozenset({r"\let", r"\DeclareMathOperator"}).union(
    _COMMANDS, _DEFS, _DOCUMENT_COMMANDS, _ENVIRONMENTS, _DOCUMENT_ENVIRONMENTS, _DELIMITERS
)
_PRIMITIVES = {*DEFINERS, *CONDITIONALS, r"\csname", r"\require", r"\expandafter"}
_TAKES_TWO = re.compile(r"\\[dtc]?(frac|binom)|\\(over|under)set|\\stackrel")
_TAKES_ONE = re.compile(
    r"\\((wide)?(hat|tilde|check)|bar|vec|d?dot|sqrt|(over|under)(line|brace)|bm|boldsymbol|boxed"
    r"|math(bf|rm|sf|it|cal|bb))"
)


class MacroParameter(NamedTuple):
    """An argument between two marks. With only an opener it is a flag; with neither, a group."""

    opener: str = ""
    closer: str = ""
    default: Sequence[Lexeme] | None = None
    """None where the argument is required."""
    nests: bool = False

    def take(self, stream: Stream) -> Sequence[Lexeme] | None:
        """None for the default."""
        if self.opener and not stream.accept(self.opener):
            if self.default is None:
                raise DerivationsError(f"a {self.opener} is missing")
            return None
        if self.closer:
            return stream.until(self.closer, self.opener if self.nests else "{")
        return [Lexeme(TRUE, stream.end, stream.end)] if self.opener else stream.argument()


@dataclass(frozen=True)
class Macro:
    body: Sequence[Lexeme]
    parameters: Sequence[MacroParameter] = ()
    readable: bool = True


_UNREADABLE = Macro((), readable=False)


@cache
def _package(definitions: str) -> dict[str, Macro]:
    macros = Macros({})
    macros.expand_text(definitions)
    return macros.known


class Macros:
    """The macros of one page."""

    def __init__(self, known: dict[str, Macro] | None = None) -> None:
        self._standard = _package(packages.ALWAYS) if known is None else known
        self.known = dict(self._standard)
        self.shadowed: list[tuple[str, Macro]] = []
        """The meanings that were replaced, for the end of a group to bring back."""
        self._spent = 0

    def own(self, name: str) -> Macro | None:
        """The macro, unless it is one that every page has."""
        macro = self.known.get(name)
        return None if macro is self._standard.get(name) else macro

    def use_package(self, name: str) -> None:
        if name in packages.ON_REQUEST:
            self.known |= _package(packages.ON_REQUEST[name])

    def expand_text(self, latex: str) -> str:
        """Learn the definitions in `latex`, and expand the rest."""
        return unlex(self.expand(lex(latex)))

    def expand(self, tokens: Iterable[Lexeme]) -> list[Lexeme]:
        tokens = list(tokens)
        if len(tokens) <= MAX_FORMULA_TOKENS and not any(map(self._acts, {t.text for t in tokens})):
            return tokens
        stream = Stream(tokens)
        done: list[Lexeme] = []
        limit = self._spent + MAX_FORMULA_TOKENS
        for token in stream:
            if token.text in DEFINERS:
                self.define(token.text, stream)
            elif token.text in self.known and not token.built_in:
                body = self.call(token, stream)
                # In `\frac\a\b` each macro is one argument, however long its body.
                is_whole = self.own(token.text) and not self.known[token.text].parameters
                if is_whole and self._awaits_argument(done):
                    body = [token._replace(text="{"), *body, token._replace(text="}")]
                stream.push(body)
            elif token.text in CONDITIONALS:
                stream.push(branch := CONDITIONALS[token.text](stream))
                self._spend(len(branch) + 1)
            elif token.text == r"\csname":
                stream.push([token._replace(text=self._built_name(stream))])
            elif token.text == r"\require":
                self.use_package(unlex(stream.argument()))
            elif token.text == r"\expandafter" and stream.peek() in DEFINERS:
                continue
            elif token.text[0] != "%":
                done.append(token)
            if self._spent > limit or len(done) > MAX_FORMULA_TOKENS:
                raise TooLarge(
                    f"the formula has more than {MAX_FORMULA_TOKENS:,} tokens "
                    "once its macros are expanded"
                )
        return done

    def _acts(self, text: str) -> bool:
        """Whether `expand` would do more with it than pass it on."""
        return text in self.known or text in _PRIMITIVES or text[0] == "%"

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

        def made_here(token: Lexeme) -> Lexeme:
            return Lexeme(token.text, name.at, end, name.depth + 1, token.built_in)

        try:
            taken = []
            for parameter in macro.parameters:
                taken.append(given := parameter.take(stream))
                end = end if given is None else max(end, stream.end)
            for number, (parameter, given) in enumerate(zip(macro.parameters, taken, strict=True)):
                default = map(made_here, parameter.default or ())
                arguments[str(number + 1)] = [*default] if given is None else given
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
            is_built = stream.accept(r"\csname")
            name = self._built_name(stream) if is_built else unlex(stream.argument()).strip()
            if definer in _ENVIRONMENTS | _DOCUMENT_ENVIRONMENTS:
                read = _command if definer in _ENVIRONMENTS else _document_command
                self.known[rf"\begin{{{name}}}"] = read(stream)
                self.known[rf"\end{{{name}}}"] = Macro(stream.argument())
                return
            macro = self._definition(definer, name, stream)
        except DerivationsError as error:
            raise DerivationsError(f"after {definer}, {error}") from None
        is_command = name.startswith("\\") and len([*lex(name)]) == 1
        if is_command and not (definer.lower().startswith(r"\provide") and self.own(name)):
            if name in self.known and definer not in (r"\gdef", r"\xdef"):
                self.shadowed.append((name, self.known[name]))
            self.known[name] = macro

    def restore(self, count: int) -> None:
        """Undo the redefinitions since `shadowed` was that long."""
        self.known.update(reversed(self.shadowed[count:]))
        del self.shadowed[count:]

    def _built_name(self, stream: Stream) -> str:
        """What follows `\\csname`. A macro in it stands for its body, one level deep."""
        parts = [self.known.get(t.text, Macro([t])).body for t in stream.until(r"\endcsname")]
        self._spend(sum(map(len, parts)) + 1)
        return "\\" + "".join(unlex(part).strip() for part in parts)

    def _definition(self, definer: str, name: str, stream: Stream) -> Macro:
        if definer in _COMMANDS:
            return _command(stream)
        if definer in _DOCUMENT_COMMANDS:
            return _document_command(stream)
        if definer in _DEFS:
            pattern, body = stream.until("{"), stream.until("}")
            parameters = _pattern([each.text for each in pattern if not each.text.isspace()])
            if parameters is None:
                return _UNREADABLE
            return Macro(self.expand(body) if definer[1] in "ex" else body, parameters)
        if definer == r"\let":
            stream.accept("=")
            old = stream.take() if stream.peek() else Lexeme(name, 0, 0)
            return self.known.get(old.text, Macro([old._replace(built_in=True)]))
        if definer == r"\DeclareMathOperator":
            return Macro([*lex(r"\operatorname{"), *stream.argument(), *lex("}")])
        return _paired_delimiter(stream, has_body=definer.endswith("X"))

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


def with_parameters(body: Sequence[Lexeme], count: int, default: Sequence[Lexeme] | None) -> Macro:
    """As `\\newcommand` makes it: with a default, the first argument is optional."""
    first = MacroParameter() if default is None else MacroParameter("[", "]", default)
    return Macro(body, [first, *[MacroParameter()] * 8][:count])


def _count(stream: Stream) -> int:
    count = unlex(stream.optional() or ()).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise DerivationsError("the number of arguments must be one digit")
    return int(count)


def _command(stream: Stream) -> Macro:
    """`[count][default]{body}`"""
    count, default = _count(stream), stream.optional()
    return with_parameters(stream.argument(), count, default)


def _paired_delimiter(stream: Stream, has_body: bool) -> Macro:
    """`{left}{right}`, or `[count]{left}{right}{body}`. A use may have a star or a size first."""
    count = _count(stream) if has_body else 1
    left, right = stream.argument(), stream.argument()
    inside = stream.argument() if has_body else [*lex(" #1 ")]
    for k, lexeme in enumerate(inside[1:], 1):
        if inside[k - 1].text == "#" and lexeme.text in "123456789":
            inside[k] = lexeme._replace(text=str(int(lexeme.text) + 2))
    looks = [MacroParameter("*", "", ()), MacroParameter("[", "]", ())]
    body = [*lex(r"\left"), *left, *inside, *lex(r"\right"), *right]
    return Macro(body, [*looks, *[MacroParameter()] * count])


def _pattern(texts: list[str]) -> list[MacroParameter] | None:
    """The parameters of a `\\def`, such as `[#1]#2`, if no more than one mark ends each."""
    parts: list[list[str]] = [[]]
    for text in texts:
        parts += [[]] if text == "#" else []
        parts[-1] += [] if text == "#" else [text]
    first, *rest = parts
    if len(first) == 1 and not rest:
        return [MacroParameter(first[0])]
    if len(first) > bool(rest) or any(p[:1] != [str(k)] or p[2:] for k, p in enumerate(rest, 1)):
        return None
    if first and not rest[0][1:]:
        return None
    return [MacroParameter("".join(first) * (p is rest[0]), "".join(p[1:])) for p in rest]


def _document_command(stream: Stream) -> Macro:
    """`{s O{default} m}{body}`"""
    kinds, body = Stream(stream.argument()), stream.argument()
    parameters = []
    while kinds.peek():
        kind = kinds.take().text
        if kind == "m":
            parameters.append(MacroParameter())
        elif kind in ("s", "t"):
            flag = "*" if kind == "s" else unlex(kinds.argument())
            parameters.append(MacroParameter(flag, "", [*lex(FALSE)]))
        elif kind.lower() in ("o", "g", "d", "r"):
            marks = {"o": ("[", "]"), "g": ("{", "}")}.get(kind.lower())
            opener, closer = marks or (unlex(kinds.argument()), unlex(kinds.argument()))
            default = kinds.argument() if kind.isupper() else [*lex(NO_VALUE)]
            is_required = kind == "r"
            parameters.append(
                MacroParameter(opener, closer, None if is_required else default, True)
            )
        elif kind not in ("+", "!"):
            return _UNREADABLE
    return Macro(body, parameters)
