"""Relations as a system of scalar equations in the entries of some symbols."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from derivations.evaluator import Matrix, Point, Real, Undefined
from derivations.evaluator.model import Owner
from derivations.evaluator.reals import ZERO, split
from derivations.evaluator.truth import gaps
from derivations.evaluator.valuation import Place, Slot
from derivations.prover.points.problem import PointProblem, stand_in
from derivations.terms import Relation

Unknown = tuple[Place, ...]
"""Entries that have one value: a single one, or two across the diagonal of a symmetric matrix."""

Goals = Mapping[Relation, Sequence[int] | None]
"""An equation with None, or an inequality with those of its gaps that are to equal the margin."""


def all_gaps(point: Point, relation: Relation) -> list[Real]:
    return [gap for at in point.assignments(relation) for gap in gaps(point, relation, at)]


def unknowns_of(
    problem: PointProblem, point: Point, owners: Sequence[Owner], random: Random
) -> list[Unknown]:
    """In the order in which they would best be changed. Of cells, only those that were needed."""
    found: list[Unknown] = []
    for owner in sorted(owners, key=lambda owner: bool(problem.own[stand_in(owner)])):
        cells: list[Slot] = [cell for cell in point.reliance.cells if cell.owner == owner]
        for slot in [owner] if owner in point.values else cells:
            matrix = point.stored(slot)
            places = [(i, j) for i in range(len(matrix)) for j in range(len(matrix[0]))]
            random.shuffle(places)
            for i, j in places:
                if stand_in(owner) not in problem.symmetric or i == j:
                    found.append(((slot, i, j),))
                elif i < j:
                    found.append(((slot, i, j), (slot, j, i)))
    return found


def read(point: Point, unknowns: Sequence[Unknown]) -> list[Real]:
    return [point.stored(slot)[i][j] for (slot, i, j), *_ in unknowns]


def written(point: Point, unknowns: Sequence[Unknown], numbers: Sequence[Real]) -> Point:
    slots = dict.fromkeys(slot for unknown in unknowns for slot, _, _ in unknown)
    values = {slot: [list(row) for row in point.stored(slot)] for slot in slots}
    for unknown, number in zip(unknowns, numbers, strict=True):
        for slot, i, j in unknown:
            values[slot][i][j] = number
    return point.afresh({**point.values, **values})


@dataclass(frozen=True)
class System:
    goals: Goals
    margin: Real

    def residuals(self, point: Point) -> list[Real]:
        found: list[Real] = []
        for relation, rows in self.goals.items():
            every = all_gaps(point, relation)
            if rows and max(rows) >= len(every):
                raise Undefined  # A limit has moved, and with it the number of gaps.
            found += every if rows is None else [every[row] - self.margin for row in rows]
        return found

    def linearised(self, point: Point, unknowns: Sequence[Unknown]) -> tuple[list[Real], Matrix]:
        """The residuals and their Jacobian."""
        inner = point.varied({place: k for k, unknown in enumerate(unknowns) for place in unknown})
        parts = [split(residual, inner.level) for residual in self.residuals(inner)]
        point.spend(len(parts) * len(unknowns) * (1 + min(len(parts), len(unknowns)) // 16))
        jacobian = [[partials.get(k, ZERO) for k in range(len(unknowns))] for _, partials in parts]
        return [value for value, _ in parts], jacobian
