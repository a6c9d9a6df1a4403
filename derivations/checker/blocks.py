"""A page as the checker sees it: a sequence of blocks, whatever the format of the file."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True)
class Position:
    """A place in a file. Everything counts from 1; in a notebook, lines count within the cell."""

    path: str
    cell: int | None
    line: int
    column: int
    source_line: str = field(default="", compare=False, repr=False)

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

    def position(self, offset: int) -> Position:
        line = min(bisect_right(self.line_starts, offset), len(self.lines))
        column = offset - self.line_starts[line - 1] + 1
        return Position(self.path, self.cell, line, column, self.lines[line - 1])


@dataclass(frozen=True)
class Passage:
    """LaTeX with its macros expanded, and with no comments or outer `$`, `$$` or `\\[`."""

    text: str
    source: Source
    offsets: tuple[int, ...] = field(repr=False)
    """Where each character stands in the source. What a macro adds stands where it is used."""

    def position(self, index: int = 0) -> Position:
        """Where `text[index]` was written. An index past the end means the last character."""
        return self.source.position(self.offsets[min(index, len(self.offsets) - 1)])


class DisplayMaths(Passage):
    """Display maths, never blank. It keeps its `\\begin{align}` and `\\end{align}`, if any."""


class Inline(Passage):
    """Inline maths that holds no display environment."""


class Directive(Passage):
    """One directive, without the `derivations:` before it."""


@dataclass(frozen=True)
class Fault:
    """What could not be made into a block, such as a display with a recursive macro."""

    position: Position
    message: str
    in_display: bool
    """True where it hides a display, and so is `unread`. Anything else is an `error`."""


Block = DisplayMaths | Inline | Directive | Fault
