"""The readings of a formula: each is a value, with what was guessed and chosen on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from derivations.readers.latex.names import Name, Scripts
from derivations.readers.latex.notes import ReaderGuess
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import Run
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.undefined import USUAL_MEANINGS
from derivations.readers.latex.unify import Unifier
from derivations.terms import DerivationsError, Index, Relation, ShapeError, Statement, Term

T = TypeVar("T")
Call = tuple[Term, dict[Term, Term], tuple[Term | Run, ...]]
"""A function at its own parameters, what a call puts for them, and the parameters."""
_MOST_CHOICES = 3


@dataclass
class ReadState:
    """What one pass of the grammar over a formula has bound, guessed and chosen."""

    scope: NameScope
    other_way: frozenset[str] = frozenset()
    """The ambiguous spots that are to be read the less usual way."""
    sizes: Unifier = field(default_factory=Unifier)
    indices: dict[str, Term] = field(default_factory=dict)
    free_indices: dict[str, Index] = field(default_factory=dict)
    """Those that nothing binds or declares. Each runs over what it first indexes."""
    parameters: dict[Name, Term] = field(default_factory=dict)
    notes: list[ReaderGuess] = field(default_factory=list)
    guesses: set[Term] = field(default_factory=set)
    """The symbols that were read without a declaration."""
    calls: dict[Term, Call] = field(default_factory=dict)
    memo: dict[object, Any] = field(default_factory=dict)
    """What one part of the grammar leaves for a later part of the same formula."""
    looked_up: dict[object, tuple[Term, Scripts]] = field(default_factory=dict)
    depth: int = 0
    choices: list[str] = field(default_factory=list)

    @property
    def suspects(self) -> set[Term]:
        """The guessed symbols that the prose may well make a function of the others."""
        return {each for each in self.guesses if each.latex() in self.scope.suspects}

    def is_bound(self, name: Name) -> bool:
        return name in self.parameters or str(name) in self.indices

    def note(self, *guesses: ReaderGuess) -> None:
        for each in guesses:
            if each not in self.notes:
                self.notes.append(each)

    def doubt(self, *advice: str) -> None:
        """The formula may be misread, which a proof survives but a refutation does not."""
        self.note(*(ReaderGuess(each, bars="refutation") for each in advice))

    def leave_open(self, advice: str, *, is_of_values: bool = False) -> None:
        """The page may know more of a term, so that a counterexample alone shows no slip."""
        self.note(ReaderGuess(advice, bars="counterexample", is_of_values=is_of_values))

    def suppose(self, words: str, statement: Statement | None = None) -> None:
        """A proof rests on this, and lists it."""
        self.note(ReaderGuess(words, is_listed=True, statement=statement))

    def note_guessed_commands(self, run: Run) -> None:
        for node in run:
            if command := node.guessed:
                meaning = USUAL_MEANINGS[command].words
                self.suppose(f"`{command}` is {meaning}")
                self.doubt(rf"`{command}` is taken for {meaning}: define it with `\newcommand`")
            elif node.kind == "ACCENT":
                self.note_guessed_commands(node.arguments[0])

    def is_other_way(self, advice: str) -> bool:
        """Note a spot that has two readings, and tell which one this pass takes."""
        if advice not in self.choices:
            self.choices.append(advice)
        return advice in self.other_way

    @contextmanager
    def binding(
        self, indices: Mapping[str, Term], parameters: Mapping[Name, Term] | None = None
    ) -> Iterator[None]:
        before = self.indices, self.parameters
        self.indices = {**self.indices, **indices}
        self.parameters = {**self.parameters, **(parameters or {})}
        try:
            yield
        finally:
            self.indices, self.parameters = before


@dataclass(frozen=True)
class Reading(Generic[T]):
    """A value, or the shapes that do not fit."""

    value: T | ShapeError
    notes: tuple[ReaderGuess, ...] = ()
    choices: tuple[str, ...] = ()
    guesses: frozenset[Term] = frozenset()

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why a counterexample alone shows no slip."""
        return (*self.misreadings, *(n.words for n in self.notes if n.bars == "counterexample"))

    @property
    def misreadings(self) -> tuple[str, ...]:
        """Why not even a repair shows one."""
        return tuple(each.words for each in self.notes if each.bars == "refutation")

    @property
    def listed(self) -> tuple[str, ...]:
        """What a proof lists in words, beside its hypotheses."""
        return tuple(each.words for each in self.notes if each.is_listed and each.statement is None)

    @property
    def implied(self) -> tuple[Statement, ...]:
        """The hypotheses that the notation implies."""
        return tuple(each.statement for each in self.notes if each.statement is not None)


def _ties_sizes(hypothesis: Statement) -> bool:
    return isinstance(hypothesis, Relation) and hypothesis.sign == "=" and not hypothesis.free


def read_once(
    scope: NameScope, read: Callable[[ReadState], T], other_way: frozenset[str] = frozenset()
) -> Reading[T]:
    """One pass, which takes the less usual way at the given ambiguous spots."""
    state = ReadState(scope, other_way)
    value: T | ShapeError
    try:
        value = read(state)
        if isinstance(value, Term):
            value = cast(T, state.sizes.with_defaults(value))
        elif isinstance(value, Statement):
            value = cast(T, value.map(state.sizes.with_defaults))
        state.sizes.require_solved()
    except ShapeError as error:
        state.sizes.require_known_in(error)
        state.notes = [each for each in state.notes if not each.is_of_values]
        names = {each.latex(): scope.origins.get(each) for each in state.guesses}
        if guessed := sorted(
            k for k, own in names.items() if not (own and scope.says(own, "scalar"))
        ):
            state.doubt(f"the shape of `{guessed[0]}` is a guess: declare it with `let`")
        for index in state.free_indices:
            state.doubt(rf"`{index}` is read as an index: add `let {index} \in \{{1, \dots, n\}}`")
        for tie in filter(_ties_sizes, scope.hypotheses):
            state.doubt(f"shapes take no account of `{tie.latex()}`: use one letter for both")
        value = error
    except DerivationsError as error:
        raise Unread(str(error)) from None
    return Reading(value, tuple(state.notes), tuple(state.choices), frozenset(state.guesses))


def read_all(scope: NameScope, read: Callable[[ReadState], T]) -> list[Reading[T]]:
    """Each reading whose shapes fit, the usual one first; or else the usual one alone."""
    usual = read_once(scope, read)
    spots = list(usual.choices)
    found, tried = [usual], [frozenset[str]()]
    for spot in spots:
        if len(spots) > _MOST_CHOICES:
            raise Unread(spots[0])
        for other_way in [each | {spot} for each in tried]:
            tried.append(other_way)
            try:
                other = read_once(scope, read, other_way)
            except Unread:
                continue
            spots += [each for each in other.choices if each not in spots]
            if other.value not in [each.value for each in found]:
                found.append(other)
    return [each for each in found if not isinstance(each.value, ShapeError)] or [usual]


def certain(scope: NameScope, read: Callable[[ReadState], T]) -> T:
    return only(read_all(scope, read))


def only(readings: list[Reading[T]]) -> T:
    """The value, where there is only one way to read it."""
    first, *others = readings
    if others:
        raise Unread(first.choices[0])
    if isinstance(first.value, ShapeError):
        raise first.value
    return first.value
