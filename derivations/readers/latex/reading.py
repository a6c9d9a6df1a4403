"""One pass over a formula: what it has bound, guessed and chosen, and the sizes it has found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from derivations.readers.latex.names import Name
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import Run
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    NONE,
    DerivationsError,
    Index,
    Relation,
    ShapeError,
    Size,
    Statement,
    Term,
)

T = TypeVar("T")
Call = tuple[Term, dict[Term, Term], tuple[Term | Run, ...]]
"""A function at its own parameters, what a call puts for them, and the parameters."""
_UNKNOWN = "?"
_MOST_UNKNOWN_SIZES = 200
_MOST_CHOICES = 3


class _SizeFound(Exception):
    """The pass starts again with one unknown size fewer."""


@dataclass
class ReadState:
    scope: NameScope
    other_way: frozenset[str] = frozenset()
    """The ambiguous spots that are to be read the less usual way."""
    solved: dict[str, Size] = field(default_factory=dict)
    indices: dict[str, Term] = field(default_factory=dict)
    free_indices: dict[str, Index] = field(default_factory=dict)
    """Those that nothing binds or declares. Each runs over what it first indexes."""
    parameters: dict[Name, Term] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    """Guesses that a proof survives but a refutation does not, each with what would settle it."""
    guesses: set[Term] = field(default_factory=set)
    """The symbols that were read without a declaration."""
    calls: dict[Term, Call] = field(default_factory=dict)
    depth: int = 0
    choices: list[str] = field(default_factory=list)
    unknowns: dict[str, str | Size] = field(default_factory=dict)
    """For each, what it is if nothing shows it, or else what to write."""

    @property
    def suspects(self) -> set[Term]:
        """The guessed symbols that the prose may well make a function of the others."""
        return {each for each in self.guesses if each.latex() in self.scope.suspects}

    def doubt(self, *advice: str) -> None:
        self.doubts += [each for each in advice if each not in self.doubts]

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

    def unknown_size(self, advice: str, default: Size | None = None) -> Size:
        """A size to be found from where it stands, as that of a bare I."""
        name = f"{_UNKNOWN}{len(self.unknowns)}"
        self.unknowns[name] = default or advice
        if len(self.unknowns) > _MOST_UNKNOWN_SIZES:
            raise Unread(advice)
        return self._resolved(Size.named(name))

    def _resolved(self, size: Size) -> Size:
        result = Size(size.constant)
        for name, times in size.parts:
            known = self.solved.get(name)
            result = result.plus(self._resolved(known) if known else Size.named(name), times)
        return result

    def unify(self, first: Size, second: Size) -> None:
        """Make two sizes agree if an unknown one allows it."""
        gap = first.minus(second)
        for name, times in gap.parts:
            if name.startswith(_UNKNOWN) and abs(times) == 1:
                self.solved[name] = NONE.plus(gap.plus(Size.named(name), -times), -times)
                raise _SizeFound

    def require_sizes(self) -> None:
        unsolved = {name: way for name, way in self.unknowns.items() if name not in self.solved}
        for name, default in unsolved.items():
            if isinstance(default, Size):
                self.unify(Size.named(name), default)
        if unsolved:
            raise Unread(str(next(iter(unsolved.values()))))


def is_unknown(size: Size) -> bool:
    return any(name.startswith(_UNKNOWN) for name, _ in size.parts)


@dataclass(frozen=True)
class Reading(Generic[T]):
    """A value, or the shapes that do not fit."""

    value: T | ShapeError
    doubts: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    guesses: frozenset[Term] = frozenset()

    def require_no_doubt(self) -> None:
        """For a claim that fails: the fault may be in the reading."""
        if self.doubts:
            raise Unread(f"it fails as it is read, but {self.doubts[0]}")


def _ties_sizes(hypothesis: Statement) -> bool:
    return isinstance(hypothesis, Relation) and hypothesis.sign == "=" and not hypothesis.free


def read_once(
    scope: NameScope, read: Callable[[ReadState], T], other_way: frozenset[str] = frozenset()
) -> Reading[T]:
    solved: dict[str, Size] = {}
    while True:
        state = ReadState(scope, other_way, solved)
        value: T | ShapeError
        try:
            value = read(state)
            state.require_sizes()
        except _SizeFound:
            continue
        except ShapeError as error:
            if _UNKNOWN in str(error):
                raise Unread(
                    r"a shape does not fit: give `I`, `\mathbf{1}` and `0` their sizes"
                ) from None
            for index in state.free_indices:
                state.doubt(
                    rf"`{index}` is read as an index: add `let {index} \in \{{1, \dots, n\}}`"
                )
            for tie in filter(_ties_sizes, scope.hypotheses):
                state.doubt(f"shapes take no account of `{tie.latex()}`: use one letter for both")
            value = error
        except Unread:
            raise
        except DerivationsError as error:
            raise Unread(str(error)) from None
        return Reading(value, tuple(state.doubts), tuple(state.choices), frozenset(state.guesses))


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
