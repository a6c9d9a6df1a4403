"""Points at which the hypotheses certainly hold and the claim certainly fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from flint import fmpq

from derivations import terms
from derivations.evaluator import Point, Real, Truth, Undefined, Work, matrices, precisely, truth
from derivations.evaluator.model import Measure
from derivations.prover.points import Finder, PointProblem, Style, Sweep, connected
from derivations.prover.points.problem import symbols_in
from derivations.prover.points.sizes import smallest_first, typical_first
from derivations.prover.points.system import Unknown, read, unknowns_of, written
from derivations.prover.search import Budget, prove
from derivations.prover.showing import counterexample_at
from derivations.prover.verdict import Counterexample
from derivations.prover.witnesses import can_hold
from derivations.terms import Property, Relation, Sign, Statement, TooLarge

AT_A_GLANCE = "it can fail"
"""The message of a verdict whose counterexample has been neither simplified nor explained."""

_GLANCE_BUDGET = 18_000
_BLIND_GLANCE = 2_500
"""Where no point has been found for this much work, a glance seldom finds one."""
_QUICK_BUDGET = 300_000
_THOROUGH_BUDGET = 2_000_000
_SHRINKING_BUDGET = 100_000
_ENCLOSING_BUDGET = 200_000
_MAX_ENCLOSURES = 5
_MAX_BLIND_SWEEPS = 3
_MAX_SIMPLIFIED = 200
_OPPOSITE: dict[Sign, Sign] = {"!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_SIMPLEST = [fmpq(x) for x in (0, 1, -1, 2, -2, 3)]


class Refuter:
    """The search for a counterexample to one claim."""

    def __init__(self, claim: Statement, hypotheses: Sequence[Statement]) -> None:
        (_, *related), *others = connected([claim, *hypotheses], symbols_in)
        unrelated = [statement for group in others for statement in group]
        self.claim = claim
        self.problem = PointProblem(
            [*related, *(s for s in unrelated if not symbols_in(s))], [claim]
        )
        self.unrelated = [statement for statement in unrelated if symbols_in(statement)]
        self.saw_hypotheses_hold = False
        self._came_near = self._is_patient = False
        self._blind_sweeps = 0
        self._enclosures_left = _MAX_ENCLOSURES
        self.finder = Finder()

    def glance(self) -> Point | None:
        """For a caller that can do without one: the first of a few points, not simplified."""
        if self.problem.is_overdetermined:
            return None
        # One enclosure is worth its cost where nothing is drawn, and each point tells the same.
        # With none, an estimate could refute nothing.
        is_drawn = any(x.random or isinstance(x, terms.Call) for x in self.problem.written)
        self._enclosures_left = 0 if is_drawn else 1
        points = self._glanced_at(Measure.NONE if is_drawn else Measure.APPROXIMATE)
        found = next(filter(self._is_certain, filter(self._refutes, points)), None)
        self._enclosures_left = _MAX_ENCLOSURES
        self.finder.renew(_THOROUGH_BUDGET)
        return found

    def _glanced_at(self, measure: Measure) -> Iterator[Point]:
        self.finder.renew(_GLANCE_BUDGET, _GLANCE_BUDGET - _BLIND_GLANCE, overruns=0)
        for point in self._likely_points(measure, is_brief=True):
            self.finder.least_work = _GLANCE_BUDGET // 2
            yield point

    def simplest_at_a_glance(self) -> Point | None:
        found = self.glance()
        if found is None or not found.reliance.is_rigorous:
            return found
        self.finder.work.left = _GLANCE_BUDGET // 2
        simpler = self._simplified(found)
        self.finder.work.left = _THOROUGH_BUDGET
        return simpler if simpler.reliance.is_rigorous else found

    def quick(self) -> Point | None:
        self.finder.work.left = _QUICK_BUDGET
        return self._smallest(self._likely_points())

    def thorough(self) -> Point | None:
        self._is_patient = True
        # What is drawn for an unknown function or a law is seldom better for being drawn again.
        is_plain = self.problem.symbols == self.problem.owners
        self.finder.work.left = _THOROUGH_BUDGET // (1 if is_plain else 3)
        if getattr(self.claim, "sign", None) == "=" and self.saw_hypotheses_hold:
            # An equation that has survived typical points seldom fails at others.
            self.finder.work.left //= 6
        found = self._smallest(self._unlikely_points())
        if found is None and self._came_near and self._drop_consequences():
            self.finder.work.left = _THOROUGH_BUDGET
            return self._smallest(self._unlikely_points())
        return found

    def _drop_consequences(self) -> bool:
        """Balls cannot show that redundant equations hold exactly, but the kernel can."""
        given = list(self.problem.given)
        for hypothesis in reversed(self.problem.given):
            if isinstance(hypothesis, Relation) and hypothesis.sign == "=":
                others = [other for other in given if other != hypothesis]
                with suppress(TooLarge):
                    if theorem := prove(hypothesis, others, budget=Budget.short()):
                        given = [*others, *theorem.conditions]
        is_changed = tuple(given) != self.problem.given
        self.problem = PointProblem(given, [self.claim])
        return is_changed

    def _refutes(self, point: Point) -> bool:
        """Certainly, or else by estimates of totals, which `_is_certain` must then bear out."""

        def check() -> bool:
            fails = truth(point, self.claim) == Truth.FALSE
            self.saw_hypotheses_hold = True
            self._came_near |= fails
            if not fails or point.reliance.stand_ins:
                return False
            found, reliance = self.problem.truth(point), point.reliance
            is_likely = found == Truth.NEARLY and reliance.estimates and not reliance.stand_ins
            return found == Truth.TRUE or is_likely

        return bool(self.finder.guarded(check)) and can_hold(
            self.unrelated, point.sizes, Truth.TRUE, self._is_patient
        )

    def _is_certain(self, point: Point) -> bool:
        if point.reliance.is_rigorous:
            return True
        if not self._enclosures_left:
            return False
        self._enclosures_left -= 1
        again = point.afresh(point.values, Measure.RIGOROUS)
        again.work = Work(_ENCLOSING_BUDGET)
        with suppress(Undefined, TooLarge):
            fails = truth(again, self.claim) == Truth.FALSE
            return fails and self.problem.truth(again) == Truth.TRUE
        return False

    def _points(
        self, problem: PointProblem, effort: Sweep, typical: bool = False
    ) -> Iterator[Point]:
        if problem.unmet or any(isinstance(term, terms.Operator) for term in problem.written):
            return iter(())  # No point would be certain to meet the hypotheses.
        order = typical_first if typical else smallest_first
        if problem.has_endless_totals and not self.saw_hypotheses_hold:
            # Each try is dear, and most such searches never find a point at all.
            if self._blind_sweeps >= _MAX_BLIND_SWEEPS:
                return iter(())
            self._blind_sweeps += 1
            effort = effort._replace(sizes=min(effort.sizes, 2))
        return self.finder.points(problem, order(problem, {}, self.finder.work), effort)

    def _likely_points(
        self, measure: Measure = Measure.APPROXIMATE, is_brief: bool = False
    ) -> Iterator[Point]:
        def sweep(sizes: int, *styles: Style, typical: bool = False) -> Iterator[Point]:
            return self._points(self.problem, Sweep(sizes, styles, measure=measure), typical)

        sizes = 3 if is_brief else 4
        yield from sweep(sizes, Style.TYPICAL)
        is_found = False
        for count, styles in ((sizes - 1, [Style.TYPICAL]), (2, [Style.POSITIVE, Style.FRACTIONS])):
            for point in () if is_found else sweep(count, *styles, typical=True):
                is_found = True
                yield point
        # An equation that survives typical points is most likely true, and best left to the prover.
        if not (is_found and isinstance(self.claim, Relation) and self.claim.sign == "="):
            repeats = (1 if self.problem.size_names else 6) if is_found else 2 if is_brief else 6
            yield from sweep(sizes, *(Style.TINY, Style.ODD) * repeats)

    def _steered(self) -> list[PointProblem]:
        """The problem, then the same with the claim's denial to aim at."""
        if (denial := _denial(self.claim)) is None:
            return [self.problem]
        return [self.problem, PointProblem([*self.problem.given, denial], [self.claim])]

    def _unlikely_points(self) -> Iterator[Point]:
        problems = self._steered()
        repeats = 1 if self.problem.size_names else 4
        yield from self._points(self.problem, Sweep(4, (Style.TYPICAL,) * 2), typical=True)
        for effort in (
            Sweep(30, (Style.TYPICAL, Style.TINY) * repeats),
            Sweep(9, (Style.ODD, Style.ODD, Style.TINY, Style.EXTREME) * 2 * repeats),
            Sweep(6, (Style.TYPICAL, Style.ODD, Style.TINY) * repeats, use_newton=True),
        ):
            for problem in problems:
                if problem.relations or not effort.use_newton:
                    yield from self._points(problem, effort)

    def _smallest(self, points: Iterator[Point]) -> Point | None:
        hopeful = takewhile(lambda _: self._enclosures_left, points)
        found = next(filter(self._is_certain, filter(self._refutes, hopeful)), None)
        if found is None:
            return None
        smaller, self._enclosures_left = self._shrunk(found), 1
        return smaller if self._is_certain(smaller) else found

    def _shrunk(self, found: Point) -> Point:
        budget = _SHRINKING_BUDGET // (1 if found.reliance.estimates else 4)
        self.finder.work.left = budget
        found = self._at_smaller_sizes(found, self.problem, Sweep(12, (Style.TINY, Style.TYPICAL)))
        for problem in self._steered() if max(found.sizes.values(), default=0) > 2 else ():
            self.finder.work.left = budget
            effort = Sweep(4, (Style.TYPICAL, Style.TINY) * 2, use_newton=True)
            smaller = self._at_smaller_sizes(found, problem, effort)
            found = smaller if all(map(matrices.is_rational, smaller.values.values())) else found
        self.finder.work.left = budget
        found = self._simplified(found)
        if any(map(_is_awkward, _numbers(found))) or _unevenness(found):
            is_exact = all(map(matrices.is_rational, found.values.values()))
            effort = Sweep(1, (Style.TINY, Style.TINY, Style.ODD) * 5, use_newton=not is_exact)
            again = self.finder.points(self.problem, iter([found.sizes]), effort)
            others = filter(self._refutes, again)
            found = self._simplified(min([found, *others], key=_complexity))
        self.finder.work.left = _THOROUGH_BUDGET
        return found

    def _at_smaller_sizes(self, found: Point, problem: PointProblem, effort: Sweep) -> Point:
        total = sum(found.sizes.values())
        every = smallest_first(self.problem, {}, self.finder.work)
        smaller = (
            sizes
            for sizes in takewhile(lambda sizes: sum(sizes.values()) < total, every)
            if all(length <= found.sizes[name] for name, length in sizes.items())
        )
        return next(filter(self._refutes, self.finder.points(problem, smaller, effort)), found)

    def _simplified(self, point: Point) -> Point:
        """Each entry in turn becomes the simplest number that still refutes the claim."""
        if len(_numbers(point)) > _MAX_SIMPLIFIED:
            return point
        owners = [x for x in self.problem.owners if isinstance(x, terms.Symbol | terms.Unknown)]
        unknowns = unknowns_of(self.problem, point, owners, self.finder.random)
        # From the end, so that a polynomial loses its highest terms first.
        unknowns.sort(key=lambda unknown: unknown[0][0] not in point.values)
        listed = sum(unknown[0][0] in point.values for unknown in unknowns)
        unknowns[listed:] = reversed(unknowns[listed:])
        for unknown in sorted(unknowns, key=lambda unknown: unknown[0][1:], reverse=True):
            for number in _SIMPLEST:
                if _weight(number) >= _weight(read(point, [unknown])[0]):
                    break
                if simpler := self._changed(point, unknown, number):
                    point = simpler
                    break
        return point

    def _changed(self, point: Point, unknown: Unknown, number: Real) -> Point | None:
        def change() -> Point | None:
            point.spend(len(_numbers(point)))
            return self.finder.repaired(self.problem, written(point, [unknown], [number]), False)

        moved = self.finder.guarded(change)
        if moved is None or not (moved.model.drawn or _complexity(moved) < _complexity(point)):
            return None
        # Which cells a point needs is known only once it has been evaluated.
        return moved if self._refutes(moved) and _complexity(moved) < _complexity(point) else None


@precisely()
def plain_counterexample(
    claim: Statement, hypotheses: Sequence[Statement]
) -> Counterexample | None:
    """One that is fit to show, if it is quickly found."""
    point = Refuter(claim, hypotheses).simplest_at_a_glance()
    return counterexample_at(point, claim) if point else None


def _denial(claim: Statement) -> Statement | None:
    """A statement to steer by, where a claim may fail only in a small region."""
    if isinstance(claim, terms.Predicate):
        return None
    if isinstance(claim, Property):
        is_regular = claim.quality in ("invertible", "positive definite")
        return terms.relate(terms.Determinant(claim.matrix), "=", 0) if is_regular else None
    return None if claim.sign == "=" else Relation(claim.left, _OPPOSITE[claim.sign], claim.right)


def _numbers(point: Point) -> list[Real]:
    used = {x: value for x, value in point.values.items() if isinstance(x, terms.Symbol)}
    used |= point.reliance.cells  # type: ignore[arg-type]
    return [x for matrix in used.values() for x in matrices.entries(matrix)]


def _is_awkward(number: Real) -> bool:
    return _weight(number) > 10


def _weight(number: Real) -> int:
    if type(number) is not fmpq:
        return 10**9
    return int(2 * abs(number.p) + (number < 0) + 10 * (number.q - 1))


def _complexity(point: Point) -> int:
    return sum(map(_weight, _numbers(point))) + _unevenness(point) + len(point.reliance.cells)


def _unevenness(point: Point) -> int:
    """A fair coin is the easiest law to check."""
    model = point.model
    is_skew = model.skew and any(recipe.law == "moments" for recipe in model.recipes.values())
    odd = (source.weights != (fmpq(1, 2),) * 2 for source in model.sources.values())
    return 10 * (sum(odd) + bool(is_skew))
