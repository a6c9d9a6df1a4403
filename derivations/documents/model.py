"""A document before it takes the markup of a format: a derivation, the report, or findings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from derivations.printing.breaking import LINE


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


@dataclass(frozen=True)
class Badge:
    status: str


@dataclass(frozen=True)
class Monospace:
    text: str


@dataclass(frozen=True)
class Hyperlink:
    anchor: str
    text: str


Word = str | Maths | Lead | Reference | Badge | Monospace | Hyperlink
Prose = tuple[Word, ...]
"""The strings are plain text, which each format escapes."""


@dataclass(frozen=True)
class DisplayLine:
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
    is_named: bool = False
    """Whether it has a label that its author chose, and so may be cited from elsewhere."""

    @property
    def has_formula(self) -> bool:
        return bool(self.left or self.right)


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    words: Prose
    role: str = ""
    """A class of the style sheet. A "notice" tells of what failed or was left out."""


@dataclass(frozen=True)
class Display:
    """One line, or a chain of them."""

    lines: tuple[DisplayLine, ...]
    directives: tuple[str, ...] = ()
    """What `derivations check` must be told just before it."""
    proviso: Prose = ()
    """A clause with what its lines need, and the section has not yet stated."""
    in_words: Prose = ()
    """An assumption or a definition, as it can stand in a sentence instead."""
    frame: tuple[Prose, Prose] = ((), ())
    """The words before and after it there."""
    in_words_directives: tuple[str, ...] = ()
    """What `derivations check` must then be told."""


@dataclass(frozen=True)
class Formulas:
    """Displayed with no number, reason or verdict."""

    sides: Sequence[tuple[str, str]]
    """A right side starts with its relation sign, or is empty."""


@dataclass(frozen=True)
class Algorithm:
    latex: str


@dataclass(frozen=True)
class Listing:
    source: str


@dataclass(frozen=True)
class Tabular:
    head: Sequence[str]
    rows: Sequence[Sequence[str | Badge]]
    sides: str
    """For each column, `l` or `r`."""

    @property
    def texts(self) -> list[list[str]]:
        rows = (self.head, *self.rows)
        return [[cell if isinstance(cell, str) else cell.status for cell in row] for row in rows]


@dataclass(frozen=True)
class Picture:
    file: str
    """Of the PDF, from the document's folder."""
    pdf: bytes
    svg: bytes
    caption: str


@dataclass(frozen=True)
class Gallery:
    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Prose]
    role: str = ""


@dataclass(frozen=True)
class Card:
    """A verdict on a place in someone's page, with its evidence at the side."""

    anchor: str
    place: str
    status: str
    blocks: Sequence[Block]
    aside: Sequence[Block] = ()


@dataclass(frozen=True)
class Fold:
    """Blocks behind a title, with a share from 0 to 1 and the words for it."""

    title: str
    share: float
    words: Prose
    blocks: Sequence[Block]
    is_open: bool = False


Block = (
    Heading
    | Paragraph
    | Display
    | Formulas
    | Algorithm
    | Listing
    | Tabular
    | Gallery
    | Bullets
    | Card
    | Fold
)


@dataclass(frozen=True)
class Document:
    name: str
    title: str
    """Empty for a single step."""
    blocks: Sequence[Block]
    line: float = LINE
    """In em: the widest row of a display."""
    unprinted: Sequence[str] = ()
    """The labels of steps that the argument does not use."""
    title_words: Prose = ()
    """The title with its symbols as mathematics, where it has any."""


def identifier(name: str) -> str:
    """A name as it stands in labels, anchors and file names."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda sign: f"-{ord(sign[0]):x}-", name.replace(" ", "-"))


def unwritable(part: Block | Word, format: str) -> NotImplementedError:
    return NotImplementedError(f"{format} has no way to write a {type(part).__name__}")
