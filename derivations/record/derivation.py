"""A finished derivation: all that a document or a solver is made from."""

from __future__ import annotations

from dataclasses import dataclass, field

from derivations.record.steps import Objective, Result, Step, StepError
from derivations.terms import DerivationsError, Statement, Term


@dataclass(eq=False, repr=False)
class Record:
    name: str
    title: str
    description: str
    steps: tuple[Step, ...] = ()
    results: tuple[Result, ...] = ()
    solutions: dict[Term, Term] = field(default_factory=dict)
    """The solved unknowns. A value holds only data, and unknowns that come before it."""
    conditions: tuple[Statement, ...] = ()
    """What the solutions ask of the data, and of their own values."""
    objective: Objective | None = None
    asides: frozenset[str] = frozenset()
    """The labels of steps that the argument does not use. No page shows them."""
    openings: dict[str, str] = field(default_factory=dict)
    """For a description that reports on a search, the words that a page has in its place."""
    is_summed_up: bool = True
    """Whether its page ends by restating the results. Otherwise the opening words point to them."""

    @property
    def shown_steps(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.label not in self.asides)

    @property
    def proved(self) -> bool:
        """Whether it claims something, and every claim is proved."""
        claims = [step for step in self.steps if step.kind == "claim"]
        return bool(claims) and not any(step.failed for step in claims)

    def _require_proved(self, action: str) -> None:
        for step in self.steps:
            if step.failed:
                raise StepError(
                    f"cannot {action} {self.name}: step {step.label!r} is {step.status}", step
                )
        if not (self.proved or self.solutions):
            raise DerivationsError(f"cannot {action} {self.name}: it claims nothing")

    def __getitem__(self, label: str) -> Step:
        for step in self.steps:
            if step.label == label:
                return step
        labels = ", ".join(step.label for step in self.steps)
        raise DerivationsError(f"{self.name} has no step {label!r}; its steps are {labels}")

    __iter__ = None

    def __repr__(self) -> str:
        state = "proved" if self.proved else "not proved"
        return f"<Derivation {self.name}: {len(self.steps)} steps, {state}>"
