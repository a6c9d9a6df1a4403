"""The derivation that `derive` writes. A proposed step goes in only if it is proved."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, count

from derivations.algebra.monomials import signature
from derivations.algebra.signs import is_evident, plainer, without_positive_factors
from derivations.algebra.tidying import tidy
from derivations.authoring.derivation import Derivation
from derivations.evaluator import precisely
from derivations.printing import plain
from derivations.prover import satisfiable
from derivations.prover.counterexamples import Refuter
from derivations.prover.search import prove
from derivations.record.steps import Step, Wording
from derivations.terms import (
    DerivationsError,
    Named,
    Relation,
    Shape,
    Statement,
    Symbol,
    Term,
    TooLarge,
    conditions,
    free_indices,
    subterms,
)


class Unproved(Exception):
    """A proposal that the rest depends on was not proved."""


class Draft:
    def __init__(self, derivation: Derivation, *given: Term) -> None:
        self.d = derivation
        self._taken = {_letters(part) for part in subterms(*given)}
        self._names: dict[Hashable, Named] = {}
        self.subject = "the loss"
        """What is differentiated. Convexity and bounds are its own, and may not be the loss's."""
        self.caveats: list[str] = []

    @property
    def hypotheses(self) -> list[Statement]:
        return self.d._hypotheses

    def label(self, *words: str | Term) -> str:
        return self.d._label(None, words)

    def heading(self, text: str) -> None:
        self.d._section = text

    @precisely()
    def refutes(self, statement: Statement) -> bool:
        return bool(Refuter(statement, self.hypotheses).quick())

    @precisely()
    def is_likely(self, guess: Statement, *, patient: bool = True) -> bool:
        """Whether it is worth judging. The long search for a proof is the last thing to try."""
        if (guess, *self.d._in_force(guess)) in self.d._proved:
            return True
        refuter = Refuter(guess, self.hypotheses)
        if refuter.quick():
            return False
        is_equation = isinstance(guess, Relation) and guess.sign == "="
        if is_equation or is_evident(guess, self.hypotheses):
            return True
        with suppress(TooLarge):
            if prove(guess, self.hypotheses, patient=False):
                return True
        return patient and not refuter.thorough()

    def proves(self, guess: Statement, *, patient: bool = True) -> bool:
        return self.is_likely(guess, patient=patient) and bool(
            self.d._judge(guess, self.hypotheses)
        )

    def attempt(self, guess: Statement, *wording: str | Term | Statement) -> Step | None:
        step = self.d._judged(guess, wording) if self.is_likely(guess) else None
        return None if step is None or step.failed else self.d._record(step)

    def require(self, statement: Statement, *wording: str | Term | Statement) -> Step:
        if (step := self.attempt(statement, *wording)) is None:
            raise Unproved(plain(statement))
        return step

    def show(self, statement: Statement, wording: Wording) -> Step:
        """A step that others rest on, after assuming what it takes for granted."""
        self.suppose(conditions(statement), "Suppose this, for the next step.")
        step = self.d._judged(statement, wording)
        if step.failed:
            raise Unproved(plain(statement))
        return self.d._record(step)

    def suppose(self, needs: Iterable[Statement], reason: str) -> None:
        """Assume each, unless it follows from what is assumed already."""
        for written in map(plainer, needs):
            if written in self.d._grounds or is_evident(written, self.hypotheses):
                continue
            need = without_positive_factors(written, self.hypotheses)
            if not (is_evident(need, self.hypotheses) or self._established(need)):
                if satisfiable([*self.hypotheses, need]) is False:
                    raise DerivationsError(f"the derivation needs {plain(need)}, which never holds")
                self.d._assume(need, (reason,))
            if need != written:
                self.d._grounds[written] = self.d._grounds.get(need, (need,))

    def _established(self, need: Statement) -> bool:
        """Prove it if that can be done away from the stationary point, where it is still wanted."""
        with self.anywhere():
            if not self.proves(need, patient=False):
                return False
            step = self.d._judged(need, ("This follows, and need not be assumed.",))
        step = self.d._record(replace(step, in_force=self.d._in_force(need)))
        self.d._grounds[need] = self.d._result(step).conditions
        return True

    def limits(self, unknowns: Iterable[Symbol]) -> list[Statement]:
        """The hypotheses that keep the unknowns from going anywhere."""
        moving = set(unknowns)
        return [h for h in self.hypotheses if h.free & moving and h not in self.d._stationary]

    @contextmanager
    def anywhere(self) -> Iterator[None]:
        """A part in which the gradient is not taken to be zero."""
        with self.d.section():
            self.d._hypotheses = [h for h in self.hypotheses if h not in self.d._stationary]
            yield

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """A part that leaves nothing behind if it raises."""
        before = self.d.steps, list(self.hypotheses), dict(self.d._grounds), dict(self._names)
        try:
            yield
        except Exception:
            self.d.steps, self.d._hypotheses, self.d._grounds, self._names = before
            raise

    def fresh(self, wishes: Sequence[str]) -> str:
        """The first of the names that is still free."""
        more = (f"{{{wishes[0]}}}^{{({number})}}" for number in count(2))
        name = next(name for name in chain(wishes, more) if name not in self._taken)
        self._taken.add(name)
        return name

    def symbol(self, wishes: Sequence[str], shape: Shape) -> Symbol:
        return Symbol(self.fresh(wishes), shape)

    def name(self, wishes: Sequence[str], value: Term, *wording: str | Term | Statement) -> Named:
        """Define a name, or find the one that the value already has."""
        if signature(tidy(value)) not in self._names:
            indices = tuple(free_indices(value))
            places = "".join(f"#{k + 1}" for k in range(len(indices)))
            label = self.fresh(wishes) + (f"_{{{places}}}" if indices else "")
            self.adopt(Named(label, value, indices), *wording)
        return self._names[signature(tidy(value))]

    def adopt(self, name: Named, *wording: str | Term | Statement) -> None:
        self._names[signature(tidy(name.value))] = name
        self.d._define(name, wording)

    def function(
        self, wishes: Sequence[str], value: Term, of: Sequence[Term], reason: str
    ) -> Named:
        places = ", ".join(f"#{k + 1}" for k in range(len(of)))
        parts = tuple(of) if len(of) < 10 else ()
        name = Named(self.fresh(wishes) + (f"({places})" if parts else ""), value, parts)
        self.adopt(name, reason)
        return name


def _letters(term: Term) -> str | None:
    return term.label.partition("(")[0] if isinstance(term, Named) else getattr(term, "name", None)
