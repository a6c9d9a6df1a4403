"""The search itself: draw a point, repair what it breaks, and check the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import inf, prod
from random import Random
from typing import NamedTuple, TypeVar

from flint import fmpq

from derivations.evaluator import Point, Truth, Undefined, Work, matrices
from derivations.evaluator.model import Measure
from derivations.evaluator.truth import compare, narrowness
from derivations.prover.points.drawing import draw
from derivations.prover.points.linear import solve_linear
from derivations.prover.points.nonlinear import solve_by_naming, solve_nonlinear
from derivations.prover.points.problem import PointProblem, Style, all_hold
from derivations.prover.points.sizes import Sizes
from derivations.prover.points.system import System, all_gaps
from derivations.terms import Relation, Symbol, TooLarge
from derivations.terms.sharing import kept

T = TypeVar("T")

_FEW = 4
"""More equations than this are first tried all at once."""
_LEAST_WORK = 200
_MOST_DEAD_ENDS = 2
_LUCKY = (Style.TINY, Style.ODD)
"""The styles in which an equation often holds by chance."""
_MARGINS = (fmpq(1), fmpq(1), fmpq(1, 2), fmpq(1, 10), fmpq(1, 1000))


class Sweep(NamedTuple):
    """One pass of a search: each style at each of the first few sizes."""

    sizes: int
    styles: tuple[Style, ...]
    use_newton: bool = False
    measure: Measure = Measure.APPROXIMATE


class Finder:
    """A seeded search within one budget of work."""

    def __init__(self, budget: int = 0) -> None:
        self.work = Work(budget)
        self.random = Random(0)
        self.ran_out, self.overruns = False, 0
        self._dead_ends: dict[PointProblem, float] = {}
        """How often a repair has ended at an equation that only Newton's method can solve."""
        self.renew(budget)

    def renew(self, budget: int, least_work: int = _LEAST_WORK, overruns: float = inf) -> None:
        """Sweeps end once less work than that is left, or after more overruns than these."""
        self.work.left, self.least_work = budget, least_work
        self._most_overruns = self.overruns + overruns

    def guarded(self, attempt: Callable[[], T]) -> T | None:
        """None where undefined, random or too costly. No attempt uses up the whole budget."""
        reserve = self.work.left // 2
        self.work.left -= reserve
        try:
            return attempt()
        except Undefined:
            return None
        except TooLarge:
            self.ran_out, self.overruns = True, self.overruns + 1
            return None
        finally:
            self.work.left += reserve

    def points(
        self, problem: PointProblem, sizes: Iterator[Sizes], effort: Sweep
    ) -> Iterator[Point]:
        """Points at which the problem's statements hold, at least nearly."""
        if not problem.can_be_met:
            return
        too_large = inf
        for choice in self.guarded(lambda: list(islice(sizes, effort.sizes))) or ():
            bulk = prod(choice.values())
            for style in effort.styles if problem.owners else effort.styles[:1]:
                if bulk >= too_large or self.work.left < self.least_work:
                    break
                if (before := self.overruns) > self._most_overruns:
                    return
                if point := self.attempt(problem, choice, style, effort):
                    yield point
                if self.overruns > before and bulk > 1:
                    too_large = bulk

    def attempt(
        self, problem: PointProblem, sizes: Sizes, style: Style, effort: Sweep
    ) -> Point | None:
        def run() -> Point | None:
            start = draw(problem, sizes, style, self.random, self.work, effort.measure)
            if all_hold(start, problem.samples) < Truth.NEARLY:
                return None
            return self.repaired(problem, start, effort.use_newton)

        is_in_vain = self._dead_ends.get(problem, 0) >= _MOST_DEAD_ENDS
        if is_in_vain and not effort.use_newton and style not in _LUCKY:
            return None
        if (point := self.guarded(run)) and not effort.use_newton and style not in _LUCKY:
            self._dead_ends[problem] = -inf
        return point

    def repaired(self, problem: PointProblem, point: Point, use_newton: bool) -> Point | None:
        """Each round meets one more relation, and keeps the equations that were met before."""
        margin = self.random.choice(_MARGINS)
        if any(getattr(s, "name", None) == "whole" for s in problem.statements):
            margin = fmpq(1)
        relations = list(problem.relations)
        if self.random.random() < 0.5:
            self.random.shuffle(relations)
        # What follows from the values of names may be hard to solve for, and then need not be.
        relations.sort(key=lambda relation: not _gives_a_value(relation))
        equations = [relation for relation in relations if relation.sign == "="]
        tight: dict[Relation, Sequence[int]] = {}
        named: set[Relation] = set()
        at_once = len(equations) > _FEW
        for _ in range(2 * len(relations) + 2):
            faults = _Faults(point)
            broken = next((relation for relation in relations if faults[relation]), None)
            if broken is None:
                return point if problem.truth(point) >= Truth.NEARLY else None
            if broken.sign != "=":
                tight[broken] = sorted({*tight.get(broken, ()), *(faults[broken] or ())})
            met = [other for other in equations if faults[other] == [] or other == broken]
            moved = None
            if all(map(matrices.is_rational, point.values.values())):
                for goals in (equations, met) if at_once else (met,):
                    system = System({**dict.fromkeys(goals), **tight}, margin)
                    if moved := solve_linear(problem, point, system, broken, self.random):
                        break
                    at_once = False
            for other in equations if moved is None and not use_newton else ():
                if faults[other] and other not in named:
                    if moved := solve_by_naming(problem, point, other):
                        named.add(other)
                        break
            if moved is None and use_newton:
                system = System({**dict.fromkeys(equations), **tight}, margin)
                moved = solve_nonlinear(problem, point, system, self.random)
            if moved is None:
                if broken.sign == "=" and not problem.is_affine_in_any(broken):
                    self._dead_ends[problem] = self._dead_ends.get(problem, 0) + 1
                break
            point = moved
        return None


@kept
def _gives_a_value(relation: Relation) -> bool:
    sides = relation.terms, relation.terms[::-1]
    return relation.sign == "=" and any(type(a) is Symbol and a not in b.free for a, b in sides)


class _Faults(dict[Relation, list[int] | None]):
    """Which gaps of each are wrong. None if it is undefined, which another repair may cure."""

    def __init__(self, point: Point) -> None:
        self.point = point

    def __missing__(self, relation: Relation) -> list[int] | None:
        try:
            gaps, narrow = all_gaps(self.point, relation), narrowness(self.point)
        except Undefined:
            self[relation] = None
        else:
            truths = (compare(gap, relation.sign, narrow) for gap in gaps)
            self[relation] = [k for k, found in enumerate(truths) if found < Truth.NEARLY]
        return self[relation]
