"""A page as the checker sees it: a sequence of blocks, whatever the format of the file."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

from derivations.checker.context import DisplayContext

_CLOSING_BRACE = re.compile(r"\s*\}")


@dataclass(frozen=True)
class Position:
    """A range in a file. Everything counts from 1; in a notebook, lines count within the cell."""

    path: str
    cell: int | None
    line: int
    column: int
    source_line: str = field(default="", compare=False, repr=False)
    end_line: int = field(kw_only=True)
    end_column: int = field(kw_only=True)
    """Just past the last character."""

    def __str__(self) -> str:
        cell = f"cell {self.cell}:" if self.cell else ""
        return f"{self.path}:{cell}{self.line}:{self.column}"


@dataclass(frozen=True)
class Source:
    """The text of a file, or of one cell of a notebook."""

    path: str
    text: str = field(repr=False)
    cell: int | None = None

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line, then the offset past the last."""
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def _place(self, offset: int) -> tuple[int, int]:
        line = min(bisect_right(self.line_starts, offset), len(self.lines))
        return line, offset - self.line_starts[line - 1] + 1

    def position(self, offset: int, end: int | None = None) -> Position:
        """From one offset to just before the other, or else to the end of its line."""
        line, column = self._place(offset)
        text = self.lines[line - 1]
        last, past = self._place(end) if end else (line, max(len(text), column) + 1)
        return Position(self.path, self.cell, line, column, text, end_line=last, end_column=past)


@dataclass(frozen=True)
class Excerpt:
    """LaTeX with its macros expanded, and with no comments or outer `$`, `$$` or `\\[`."""

    text: str
    source: Source
    offsets: tuple[int, ...] = field(repr=False)
    """Where each character stands in the source. What a macro adds stands where it is used."""
    ends: tuple[int, ...] = field(repr=False)
    """For each character, where its command or macro call ends in the source."""

    def position(self, start: int = 0, end: int | None = None) -> Position:
        """Where `text[start:end]` was written, with the braces that it leaves open."""
        start = min(start, len(self.offsets) - 1)
        first, past, written = self.offsets[start], max(self.ends[start:end]), self.source.text
        unclosed = written.count("{", first, past) - written.count("}", first, past)
        while unclosed > 0 and (brace := _CLOSING_BRACE.match(written, past)):
            past, unclosed = brace.end(), unclosed - 1
        return self.source.position(first, past)


@dataclass(frozen=True)
class RowLabel:
    """The name by which a page cites `text[start:end]` of a display."""

    name: str
    start: int
    end: int
    is_tag: bool = False
    """It is printed beside the row, by `\\tag`, and may be a remark."""


@dataclass(frozen=True)
class DisplayMaths(Excerpt):
    """Display maths, never blank. It keeps its `\\begin{align}` and `\\end{align}`, if any."""

    labels: tuple[RowLabel, ...] = ()
    context: DisplayContext = field(default_factory=DisplayContext, compare=False, repr=False)


class Inline(Excerpt):
    """Inline maths that holds no display environment."""


class Directive(Excerpt):
    """One directive, without the `derivations:` before it."""


@dataclass(frozen=True)
class Fault:
    """What could not be made into a block, such as a display with a recursive macro."""

    position: Position
    message: str
    in_display: bool
    """True where it hides a display, and so is `unread`. Anything else is an `error`."""


@dataclass(frozen=True)
class LabelReference:
    """A mention of a label, such as `\\eqref{name}`."""

    name: str


ListPlace = Literal["item", "after"]
"""A paragraph starts an item of a list, or is the first after the list."""


@dataclass(frozen=True)
class Prose:
    """A paragraph, or its part before or after a display: words, maths and references in order."""

    position: Position
    pieces: tuple[str | Inline | LabelReference, ...]
    heading: int = 0
    """For a heading, its level: the smaller, the more it heads."""
    in_list: ListPlace | None = None


@dataclass(frozen=True)
class Boundary:
    """Where a theorem, a proof, an example or the like begins or ends."""

    position: Position
    kind: str
    opens: bool


Block = DisplayMaths | Inline | Directive | Fault
PagePart = DisplayMaths | Prose | Boundary | Directive | Fault
