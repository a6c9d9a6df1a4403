"""Meeting goals by Newton's method, then making the result exact or rigorous."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from flint import arb, arb_mat

from derivations.evaluator import Matrix, Point, Real, Truth, Undefined, matrices
from derivations.evaluator.reals import nearest_fraction, sign
from derivations.prover.points.linear import affine_symbols
from derivations.prover.points.problem import PointProblem, all_hold, stand_in
from derivations.prover.points.system import System, Unknown, read, unknowns_of, written
from derivations.terms import Relation, Scoped, Symbol, subterms

_MAX_STEPS = 40
_SETTLED = 2.0**-170
_RADIUS = 2.0**-130
_NEGLIGIBLE = 2.0**-50
_MAX_DAMPING = 1e4
_PROMISING = 1e-4
_PATIENCE = 8
"""The steps within which the error must halve."""


def solve_by_naming(problem: PointProblem, point: Point, broken: Relation) -> Point | None:
    """A symbol that stands alone on one side takes the value of the other, if need be as a ball."""
    for name, value in (broken.terms, broken.terms[::-1]):
        is_one_value = all(isinstance(x, Symbol) and x in point.values for x in value.free)
        is_one_value &= not any(isinstance(x, Scoped) for x in subterms(value))
        if name in point.values and name not in value.free and is_one_value:
            found = point.afresh({**point.values, name: point.value(value)})
            if not point.reliance.is_rigorous:
                return None
            kept = (other for other in point.solved if name not in problem.inputs(other))
            found.solved = frozenset([broken, *kept])
            return found
    return None


def solve_nonlinear(
    problem: PointProblem, point: Point, system: System, random: Random
) -> Point | None:
    """The fewer symbols move, the simpler the point stays."""
    unmet = [goal for goal in system.goals if all_hold(point, [goal]) != Truth.TRUE]
    every = list(dict.fromkeys(x for goal in system.goals for x in problem.inputs(goal)))
    random.shuffle(every)
    # A symbol drawn from a special family, such as an orthogonal matrix, is best left there.
    plain = [symbol for symbol in every if not problem.own[stand_in(symbol)]]
    affine = affine_symbols(problem, system, unmet[0], random) if unmet else []
    choices = [[symbol for symbol in affine if symbol in plain], plain]
    enough = (c for c in choices if all({*c} & {*problem.inputs(goal)} for goal in unmet))
    symbols = next((choice for choice in enough if random.random() < 0.7), every)
    return _solve(point, system, unknowns_of(problem, point, symbols, random))


def _solve(point: Point, system: System, unknowns: list[Unknown]) -> Point | None:
    """All unknowns move to a solution. Most are then rounded, and the rest solved for again."""
    near, _ = _descend(point, system, unknowns, _NEGLIGIBLE)
    if not _size(system.residuals(near)) < _PROMISING:
        return None
    if exact := _rounded(near, system, unknowns):
        return exact
    _, columns = _pivots(system.linearised(near, unknowns)[1])
    leading = [unknowns[k] for k in columns]
    rest = [unknown for unknown in unknowns if unknown not in leading]
    for denominator in (1, 4, 100) if leading else ():
        with suppress(Undefined):
            start = written(
                near, rest, [nearest_fraction(x, denominator) for x in read(near, rest)]
            )
            root, is_settled = _descend(start, system, leading, _SETTLED)
            if is_settled:
                return _rounded(root, system, leading) or _enclosed(root, system, leading)
    return None


def _size(numbers: Sequence[Real]) -> arb:
    return sum((arb(x).mid() * arb(x).mid() for x in numbers), arb(0)).mid()


def _descend(
    point: Point, system: System, unknowns: Sequence[Unknown], tolerance: float
) -> tuple[Point, bool]:
    """Levenberg–Marquardt, which copes with too few equations and with redundant ones."""
    damping = 0.001
    residuals, jacobian = system.linearised(point, unknowns)
    errors: list[arb] = []
    for _ in range(_MAX_STEPS):
        errors.append(error := _size(residuals))
        if len(errors) > _PATIENCE and error > errors[-_PATIENCE] / 2:
            break
        if error < tolerance**2 or damping > _MAX_DAMPING or not unknowns:
            break
        slope = arb_mat(jacobian).mid()
        shift = arb_mat(matrices.identity(len(residuals))) * (error * damping + _SETTLED)
        point.spend(100 + len(residuals) ** 3)
        try:
            pull = (slope * slope.transpose() + shift).solve(
                arb_mat([[x] for x in residuals]).mid(), algorithm="approx"
            )
            step = (slope.transpose() * pull).entries()
            moved = [(x - d).mid() for x, d in zip(read(point, unknowns), step, strict=True)]
            trial = written(point, unknowns, moved)
            is_better = _size(system.residuals(trial)) < error * 0.99
        except (Undefined, ZeroDivisionError):
            is_better = False
        if is_better:
            point, damping = trial, damping / 4
            residuals, jacobian = system.linearised(point, unknowns)
        else:
            damping *= 30
    return point, _size(residuals) < tolerance**2


def _rounded(point: Point, system: System, unknowns: Sequence[Unknown]) -> Point | None:
    for denominator in (1, 12, 1000, 10**6):
        with suppress(Undefined):
            numbers = [nearest_fraction(x, denominator) for x in read(point, unknowns)]
            exact = written(point, unknowns, numbers)
            if all_hold(exact, system.goals) == Truth.TRUE:
                return exact
    return None


def _pivots(jacobian: Matrix) -> tuple[list[int], list[int]]:
    """The rows and columns of a largest regular part, preferring early columns."""
    left = {i: [arb(x).mid() for x in row] for i, row in enumerate(jacobian)}
    rows, columns = [], []
    for j in range(len(jacobian[0]) if jacobian else 0):
        best = max(left, key=lambda i: abs(left[i][j]), default=None)
        if best is not None and abs(left[best][j]) > 1e-6:
            pivot = left.pop(best)
            for i, row in left.items():
                left[i] = [
                    (x - row[j] / pivot[j] * y).mid() for x, y in zip(row, pivot, strict=True)
                ]
            rows.append(best)
            columns.append(j)
    return rows, columns


def _enclosed(root: Point, system: System, unknowns: Sequence[Unknown]) -> Point | None:
    """Balls around an approximate root, marked as solved if Krawczyk's test finds a true one."""
    centre = [arb(x).mid() for x in read(root, unknowns)]
    box = written(root, unknowns, [x + arb(0, _RADIUS) for x in centre])
    over_box, jacobian = system.linearised(box, unknowns)
    rows, _ = _pivots(jacobian)
    if len(rows) < len(unknowns):
        return None
    if any(sign(x) != 0 for k, x in enumerate(over_box) if k not in rows):
        return box
    at_centre = system.residuals(written(root, unknowns, centre))
    slope = arb_mat([jacobian[k] for k in rows])
    inverse = slope.mid().inv().mid()
    # K − c = −Y·f(c) + (I − Y·f′(box))·(box − c). If K lies inside the box, so does a root.
    spread = arb_mat([[arb(0, 2 * _RADIUS)]] * len(rows))
    contraction = arb_mat(matrices.identity(len(rows))) - inverse * slope
    offsets = contraction * spread - inverse * arb_mat([[at_centre[k]] for k in rows])
    if all(abs(offset) < _RADIUS / 2 for offset in offsets.entries()):
        box.solved = frozenset(goal for goal, tight in system.goals.items() if tight is None)
    return box
