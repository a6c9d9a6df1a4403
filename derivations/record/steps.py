"""The parts of a record: its steps, its results and its objective."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from derivations.printing import Notation, latex, plain
from derivations.printing.latex_text import latex_text
from derivations.prover.verdict import Verdict
from derivations.terms import DerivationsError, Relation, Statement, Symbol, Term

Kind = Literal["definition", "assumption", "claim", "cited"]
Nature = Literal["minimum", "maximum", "not settled"]

Wording = tuple[str | Term | Statement, ...]
"""A sentence. The strings are plain text, never markup; the rest is inline mathematics."""


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """One line of a derivation."""

    label: str
    """Unique in its derivation, of lower-case letters, digits and hyphens."""
    kind: Kind
    statement: Statement | None
    """A definition is `Named = value`. None for a fact cited in words, or for unfit shapes."""
    wording: Wording
    section: str = ""
    verdict: Verdict | None = None
    """Only a claim has one."""
    continues: bool = False
    """Whether its left side is the right side of the step before, as in a = b = c."""
    in_force: tuple[Statement, ...] = ()
    """The hypotheses that it was judged under. Those that it needs are `verdict.hypotheses`."""
    conclusion: Statement | None = None
    """What the chain up to here says: a = c for the last step of a = b = c."""
    is_first_order: bool = False
    """Whether it is given only to say which points are looked for, as ∇L = 0 is."""
    is_named: bool = False
    """Whether its label was chosen for it, and not made from its reason."""
    in_text: Wording = ()
    """A sentence around its statement or its name, which a page prefers to the reason."""

    @property
    def status(self) -> str:
        """proved, refuted, undecided or error for a claim; else defined, given or cited."""
        if self.verdict is not None:
            return self.verdict.status
        return {"definition": "defined", "assumption": "given", "cited": "cited"}[self.kind]

    @property
    def failed(self) -> bool:
        return self.kind == "claim" and self.status != "proved"

    @property
    def reason(self) -> str:
        """The wording as plain text."""
        return "".join(part if isinstance(part, str) else plain(part) for part in self.wording)

    @property
    def _relation(self) -> Relation:
        if not isinstance(self.conclusion, Relation):
            raise DerivationsError(f"step {self.label!r} is no equation or inequality")
        return self.conclusion

    @property
    def left(self) -> Term:
        return self._relation.left

    @property
    def right(self) -> Term:
        return self._relation.right

    def latex(self, notation: Notation | None = None) -> str:
        """The formula, to go between dollar signs. One that is not proved says so."""
        if self.statement is None:
            return rf"\text{{{latex_text(self.reason)}}}"
        formula = latex(self.statement, notation)
        return rf"{formula} \qquad \text{{({self.status})}}" if self.failed else formula

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"

    def __repr__(self) -> str:
        return f"<Step {self.label}: {self.status}>"


@dataclass(frozen=True)
class Result:
    """What a derivation was for. A chain a = b = c gives the result a = c."""

    step: Step
    statement: Statement | None
    conditions: tuple[Statement, ...]
    """The hypotheses that it needs, and what must hold for it to be defined."""


@dataclass(frozen=True)
class Eigenproblem:
    """matrix·w = value·metric·w, with wᵀ·metric·w = level."""

    matrix: Term
    metric: Term
    level: Term
    value: Symbol


@dataclass(frozen=True)
class Objective:
    """The loss whose stationary point a derivation looks for."""

    loss: Term
    unknowns: tuple[Term, ...]
    """Symbols, or the general members of families."""
    constraints: tuple[Relation, ...] = ()
    gradient: Mapping[Term, Term] = field(default_factory=dict)
    """Of the loss, proved. Each has the shape of its unknown."""
    hessian: Mapping[tuple[Term, Term], Term] = field(default_factory=dict)
    """Proved blocks (a, b), rows by a, with a not after b. Empty where an unknown is a matrix."""
    nature: Nature = "not settled"
    is_local: bool = False
    """Whether there may be a better optimum elsewhere."""
    seeks_maximum: bool = False
    """Where its nature is not settled: whether a solver looks for a maximum."""
    eigenproblem: Eigenproblem | None = None


class StepError(DerivationsError):
    """A step is false, or something that needs a proof was asked of an unproved derivation."""

    def __init__(self, message: str, step: Step) -> None:
        super().__init__(message)
        self.step = step
