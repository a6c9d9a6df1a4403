"""Relations as a system of scalar equations in the entries of some symbols."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from derivations.evaluator import Matrix, Point, Real
from derivations.evaluator.point import Place
from derivations.evaluator.reals import ZERO, split
from derivations.evaluator.truth import gaps
from derivations.prover.points.problem import PointProblem
from derivations.terms import Relation, Symbol

Unknown = tuple[Place, ...]
"""Entries that have one value: a single one, or two across the diagonal of a symmetric matrix."""

Goals = Mapping[Relation, Sequence[int] | None]
"""An equation with None, or an inequality with those of its gaps that are to equal the margin."""


def all_gaps(point: Point, relation: Relation) -> list[Real]:
    return [gap for at in point.assignments(relation) for gap in gaps(point, relation, at)]


def unknowns_of(
    problem: PointProblem, point: Point, symbols: Sequence[Symbol], random: Random
) -> list[Unknown]:
    """In the order in which they would best be changed."""
    found: list[Unknown] = []
    for symbol in sorted(symbols, key=lambda symbol: bool(problem.own[symbol])):
        rows, columns = point.extent(symbol.shape)
        places = [(i, j) for i in range(rows) for j in range(columns)]
        random.shuffle(places)
        for i, j in places:
            if symbol not in problem.symmetric or i == j:
                found.append(((symbol, i, j),))
            elif i < j:
                found.append(((symbol, i, j), (symbol, j, i)))
    return found


def read(point: Point, unknowns: Sequence[Unknown]) -> list[Real]:
    return [point.values[symbol][i][j] for (symbol, i, j), *_ in unknowns]


def written(point: Point, unknowns: Sequence[Unknown], numbers: Sequence[Real]) -> Point:
    values = {symbol: [list(row) for row in matrix] for symbol, matrix in point.values.items()}
    for unknown, number in zip(unknowns, numbers, strict=True):
        for symbol, i, j in unknown:
            values[symbol][i][j] = number
    return Point(point.sizes, values, point.work)


@dataclass(frozen=True)
class System:
    goals: Goals
    margin: Real

    def residuals(self, point: Point) -> list[Real]:
        found: list[Real] = []
        for relation, rows in self.goals.items():
            every = all_gaps(point, relation)
            found += every if rows is None else [every[row] - self.margin for row in rows]
        return found

    def linearised(self, point: Point, unknowns: Sequence[Unknown]) -> tuple[list[Real], Matrix]:
        """The residuals and their Jacobian."""
        inner = point.varied({place: k for k, unknown in enumerate(unknowns) for place in unknown})
        parts = [split(residual, inner.level) for residual in self.residuals(inner)]
        point.spend(len(parts) * len(unknowns) * (1 + min(len(parts), len(unknowns)) // 16))
        jacobian = [[partials.get(k, ZERO) for k in range(len(unknowns))] for _, partials in parts]
        return [value for value, _ in parts], jacobian
