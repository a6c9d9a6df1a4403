"""Looking for a minimum with SciPy, and finding out whether it is one."""

from __future__ import annotations

import contextlib
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from scipy import linalg, optimize

from derivations.codegen.runtime.checks import Solution, equilibrated, is_close, read_array

TOLERANCE = 1e-9
"""Of Newton's next step, beside the size of each unknown."""

STARTS = 8
"""For a loss that is not known to be convex."""

LEVEL = "which is not unique"
"""No fault: the loss is the same all along some direction, as that of a softmax is."""

EDGE = "the search ran into the edge of the domain"


class Landscape:
    """A loss over one flat vector, which holds all the unknowns. Outside its domain it is ∞."""

    def __init__(
        self,
        shapes: dict[str, tuple[int, ...]],
        loss: Callable[..., Any],
        gradient: Callable[..., Any] | None = None,
        hessian: Callable[..., Any] | None = None,
        domain: Callable[..., Any] = lambda *_: [],
        constraints: Callable[..., Any] = lambda *_: [],
        maximize: bool = False,
    ) -> None:
        self.shapes, self.sign = shapes, -1 if maximize else 1
        self.functions: dict[str, Any] = {"gradient": gradient, "hessian": hessian}
        self._loss, self._domain = loss, domain
        self.ends = np.cumsum([0, *map(math.prod, shapes.values())])
        # The points that keep the linear constraints are origin + basis @ anything.
        self.origin, self.basis = np.zeros(self.ends[-1]), np.eye(self.ends[-1])
        self.rows, self.sides = self.basis[:0], self.origin[:0]
        if len(self.flat(constraints(*self.split(self.origin)))):
            self._constrain(lambda point: self.flat(constraints(*self.split(point))))

    def _constrain(self, gap: Callable[[Any], Any]) -> None:
        """Keep independent rows, such that rows @ point = sides."""
        sides = -gap(self.origin)
        rows = np.full((len(sides), len(self.origin)), np.nan)
        # Beside the longest step that does not overflow, the right side costs no digits.
        for step in 2.0 ** np.arange(1000, -1, -50):
            if not np.isfinite(rows).all():
                found = np.array([gap(step * e) + sides for e in self.basis]).T / step
                rows = np.where(np.isfinite(rows), rows, found)
        if not np.isfinite(rows).all():
            raise ValueError("the constraints overflow on these data: rescale them")
        balanced = equilibrated(rows)[0]
        order = linalg.qr(balanced.T, mode="r", pivoting=True)[1]
        kept = order[: np.linalg.matrix_rank(balanced)]
        self.rows, self.sides = rows[kept], sides[kept]
        units = np.ones(len(self.origin))
        self.origin, self.basis = self.restored(self.origin, units), self.axes(units)
        scale = abs(rows) @ abs(self.origin) + abs(sides)
        noise = 1e-3 * abs(rows).max(axis=1) * abs(self.origin).max()
        if not is_close(rows @ self.origin, sides, 100 * scale + noise).all():
            raise ValueError("the constraints contradict each other")

    def _in_units(self, units: Any) -> tuple[Any, Any]:
        """The rows for unknowns in these units, each of size 1, and what each was divided by."""
        sizes = abs(self.rows * units).max(axis=1)
        return self.rows * units / sizes[:, None], sizes

    def axes(self, units: Any) -> Any:
        """Directions that keep the constraints, each of length 1 in these units."""
        if not len(self.rows):
            return np.diag(units)
        turned = np.linalg.qr(self._in_units(units)[0].T, mode="complete")[0]
        return units[:, None] * turned[:, len(self.rows) :]

    def restored(self, point: Any, units: Any) -> Any:
        """The nearest point, in these units, that keeps the constraints."""
        if not len(self.rows):
            return point
        rows, sizes = self._in_units(units)
        missed = (self.sides - self.rows @ point) / sizes
        return point + units * np.linalg.lstsq(rows, missed, rcond=0)[0]

    @staticmethod
    def flat(parts: Any) -> Any:
        return np.concatenate([[], *map(np.ravel, parts)])

    def split(self, point: Any) -> list[Any]:
        parts = zip(self.ends, self.ends[1:], self.shapes.values(), strict=False)
        return [point[start:stop].reshape(shape)[()] for start, stop, shape in parts]

    def projected(self, point: Any) -> Any:
        return self.origin + self.basis @ (self.basis.T @ (point - self.origin))

    def value(self, point: Any) -> float:
        try:
            parts = self.split(point)
            is_inside = all(map(np.all, self._domain(*parts)))
            value = self.sign * float(self._loss(*parts)) if is_inside else np.inf
        except ValueError:
            return np.inf
        return value if np.isfinite(value) else np.inf

    def slope(self, point: Any) -> Any:
        return self.sign * self.flat(self.functions["gradient"](*self.split(point)))

    def hessian(self, point: Any) -> Any:
        """The Hessian: from its blocks, or else from differences of the gradient."""
        if self.functions["hessian"] is None:
            steps = np.diag(1e-5 * np.maximum(abs(point), 1e-2 * (abs(point).max() or 1)))
            rows = [(self.slope(point + e) - self.slope(point - e)) / (2 * e.sum()) for e in steps]
            return (np.array(rows) + np.array(rows).T) / 2
        matrix = np.zeros((len(point), len(point)))
        for (a, b), block in self.functions["hessian"](*self.split(point)).items():
            down, across = slice(*self.ends[a : a + 2]), slice(*self.ends[b : b + 2])
            matrix[down, across] = np.reshape(block, matrix[down, across].shape)
            matrix[across, down] = matrix[down, across].T
        return self.sign * matrix

    def starts(self, given: Mapping[str, Any] | None = None) -> Iterator[Any]:
        """Points of the domain, the plainest first. Unknowns that are given keep their values."""
        if given is not None and not (isinstance(given, Mapping) and {*given} <= {*self.shapes}):
            raise ValueError(f"start must map some of {', '.join(self.shapes)} to their values")
        fixed = {k: read_array(k, v, len(self.shapes[k])) for k, v in (given or {}).items()}
        for name, value in fixed.items():
            if value.shape != self.shapes[name]:
                raise ValueError(f"the start of {name} must have shape {self.shapes[name]}")
        random = np.random.default_rng(0)
        fills: list[Any] = [np.zeros, np.ones]
        fills += [lambda s: np.zeros(s) + (np.eye(*s[-2:]) if s[1:] else 0.5)]
        for size in [1, 1, 1, *np.logspace(-6, 6, 13)] * 8:
            fills += [lambda s, k=size: k * random.normal(size=s)]
            fills += [lambda s, k=size: k * random.uniform(size=s)]
        for fill in fills[: 1 if len(fixed) == len(self.shapes) else None]:
            point = self.flat([fixed.get(name, fill(s)) for name, s in self.shapes.items()])
            if self.value(point := self.projected(point)) < np.inf:
                yield point


def find_optimum(land: Landscape, start: Mapping[str, Any] | None, is_convex: bool) -> Solution:
    """A loss that is not known to be convex is tried from several starts."""
    tries = range(1 if start else 3 if is_convex else STARTS)
    found = []
    for _, point in zip(tries, land.starts(start), strict=False):
        found.append(_descended(land, point))
        if is_convex and found[-1][1] in ("", LEVEL):
            break
    if not found:
        raise ValueError("found no point where the loss is defined: give one as start={...}")
    point, note = min(found, key=lambda end: (end[1] not in ("", LEVEL), land.value(end[0])))
    fault = "" if note == LEVEL else note
    goal = ("" if is_convex else "local ") + ("minimum" if land.sign > 0 else "maximum")
    message = f"found no {goal}: {fault}" if fault else f"converged to a {goal}"
    message += f", {LEVEL}" * (note == LEVEL)
    if fault:
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return Solution(dict(zip(land.shapes, land.split(point), strict=True)), not fault, message)


def _units(land: Landscape, point: Any) -> Any:
    """How far each unknown must move for the curvature to change the loss by its own size."""
    units = np.sqrt(abs(land.value(point) / np.diag(land.hessian(point))))
    return np.where((units > 0) & np.isfinite(units), units, 1)


def _descended(land: Landscape, point: Any) -> tuple[Any, str]:
    """Where the search ends, and why that is no minimum, if it is none."""
    if not land.basis.size:
        return point, ""
    first_units, fault = _units(land, point), ""
    for _ in range(3):
        if fault == EDGE:
            point = _along_the_edge(land, point, first_units)
        point = _trust_region(land, point, np.minimum(first_units, _units(land, point)))
        point, fault = _polished(land, point, first_units)
        if fault in ("", LEVEL):
            break
        fault = EDGE if _is_at_edge(land, point, first_units) else fault
    return point, fault


def _is_at_edge(land: Landscape, point: Any, units: Any) -> bool:
    moves = 1e-6 * land.axes(units).T
    return any(land.value(point + move) == np.inf for move in (*moves, *-moves))


def _along_the_edge(land: Landscape, start: Any, units: Any) -> Any:
    """Newton's steps jam where they point out of the domain. A simplex slides along its edge."""
    axes = land.axes(units)
    count = axes.shape[1]
    corners = np.vstack([np.zeros(count), np.eye(count)])
    found = optimize.minimize(
        lambda move: land.value(start + axes @ move),
        corners[0],
        method="Nelder-Mead",
        options={"initial_simplex": corners, "maxfev": 500},
    )
    return start + axes @ found.x


def _trust_region(land: Landscape, start: Any, units: Any) -> Any:
    axes, height = land.axes(units), abs(land.value(start)) or 1
    best = [start]

    def finite(function: Callable[[Any], Any], move: Any, shape: Any) -> Any:
        # SciPy also asks for the derivatives at points that it then rejects.
        found = (
            function(start + axes @ move) if land.value(start + axes @ move) < np.inf else np.nan
        )
        return found / height if np.isfinite(found).all() else np.zeros(shape)

    def curved(point: Any) -> Any:
        # A flat direction must not look downhill through the noise of differences.
        matrix = axes.T @ land.hessian(point) @ axes
        return matrix + np.eye(count) * abs(matrix).max() * (0 if is_exact else 1e-8)

    count, is_exact = axes.shape[1], bool(land.functions["hessian"])
    with warnings.catch_warnings(), contextlib.suppress(ValueError, ArithmeticError):
        warnings.simplefilter("ignore")
        optimize.minimize(
            lambda move: land.value(start + axes @ move) / height,
            np.zeros(count),
            jac=lambda move: finite(lambda z: axes.T @ land.slope(z), move, count),
            hess=lambda move: finite(curved, move, (count, count)),
            method="trust-exact",
            callback=lambda move: best.append(start + axes @ move),
            options={"gtol": 1e-10, "maxiter": 200, "max_trust_radius": 1e12},
        )
    return best[-1]


def _is_level(land: Landscape, point: Any, axes: Any, units: Any) -> bool:
    """Whether the loss stays the same for long moves both ways, as it does not on a plateau."""
    mixed = axes @ np.random.default_rng(0).normal(size=axes.shape[1])
    moves = 3 * (1 + np.linalg.norm(point / units)) * np.array([mixed, *axes.T])
    height = land.value(point)
    return all(
        abs(land.value(point + m) - height) <= 1e-10 * abs(height) for m in (*moves, *-moves)
    )


def _polished(land: Landscape, point: Any, first_units: Any) -> tuple[Any, str]:
    """Newton's steps. They go by the gradient, which has twice the digits that the loss shows."""
    flat = "the loss is flat in some direction, so its optimum is at infinity or is not unique"
    for _ in range(60):
        hessian = land.hessian(point)
        if not (np.isfinite(hessian).all() and np.isfinite(land.slope(point)).all()):
            return point, "the derivatives overflow"
        roots = np.sqrt(abs(np.diag(hessian)))
        reach = (np.sqrt(abs(land.value(point))) + abs(point * roots).max()) / roots
        units = abs(point) + np.where((reach > 0) & (reach < first_units), reach, first_units)
        axes = land.axes(units)
        curvatures, turns = np.linalg.eigh(axes.T @ hessian @ axes)
        noise = abs(curvatures).max() * (1e-14 if land.functions["hessian"] else 1e-10)
        if noise < np.finfo(float).tiny and np.any(point) and abs(land.value(point)) < 1e-290:
            return point, "the loss underflows on these data: rescale them"
        axes, is_curved = axes @ turns, curvatures > noise
        level = axes[:, ~is_curved]
        # Beside a proved Hessian, a flat direction comes of dependent data, and is a fault.
        may_be_level = is_curved[-1] and not land.functions["hessian"]
        if not (is_curved[0] or (may_be_level and _is_level(land, point, level, units))):
            return point, "the loss curves the other way here" if curvatures[0] < -noise else flat
        axes, curvatures = axes[:, is_curved], curvatures[is_curved]
        if level.size:
            point = point - level @ np.linalg.lstsq(level, point)[0]
        step = axes @ (axes.T @ land.slope(point) / curvatures)
        if not land.value(point - step) < np.inf:
            return point, EDGE
        is_short = abs(step / units).max() < 1e-4
        if not is_short and land.value(point - step) > land.value(point):
            break
        point = land.restored(point - step, units)
        # At the origin, with a loss of 0, nothing gives the scale beside which a step is short.
        if abs(step / units).max() <= TOLERANCE and not step[reach == 0].any():
            # Far out on a plateau the gradient rounds to zero. Near a minimum it changes.
            rises = [
                axis @ (land.slope(point + 1e-6 * axis) - land.slope(point - 1e-6 * axis)) / 2e-6
                for axis in axes.T[:3]
            ]
            is_level = any(abs(axes.T[:3] @ land.slope(point)) > 1e-7 * np.array(rises))
            is_minimum = all(rises > curvatures[:3] / 2) and not is_level
            return point, LEVEL * bool(level.size) if is_minimum else flat
    return point, "the steps do not shrink, so the optimum may be at infinity"
