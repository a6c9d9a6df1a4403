"""Meeting goals exactly, by solving for symbols in which they are affine."""

from __future__ import annotations

from random import Random

from flint import fmpq, fmpq_mat

from derivations.evaluator import Point, matrices
from derivations.prover.points.problem import PointProblem, symbols_in
from derivations.prover.points.system import System, all_gaps, read, unknowns_of, written
from derivations.terms import Relation, Symbol
from derivations.terms.degree import is_affine

_CHOICES_OF_SYMBOLS = 3


def solve_linear(
    problem: PointProblem, point: Point, system: System, broken: Relation, random: Random
) -> Point | None:
    """A point that meets the broken goal, and keeps the other goals of the system."""
    tried: list[set[Symbol]] = []
    for _ in range(_CHOICES_OF_SYMBOLS):
        symbols = affine_symbols(system, broken, random)
        if broken.free.isdisjoint(symbols) or set(symbols) in tried:
            continue
        tried.append(set(symbols))
        goals = {goal: rows for goal, rows in system.goals.items() if goal.free & tried[-1]}
        if solved := _solve(problem, point, System(goals, system.margin), symbols, random):
            return solved
    return None


def affine_symbols(system: System, broken: Relation, random: Random) -> list[Symbol]:
    """As many as leave every goal affine, starting with those of the broken one."""
    candidates = list(dict.fromkeys(x for goal in system.goals for x in symbols_in(goal)))
    random.shuffle(candidates)
    chosen: list[Symbol] = []
    for symbol in sorted(candidates, key=lambda symbol: symbol not in broken.free):
        together = frozenset([*chosen, symbol])
        if all(is_affine(goal, together & goal.free) for goal in system.goals):
            chosen.append(symbol)
    return chosen


def _solve(
    problem: PointProblem, point: Point, system: System, symbols: list[Symbol], random: Random
) -> Point | None:
    """The margin is the last unknown, so that it gives way between two close bounds."""
    unknowns = unknowns_of(problem, point, symbols, random)
    residuals, jacobian = system.linearised(point, unknowns)
    by_margin: list[fmpq] = []
    for goal, rows in system.goals.items():
        is_equation = rows is None
        by_margin += [fmpq(0 if is_equation else -1) for _ in rows or all_gaps(point, goal)]
    augmented = [[*row, m, -r] for row, m, r in zip(jacobian, by_margin, residuals, strict=True)]
    if not matrices.is_rational(augmented):
        return None
    reduced, rank = fmpq_mat(augmented).rref()
    numbers = [*read(point, unknowns), system.margin]
    for row in reduced.tolist()[:rank]:
        pivot = next(k for k, x in enumerate(row) if x)
        if pivot == len(numbers):
            return None
        numbers[pivot] += row[-1]
    return written(point, unknowns, numbers[:-1]) if numbers[-1] >= 0 else None
