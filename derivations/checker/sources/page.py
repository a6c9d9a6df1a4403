"""What all formats share: turning the maths and comments that they find into blocks."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from derivations.checker.blocks import Block, Directive, DisplayMaths, Fault, Inline, Source
from derivations.checker.sources.project import MAX_TEXT_BYTES, Project, load, real
from derivations.readers.latex.macros import Macros
from derivations.terms.errors import DerivationsError, TooLarge
from derivations.terms.lexer import GAP, Lexeme, lex, spelt

MAX_INCLUDES = 1_000
MAX_INCLUDE_DEPTH = 20

DISPLAY_ENVIRONMENT = (
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath)\*?"
)
INNER_ENVIRONMENT = r"(?:aligned|alignedat|split|gathered)"
DIRECTIVE_MARK = re.compile(r"[\s\0%]*derivations[ \t]*:", re.IGNORECASE)

_HOLDS_DISPLAY = re.compile(rf"\\begin\{{(?:{DISPLAY_ENVIRONMENT}|{INNER_ENVIRONMENT})\}}")


def plain(text: str) -> str:
    """The same length, with every odd space an ordinary one and invisible characters gone."""
    return re.sub("[\u200b-\u200f\u2060-\u2064\ufeff\xad]", GAP, re.sub(r"[^\S\n\t]", " ", text))


def gaps(match: re.Match[str]) -> str:
    return GAP * len(match[0])


def rows(text: str) -> str:
    """The body of a Sphinx or MyST `math` directive: no options, and a row for each paragraph."""
    text = re.sub(r"(?m)^[ \t\0]*:[\w-]+:.*", gaps, text)
    between = r"(?<=[^\s\0])([ \t\0]*)\n([ \t\0]*)\n(?=[\s\0]*[^\s\0])"
    return re.sub(between, lambda match: match[1] + match[2] + r"\\", text)


class SourcePage:
    """Collects the blocks of one page, and of the files that it includes."""

    def __init__(self, path: Path, project: Project) -> None:
        self.path = path
        self.project = project
        self.macros = Macros()
        self.blocks: list[Block] = []
        self.included: list[Path] = []
        self._open = [real(path)]
        self._included_size = 0

    def maths(self, source: Source, tokens: Sequence[Lexeme], *, display: bool) -> None:
        """Add a formula. A directive in one of its comments applies to it."""
        if not tokens:
            return
        for token in tokens:
            if token.text[0] == "%":
                self.comment(source, token.text, token.at)
        display = display or any(_HOLDS_DISPLAY.match(token.text) for token in tokens)
        try:
            self._add(DisplayMaths if display else Inline, source, tokens)
        except DerivationsError as error:
            if display:
                first = next(token for token in tokens if not token.text.isspace())
                self.unread(source, first.at, str(error))

    def comment(self, source: Source, text: str, offset: int) -> None:
        """Add the directives of a comment, if it begins with `derivations:`."""
        if not DIRECTIVE_MARK.match(text):
            return
        start, found = offset, False
        for line in text.split("\n"):
            mark = DIRECTIVE_MARK.match(line)
            skipped = mark.end() if mark else 0
            if line[skipped:].strip(" \t" + GAP):
                self.directive(source, [*lex(line[skipped:], start + skipped)])
                found = True
            start += len(line) + 1
        if not found:
            self.error(source, offset, "no directive follows `derivations:`")

    def directive(self, source: Source, tokens: Sequence[Lexeme]) -> None:
        try:
            self._add(Directive, source, tokens)
        except DerivationsError as error:
            self.error(source, tokens[0].at, str(error))

    def unread(self, source: Source, offset: int, message: str) -> None:
        self.blocks.append(Fault(source.position(offset), message, in_display=True))

    def error(self, source: Source, offset: int, message: str) -> None:
        self.blocks.append(Fault(source.position(offset), message, in_display=False))

    @contextmanager
    def faults_unread(self, source: Source, offset: int) -> Iterator[None]:
        try:
            yield
        except DerivationsError as error:
            self.unread(source, offset, str(error))

    def find(self, source: Source, names: Sequence[str]) -> Path | None:
        """The first of `names` beside the page, or beside the file that asks for it."""
        folders = self.path.parent, Path(source.path).parent
        paths = [Path(os.path.normpath(folder / name)) for name in names for folder in folders]
        inside = [path for path in paths if self.project.holds(path)]
        found = next(filter(os.path.isfile, inside), None)
        if found is None and len(inside) < len(paths):
            raise DerivationsError(f"{names[0]} is outside the project folder, and was not read")
        return found

    def include(
        self, source: Source, names: Sequence[str], read: Callable[[SourcePage, Source], None]
    ) -> None:
        path = self.find(source, names)
        if path is None:
            raise DerivationsError(f"{names[0]} was not found, so what it holds is not checked")
        if real(path) in self._open:
            raise DerivationsError(f"{path.name} includes itself")
        if len(self.included) >= MAX_INCLUDES or len(self._open) > MAX_INCLUDE_DEPTH:
            raise TooLarge(
                f"more than {MAX_INCLUDES:,} files are included, "
                f"or more than {MAX_INCLUDE_DEPTH} deep"
            )
        if self._included_size > MAX_TEXT_BYTES:
            raise TooLarge(f"the included files exceed {MAX_TEXT_BYTES // 1_000_000} MB in all")
        try:
            included = load(path)
        except DerivationsError as error:
            raise DerivationsError(f"{path.name} was not read: {error}") from None
        self._included_size += len(included.text)
        self.included.append(real(path))
        self._open.append(real(path))
        try:
            read(self, included)
        finally:
            self._open.pop()

    def _add(
        self,
        kind: type[DisplayMaths | Inline | Directive],
        source: Source,
        tokens: Sequence[Lexeme],
    ) -> None:
        expanded = self.macros.expand(tokens)
        filled = [index for index, token in enumerate(expanded) if not token.text.isspace()]
        if filled:
            pieces = [*spelt(expanded[filled[0] : filled[-1] + 1])]
            starts, ends = zip(*((t.at, t.end) for text, t in pieces for _ in text), strict=True)
            self.blocks.append(kind("".join(text for text, _ in pieces), source, starts, ends))
