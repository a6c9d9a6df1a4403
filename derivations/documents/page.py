"""A derivation as a page, before it takes the markup of any one format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.printing.breaking import LINE, break_lines
from derivations.printing.measuring import boxes_of, width


@dataclass(frozen=True)
class Maths:
    latex: str


@dataclass(frozen=True)
class Lead:
    """The words that open a paragraph and say what kind it is, such as "Definition."."""

    text: str


@dataclass(frozen=True)
class Reference:
    label: str
    number: int


Prose = tuple[str | Maths | Lead | Reference, ...]
"""The strings are plain text, which each format escapes."""


@dataclass(frozen=True)
class Line:
    """A step, or a result."""

    reference: Reference | None
    """None for a result, which restates a step."""
    status: str
    reason: Prose
    left: str = ""
    """Empty where it continues the line before, or is stated in words alone."""
    right: str = ""
    """With its relation sign."""
    needs: Prose = ()
    """A sentence with all its hypotheses and conditions."""
    newly_needs: Prose = ()
    """The same, without those that the section has already stated."""

    @property
    def has_formula(self) -> bool:
        return bool(self.left or self.right)

    @property
    def words(self) -> Prose:
        return (*self.reason, " ", *self.newly_needs) if self.newly_needs else self.reason


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    words: Prose


@dataclass(frozen=True)
class Display:
    """One line, or a chain of them."""

    lines: tuple[Line, ...]
    directives: tuple[str, ...] = ()
    """What `derivations check` must be told just before it."""


Block = Heading | Paragraph | Display


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    """Empty for a single step."""
    blocks: tuple[Block, ...]
    line: float = LINE
    """In em: the widest row of a display."""


_INDENT = 1.3


def _hangs(lines: Sequence[Line], limit: float) -> bool:
    """Whether the left side is best put beside the first sign, rather than on a row above it."""
    left = width(lines[0].left)
    return left <= limit / 4 or all(left + width(line.right) <= limit for line in lines)


def aligned_rows(lines: Sequence[Line], limit: float) -> list[list[str]]:
    """For each line of a chain its rows, with `&` where they align. A lone short row has none."""
    first = lines[0]
    if len(lines) == 1:
        whole = f"{first.left} {first.right}".strip()
        head, *rest = break_lines(whole, limit if width(whole) <= limit else limit - _INDENT)
        if not rest:
            return [[head]]
        if width(first.right) <= limit / 4:
            return [[f"& {head}", *(rf"&\quad {row}" for row in rest)]]
    beside = _hangs(lines, limit)
    room = limit - (width(first.left) if beside else _INDENT)
    start, further = ("&", r"&\quad") if beside else (r"&\quad ", r"&\qquad")
    rows = []
    for line in lines:
        fits = width(line.right) <= room
        head, *rest = [line.right] if fits else break_lines(line.right, room - _INDENT)
        rows.append([start + head, *(f"{further} {row}" for row in rest)])
    if beside:
        rows[0][0] = f"{first.left} {rows[0][0]}"
    else:
        head, *rest = break_lines(first.left, limit - 2 * _INDENT)
        rows[0][:0] = [f"& {head}", *(f"{further} {row}" for row in rest)]
    return rows


def is_aligned(rows: str) -> bool:
    return any(box.head == "&" for box in boxes_of(rows))
