"""A page as the checker sees it: a sequence of blocks, whatever the format of the file."""

from __future__ import annotations

from dataclasses import dataclass, field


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

    def position(self, offset: int) -> Position:
        start = self.text.rfind("\n", 0, offset) + 1
        end = self.text.find("\n", start)
        line = self.text[start : end if end >= 0 else None]
        return Position(
            self.path, self.cell, self.text.count("\n", 0, start) + 1, offset - start + 1, line
        )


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


class Display(Passage):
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
    """True where it stands for a display, which is `unread`. Anything else is an `error`."""


Block = Display | Inline | Directive | Fault
