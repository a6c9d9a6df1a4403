"""A solver against a direct numerical search, which sees only values of the loss."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, islice
from typing import Any, Literal

import numpy as np
from scipy import optimize

from derivations.algebra.members import carriers
from derivations.algebra.names import put
from derivations.codegen.inputs import arrays_in
from derivations.codegen.iterating import landscape, seeks_maximum
from derivations.codegen.runtime.search import LEVEL, Landscape
from derivations.codegen.sampling import SEED, Sample, samples
from derivations.codegen.solver import loaded, written
from derivations.codegen.writing import SolverWriter, sides
from derivations.record.derivation import Record
from derivations.record.steps import Objective
from derivations.terms import Apply, DerivationsError, subterms

AGREEMENT = 1e-7
FLAT_AGREEMENT = 1e-5
ATTEMPTS = 40
SEARCHES = 4
"""The most data sets on which an iteration is run."""

BUDGET = 400_000
"""The most work for one search. Each value of the loss or gradient costs the loss's size."""

_STENCIL = {1: 3 / 4, 2: -3 / 20, 3: 1 / 60}
"""Central differences of the sixth order."""


_QUICK_TESTS = {
    "is_positive_definite": lambda matrix: np.linalg.eigvalsh(matrix).min() > 0,
    "is_invertible": lambda matrix: np.linalg.det(matrix).all(),
}
"""Generated data are well scaled, and the careful tests would be most of the work."""


@dataclass(frozen=True)
class CrossCheck:
    status: Literal["agrees", "disagrees", "not checked"]
    difference: float = float("nan")
    """The largest difference in an unknown, over the largest unknown."""
    detail: str = ""

    def __str__(self) -> str:
        if self.status == "not checked":
            return f"The solver was not cross-checked: {self.detail}."
        if not self.detail:
            return (
                f"On generated data the solver's gradient {self.status} with differences of the "
                f"loss (relative difference {self.difference:.0e}). No optimum was compared."
            )
        return (
            f"On generated data the solver {self.status} with a direct numerical search for "
            f"{self.detail} (relative difference {self.difference:.0e})."
        )


def cross_check(record: Record) -> CrossCheck:
    solving, objective = written(record), record.objective
    if objective is None:
        raise DerivationsError(f"cannot cross-check {record.name}: it has no loss")
    objective = _unconstrained(objective) if objective.eigenproblem else objective
    iterates = not record.solutions and bool(objective.gradient)
    slopes = objective.gradient.values() if iterates else ()
    needed = [objective.loss, *sides(objective.constraints), *slopes]
    searching = SolverWriter(record, solving.wanted, needed)
    moving = carriers(objective.unknowns)
    searching.pending = [c for c in searching.pending if not c.free.isdisjoint(moving)]
    maximize, bare = str(seeks_maximum(objective)), replace(objective, hessian={})
    searching.scope.lines.append(f"return {landscape(searching, bare, maximize, iterates)}")
    meter = _Meter(objective)
    solve = loaded(solving.text(), Landscape=meter.landscape, STARTS=4)
    lay_out = loaded(searching.text(), Landscape=meter.landscape, **_QUICK_TESTS)

    given = [*solving.data, *searching.data, *arrays_in(*sides(record.conditions))]
    symbols = [symbol for symbol in dict.fromkeys(given) if symbol not in solving.unknowns]
    why, searches, land = "", 0, None
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        for sample in islice(samples(symbols, objective, record.conditions), ATTEMPTS):
            try:
                land = lay_out(**_arguments(searching, sample))
                answer = solve(**_arguments(solving, sample))
                if not answer.converged:
                    why = f"on generated data it {answer.message}"
                elif iterates and LEVEL in answer.message:
                    break
                elif (check := _compared(land, answer, objective)) is not None:
                    return check
                else:
                    why = "the direct search found no stationary point"
            except ValueError as error:
                why, land = why or f"found no data that it accepts ({error})", None
                continue
            except _OverBudget:
                why = "the search used up its budget of work"
                break
            if (searches := searches + 1) == SEARCHES:
                break
        with suppress(_OverBudget):
            meter.spent = 0
            if iterates and land is not None and (check := _by_differences(land)):
                return check
    return CrossCheck("not checked", detail=why)


def _unconstrained(objective: Objective) -> Objective:
    """The loss at w scaled onto the constraint, with a penalty that fixes the scale."""
    [w], [constraint], problem = objective.unknowns, objective.constraints, objective.eigenproblem
    assert problem is not None
    ratio = 1 + (constraint.left - constraint.right) / problem.level
    loss = put(objective.loss, {w: w / Apply("sqrt", ratio)})
    penalty = (ratio - 1) ** 2
    return replace(
        objective,
        loss=loss - penalty if seeks_maximum(objective) else loss + penalty,
        constraints=(),
    )


def _by_differences(land: Landscape) -> CrossCheck | None:
    """Where no one optimum can be compared, the gradient that the solver follows still can."""
    random, checks = np.random.default_rng(SEED), []
    for start in islice(land.starts(), SEARCHES):
        point = land.projected(start + random.normal(size=len(start)) / 10)
        # Two step lengths must agree, or the loss has a kink or a pole near by.
        coarse, fine = (_slope(land.value, point, land.basis.T, step) for step in (1e-3, 1e-4))
        if np.isfinite(coarse).all() and abs(coarse - fine).max() < AGREEMENT * abs(fine).max():
            gap = float(abs(land.slope(point) @ land.basis - fine).max() / abs(fine).max())
            checks.append(CrossCheck("agrees" if gap <= AGREEMENT else "disagrees", gap))
    return max(checks, key=lambda check: check.status == "disagrees", default=None)


def _slope(value: Callable[[Any], float], point: Any, axes: Any, step: float) -> Any:
    rises = [
        sum(w * (value(point + k * e) - value(point - k * e)) for k, w in _STENCIL.items())
        for e in step * axes
    ]
    return np.array(rises) / step


class _OverBudget(Exception):
    pass


class _Meter:
    """Landscapes that share one budget. It counts work, not time, so that every run ends alike."""

    def __init__(self, objective: Objective) -> None:
        self.spent, meter = 0, self
        cost = 30 + sum(1 for _ in subterms(objective.loss))

        class MeteredLandscape(Landscape):
            def split(self, point: Any) -> list[Any]:
                meter.spent += cost
                if meter.spent > BUDGET:
                    raise _OverBudget
                return super().split(point)

        self.landscape = MeteredLandscape


def _arguments(writer: SolverWriter, sample: Sample) -> dict[str, Any]:
    sizes, arrays = sample
    data = {name: arrays[symbol] for symbol, name in writer.names.items() if symbol in arrays}
    return data | {name: sizes[size] for size, name in writer.sizes.items()}


def _compared(land: Landscape, answer: Any, objective: Objective) -> CrossCheck | None:
    """None where the search has no answer of its own."""
    point = land.flat(answer[name] for name in land.shapes)
    checks = []
    for goal, start, sign in _searches(land, point, objective):
        if (found := _searched(land, start, sign)) is not None:
            difference = float(abs(found - point).max() / max(abs(found).max(), 1e-3))
            # In a flat valley, as of a fourth power, the search stops short of the better answer.
            gain = sign * (land.value(found) - land.value(point))
            is_better = gain > AGREEMENT * abs(land.value(found))
            if difference <= (FLAT_AGREEMENT if is_better else AGREEMENT):
                return CrossCheck("agrees", difference, goal)
            checks.append(CrossCheck("disagrees", difference, goal))
    return min(checks, key=lambda check: check.difference, default=None)


def _searches(land: Landscape, point: Any, objective: Objective) -> Iterator[tuple[str, Any, int]]:
    """From a start of its own; then, since there may be several optima, from near the answer."""
    goal, other = ("minimum", "maximum")[:: land.sign]
    for start in islice(land.starts(), 1):
        yield f"the {goal} of the loss", start, 1
    near = land.projected(point * np.random.default_rng(SEED).uniform(0.98, 1.02, len(point)))
    yield f"the nearest {goal} of the loss", near, 1
    if objective.nature == "not settled":
        yield f"the nearest {other} of the loss", near, -1
        yield "the nearest stationary point of the loss", near, 0


def _searched(land: Landscape, start: Any, sign: int) -> Any:
    """Downhill for sign 1, uphill for −1; then to where the differenced gradient vanishes."""
    free = land.basis.shape[1]
    if land.value(start) == np.inf:
        return None
    if not free:
        return start

    def value(move: Any) -> float:
        return land.value(start + land.basis @ move)

    def slope(move: Any, step: float) -> Any:
        return _slope(value, move, np.eye(free), step)

    def hessian(move: Any, step: float) -> Any:
        """Rough, since it only steers."""
        steps, matrix = step * np.eye(free), np.zeros((free, free))
        centre, ends = value(move), [value(move + e) + value(move - e) for e in steps]
        for a, b in combinations_with_replacement(range(free), 2):
            both = value(move + steps[a] + steps[b]) + value(move - steps[a] - steps[b])
            matrix[a, b] = matrix[b, a] = both - ends[a] - ends[b] + 2 * centre
        return matrix / (2 * step**2)

    move = np.zeros(free)
    wall = sign * value(move) + 1e3 * (1 + abs(value(move)))
    if sign:
        # A finite wall around the domain keeps the line search working.
        move = optimize.minimize(
            lambda move: sign * height if (height := value(move)) < np.inf else wall,
            move,
            method="BFGS",
            options={"gtol": 1e-4, "maxiter": 200},
        ).x
    # Two step lengths must give the same point, or the search cannot be trusted to these digits.
    ends = []
    size = max(abs(start + land.basis @ move).max(), 1e-2)
    for step in np.array([2e-3, 5e-4, 1e-4, 2e-5]) * min(size, 1):
        if not np.isfinite(slope(move, step)).all():
            continue
        limits = {"xtol": 1e-10, "maxfev": 30 + 5 * free}
        root = optimize.root(slope, move, args=(step,), jac=hessian, options=limits)
        if np.isfinite(root.fun).all() and abs(root.fun).max() <= 1e-7 * (1 + abs(value(root.x))):
            ends.append(start + land.basis @ root.x)
            if len(ends) > 1 and abs(ends[-1] - ends[-2]).max() <= AGREEMENT / 10 * size:
                return ends[-2]
    return None
