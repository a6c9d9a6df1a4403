"""Linear algebra over the multiples of equations, grown outwards from the monomials of a goal."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from itertools import count

from flint import fmpq

from derivations.kernel import Part
from derivations.kernel.polynomials import Exponent, Monomial, Poly
from derivations.kernel.premises import Fact
from derivations.prover.search.multiples import Multiples, Pattern, times

Steps = dict[int, fmpq]
"""Multiples of rows, by their number."""
Task = tuple[Exponent, Exponent, int, Monomial, Pattern]
"""A monomial to match with a pattern, after its distance, its weight and its turn."""

# Distances from the goal. Going down to a lighter monomial is nearly free.
_DOWN, _ACROSS, _UP = 1, 8, 4


class Span:
    def __init__(self, multiples: Multiples, equations: Iterable[Fact]) -> None:
        self._multiples = multiples
        self._patterns = [p for fact in equations for p in self._multiples.patterns(fact)]
        self._spend = multiples.algebra.spend
        self._weight = multiples.weight
        self._seen: set[object] = set()
        self._rows: list[tuple[Poly, Part, Steps]] = []
        self._pivots: dict[Monomial, int] = {}
        self._reached: set[Monomial] = set()
        self._queue: list[Task] = []
        self._headroom = 2 + max((pattern.heaviest for pattern in self._patterns), default=0)
        self._ceiling: Exponent = 0
        self._tickets = count()

    def start(self, monomials: Iterable[Monomial], distance: Exponent = 0) -> None:
        """Search from these. Words far longer than they and the equations lead nowhere."""
        monomials = list(monomials)
        heaviest = max(map(self._weight, monomials), default=0)
        self._ceiling = max(self._ceiling, heaviest + self._headroom)
        self._reach(monomials, distance)

    def _reach(self, monomials: Iterable[Monomial], distance: Exponent) -> None:
        for monomial in monomials:
            if monomial not in self._reached and self._weight(monomial) <= self._ceiling:
                self._reached.add(monomial)
                for pattern in self._multiples.fitting(monomial, self._patterns):
                    far = distance + _UP * pattern.rise
                    task = far, self._weight(monomial), next(self._tickets), monomial, pattern
                    heapq.heappush(self._queue, task)

    def descend(self) -> None:
        """Add every row that leads straight down."""
        later: list[Task] = []
        while self.grow(later):
            pass
        self._queue = later

    def grow(self, later: list[Task] | None = None) -> bool:
        """Add the nearest rows. False when none is left. Those that climb can be left for later."""
        while self._queue:
            distance, size, _, monomial, pattern = task = heapq.heappop(self._queue)
            if later is not None and (pattern.rise or distance >= _ACROSS):
                heapq.heappush(later, task)
                continue
            rows = self._multiples.holding(monomial, pattern, self._seen)
            for part, row in rows:
                self._reach([m for m in row if self._weight(m) < size], distance + _DOWN)
                self._reach(row, distance + _ACROSS)
                rest, steps = self.reduce(row)
                if rest:
                    self._pivots[max(rest, key=self._order)] = len(self._rows)
                    self._rows.append((rest, part, steps))
            if rows:
                return True
        return False

    def _order(self, monomial: Monomial) -> tuple[Exponent, Monomial]:
        return self._weight(monomial), monomial

    def reduce(self, poly: Poly, steps: Steps | None = None) -> tuple[Poly, Steps]:
        """What is left of the polynomial, and the rows that were taken from it."""
        rest, steps = dict(poly), dict(steps or {})
        while leading := [monomial for monomial in rest if monomial in self._pivots]:
            pivot = max(leading, key=self._order)
            number = self._pivots[pivot]
            row = self._rows[number][0]
            factor = rest[pivot] / row[pivot]
            steps[number] = steps.get(number, 0) + factor
            self._spend(1 + (len(row) + len(rest)) // 16)
            for monomial, coefficient in row.items():
                if value := rest.pop(monomial, 0) - factor * coefficient:
                    rest[monomial] = value
        return rest, steps

    def parts(self, steps: Steps) -> list[Part]:
        """The same sum of rows, as multiples of the equations."""
        owed, parts = dict(steps), []
        while owed:
            number = max(owed)
            if factor := owed.pop(number):
                _, part, earlier = self._rows[number]
                parts.append(times(part, factor))
                for other, share in earlier.items():
                    owed[other] = owed.get(other, 0) - factor * share
        return parts

    def lightened(self, poly: Poly) -> tuple[Poly, list[Part]]:
        """A lighter form of the polynomial, and the multiples of equations that lead to it."""
        self.start(poly)
        self.descend()
        rest, steps = self.reduce(poly)
        return rest, [times(part, -1) for part in self.parts(steps)]

    def first_spanned(self, goals: Sequence[Poly], rounds: int) -> tuple[int, list[Part]] | None:
        """Which of the goals first turns out to be a sum of rows, and its certificate."""
        states = [self.reduce(goal) for goal in goals]
        for k, goal in enumerate(goals):
            self.start(goal, _UP if k else 0)
        for _ in range(rounds):
            for k, (rest, steps) in enumerate(states):
                if not rest:
                    return k, self.parts(steps)
            if not self.grow():
                break
            states = [self.reduce(*state) for state in states]
        return None
