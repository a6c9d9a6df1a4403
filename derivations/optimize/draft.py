"""The derivation that `derive` writes. A proposed step goes in only if it is proved."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, count

from derivations.algebra.conditions import (
    goes_without_saying,
    is_compared_with_zero,
    plainer,
    without_positive_factors,
)
from derivations.algebra.members import carriers, rows_of
from derivations.algebra.monomials import signature
from derivations.algebra.names import rewritten
from derivations.algebra.tidying import tidy
from derivations.authoring.derivation import BY_SYMMETRY, Derivation
from derivations.evaluator import precisely
from derivations.printing import plain
from derivations.prover import satisfiable
from derivations.prover.counterexamples import Refuter
from derivations.prover.search import prove
from derivations.record.steps import Step, Wording
from derivations.terms import (
    ONE,
    Call,
    DerivationsError,
    Entry,
    Index,
    Named,
    Relation,
    Shape,
    Stack,
    Statement,
    Symbol,
    Term,
    TooLarge,
    conditions,
    free_indices,
    relate,
    substitute,
    subterms,
)

_NAMING = re.compile(r"(?:Name the|Name this|The) ([a-z ]+)\.")


class Unproved(Exception):
    """A proposal that the rest depends on was not proved."""


class Draft:
    def __init__(self, derivation: Derivation, *given: Term) -> None:
        self.d = derivation
        self._taken = {letters for part in subterms(*given) for letters in _letters(part)}
        self._names: dict[Hashable, Named] = {}
        self._rows: dict[Term, Named] = {}
        self.noun = "loss"
        """What the page calls the function that it was given."""
        self.subject = "the loss"
        """What is differentiated. Convexity and bounds are its own, and may not be the loss's."""
        self.region = ""
        """Words for the part of its domain that the loss was narrowed to."""
        self.caveats: list[str] = []

    @property
    def hypotheses(self) -> list[Statement]:
        return self.d._hypotheses

    def label(self, *words: str | Term) -> str:
        return self.d._label(None, words)

    def heading(self, text: str) -> None:
        self.d._section = text

    def set_aside(self, steps: Iterable[Step]) -> None:
        """Keep them under their labels, but off the page."""
        self.d.asides |= {step.label for step in steps}

    def reworded(self, step: Step, *wording: str | Term | Statement) -> Step:
        """The step with another reason. Its label stays."""
        return self._swapped(step, replace(step, wording=wording))

    def tell(self, *sentence: str | Term | Statement, step: Step | None = None) -> None:
        """Give a step, by default the last, the sentence in which it runs on a page."""
        step = step or self.d.steps[-1]
        self._swapped(step, replace(step, in_text=sentence))

    def _swapped(self, old: Step, new: Step) -> Step:
        self.d.steps = tuple(new if step is old else step for step in self.d.steps)
        return new

    def assume(self, statement: Statement, reason: str, before: str, after: str = ".") -> None:
        self.d._assume(statement, (reason,))
        self.tell(before, statement, after)

    def differentiate(self, term: Term, unknown: Term, label: str = "", *, terse: bool) -> Step:
        """In one line, if `terse` or if a symmetry clears up what the others would show."""
        last = self.d.differentiate(term, unknown, label=label or None)
        *before, _ = links = self.d._chain(last)
        is_symmetric = any(link.wording == (BY_SYMMETRY,) for link in links)
        if not before or last.failed or not (terse or is_symmetric):
            return last
        if not (verdict := self.d._judge(last._relation, last.in_force)):
            return last
        self.set_aside(before)
        words = "Differentiate by ", unknown, ", and use the symmetry." if is_symmetric else "."
        whole = replace(last, statement=last.conclusion, continues=False, verdict=verdict)
        return self._swapped(last, replace(whole, wording=words))

    @precisely()
    def refutes(self, statement: Statement) -> bool:
        return bool(Refuter(statement, self.hypotheses).quick())

    @precisely()
    def is_likely(self, guess: Statement, *, patient: bool = True) -> bool:
        """Whether it is worth judging. The long search for a proof is the last thing to try."""
        if (guess, *self.d._in_force(guess)) in self.d._proved:
            return True
        if goes_without_saying(guess, self.hypotheses):
            return True
        refuter = Refuter(guess, self.hypotheses)
        if refuter.quick():
            return False
        if isinstance(guess, Relation) and guess.sign == "=":
            return True
        with suppress(TooLarge):
            if prove(guess, self.hypotheses, patient=False):
                return True
        return patient and not refuter.thorough()

    def proves(self, guess: Statement, *, patient: bool = True) -> bool:
        return self.is_likely(guess, patient=patient) and bool(
            self.d._judge(guess, self.hypotheses)
        )

    def attempt(
        self, guess: Statement, *wording: str | Term | Statement, stem: str = ""
    ) -> Step | None:
        """Its label is made from the stem, or else from the wording."""
        step = self.d._judged(guess, wording) if self.is_likely(guess) else None
        if step is None or step.failed:
            return None
        return self._record(replace(step, label=self.label(stem)) if stem else step)

    def require(self, statement: Statement, *wording: str | Term | Statement) -> Step:
        if (step := self.attempt(statement, *wording)) is None:
            raise Unproved(plain(statement))
        return step

    def show(
        self, statement: Statement, wording: Wording, idle: Collection[Statement] = ()
    ) -> Step:
        """A step that others rest on, after assuming what it takes for granted."""
        self.suppose(conditions(statement), "Suppose this, for the next step.", "Suppose that ")
        self.try_without(statement, idle)
        step = self.d._judged(statement, wording)
        if step.failed:
            raise Unproved(plain(statement))
        return self._record(step, self._idle(statement, idle))

    def try_without(self, statement: Statement, idle: Collection[Statement]) -> None:
        """The search is far quicker without hypotheses that are idle. What it proves is kept."""
        in_force, idle = self.d._in_force(statement), self._idle(statement, idle)
        if idle and (verdict := self.d._judge(statement, [h for h in in_force if h not in idle])):
            self.d._proved[statement, *in_force] = verdict

    def _idle(self, statement: Statement, idle: Collection[Statement]) -> Collection[Statement]:
        if idle and self._many_equations and not conditions(statement):
            # What an earlier step divided by leads the search astray in one that divides nothing.
            return [*idle, *(h for h in self.hypotheses if is_compared_with_zero(h, "!="))]
        return idle

    def _record(self, step: Step, doubtful: Collection[Statement] = ()) -> Step:
        """Of many equations, keep those that it uses: with all, its page is slow to check."""
        if self._many_equations and step.verdict is not None and not step.continues:
            equations = (h for h in step.in_force if isinstance(h, Relation) and h.sign == "=")
            idle = {*equations, *doubtful} - set(step.verdict.hypotheses)
            step = replace(step, in_force=tuple(h for h in step.in_force if h not in idle))
        return self.d._record(step)

    @property
    def _many_equations(self) -> Collection[Statement]:
        """The first-order conditions, if the search for a point that meets them all is slow."""
        has_matrix = any(ONE not in each.terms[0].shape for each in self.d._stationary)
        return self.d._stationary if len(self.d._stationary) + has_matrix > 2 else ()

    def suppose(self, needs: Iterable[Statement], reason: str, *frame: str) -> None:
        """Assume each, unless it follows from what is assumed already."""
        for written in map(plainer, needs):
            if written in self.d._grounds or goes_without_saying(written, self.hypotheses):
                continue
            need = without_positive_factors(written, self.hypotheses)
            if not (goes_without_saying(need, self.hypotheses) or self._established(need)):
                # Each step that uses an equation needs a point that meets it anyway.
                many = self._many_equations
                if satisfiable([*(h for h in self.hypotheses if h not in many), need]) is False:
                    raise DerivationsError(f"the derivation needs {plain(need)}, which never holds")
                self.assume(need, reason, *frame)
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
        self.set_aside([step] if isinstance(need, Relation) else [])
        return True

    def limits(self, unknowns: Iterable[Term]) -> list[Statement]:
        """The hypotheses that keep the unknowns from going anywhere."""
        moving = carriers(unknowns)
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
        asides, taken = self.d.asides, set(self._taken)
        try:
            yield
        except Exception:
            self.d.steps, self.d._hypotheses, self.d._grounds, self._names = before
            self.d.asides, self._taken = asides, taken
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
            self.adopt(name := Named(label, value, indices), *wording)
            if isinstance(wording[0], str) and (noun := _NAMING.fullmatch(wording[0])):
                self.tell("Write ", relate(name, "=", value), f" for the {noun[1]}.")
        return self._names[signature(tidy(value))]

    def adopt(self, name: Named, *wording: str | Term | Statement) -> None:
        self._names[signature(tidy(name.value))] = name
        self.d._define(name, wording)
        if rows := rows_of(name):
            self._rows[rows] = name
            self.set_aside(self.d.steps[-1:])

    def with_rows(self, term: Term) -> Term:
        """Where the author gave columns xᵢ, with those for rows of x, and a capital for all."""

        def rule(part: Term) -> Term | None:
            if isinstance(part, Entry) and (name := self._rows.get(part.matrix)):
                if part.row is None:
                    return None
                column = substitute(name, {name.parts[0]: part.row})
                return column.T if part.column is None else Entry(column, part.column, None)
            if isinstance(part, Symbol) and (name := self._rows.get(part)):
                [index] = free_indices(name)
                letters = [part.name.upper() if part.name.isalpha() else "X", "A"]
                return self.name(letters, Stack(index, name.T), "One row for each sample.")
            return None

        named = rewritten(term, rule) if self._rows else term
        # Tidying writes an entry of a column as one of the matrix again.
        return term if named == term else rewritten(tidy(named), rule)

    def function(
        self,
        wishes: Sequence[str],
        value: Term,
        of: Sequence[Term],
        *wording: str | Term | Statement,
    ) -> Named:
        places = ", ".join(f"#{k + 1}" for k in range(len(of)))
        parts = tuple(of) if len(of) < 10 else ()
        name = Named(self.fresh(wishes) + (f"({places})" if parts else ""), value, parts)
        self.adopt(name, *wording)
        return name


def joined(parts: Sequence[Term | Statement]) -> Wording:
    """a and b and c"""
    return tuple(word for part in parts for word in (" and ", part))[1:]


def _letters(term: Term) -> Iterator[str]:
    """Its name without arguments or indices, and the names of its sizes."""
    named = term.function if isinstance(term, Call) else term
    yield re.split(r"\(|[_^][{(]*#", getattr(named, "label", getattr(named, "name", "")))[0]
    for size in (*term.shape, *([term.last] if isinstance(term, Index) else [])):
        yield from (name for name, _ in size.parts)
