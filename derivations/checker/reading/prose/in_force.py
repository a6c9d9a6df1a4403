"""What the prose has put into the scope, until it lapses, and the names that it leaves tied."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from derivations.checker.context import SupposedAt
from derivations.checker.reading.prose.cautions import qualifier
from derivations.checker.reading.prose.remarks import Remark
from derivations.checker.reading.prose.sentences import Reach, Sentence
from derivations.readers.latex.names import Base, Name
from derivations.readers.latex.scope import Meaning, NameScope, Trait
from derivations.terms import LAWS, Predicate, Statement, subterms

_ASSERTING = ("let", "where", "if", "since", "plain")
_MOST_IN_FORCE = 60
"""This keeps the work on a display the same, however long the section."""


@dataclass(eq=False)
class Supposition:
    remark: Remark
    reach: Reach
    hypotheses: list[Statement] = field(default_factory=list)
    meaning: Meaning | None = None
    traits: Sequence[Trait] = ()


class InForce:
    def __init__(self, scope: NameScope, assume: Callable[[Sequence[Statement]], bool]) -> None:
        """`assume` adds hypotheses to the scope, unless they are impossible."""
        self.scope, self._assume = scope, assume
        self.here = 0
        """The number of the block in hand."""
        self.suppositions: list[Supposition] = []
        self.tied: dict[Base, str] = {}

    def holds(self, remark: Remark, reach: Reach) -> bool:
        return remark.clause.mood in _ASSERTING and (reach.last is None or reach.last >= self.here)

    def mentions(self, name: Name) -> bool:
        return any(name in each.remark.names for each in self.suppositions)

    def add(self, supposition: Supposition) -> None:
        self.suppositions.append(supposition)
        if len(self.suppositions) > _MOST_IN_FORCE:
            oldest = self.suppositions[0]
            self.end(lambda each: each is oldest)

    def suppose(self, remark: Remark, reach: Reach, statements: Sequence[Statement]) -> bool:
        ours = {statement for each in self.suppositions for statement in each.hypotheses}
        new = [each for each in statements if each in ours or each not in self.scope.hypotheses]
        if not self._assume(new):
            return False
        self.add(Supposition(remark, reach, new))
        return True

    def tie(self, remark: Remark, why: str = "") -> None:
        names = remark.names
        if remark.is_passing and not why:
            names = {n for n in names if not any(m.declared for m, _ in self.scope.matching(n))}
        why = why or f"is spoken of on line {remark.line}, in a way that is not read"
        self.tied.update(dict.fromkeys((name.base for name in names), why))

    def ties(self) -> dict[Base, str]:
        """A hypothesis passes a tie on, from one of its names to the others."""
        found = dict(self.tied)
        for each in self.suppositions:
            bases = sorted((name.base for name in each.remark.names if each.hypotheses), key=str)
            if source := next((base for base in bases if base in self.tied), None):
                for base in bases:
                    found.setdefault(base, f"is related to `{source}`, which {self.tied[source]}")
        return found

    def premises(self, number_of: Callable[[Sentence], int]) -> dict[str, SupposedAt]:
        """By the spelling of each hypothesis, where it was last supposed."""
        return {
            _spelling(own): _premise(each.remark, own, number_of(each.remark.sentence))
            for each in self.suppositions
            for own in each.hypotheses
            if not each.remark.is_by_nature
        }

    def end(self, has_ended: Callable[[Supposition], bool]) -> None:
        ended = [each for each in self.suppositions if has_ended(each)]
        self.suppositions = [each for each in self.suppositions if each not in ended]
        if lapsed := _spellings(ended):
            self._take_out(lapsed - _spellings(self.suppositions))
        for each in ended:
            if (own := each.meaning) and any(
                own.notes[-1] in now.notes for now in self.scope.of_base(own.name.base)
            ):
                self.scope.forget(own.name)
            for name in each.remark.subjects if each.traits else ():
                kept = [s.traits for s in self.suppositions if name in s.remark.subjects]
                self.scope.undescribe(name, *set(each.traits).difference(*kept))
            if each.hypotheses or each.meaning:
                why = f"is spoken of on line {each.remark.line}, which may not reach this far"
                self.tie(each.remark, why)

    def _take_out(self, spellings: set[str]) -> list[Statement]:
        taken = [each for each in self.scope.hypotheses if _spelling(each) in spellings]
        self.scope.hypotheses = [each for each in self.scope.hypotheses if each not in taken]
        return taken

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """What the author marks as given outranks the prose, and does not lapse with it."""
        taken = self._take_out(_spellings(self.suppositions))
        yield
        restated = {_spelling(each) for each in self.scope.hypotheses}
        for each in self.suppositions:
            each.hypotheses = [own for own in each.hypotheses if _spelling(own) not in restated]
        if not self._assume(taken):
            self.end(lambda each: bool(each.hypotheses))


@lru_cache(maxsize=1024)
def _spelling(hypothesis: Statement) -> str:
    """A symbol that turns out to be random is replaced, so only the spelling stays the same."""
    return hypothesis.latex()


@lru_cache(maxsize=_MOST_IN_FORCE * 4)
def _premise(remark: Remark, hypothesis: Statement, number: int) -> SupposedAt:
    is_a_law = isinstance(hypothesis, Predicate) and hypothesis.name in LAWS
    laws = {hypothesis.name, "gaussian"} if isinstance(hypothesis, Predicate) else set()
    return SupposedAt(
        number,
        frozenset(name.base.text for name in remark.names),
        frozenset([*re.findall(r"[\w'-]+", remark.sentence.text), *laws]),
        qualifier(remark.sentence, is_a_law=is_a_law),
        any(each.random for each in subterms(*hypothesis.terms)),
    )


def _spellings(suppositions: Sequence[Supposition]) -> set[str]:
    return {_spelling(own) for each in suppositions for own in each.hypotheses}
