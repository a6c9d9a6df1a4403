"""What checking found: one finding for each step, and the report that holds them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from derivations.checker.blocks import Position
from derivations.checker.describing import describe, describe_report, report_html
from derivations.prover.verdict import Counterexample

Outcome = Literal[
    "proved", "refuted", "undecided", "defined", "given", "unread", "error", "skipped"
]


@dataclass(frozen=True)
class Finding:
    """One step of a page, and its verdict."""

    position: Position
    """Where its relation sign stands."""
    verdict: Outcome
    message: str = ""
    read_as: str = ""
    """LaTeX of the step as it was understood."""
    hypotheses: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    warning: bool = False
    """It replaced a definition, or began a run of arrows unproved. The message says which."""

    @property
    def needs_attention(self) -> bool:
        """A `given` does, so that no claim passes as a hypothesis unseen."""
        return self.verdict == "given" or self.fails(strict=True)

    def __str__(self) -> str:
        return describe(self)

    def fails(self, *, strict: bool = False) -> bool:
        if self.verdict in ("refuted", "error"):
            return True
        return strict and (self.warning or self.verdict in ("undecided", "unread"))

    def as_json(self) -> dict[str, object]:
        position, example = self.position, self.counterexample
        return {
            "path": position.path,
            **({"cell": position.cell} if position.cell else {}),
            "line": position.line,
            "column": position.column,
            "verdict": self.verdict,
            "read_as": self.read_as,
            "hypotheses": list(self.hypotheses),
            "conditions": list(self.conditions),
            "counterexample": dict(example.values) if example else None,
            "sides": {"left": example.left, "right": example.right} if example else None,
            "message": self.message,
            "warning": self.warning,
        }


@dataclass(frozen=True, repr=False)
class Report:
    """The steps of the pages that were checked, in the order in which they were written."""

    steps: tuple[Finding, ...]
    unreadable: tuple[str, ...] = ()
    """For each file that could not be read, its path and the cause."""
    strict: bool = False
    allow_empty: bool = False
    """Whether the check may pass with no step proved."""

    @property
    def summary(self) -> dict[str, int]:
        """How many steps have each verdict."""
        counts = Counter(step.verdict for step in self.steps)
        return {verdict: counts[verdict] for verdict in get_args(Outcome)}

    @property
    def exit_status(self) -> int:
        """0 if a step is proved and none fails, 2 if a file could not be read, otherwise 1."""
        if self.unreadable:
            return 2
        failed = any(step.fails(strict=self.strict) for step in self.steps)
        return int(failed or not (self.summary["proved"] or self.allow_empty))

    def as_json(self) -> dict[str, object]:
        return {
            "steps": [step.as_json() for step in self.steps],
            "summary": self.summary,
            "unreadable": list(self.unreadable),
        }

    def __repr__(self) -> str:
        return "\n".join([*self.unreadable, describe_report(self)])

    def _repr_html_(self) -> str:
        return report_html(self)
