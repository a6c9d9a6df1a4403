"""The equations that a page has stated, and which of them a later step may rest on."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from derivations.checker.reading.steps import PageStep
from derivations.readers.latex.names import names_in
from derivations.readers.latex.scope import NameScope
from derivations.terms import (
    Call,
    DerivationsError,
    Named,
    Relation,
    Statement,
    Symbol,
    Term,
    Unknown,
    substitute,
    subterms,
)

Standing = Literal["model", "equation", "value", "rival"]
"""A model bears on each step that shares a symbol with it, an equation on one that shows its left
side or all its symbols, a value on one that puts it in, and a rival only on one that cites it."""

# These bounds keep the work on a step the same, however long the page.
_KEPT = 40
_MOST_USED = 6
_MOST_INSTANCES = 3


def unknowns_of(*terms: Term) -> set[Symbol | Unknown]:
    return {each for term in terms for each in term.free if isinstance(each, Symbol | Unknown)}


@dataclass(eq=False)
class Stated:
    """What a chain says from end to end, whether or not it is proved."""

    statement: Statement
    step: PageStep
    """The first of the chain."""
    standing: Standing
    declarations: list[object]
    """Of its names, when it was stated."""
    under: set[str]
    """The LaTeX of the hypotheses on its symbols that were in force then."""

    @cached_property
    def unknowns(self) -> set[Symbol | Unknown]:
        return unknowns_of(*self.statement.terms)

    @cached_property
    def subject(self) -> str:
        return self.statement.terms[0].latex()

    def replaces(self, other: Stated) -> bool:
        kinds = [(type(s), getattr(s, "sign", "")) for s in (self.statement, other.statement)]
        is_alike = self.subject == other.subject and kinds[0] == kinds[1]
        return is_alike and bool(unknowns_of(self.statement.terms[0]))


class StatedEquations:
    def __init__(self, scope: NameScope, in_force: Callable[[], list[Statement]]) -> None:
        self._scope, self._in_force = scope, in_force
        self._passing: set[str] = set()
        self._recent: deque[Stated] = deque(maxlen=_KEPT)
        self._labelled: dict[str, list[Stated]] = {}
        self._formulas: deque[tuple[int, Statement]] = deque(maxlen=_KEPT)

    def add(self, statement: Statement, step: PageStep, standing: Standing) -> None:
        """It replaces an earlier one with the same left side, so that cases stay apart."""
        under = self._hypotheses_on(unknowns_of(*statement.terms)) if standing != "model" else set()
        new = Stated(statement, step, standing, self._declarations(step), under)
        if standing in ("value", "rival"):
            self._passing.add(statement.latex())
        for label in step.labels:
            self._labelled.setdefault(label, []).append(new)
        for old in list(filter(new.replaces, self._recent)):
            self._recent.remove(old)
        if standing != "rival":
            self._recent.append(new)

    def note_formula(self, claim: Statement, step: PageStep) -> None:
        """An unproved `s = ...` is no ground, but shows what the page takes s to depend on."""
        left = claim.terms[0]
        if step.head and isinstance(left, Symbol) and left not in claim.terms[-1].free:
            self._formulas.append((step.formula.heading, claim))

    def formulas_at(self, step: PageStep) -> list[Statement]:
        return [each for heading, each in self._formulas if heading == step.formula.heading]

    def rests_on_a_case(self, step: PageStep, used: Iterable[str]) -> bool:
        """Whether it cites a rival, or its proof has used one or a value."""
        cited = (each for label in step.cited for each in self._labelled.get(label, []))
        return any(each.step.case for each in cited) or not self._passing.isdisjoint(used)

    def _hypotheses_on(self, unknowns: set[Symbol | Unknown]) -> set[str]:
        """By their spelling, which stays the same when a symbol turns out to be random."""
        names = {each.name for each in unknowns}
        return {
            each.latex()
            for each in self._in_force()
            if any(own.name in names for own in unknowns_of(*each.terms))
        }

    def drop_values(self) -> None:
        for old in [each for each in self._recent if each.standing == "value"]:
            self._recent.remove(old)

    def _declarations(self, step: PageStep) -> list[object]:
        names = (name for side in step.readable_sides for name in names_in(side))
        meanings = (meaning for name in names for meaning in self._scope.of_base(name.base))
        return [meaning for meaning in meanings if meaning.declared]

    def _is_declared_alike(self, stated: Stated) -> bool:
        now = self._declarations(stated.step)
        return all(each in now for each in stated.declarations)

    def _stands(self, stated: Stated) -> bool:
        """It lapses with a new declaration, and unless it is cited, with a hypothesis."""
        if not self._is_declared_alike(stated):
            return False
        return not stated.under or stated.under <= self._hypotheses_on(stated.unknowns)

    def in_reach(self, step: PageStep) -> list[Stated]:
        """The latest first."""
        heading = step.formula.heading
        return [
            each
            for each in reversed(self._recent)
            if (each.standing == "model" or each.step.formula.heading == heading)
            and each.step.chain is not step.chain
        ]

    def grounds(self, claim: Statement, step: PageStep) -> list[list[Statement]]:
        """The sets of hypotheses to try. There are several where rivals are cited together."""
        cited = [
            each
            for label in step.cited
            for each in self._labelled.get(label, [])
            if each.step.formula is not step.formula and self._is_declared_alike(each)
        ]
        cases = dict.fromkeys(each.step.case for each in cited if each.step.case) or {"": None}
        found = []
        for case in islice(cases, 2):
            chosen = [each for each in cited if each.step.case in ("", case)]
            chosen = _linked(claim, chosen)
            chosen += self._bearing_on(claim, step, chosen)
            if statements := [s for each in chosen for s in _instances(each, claim)]:
                found.append(list(dict.fromkeys(statements)))
        return found

    def _bearing_on(self, claim: Statement, step: PageStep, cited: list[Stated]) -> list[Stated]:
        own, start = unknowns_of(*claim.terms), step.ends[0]
        one_sided = unknowns_of(claim.terms[0]) ^ unknowns_of(claim.terms[-1])
        waiting = [
            each
            for each in self.in_reach(step)
            if not any(other.replaces(each) for other in cited)
            # A chain that works out the same quantity again may be the proof of it.
            and (each.standing != "equation" or each.step.ends[0] != start)
            and (each.standing != "value" or each.unknowns & one_sided)
        ]
        chosen: list[Stated] = []
        for _ in range(2):
            terms = [*claim.terms, *(t for each in (*cited, *chosen) for t in each.statement.terms)]
            shown = {_pattern(part) for part in subterms(*terms) if unknowns_of(part)}
            chosen += [
                each
                for each in waiting
                if each not in chosen
                and (
                    _pattern(each.statement.terms[0]) in shown
                    or (each.unknowns and each.unknowns <= own)
                    or (each.standing == "model" and each.unknowns & own)
                )
            ]
        return list(filter(self._stands, chosen))[: max(_MOST_USED - len(cited), 0)]


def _linked(claim: Statement, cited: Sequence[Stated]) -> list[Stated]:
    """Of a cited display, the equations that share a symbol with the claim come first.

    A definition comes last, since its name holds its value anyway.
    """
    own = unknowns_of(*claim.terms)

    def rank(each: Stated) -> tuple[bool, bool]:
        name, value = each.statement.terms[0], each.statement.terms[-1]
        return isinstance(name, Named) and name.value == value, not each.unknowns & own

    return sorted(cited, key=rank)[:_MOST_USED]


def _pattern(term: Term) -> object:
    """The same for a function at any arguments."""
    if isinstance(term, Call):
        return term.function
    return term.label if isinstance(term, Named) and _is_a_call(term) else term


def _is_a_call(term: Named) -> bool:
    """Unlike Var(X), which is no function of the value of X."""
    return bool(term.parts) and not any(part.random for part in term.parts)


def _arguments(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Call):
        return term.arguments
    return term.parts if isinstance(term, Named) and _is_a_call(term) else ()


def _instances(stated: Stated, claim: Statement) -> Iterator[Statement]:
    """An equation that gives f(x) in terms of x also gives f at the claim's arguments."""
    statement = stated.statement
    yield statement
    if stated.standing != "equation" or not isinstance(statement, Relation):
        return
    left, own = statement.left, _arguments(statement.left)
    variables = [each for each in own if isinstance(each, Symbol) and each in statement.right.free]
    if not variables or statement.sign != "=":
        return
    calls = (t for t in subterms(*claim.terms) if t != left and _pattern(t) == _pattern(left))
    for call in islice(calls, _MOST_INSTANCES):
        pairs = list(zip(own, _arguments(call), strict=False))
        if all(old == new or old in variables for old, new in pairs):
            with suppress(DerivationsError):
                yield Relation(call, "=", substitute(statement.right, dict(pairs)))
