"""A few typical points of a claim, at which to try guesses before the kernel is asked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from derivations.evaluator import Point, Truth, truth
from derivations.evaluator.model import Measure
from derivations.prover.points import Finder, PointProblem
from derivations.prover.points.pointwise import at_one_outcome
from derivations.prover.witnesses import typical_points
from derivations.terms import Statement

ENOUGH_POINTS = 3


class Probe:
    """Points are found only when they are needed, since most guesses fail at the first."""

    def __init__(
        self,
        claim: Statement,
        hypotheses: Sequence[Statement],
        finder: Finder,
        measure: Measure | None = None,
    ) -> None:
        self.finder = finder
        self.problem = PointProblem(at_one_outcome(claim, hypotheses), [claim], is_rough=True)
        self.found: list[Point] = []
        self._more = typical_points(finder, self.problem, measure)

    def points(self, count: int = ENOUGH_POINTS) -> Iterator[Point]:
        for number in range(count):
            self.found += islice(self._more, max(number + 1 - len(self.found), 0))
            yield from self.found[number : number + 1]

    def opinion(self, statement: Statement) -> bool | None:
        """False if it fails at a point, and None if it has no clear value at any."""
        return self._opinion(statement, self.points())

    def opinion_by_true_totals(self, statement: Statement) -> bool | None:
        """At the first point alone, since these are dear."""
        return self._opinion(statement, self._with_true_totals)

    @cached_property
    def _with_true_totals(self) -> list[Point]:
        return [point.afresh(point.values, Measure.APPROXIMATE) for point in self.points(1)]

    def _opinion(self, statement: Statement, points: Iterable[Point]) -> bool | None:
        opinion = None
        for point in points:
            found = self.finder.guarded(partial(truth, point, statement))
            if found == Truth.FALSE:
                return False
            if found is not None and found >= Truth.NEARLY:
                opinion = True
        return opinion
