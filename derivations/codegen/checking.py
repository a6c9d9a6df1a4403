"""A solver against a direct numerical search, which sees only values of the loss."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Literal

import numpy as np
from scipy import optimize

from derivations.codegen.iterating import landscape, seeks_maximum
from derivations.codegen.runtime.search import Landscape
from derivations.codegen.sampling import Sample, samples
from derivations.codegen.solver import loaded, written
from derivations.codegen.writing import SolverWriter, sides
from derivations.record.derivation import Record
from derivations.record.steps import Objective
from derivations.terms import DerivationsError, Term, free_symbols, subterms

AGREEMENT = 1e-7
FLAT_AGREEMENT = 1e-5
ATTEMPTS = 40
SEARCHES = 4
"""The most data sets on which an iteration is run."""

BUDGET = 400_000
"""The most work for one check. Each value of the loss or gradient costs the loss's size."""

_STENCIL = {1: 3 / 4, 2: -3 / 20, 3: 1 / 60}
"""Central differences of the sixth order."""


@dataclass(frozen=True)
class CrossCheck:
    status: Literal["agrees", "disagrees", "not checked"]
    difference: float = float("nan")
    """The largest difference in an unknown, over the largest unknown."""
    detail: str = ""

    def __str__(self) -> str:
        if self.status == "not checked":
            return f"The solver was not cross-checked: {self.detail}."
        return (
            f"On generated data the solver {self.status} with a direct numerical search for "
            f"{self.detail} (relative difference {self.difference:.0e})."
        )


def cross_check(record: Record, *, loss: Term | None = None, seed: int = 0) -> CrossCheck:
    """A derivation that `derive` did not write needs its loss to be given."""
    solving = written(record)
    objective = record.objective
    if loss is not None:
        unknowns = tuple(unknown for unknown in solving.unknowns if unknown in loss.free)
        objective = replace(objective, loss=loss) if objective else Objective(loss, unknowns)
    if objective is None or not objective.unknowns:
        raise DerivationsError(f"cannot cross-check {record.name}: give a loss in its unknowns")
    searching = SolverWriter(
        record, solving.unknowns, [objective.loss, *sides(objective.constraints)]
    )
    searching.pending = [c for c in searching.pending if not c.free.isdisjoint(objective.unknowns)]
    maximize = str(seeks_maximum(record, objective))
    searching.scope.lines.append(f"return {landscape(searching, objective, maximize, False)}")
    metered = _metered(objective)
    solve, lay_out = (loaded(each.text(), Landscape=metered) for each in (solving, searching))

    given = [*solving.data, *searching.data, *free_symbols(*sides(record.conditions))]
    symbols = [symbol for symbol in dict.fromkeys(given) if symbol not in solving.unknowns]
    why, searches = "", 0
    with warnings.catch_warnings(), np.errstate(all="ignore"), suppress(_OverBudgetError):
        warnings.simplefilter("ignore")
        for sample in islice(samples(symbols, objective, record.conditions, seed), ATTEMPTS):
            try:
                answer = solve(**_arguments(solving, sample))
                land = lay_out(**_arguments(searching, sample))
            except ValueError as error:
                why = why or f"found no data that it accepts ({error})"
                continue
            searches += 1
            if not answer.converged:
                why = f"on generated data it {answer.message}"
            elif (check := _compared(land, answer, objective, seed)) is not None:
                return check
            else:
                why = "the direct search found no stationary point"
            if searches == SEARCHES:
                break
        return CrossCheck("not checked", detail=why)
    return CrossCheck("not checked", detail="the search used up its budget of work")


class _OverBudgetError(Exception):
    pass


def _metered(objective: Objective) -> type[Landscape]:
    """Landscapes that share one budget. It counts work, not time, so that every run ends alike."""
    cost = 30 + sum(1 for _ in subterms(objective.loss))
    spent = count(cost, cost)

    class MeteredLandscape(Landscape):
        def split(self, point: Any) -> list[Any]:
            if next(spent) > BUDGET:
                raise _OverBudgetError
            return super().split(point)

    return MeteredLandscape


def _arguments(writer: SolverWriter, sample: Sample) -> dict[str, Any]:
    sizes, arrays = sample
    data = {name: arrays[symbol] for symbol, name in writer.names.items() if symbol in arrays}
    return data | {name: sizes[size] for size, name in writer.sizes.items()}


def _compared(land: Landscape, answer: Any, objective: Objective, seed: int) -> CrossCheck | None:
    """None where the search has no answer of its own."""
    point = land.flat(answer[name] for name in land.shapes)
    checks = []
    for goal, start, sign in _searches(land, point, objective, seed):
        if (found := _searched(land, start, sign)) is not None:
            difference = float(abs(found - point).max() / max(abs(found).max(), 1e-3))
            # In a flat valley, as of a fourth power, the search stops short of the better answer.
            gain = sign * (land.value(found) - land.value(point))
            is_better = gain > AGREEMENT * abs(land.value(found))
            if difference <= (FLAT_AGREEMENT if is_better else AGREEMENT):
                return CrossCheck("agrees", difference, goal)
            checks.append(CrossCheck("disagrees", difference, goal))
    return min(checks, key=lambda check: check.difference, default=None)


def _searches(
    land: Landscape, point: Any, objective: Objective, seed: int
) -> Iterator[tuple[str, Any, int]]:
    """From a start of its own; then, since there may be several optima, from near the answer."""
    goal, other = ("minimum", "maximum")[:: land.sign]
    for start in islice(land.starts(), 1):
        yield f"the {goal} of the loss", start, 1
    near = land.projected(point * np.random.default_rng(seed).uniform(0.98, 1.02, len(point)))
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
        steps = step * np.eye(free)
        rises = [
            sum(w * (value(move + k * e) - value(move - k * e)) for k, w in _STENCIL.items())
            for e in steps
        ]
        return np.array(rises) / step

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
        root = optimize.root(slope, move, args=(step,), options=limits)
        if np.isfinite(root.fun).all() and abs(root.fun).max() <= 1e-7 * (1 + abs(value(root.x))):
            ends.append(start + land.basis @ root.x)
            if len(ends) > 1 and abs(ends[-1] - ends[-2]).max() <= AGREEMENT / 10 * size:
                return ends[-2]
    return None
