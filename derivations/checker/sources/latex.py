"""LaTeX documents: the maths that TeX would typeset, and the macros in force there."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from derivations.checker.blocks import LabelReference, Source
from derivations.checker.sources.page import DISPLAY_ENVIRONMENT, REFERENCE, SourcePage, gaps, plain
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
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$|toggle$|bool$|strempty$|blank$)[A-Za-z]*")
_CLOSERS = {r"\[": r"\]", r"\(": r"\)", r"\begin{math}": r"\end{math}", "$": "$", "$$": "$$"}
_INLINE = (r"\(", r"\begin{math}", "$")
_INPUTS = (r"\input", r"\include", r"\subfile")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_CHUNK = re.compile(r"^[ \t]*<<[^\n]*>>=.*?(?:^[ \t]*@(?!\S)|\Z)", re.DOTALL | re.MULTILINE)
_SECTIONS = "part chapter section subsection subsubsection paragraph frametitle"
_HEADINGS = {f"\\{name}": level for level, name in enumerate(_SECTIONS.split(), 1)}
_SLIDE = _HEADINGS[r"\frametitle"]
_OPENS_SLIDE = re.compile(r"\\begin\{(?!\w*framed)\w*frame\w*\}")
_OPTIONS = r"\*?(?:<[^<>\n]{0,40}>)?(?:\[[^][]{0,200}\]){0,2}"
_TITLE = re.compile(_OPTIONS + r" *(?=\{)")
_THEOREM = re.compile(rf"\*?\{{(\w+)\}}{_OPTIONS}\{{(\w+)")
_REFERENCE = re.compile(REFERENCE)
_NO_WORDS = re.compile(
    r"\\(?:label|cite\w*|includegraphics|[vh]space|(?:text)?color|begin\{(?:tabular|minipage)\})"
    rf"{_OPTIONS}\{{[^{{}}]{{0,200}}\}}|\\(?:begin\{{\w+\}}|item|only|uncover|onslide){_OPTIONS}"
)


@dataclass
class _TexState:
    """What the files of one document share, besides macros."""

    switches: dict[str, bool] = field(
        default_factory=lambda: {r"\iftrue": True, r"\iffalse": False}
    )
    """The conditionals whose value is known. Both branches of any other are read."""
    theorems: dict[str, str] = field(default_factory=dict)
    """The printed name of each environment that `\\newtheorem` made."""
    in_preamble: bool = False


def read(page: SourcePage, source: Source) -> None:
    state = _TexState()
    if root := _ROOT.search(source.text[:2000]):
        with page.faults_unread(source, root.start()):
            _borrow_macros(page, source, root[1] or root[2], state)
    elif not source.cell and r"\documentclass" not in source.text and (main := _main_file(page)):
        with page.faults_unread(source, 0):
            _borrow_macros(page, source, os.path.relpath(main, page.path.parent), state)
    _LatexScanner(page, source, state).read()


def _main_file(page: SourcePage) -> Path | None:
    """The nearest document in the page's folder, or in one above, that includes the page."""
    for folder in page.folders:
        name = Path(os.path.relpath(page.path, folder)).with_suffix("").as_posix()
        includes = re.compile(rf"\\(?:input|include) *\{{(?:\./)?{re.escape(name)}(?:\.tex)?\}}")
        for path, body in page.project.documents(folder).items():
            if includes.search(body):
                return path
    return None


def _borrow_macros(page: SourcePage, source: Source, name: str, state: _TexState) -> None:
    """A chapter has the macros of its main file's preamble."""

    def read_preamble(page: SourcePage, main: Source) -> None:
        preamble = main.text.partition(r"\begin{document}")[0]
        _LatexScanner(page, Source(main.path, preamble), state).read()

    found = page.find(source, _with_suffix(name))
    if found is None or real(found) != real(page.path):
        page.include(source, _with_suffix(name), read_preamble)
        page.included.clear()
        state.in_preamble = False


def _with_suffix(name: str) -> list[str]:
    return [name] if name.endswith(".tex") else [f"{name}.tex", name]


class _LatexScanner:
    """Walks through one file."""

    def __init__(self, page: SourcePage, source: Source, state: _TexState) -> None:
        self.page, self.source, self.state, self.switches = page, source, state, state.switches
        self.conditionals: list[bool | None] = []
        self.groups: list[int] = []
        """For each open group, how many macros had been redefined before it."""
        text = plain(source.text)
        if source.path.lower().endswith(".rnw"):
            text = _CHUNK.sub(gaps, text)
        self.text = _VERBATIM.sub(lambda match: match["kept"] or gaps(match), text)
        self.stream = Stream(lex(self.text))
        self.words_resume = 0
        """The offset past the options and names that the last command took."""
        self.heading_depth = -1
        """How many groups were open before the title that is being read."""

    def read(self) -> None:
        for token in self.stream:
            if token.text in (r"\end{document}", r"\endinput"):
                return
            if token.text[0] in "\\$%{}":
                try:
                    if token.text[0] != "\\":
                        self._in_text(token)
                    elif not self._rewrites(token):
                        self._in_prose(token)
                        self._in_text(token)
                except DerivationsError as error:
                    self.page.unread(self.source, token.at, str(error))
            elif self._ends_paragraph(token):
                self.page.paragraph()
            elif token.at >= self.words_resume and not self.state.in_preamble:
                self.page.prose(self.source, token.at, " " if token.text == "~" else token.text)

    def _in_prose(self, token: Lexeme) -> None:
        """What a command means for the words: a heading, a reference, a boundary or a break."""
        word, page = token.text, self.page
        if word in (r"\documentclass", r"\begin{document}"):
            self.state.in_preamble = word == r"\documentclass"
        elif word == r"\newtheorem" and (named := _THEOREM.match(self.text, token.end)):
            self.state.theorems[named[1]] = named[2]
        if self.state.in_preamble or token.depth:
            return
        side, _, name = word[1:-1].partition("{")
        level = _HEADINGS.get(word, _SLIDE if _OPENS_SLIDE.fullmatch(word) else 0)
        if name:
            kind = self.state.theorems.get(name, name)
            page.boundary(self.source, token.at, kind, opens=side == "begin")
        if name or level or word in (r"\item", r"\par"):
            page.paragraph()
        if word == r"\item" or (side == "end" and name in ("itemize", "enumerate", "description")):
            page.list_break("after" if name else "item")
        if cited := _REFERENCE.match(self.text, token.at):
            for label in cited["cited"].split(","):
                page.prose(self.source, token.at, LabelReference(label.strip()))
            self.words_resume = cited.end()
        elif level and (title := _TITLE.match(self.text, token.end)):
            page.paragraph(level)
            self.words_resume = title.end()
            self.heading_depth = len(self.groups) + bool(name)
        elif no_words := _NO_WORDS.match(self.text, token.at):
            self.words_resume = no_words.end()
        elif len(word) == 2 and word[1] in "%&#_$\\ ,;":
            page.prose(self.source, token.at, word[1] if word[1] in "%&#_$" else " ")

    def _in_text(self, token: Lexeme) -> None:
        word = token.text
        if word[0] == "%":
            self.page.comment(self.source, word, token.at)
        elif word == r"\ensuremath":
            self.page.maths(self.source, self.stream.argument(), display=False)
        elif word in (r"\IfFileExists", r"\InputIfFileExists"):
            self._if_file_exists(inputs="Input" in word)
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
                self.page.macros.use_package(name.strip())
                self._use_package(name.strip() + _PACKAGES[word])
        elif word in ("{", r"\begingroup") or word.startswith(r"\begin{"):
            self.groups.append(len(self.page.macros.shadowed))
        elif self.groups and (word in ("}", r"\endgroup") or word.startswith(r"\end{")):
            self.page.macros.restore(self.groups.pop())
            if len(self.groups) <= self.heading_depth:
                self.page.paragraph()
                self.heading_depth = -1

    def _rewrites(self, token: Lexeme) -> bool:
        """Act on what decides where maths begins and ends: conditionals, and some macros."""
        word = token.text
        macro = None if token.built_in else self.page.macros.own(word)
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
        depth = arrays = 0
        for token in self.stream:
            if token.text[0] == "\\" and self._rewrites(token):
                continue
            depth += (token.text == "{") - (token.text == "}")
            # TeX allows a blank line in an array.
            arrays += (token.text == r"\begin{array}") - (token.text == r"\end{array}")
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
                if is_environment or arrays > 0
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
            name = [self.stream.take()] if self.stream.peek() else []
            while (token := next(self.stream, None)) and not token.text.isspace():
                name.append(token)
        return unlex(self.page.macros.expand(name)).strip().strip('"')

    def _include(self, names: list[str]) -> None:
        self.page.include(
            self.source,
            names,
            lambda page, source: _LatexScanner(page, source, self.state).read(),
        )

    def _if_file_exists(self, inputs: bool) -> None:
        """A file outside the project is taken to be absent."""
        names = _with_suffix(self._file_name())
        present, absent = self.stream.argument(), self.stream.argument()
        found = None
        with suppress(DerivationsError):
            found = self.page.find(self.source, names)
        self.stream.push(present if found else absent)
        if found and inputs:
            self._include(names)

    def _use_package(self, name: str) -> None:
        """Read a package of the author's own, once."""
        found = self.page.find(self.source, [name])
        if found and real(found) not in self.page.included:
            self._include([name])


def _shapes_the_page(macro: Macro) -> bool:
    """Whether it holds or delimits maths, includes a file, defines, or drops its argument."""
    if not macro.body:
        return bool(macro.parameters)
    words = [token.text for token in macro.body[:200] if not token.text.isspace()]
    defines = any(word in DEFINERS for word in words[:2]) and "@" not in "".join(words)
    is_inline = not macro.parameters and words[:1] in (["$"], [r"\ensuremath"])
    return defines or is_inline or "$$" in "".join(words) or any(map(_DELIMITS.fullmatch, words))
