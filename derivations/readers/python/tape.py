"""What one traced run keeps beside its result, and the refusal that ends it."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, NoReturn

from derivations.terms import Relation, Statement, Symbol, Term

Extreme = Literal["max", "min"]
TRACED = "__traced__"
"""A key in the globals of each isolated function."""


class SourceLine(NamedTuple):
    file: str
    number: int


class Untraceable(Exception):
    """The code does something that terms cannot follow faithfully."""


class _UntracedResult:
    """One of an operation's results that may be passed over, but not used."""

    def _refuse(self, *_: object) -> NoReturn:
        raise Untraceable("only the first result of this operation is traced")

    __getattr__ = __bool__ = __eq__ = __ne__ = __hash__ = __repr__ = _refuse


UNKNOWN = _UntracedResult()


class Extremum(NamedTuple):
    """A symbol that stands for the largest or least entries. A proof holds for any value of it."""

    kind: Extreme
    matrix: Term
    axes: tuple[int, ...]


@dataclass
class Tape:
    is_torch: bool
    is_evident: Callable[[Statement], bool]
    """Whether a branch's test surely holds."""
    needs: list[tuple[Statement, SourceLine | None]] = field(default_factory=list)
    """What must be proved, for the trace to be faithful."""
    provisos: list[Relation] = field(default_factory=list)
    """Sizes for which alone it is faithful."""
    extrema: dict[Extremum, Symbol] = field(default_factory=dict)
    comparisons: dict[Term, Relation] = field(default_factory=dict)
    """What each truth value says."""
    lines: dict[Term, SourceLine] = field(default_factory=dict)
    """Where each value was first computed."""

    def need(self, *statements: Statement) -> None:
        self.needs += [(statement, current_line()) for statement in statements]


def current_line() -> SourceLine | None:
    frame = inspect.currentframe()
    while frame and TRACED not in frame.f_globals:
        frame = frame.f_back
    return SourceLine(frame.f_code.co_filename, frame.f_lineno) if frame else None
