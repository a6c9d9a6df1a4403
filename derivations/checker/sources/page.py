"""What all formats share: turning the maths, words and comments that they find into blocks."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from derivations.checker.blocks import (
    Block,
    Boundary,
    Directive,
    DisplayMaths,
    Fault,
    Inline,
    LabelReference,
    ListPlace,
    PagePart,
    Prose,
    RowLabel,
    Source,
)
from derivations.checker.sources.labels import labels_in
from derivations.checker.sources.project import MAX_TEXT_BYTES, Project, real
from derivations.readers.latex.macros import Macros
from derivations.terms.errors import DerivationsError, TooLarge
from derivations.terms.lexer import GAP, Lexeme, lex, spelt, unlex

MAX_INCLUDES = 1_000
MAX_INCLUDE_DEPTH = 20

DISPLAY_ENVIRONMENT = (
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|IEEEeqnarray"
    r"|dmath|dseries|darray|empheq|subeqnarray|xx?alignat|numcases)\*?"
)
INNER_ENVIRONMENT = r"(?:aligned|alignedat|split|gathered)"
DIRECTIVE_MARK = re.compile(r"[\s\0%]*derivations[ \t]*:", re.IGNORECASE)
REFERENCE = r"\\(?:eq|auto|[cC])?ref\*?\{(?P<cited>[^{}]{1,200})\}"
CODE_DIRECTIVE = re.compile(
    r"code|code-block|code-cell|sourcecode|literalinclude|parsed-literal|raw|highlight|doctest"
    r"|test\w+|plot|ipython|jupyter-\w+|graphviz|dot|tikz|mermaid|csv-table"
    r"|r|python|julia|bash|sh|sql|js|ojs|css|stan"
)
"""The directives of Sphinx and MyST that hold no prose. Any other may hold maths."""
_STATEMENTS = {
    name: kind
    for kind, short in {
        "theorem": "thm", "lemma": "lem", "corollary": "cor", "proposition": "prop prp",
        "conjecture": "conj cnj", "claim": "", "definition": "def defn", "assumption": "hypothesis",
        "example": "exm ex", "exercise": "exr problem", "solution": "sol", "proof": "pf",
        "remark": "rem", "algorithm": "alg",
    }.items()
    for name in (kind, *short.split())
}  # fmt: skip

_HOLDS_DISPLAY = re.compile(rf"\\begin\{{(?:{DISPLAY_ENVIRONMENT}|{INNER_ENVIRONMENT})\}}")


def plain(text: str) -> str:
    """The same length, with every odd space an ordinary one and invisible characters gone."""
    return re.sub("[\u200b-\u200f\u2060-\u2064\ufeff\xad]", GAP, re.sub(r"[^\S\n\t]", " ", text))


def gaps(match: re.Match[str]) -> str:
    return GAP * len(match[0])


def label_option(text: str) -> str:
    found = re.search(r"(?m)^[ \t\0]*:(?:label|name): *(\S+)", text)
    return found[1].strip(GAP) if found else ""


def is_statement(name: str) -> bool:
    return name in _STATEMENTS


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
        self.parts: list[PagePart] = []
        self.included: list[Path] = []
        self._open = [real(path)]
        self._included_size = 0
        self._pieces: list[str | Inline | LabelReference] = []
        self._paragraph_start: tuple[Source, int] | None = None
        self._heading = 0
        self._in_list: ListPlace | None = None

    @property
    def blocks(self) -> list[Block]:
        """The parts without their words and boundaries."""
        found: list[Block] = []
        for part in self.parts:
            if isinstance(part, Prose):
                found += [piece for piece in part.pieces if isinstance(piece, Inline)]
            elif not isinstance(part, Boundary):
                found.append(part)
        return found

    @cached_property
    def folders(self) -> list[Path]:
        """Its own, and each one above it within the project."""
        above = range(len(real(self.path).parents))
        paths = (Path(os.path.normpath(self.path.parent / ("../" * k))) for k in above)
        return list(filter(self.project.holds, paths))

    def prose(self, source: Source, offset: int, piece: str | Inline | LabelReference) -> None:
        if self._paragraph_start is None:
            if isinstance(piece, str):
                if not (shown := piece.lstrip(" \t\n" + GAP)):
                    return
                offset += len(piece) - len(shown)
            self._paragraph_start = source, offset
        self._pieces.append(piece)

    def paragraph(self, heading: int = 0) -> None:
        """End the paragraph. With a level, the next one is a heading."""
        if self._paragraph_start:
            pieces: list[str | Inline | LabelReference] = []
            for are_words, run in groupby(self._pieces, lambda piece: isinstance(piece, str)):
                group = list(run)
                pieces += [_joined(group)] if are_words else group
            source, offset = self._paragraph_start
            self.parts.append(
                Prose(source.position(offset), tuple(pieces), self._heading, self._in_list)
            )
            self._in_list = None
        self._pieces, self._paragraph_start, self._heading = [], None, heading

    def list_break(self, place: ListPlace) -> None:
        """End the paragraph where an item begins, or a list ends."""
        self.paragraph()
        self._in_list = place

    def boundary(self, source: Source, offset: int, name: str, *, opens: bool) -> None:
        """Note where an environment or a directive begins or ends, if it is like a theorem."""
        if kind := _STATEMENTS.get(name.lower().removeprefix("prf:").rstrip("*")):
            self._append(Boundary(source.position(offset), kind, opens))

    def maths(
        self, source: Source, tokens: Sequence[Lexeme], *, display: bool, label: str = ""
    ) -> None:
        """Add a formula. A directive in one of its comments applies to it."""
        if not tokens:
            return
        for token in tokens:
            if token.text[0] == "%":
                self.comment(source, token.text, token.at)
        display = display or any(_HOLDS_DISPLAY.match(t.text) for t in tokens if t.text[-1] == "}")
        try:
            self._add(DisplayMaths if display else Inline, source, tokens, label)
        except DerivationsError as error:
            if display:
                first = next(token for token in tokens if not token.text.isspace())
                self.unread(source, first.at, str(error))
            else:
                self.prose(source, tokens[0].at, f"${unlex(tokens)}$")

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
        self._append(Fault(source.position(offset), message, in_display=True))

    def error(self, source: Source, offset: int, message: str) -> None:
        self._append(Fault(source.position(offset), message, in_display=False))

    @contextmanager
    def faults_unread(self, source: Source, offset: int) -> Iterator[None]:
        try:
            yield
        except DerivationsError as error:
            self.unread(source, offset, str(error))

    def find(self, source: Source, names: Sequence[str]) -> Path | None:
        """The first of `names` beside the page or the file that asks, or else in a folder above."""
        folders = self.path.parent, Path(source.path).parent
        paths = [Path(os.path.normpath(folder / name)) for name in names for folder in folders]
        found = next(filter(self.project.has_file, paths), None)
        if found is None:
            # A book is built from its top folder, which is also what Quarto means by a leading /.
            above = (folder / name.lstrip("/") for name in names for folder in self.folders)
            paths_above = (Path(os.path.normpath(path)) for path in above)
            found = next(filter(self.project.has_file, paths_above), None)
        if found is None and not all(map(self.project.holds, paths)):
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
            included = self.project.load(path)
        except DerivationsError as error:
            raise DerivationsError(f"{path.name} was not read: {error}") from None
        self._included_size += len(included.text)
        self.included.append(real(path))
        self._open.append(real(path))
        try:
            read(self, included)
        finally:
            self._open.pop()

    def _append(self, part: PagePart) -> None:
        self.paragraph()
        self.parts.append(part)

    def _add(
        self,
        kind: type[DisplayMaths | Inline | Directive],
        source: Source,
        tokens: Sequence[Lexeme],
        label: str = "",
    ) -> None:
        expanded = self.macros.expand(tokens)
        filled = [index for index, token in enumerate(expanded) if not token.text.isspace()]
        if filled:
            pieces = [*spelt(expanded[filled[0] : filled[-1] + 1])]
            owners = [token for text, token in pieces for _ in text]
            starts, ends = tuple([t.at for t in owners]), tuple([t.end for t in owners])
            text = "".join([text for text, _ in pieces])
            block = kind(text, source, starts, ends)
            if isinstance(block, Inline):
                cited = re.fullmatch(REFERENCE, text)
                self.prose(source, starts[0], LabelReference(cited["cited"]) if cited else block)
            elif isinstance(block, DisplayMaths):
                outer = [RowLabel(label, 0, len(text))] if label else []
                self._append(replace(block, labels=(*outer, *labels_in(text))))
            else:
                self._append(block)


def _joined(words: Sequence[object]) -> str:
    return re.sub(r"\s+", " ", "".join(map(str, words)).replace(GAP, ""))
