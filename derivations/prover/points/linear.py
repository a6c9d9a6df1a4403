"""Meeting goals exactly, by solving for symbols in which they are affine."""

from __future__ import annotations

from random import Random

from flint import fmpq, fmpq_mat

from derivations.evaluator import Point, matrices
from derivations.evaluator.model import Owner
from derivations.prover.points.problem import PointProblem
from derivations.prover.points.system import System, all_gaps, read, unknowns_of, written
from derivations.terms import Relation

_CHOICES_OF_SYMBOLS = 3


def solve_linear(
    problem: PointProblem, point: Point, system: System, broken: Relation, random: Random
) -> Point | None:
    """A point that meets the broken goal, and keeps the other goals of the system."""
    tried: list[set[Owner]] = []
    for _ in range(_CHOICES_OF_SYMBOLS):
        symbols = affine_symbols(problem, system, broken, random)
        if set(problem.inputs(broken)).isdisjoint(symbols) or set(symbols) in tried:
            continue
        tried.append(set(symbols))
        goals = {
            goal: rows for goal, rows in system.goals.items() if tried[-1] & {*problem.inputs(goal)}
        }
        if solved := _solve(problem, point, System(goals, system.margin), symbols, random):
            return solved
    return None


def affine_symbols(
    problem: PointProblem, system: System, broken: Relation, random: Random
) -> list[Owner]:
    """As many as leave every goal affine, starting with those of the broken one."""
    candidates = list(dict.fromkeys(x for goal in system.goals for x in problem.inputs(goal)))
    random.shuffle(candidates)
    chosen: list[Owner] = []
    at_fault = problem.inputs(broken)
    for symbol in sorted(candidates, key=lambda symbol: symbol not in at_fault):
        together = frozenset([*chosen, symbol])
        if all(problem.is_affine(goal, together) for goal in system.goals):
            chosen.append(symbol)
    return chosen


def _solve(
    problem: PointProblem, point: Point, system: System, symbols: list[Owner], random: Random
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
