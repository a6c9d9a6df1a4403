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
_COST_OF_CHOOSING = 10


def solve_linear(
    problem: PointProblem, point: Point, system: System, broken: Relation, random: Random
) -> Point | None:
    """A point that meets the broken goal, and keeps the other goals of the system."""
    if not problem.is_affine_in_any(broken):
        return None
    tried: list[set[Owner]] = []
    for _ in range(_CHOICES_OF_SYMBOLS):
        point.spend(_COST_OF_CHOOSING * sum(len(problem.inputs(goal)) for goal in system.goals))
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
    goals_of: dict[Owner, list[Relation]] = {}
    for goal in system.goals:
        for symbol in problem.inputs(goal):
            goals_of.setdefault(symbol, []).append(goal)
    candidates, at_fault = list(goals_of), problem.inputs(broken)
    random.shuffle(candidates)
    chosen: dict[Owner, None] = {}
    for symbol in sorted(candidates, key=lambda symbol: symbol not in at_fault):
        if all(
            problem.is_affine(goal, [x for x in problem.inputs(goal) if x in chosen or x == symbol])
            for goal in goals_of[symbol]
        ):
            chosen[symbol] = None
    return list(chosen)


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
