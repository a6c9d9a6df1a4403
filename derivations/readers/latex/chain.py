"""A run of relations as it is laid out, with what the remarks beside it say."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from derivations.readers.latex.rows import Row, is_content
from derivations.readers.latex.syntax import Run, parse
from derivations.readers.latex.tokens import Token

ChainKind = Literal["step", "condition", "note", "index", "declaration"]
BOUNDS = ("<", "<=", ">", ">=", "!=", r"\succ", r"\succeq", r"\prec", r"\preceq")


@dataclass(eq=False)
class Chain:
    """Sides with a relation sign between each two. The first side may be missing."""

    sides: list[Row] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    arrow: str = ""
    """The arrow that leads to it."""
    word: str = ""
    """The text just before it."""
    is_beside: bool = False
    """Another chain stands before it on its row."""
    is_continued: bool = False
    """Its first side is the last of the display before."""

    label: str = ""
    """What stands before a colon at the start of its row, such as the H_0 of a hypothesis."""
    notes: dict[int, str] = field(default_factory=dict)
    """The LaTeX over or just before a sign, by the number of the sign."""

    kind: ChainKind = "step"
    is_constraint: bool = False
    """It comes after "subject to"."""
    remarks: list[Chain] = field(default_factory=list)
    """All that stand beside it. The fields below hold what they say."""
    conditions: list[Chain] = field(default_factory=list)
    ranges: dict[str, tuple[Row, Row]] = field(default_factory=dict)
    """The first and last value of each index that is given a range."""
    pairs: list[tuple[str, str, str]] = field(default_factory=list)
    """Such as i ≠ j."""
    is_limited: bool = False
    """A remark that is not read says that it holds only in some cases."""
    is_limiting: bool = False
    """It is such a remark."""
    is_explained: bool = False
    """Words beside it give a reason, such as "by symmetry"."""
    is_hedged: bool = False
    """It may rest on a remark that is not read."""

    def side(self, number: int) -> Run:
        tokens = list(self.sides[number])
        while tokens and not is_content(tokens[-1]):
            tokens.pop()
        return parse(tokens)

    @property
    def is_empty(self) -> bool:
        return not self.signs and not any(map(is_content, self.sides[0]))

    @property
    def is_bound(self) -> bool:
        return bool(self.signs) and all(sign.text in BOUNDS for sign in self.signs)
