"""Writing steps down: each is judged under the hypotheses in force, then recorded."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count

from derivations.algebra.conditions import essential, plainer
from derivations.algebra.members import carriers
from derivations.algebra.monomials import zero
from derivations.authoring.context import Context
from derivations.authoring.outputs import Outputs
from derivations.printing import plain
from derivations.prover import Verdict
from derivations.record.steps import Kind, Result, Step, StepError, Wording
from derivations.terms import (
    DerivationsError,
    Derivative,
    Relation,
    Sign,
    Statement,
    Symbol,
    Term,
)

LABEL_WORDS = 5


class Ledger(Outputs):
    def __init__(self, name: str, title: str, description: str) -> None:
        super().__init__(name, title, description)
        self._context = Context()
        self._section = ""
        self._hypotheses: list[Statement] = []
        self._stationary: set[Statement] = set()
        self._grounds: dict[Statement, tuple[Statement, ...]] = {}
        """Conditions that were proved, each with the hypotheses that stand in its place."""
        self._proved: dict[tuple[Statement, ...], Verdict] = {}
        self._solved: dict[Term, Result] = {}

    @contextmanager
    def section(self, heading: str = "") -> Iterator[None]:
        """A part of the derivation. What is assumed inside it ends with it."""
        outer, in_force = self._section, list(self._hypotheses)
        self._section = heading or outer
        try:
            yield
        finally:
            self._section, self._hypotheses = outer, in_force

    def _in_force(self, conclusion: Statement) -> tuple[Statement, ...]:
        """A derivative is judged away from stationary points, where any formula gives 0 = 0."""
        is_formula = (
            isinstance(conclusion, Relation)
            and isinstance(conclusion.left, Derivative)
            and conclusion.right != zero(conclusion.right.shape)
        )
        hypotheses = dict.fromkeys([*self._context.implied, *self._hypotheses])
        return tuple(h for h in hypotheses if not (is_formula and h in self._stationary))

    def _judge(self, statement: Statement, in_force: Sequence[Statement]) -> Verdict:
        if known := self._proved.get(key := (statement, *in_force)):
            return known
        lemmas = [
            step.verdict.theorem
            for step in self.steps
            if step.verdict is not None
            and step.verdict.theorem is not None
            and set(step.verdict.hypotheses) <= set(in_force)
        ]
        if verdict := self._context.judge(statement, in_force, lemmas):
            self._proved[key] = verdict
        return verdict

    def _judged(self, statement: Statement, wording: Wording, label: str | None = None) -> Step:
        """A claim with its verdict, not yet recorded."""
        follows = self.steps and self.steps[-1].section == self._section
        chained = _chained(self.steps[-1], statement) if follows else None
        conclusion = statement if chained is None else chained
        in_force = self._in_force(conclusion)
        return replace(
            self._step("claim", statement, wording, label),
            verdict=self._judge(statement, in_force),
            continues=chained is not None,
            in_force=in_force,
            conclusion=conclusion,
        )

    def _step(
        self, kind: Kind, statement: Statement | None, wording: Wording, label: str | None
    ) -> Step:
        name = self._label(label, wording or (kind,))
        in_force = tuple(self._hypotheses)
        step = Step(name, kind, statement, wording, self._section, None, False, in_force, statement)
        return replace(step, is_named=label is not None and not label.startswith("define-"))

    def _label(self, label: str | None, wording: Wording) -> str:
        """From the reason, so that it stays the same when other steps come and go."""
        taken = {step.label for step in self.steps}
        if label is None:
            words = (part if isinstance(part, str) else part.latex() for part in wording)
            first_clause = re.split(r"[,:;.] ", " ".join(words))[0]
            stem = "-".join(slug(first_clause).split("-")[:LABEL_WORDS]) or "step"
            labels = chain([stem], (f"{stem}-{number}" for number in count(2)))
            return next(label for label in labels if label not in taken)
        if not label or label != slug(label):
            raise DerivationsError(f"a label has lower-case letters, digits and hyphens: {label!r}")
        if label in taken:
            raise DerivationsError(f"{self.name} already has a step {label!r}")
        return label

    def _record(self, step: Step) -> Step:
        self.steps += (step,)
        if step.statement is not None:
            self._context.learn(*step.statement.terms)
        if step.failed:
            shown = f"\n    {plain(step.statement)}" if step.statement is not None else ""
            what = f"{self.name}, step {len(self.steps)} ({step.label})"
            if step.status != "undecided":
                raise StepError(f"{what}:{shown}\n{step.verdict}", step)
            warnings.warn(f"{what} is undecided:{shown}\n{step.verdict}", stacklevel=3)
        return step

    def _chain(self, step: Step) -> list[Step]:
        """The steps of a = b = c, given the last."""
        links = [step]
        while links[0].continues:
            links.insert(0, self.steps[self.steps.index(links[0]) - 1])
        return links

    def _result(self, step: Step) -> Result:
        verdicts = [link.verdict for link in self._chain(step) if link.verdict is not None]
        if len(verdicts) > 1 and all(verdicts) and solved_for(step.conclusion):
            # What only a middle link needs is no condition of the whole.
            whole = self._judge(step._relation, step.in_force)
            verdicts = [whole] if whole else verdicts
        used = [hypothesis for verdict in verdicts for hypothesis in verdict.hypotheses]
        written = [need for verdict in verdicts for need in verdict.conditions]
        needs = step.in_force if step.kind == "cited" else (*used, *written)
        return Result(step, step.conclusion, self._essential(needs))

    def _essential(self, needs: Iterable[Statement]) -> tuple[Statement, ...]:
        grounds = (self._grounds.get(plainer(need), (need,)) for need in needs)
        return essential(chain.from_iterable(grounds))

    def _note_solution(self, result: Result, unknown: Term | None = None) -> None:
        """The unknown need be given only where it is no symbol on the left of a claim."""
        unknown = unknown or (solved_for(result.statement) if result.step.kind == "claim" else None)
        if unknown is None:
            return
        self._solved[unknown] = result
        self.solutions = _in_order({u: r.step.right for u, r in self._solved.items()})
        needs = [n for r in self._solved.values() for n in (*r.step.in_force, *r.conditions)]
        self.conditions = self._essential(need for need in needs if not self._is_solved(need))

    def _is_solved(self, statement: Statement) -> bool:
        """Whether it is one of the equations that the solutions come from."""
        is_equation = isinstance(statement, Relation) and statement.sign == "="
        return is_equation and not statement.free.isdisjoint(carriers(self._solved))


def slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", re.sub(r"\\(mathrm|left|right)", "", text)).lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))


def solved_for(statement: Statement | None) -> Symbol | None:
    """The unknown, where the statement gives its value."""
    if isinstance(statement, Relation) and statement.sign == "=":
        left = statement.left
        return left if isinstance(left, Symbol) and left not in statement.right.free else None
    return None


def _in_order(values: dict[Term, Term]) -> dict[Term, Term]:
    """Each after those that it needs. Values that need each other solve nothing."""
    ordered: dict[Term, Term] = {}
    for _ in values:
        for unknown, value in values.items():
            if value.free & carriers(values) <= carriers(ordered):
                ordered[unknown] = value
    return ordered if len(ordered) == len(values) else {}


def _chained(before: Step, statement: Statement) -> Relation | None:
    """a = c, where the step before says a = b and the statement b = c."""
    start = before.conclusion
    if not (isinstance(start, Relation) and isinstance(statement, Relation)):
        return None
    if before.kind != "claim" or start.right != statement.left or not statement.left.free:
        return None
    signs: set[Sign] = {start.sign, statement.sign} - {"="}
    if len({sign[0] for sign in signs}) > 1 or start.sign == statement.sign == "!=":
        return None
    return Relation(start.left, min(signs, key=len, default="="), statement.right)
