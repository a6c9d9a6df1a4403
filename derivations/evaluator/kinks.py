"""Derivatives at a kink of one part, where the whole may still have one, as x|x| has at 0."""

from __future__ import annotations

from flint import fmpq

from derivations import terms
from derivations.evaluator.matrices import Matrix, each, pairwise
from derivations.evaluator.point import Point, arranged, selected, varied_by
from derivations.evaluator.reals import (
    Real,
    Undefined,
    magnitude,
    nearest_fraction,
    widened,
)
from derivations.evaluator.valuation import Indices
from derivations.terms import Term

_STEP = fmpq(1, 2**90)
_TOLERANCE = fmpq(1, 2**40)
_SIMPLE = 1000


class AcrossKinks(Point):
    """It falls back on difference quotients, which estimate, and so must refute nothing."""

    @staticmethod
    def at(point: Point) -> Point:
        state = point.sizes, point.values, point.work, point.model, point.measure, point.reliance
        return AcrossKinks(*state)

    def _worked_out(self, term: Term, indices: Indices) -> Matrix:
        try:
            return super()._worked_out(term, indices)
        except Undefined:
            if type(term) is not terms.Derivative or self.level:
                raise
            return self._by_quotients(term, indices)

    def _by_quotients(self, term: terms.Derivative, indices: Indices) -> Matrix:
        if not isinstance(target := varied_by(term), terms.Symbol):
            raise Undefined
        start, here = self.value(target, indices), self.value(term.body, indices)
        rows, columns = selected(self, term.variable, indices)

        def quotient(i: int, j: int, step: fmpq) -> Matrix:
            moved = [list(row) for row in start]
            moved[i][j] += step
            there = self.moved({target: moved}).value(term.body, indices)
            return pairwise(lambda a, b: (a - b) / step, there, here)

        slopes = {
            (i, j): pairwise(_agreed, quotient(i, j, _STEP), quotient(i, j, -_STEP))
            for i in rows
            for j in columns
        }
        places = [[(a, b) for b in range(len(row))] for a, row in enumerate(here)]
        partials = each(lambda at: {key: x[at[0]][at[1]] for key, x in slopes.items()}, places)
        return arranged(term, partials, rows, columns)


def _agreed(right: Real, left: Real) -> Real:
    """A slope that is all but a simple fraction is taken for it, so that 0 is not positive."""
    if not magnitude(right - left) < _TOLERANCE:
        raise Undefined
    simple = nearest_fraction(right, _SIMPLE)
    is_simple = magnitude(right - simple) < _TOLERANCE
    return simple if is_simple else widened(right, magnitude(_TOLERANCE))
