"""The outcome of judging one claim."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from derivations.printing import plain, plain_name

if TYPE_CHECKING:
    from derivations.kernel import Theorem
    from derivations.terms import Statement

Value = str | list[str] | list[list[str]]

_MAX_WRITTEN = 12


@dataclass(frozen=True)
class Counterexample:
    """A point at which the hypotheses hold and the claim fails.

    Numbers are text, and exact unless they start with ≈.
    """

    values: Mapping[str, Value]
    """By LaTeX name: the sizes, the free indices, then the symbols."""
    left: Value
    right: Value
    """Empty where the claim is a quality of the matrix on the left."""

    def __str__(self) -> str:
        """As in "at n = 2, x = (1, 0), the left side is 1 and the right side is 1/2"."""
        values = ", ".join(
            f"{plain_name(name)} = {written(value)}" for name, value in self.values.items()
        )
        left, right = written(self.left), written(self.right)
        sides = f"the left side is {left} and the right side is {right}"
        outcome = sides if right else f"the matrix is {left}"
        return f"at {values.replace('= ≈', '≈ ')}, {outcome}" if values else outcome


def written(value: Value) -> str:
    if isinstance(value, str):
        return value
    if all(isinstance(entry, str) for entry in value):
        return f"({_joined(', ', [str(entry) for entry in value])})"
    return f"[{_joined('; ', [_joined(', ', row) for row in value])}]"


def _joined(separator: str, parts: Sequence[str]) -> str:
    return separator.join(parts if len(parts) <= _MAX_WRITTEN else [*parts[:3], "…"])


@dataclass(frozen=True)
class Verdict:
    status: Literal["proved", "refuted", "undecided", "error"]
    claim: Statement | None
    """None where shapes that do not fit kept it from being built."""
    message: str = ""
    theorem: Theorem | None = field(default=None, repr=False, compare=False)
    """For use as a lemma. A copied or unpickled verdict is plain data, and has none."""
    counterexample: Counterexample | None = None
    hypotheses: tuple[Statement, ...] = ()
    """Those that the proof uses."""
    conditions: tuple[Statement, ...] = ()
    """What must hold for the claim to be defined."""

    @staticmethod
    def of(theorem: Theorem) -> Verdict:
        needs = theorem.hypotheses, theorem.conditions
        return Verdict("proved", theorem.statement, "", theorem, None, *needs)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "theorem": None}

    def __bool__(self) -> bool:
        """Whether it is proved, so that `assert verify(...)` means what it says."""
        return self.status == "proved"

    def __str__(self) -> str:
        return "\n  ".join(self._lines(plain))

    def _repr_markdown_(self) -> str:
        lines = self._lines(lambda statement: f"${statement.latex()}$")
        return "\n\n".join(
            [f"$${self.claim.latex()}$$", *lines] if self.claim is not None else lines
        )

    def _lines(self, show: Callable[[Statement], str]) -> list[str]:
        lines = [f"{self.status}: {self.message}" if self.message else self.status]
        if self.counterexample:
            lines.append(str(self.counterexample))
        for word, statements in (("from", self.hypotheses), ("provided", self.conditions)):
            if statements:
                lines.append(f"{word} {', '.join(map(show, statements))}")
        return lines
