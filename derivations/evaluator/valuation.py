"""The state of an evaluation: the values in force, the work left, and how far to trust it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from derivations.evaluator.matrices import Matrix
from derivations.evaluator.model import Cell, Measure, Model, Owner
from derivations.evaluator.reals import UNIT, Dual, Real, Undefined
from derivations.terms import SCALAR, Index, Shape, Statement, Term, TooLarge, Unknown

Indices = tuple[tuple[Any, Any], ...]
"""What is in scope, each once: indices with numbers, variables with values, and the outcome."""

Slot = Owner | Cell
Place = tuple[Slot, int, int]
"""An entry of a symbol or of a cell, counted from 0."""

OUTCOME = "the outcome"


class HeldValue:
    """A matrix that can be part of a key."""

    def __init__(self, value: Matrix) -> None:
        self.value = value


class Work:
    """A budget, in units of about one operation on small numbers."""

    def __init__(self, left: int) -> None:
        self.left = left

    def spend(self, amount: int) -> None:
        if amount > self.left:
            raise TooLarge("the expression takes too much work to evaluate")
        self.left -= amount


@dataclass
class Reliance:
    """What the values found so far at a point rest on."""

    cells: dict[Cell, Matrix] = field(default_factory=dict)
    members: dict[Unknown, dict[Hashable, list[Matrix]]] = field(default_factory=dict)
    """The arguments at which each random function was called."""
    enclosing: int = 0
    """How many integrals are being enclosed just now, one inside another."""
    drawing: int = 0
    """How many evaluations are waiting just now to make a draw that is asked for."""
    estimates: bool = False
    """Whether the error of a total was estimated, or a fixed rule stood for its domain."""
    stand_ins: bool = False
    """Whether something was made up for what has a meaning of its own, such as an arg min."""

    @property
    def is_rigorous(self) -> bool:
        return not (self.estimates or self.stand_ins)


class Valuation(ABC):
    solved: frozenset[Statement] = frozenset()
    """Equations shown to hold together somewhere inside the balls of this point."""
    level = 0
    nudges: tuple[tuple[Unknown, list[Matrix], Matrix], ...] = ()
    """What the enclosing derivatives add to members of families."""
    _weight = 1
    """What one operation costs, which grows with the partials that numbers carry."""
    _root: Self | None = None
    _outer: Self | None = None
    _changed: frozenset[Owner] = frozenset()

    def __init__(
        self,
        sizes: Mapping[str, int],
        values: Mapping[Any, Matrix],
        work: Work,
        model: Model | None = None,
        measure: Measure = Measure.APPROXIMATE,
        reliance: Reliance | None = None,
    ) -> None:
        self.sizes, self.values, self.work = sizes, values, work
        self.model, self.measure = model or Model(), measure
        self.reliance = reliance or Reliance()
        self._known: dict[Hashable, Matrix] = {}
        self._known_by_outcome: dict[Hashable, dict[Hashable, Matrix]] = {}
        self._extents: dict[Shape, tuple[int, int]] = {}
        self.outcomes: dict[Hashable, Any] = {}
        """Each outcome is made once, so that what is known of it is shared."""

    @abstractmethod
    def value(self, term: Term, indices: Indices = ()) -> Matrix:
        """Raises `Undefined`, or `TooLarge` when the work runs out."""

    @property
    def root(self) -> Self:
        """The point itself, outside all that terms bind and vary."""
        return self._root or self

    def scalar(self, term: Term, indices: Indices = ()) -> Real:
        return self.value(term, indices)[0][0]

    def spend(self, operations: int) -> None:
        self.work.spend(operations * self._weight)

    def extent(self, shape: Shape) -> tuple[int, int]:
        if shape == SCALAR:
            return 1, 1
        if (found := self._extents.get(shape)) is None:
            found = shape[0].value(self.sizes), shape[1].value(self.sizes)
            if min(found) < 1:
                raise Undefined
            self._extents[shape] = found
        return found

    def span(self, index: Index) -> range:
        span = range(index.first.value(self.sizes), index.last.value(self.sizes) + 1)
        self.spend(max(span.stop - span.start, 0))
        return span

    def cell(self, cell: Cell, shape: Shape | None) -> Matrix:
        if (drawn := self.model.drawn.get(cell)) is None:
            drawn = self.model.drawn[cell] = self.model.draw(cell, shape)
        self.reliance.cells[cell] = found = self.values.get(cell) or drawn
        return found

    def stored(self, slot: Slot) -> Matrix:
        return self.values.get(slot) or self.model.drawn[slot]  # type: ignore[index]

    def afresh(self, values: Mapping[Any, Matrix], measure: Measure | None = None) -> Self:
        """Another point of the same model, at which nothing has been evaluated."""
        other = type(self)(self.sizes, values, self.work, self.model, measure or self.measure)
        other._extents = self._extents
        return other

    def moved(self, values: Mapping[Any, Matrix], also: Iterable[Owner] = ()) -> Self:
        """With other values for some symbols. What does not depend on them is shared."""
        every = {**self.values, **values}
        inner = type(self)(self.sizes, every, self.work, self.model, self.measure, self.reliance)
        inner.level, inner._weight, inner.nudges = self.level, self._weight, self.nudges
        inner._extents, inner.outcomes = self._extents, self.outcomes
        inner._root, inner._outer = self.root, self
        inner._changed = frozenset([*map(owner_of, values), *also])
        return inner

    def deeper(self, values: Mapping[Any, Matrix], also: Iterable[Owner] = ()) -> Self:
        """The same, under one more derivative."""
        inner = self.moved(values, also)
        inner.level += 1
        inner._weight *= 2
        return inner

    def varied(self, keys: Mapping[Place, Hashable]) -> Self:
        """Where values carry their partials by these entries. Entries of one key move together.

        What the model makes out of those values moves with them, unlike under a derivative.
        """
        self.spend(4 * len(keys))
        values = {slot: [list(row) for row in self.stored(slot)] for slot, _, _ in keys}
        for (slot, i, j), key in keys.items():
            values[slot][i][j] = Dual(self.level + 1, values[slot][i][j], {key: UNIT})
        inner = self.deeper(values, self.model.recipes)
        inner._root, inner.outcomes = None, {}
        return inner


def owner_of(slot: Slot) -> Owner:
    return slot.owner if isinstance(slot, Cell) else slot
