"""LaTeX documents: the maths that TeX would typeset, and the macros in force there."""

from __future__ import annotations

import re

from derivations.checker.blocks import Source
from derivations.checker.sources.page import DISPLAY_ENVIRONMENT, SourcePage, gaps, plain
from derivations.checker.sources.project import real
from derivations.readers.latex.macros import DEFINERS, Macro
from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import Lexeme, Stream, lex, unlex

_VERBATIM = re.compile(
    r"""(?P<kept>%[^\n]*|\\[\\%])
    | \\begin\ *\{(?P<name>(?:[Vv]erbatim|lstlisting|minted|comment|alltt|filecontents)\*?)\}
      .*?(?:\\end\ *\{(?P=name)\}|\Z)
    | \\(?:url|href|path|lstinline(?:\[[^]\n]{0,200}\])?|mintinline\{\w+\})\{[^{}\n]*\}
    | \\(?:verb\*?|lstinline(?:\[[^]\n]{0,200}\])?|mintinline\{\w+\})
      (?P<mark>[^\w\s])[^\n]*?(?:(?P=mark)|(?=\n)|\Z)
    """,
    re.VERBOSE | re.DOTALL,
)
_ROOT = re.compile(
    r"^% *! *TEX +root *= *(.*\S)|^\\documentclass\[(.+)\]\{subfiles\}",
    re.IGNORECASE | re.MULTILINE,
)
_OPENS_DISPLAY = re.compile(rf"\\begin\{{{DISPLAY_ENVIRONMENT}\}}")
_DELIMITS = re.compile(rf"\\(begin|end)\{{{DISPLAY_ENVIRONMENT}\}}|\\[][]|\\input|\\include")
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$|toggle$|bool$)[A-Za-z]*")
_CLOSERS = {r"\[": r"\]", r"\(": r"\)", r"\begin{math}": r"\end{math}", "$": "$", "$$": "$$"}
_INLINE = (r"\(", r"\begin{math}", "$")
_INPUTS = (r"\input", r"\include", r"\subfile")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}


def read(page: SourcePage, source: Source) -> None:
    switches = {r"\iftrue": True, r"\iffalse": False}
    if root := _ROOT.search(source.text[:2000]):
        _borrow_macros(page, source, root, switches)
    _LatexScanner(page, source, switches).read()


def _borrow_macros(
    page: SourcePage, source: Source, root: re.Match[str], switches: dict[str, bool]
) -> None:
    """A chapter that names its main file has the macros of that file's preamble."""

    def read_preamble(page: SourcePage, main: Source) -> None:
        preamble = main.text.partition(r"\begin{document}")[0]
        _LatexScanner(page, Source(main.path, preamble), switches).read()

    name = root[1] or root[2]
    with page.faults_unread(source, root.start()):
        found = page.find(source, _with_suffix(name))
        if found is None or real(found) != real(page.path):
            page.include(source, _with_suffix(name), read_preamble)
            page.included.clear()


def _with_suffix(name: str) -> list[str]:
    return [name] if name.endswith(".tex") else [f"{name}.tex", name]


class _LatexScanner:
    """Walks through one file."""

    def __init__(self, page: SourcePage, source: Source, switches: dict[str, bool]) -> None:
        self.page = page
        self.source = source
        self.switches = switches
        """The conditionals whose value is known. Both branches of any other are read."""
        self.conditionals: list[bool | None] = []
        self.groups: list[int] = []
        """For each open group, how many macros had been redefined before it."""
        text = _VERBATIM.sub(lambda match: match["kept"] or gaps(match), plain(source.text))
        self.stream = Stream(lex(text))

    def read(self) -> None:
        for token in self.stream:
            if token.text in (r"\end{document}", r"\endinput"):
                return
            if token.text[0] in "\\$%{}":
                with self.page.faults_unread(self.source, token.at):
                    if not self._rewrites(token):
                        self._in_text(token)

    def _in_text(self, token: Lexeme) -> None:
        word = token.text
        if word[0] == "%":
            self.page.comment(self.source, word, token.at)
        elif word in _CLOSERS or _OPENS_DISPLAY.match(word):
            self._maths(token)
        elif word in DEFINERS:
            self.page.macros.define(word, self.stream)
        elif word in _INPUTS:
            self._include(_with_suffix(self._file_name()))
        elif word in (r"\import", r"\subimport"):
            self._include(_with_suffix(f"{self._file_name() or '.'}/{self._file_name()}"))
        elif word in _PACKAGES:
            self.stream.optional()
            for name in self._file_name().split(","):
                self._use_package(name.strip() + _PACKAGES[word])
        elif word in ("{", r"\begingroup") or word.startswith(r"\begin{"):
            self.groups.append(len(self.page.macros.shadowed))
        elif self.groups and (word in ("}", r"\endgroup") or word.startswith(r"\end{")):
            self.page.macros.restore(self.groups.pop())

    def _rewrites(self, token: Lexeme) -> bool:
        """Act on what decides where maths begins and ends: conditionals, and some macros."""
        word = token.text
        macro = None if token.built_in else self.page.macros.known.get(word)
        if macro and _shapes_the_page(macro):
            self.stream.push(self.page.macros.call(token, self.stream))
        elif word == r"\newif":
            self.switches[unlex(self.stream.argument())] = False
        elif (switch := re.fullmatch(r"\\(\w+)(true|false)", word)) and (
            rf"\if{switch[1]}" in self.switches
        ):
            self.switches[rf"\if{switch[1]}"] = switch[2] == "true"
        elif word in self.switches or (word == r"\if" and self.stream.accept("0")):
            value = self.switches.get(word, False)
            if value or self._skip_branch() == r"\else":
                self.conditionals.append(value)
        elif word in (r"\else", r"\fi") and self.conditionals:
            known = self.conditionals[-1] is not None
            if word == r"\fi" or (known and self._skip_branch()):
                self.conditionals.pop()
            return known
        else:
            if not macro and _CONDITIONAL.fullmatch(word):
                self.conditionals.append(None)
            return False
        return True

    def _skip_branch(self) -> str:
        depth = 0
        for token in self.stream:
            if depth == 0 and token.text in (r"\else", r"\fi"):
                return token.text
            depth += bool(_CONDITIONAL.fullmatch(token.text)) - (token.text == r"\fi")
        raise DerivationsError(r"this conditional has no \fi, so it hides the rest of the file")

    def _maths(self, opener: Lexeme) -> None:
        word = "$$" if opener.text == "$" and self._second_dollar() else opener.text
        closer = _CLOSERS.get(word) or word.replace("begin", "end", 1)
        is_environment = word not in _CLOSERS
        body: list[Lexeme] = []
        depth = 0
        for token in self.stream:
            if token.text[0] == "\\" and self._rewrites(token):
                continue
            depth += (token.text == "{") - (token.text == "}")
            if token.text == "$" and word[0] == "$":
                closed = self._second_dollar() if word == "$$" else depth <= 0
            else:
                closed = token.text == closer
            if closed:
                tokens = [opener, *body, token] if is_environment else body
                self.page.maths(self.source, tokens, display=word not in _INLINE)
                return
            if (
                _OPENS_DISPLAY.match(token.text) or token.text in (r"\[", r"\end{document}")
                if is_environment
                else self._ends_paragraph(token)
            ):
                self.stream.push([token])
                break
            body.append(token)
        for token in body:
            if token.text[0] == "%":
                self.page.comment(self.source, token.text, token.at)
        if word not in _INLINE:
            raise DerivationsError(f"this display is never closed: add {closer}")

    def _ends_paragraph(self, token: Lexeme) -> bool:
        if token.text[0] != "\n" or token.depth:
            return False
        return self.source.text.startswith("\n", token.end)

    def _second_dollar(self) -> bool:
        following = next(self.stream, None)
        if following and following.text != "$":
            self.stream.push([following])
        return following is not None and following.text == "$"

    def _file_name(self) -> str:
        if self.stream.peek() == "{":
            name = self.stream.argument()
        else:
            name = []
            while (token := next(self.stream, None)) and not token.text.isspace():
                name.append(token)
        return unlex(self.page.macros.expand(name)).strip().strip('"')

    def _include(self, names: list[str]) -> None:
        self.page.include(
            self.source,
            names,
            lambda page, source: _LatexScanner(page, source, self.switches).read(),
        )

    def _use_package(self, name: str) -> None:
        """Read a package of the author's own, once."""
        found = self.page.find(self.source, [name])
        if found and real(found) not in self.page.included:
            self._include([name])


def _shapes_the_page(macro: Macro) -> bool:
    """Whether it opens or closes a display, includes a file, or throws its argument away."""
    if not macro.body:
        return bool(macro.parameters)
    return any(_DELIMITS.fullmatch(token.text) for token in macro.body[:200])
