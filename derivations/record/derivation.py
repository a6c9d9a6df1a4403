"""A derivation as its readers see it: the printer, the solver and the commands."""

from __future__ import annotations

import warnings
from functools import cached_property
from typing import TYPE_CHECKING

from derivations.record.steps import Objective, Result, Step, StepError
from derivations.terms import DerivationsError, Statement, Symbol, Term

if TYPE_CHECKING:
    from derivations.codegen import CrossCheck, Solver
    from derivations.printing import Notation


class Record:
    def __init__(self, name: str, title: str, description: str) -> None:
        self.name = name
        self.title = title
        self.description = description
        self.steps: tuple[Step, ...] = ()
        self.results: tuple[Result, ...] = ()
        self.solutions: dict[Symbol, Term] = {}
        """The solved unknowns. A value holds only data, and unknowns that come before it."""
        self.conditions: tuple[Statement, ...] = ()
        """What the solutions ask of the data, and of their own values."""
        self.objective: Objective | None = None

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
        if not self.proved:
            raise DerivationsError(f"cannot {action} {self.name}: it claims nothing")

    def __getitem__(self, label: str) -> Step:
        for step in self.steps:
            if step.label == label:
                return step
        labels = ", ".join(step.label for step in self.steps)
        raise DerivationsError(f"{self.name} has no step {label!r}; its steps are {labels}")

    __iter__ = None

    def latex(self, notation: Notation | None = None) -> str:
        from derivations.documents.typesetting import derivation_latex

        self._require_proved("typeset")
        return derivation_latex(self, notation)

    def lambdify(self) -> Solver:
        """A solver that takes the data by name, and returns the unknowns by name.

        That of a derived loss is first tried on generated data against a direct numerical search.
        """
        from derivations.codegen import lambdify

        self._require_proved("lambdify")
        solver = lambdify(self)
        if self.objective is not None and self._cross_check.status == "disagrees":
            warnings.warn(str(self._cross_check), stacklevel=2)
        return solver

    @cached_property
    def _cross_check(self) -> CrossCheck:
        from derivations.codegen import cross_check

        return cross_check(self)

    def _repr_markdown_(self) -> str:
        from derivations.documents.typesetting import derivation_markdown

        return derivation_markdown(self)

    def __repr__(self) -> str:
        state = "proved" if self.proved else "not proved"
        return f"<Derivation {self.name}: {len(self.steps)} steps, {state}>"
