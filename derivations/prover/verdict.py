"""The outcome of judging one claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from derivations.kernel import Theorem
    from derivations.terms import Statement

Value = str | list[str] | list[list[str]]


@dataclass(frozen=True)
class Counterexample:
    """A point at which the hypotheses hold and the claim fails, in exact numbers as text."""

    values: Mapping[str, Value]
    """By LaTeX name: the sizes, the free indices, then the symbols."""
    left: Value
    right: Value


@dataclass(frozen=True)
class Verdict:
    status: Literal["proved", "refuted", "undecided", "error"]
    claim: Statement | None
    """None where shapes that do not fit kept it from being built."""
    message: str = ""
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None

    @property
    def hypotheses(self) -> tuple[Statement, ...]:
        """Those that the proof uses."""
        return self.theorem.hypotheses if self.theorem else ()

    @property
    def conditions(self) -> tuple[Statement, ...]:
        """What must hold for the claim to be defined."""
        return self.theorem.conditions if self.theorem else ()
