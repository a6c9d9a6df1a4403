"""Points at which hypotheses and conditions hold, so that nothing is proved vacuously."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle, islice

from derivations.evaluator import Point, Truth
from derivations.evaluator.model import Measure
from derivations.prover.points import Finder, PointProblem, Style, Sweep, connected
from derivations.prover.points.pointwise import has_means
from derivations.prover.points.problem import size_names_in, symbols_in
from derivations.prover.points.sizes import CHEAP_PATTERNS, Sizes, smallest_first, typical_first
from derivations.terms import SCALAR, Integral, Scoped, Statement, Term, Variable

BUDGET = 3_000_000

_FIRST_BUDGET = 100_000
_QUADRATURE_BUDGET = 200_000
_HASTY_BUDGET, _HASTY_PASSES = 120_000, 4
_TYPICAL_SIZES = 4
_MOST_OVERRUNS = _NEWTON_MISSES = 2
_NEWTON_COST = 40
"""How many plain attempts the work left must pay for, if Newton's method is to have a chance."""
_PLAIN = (Style.POSITIVE, Style.FRACTIONS)
_FIXED_PASSES = (
    Sweep(2, (Style.TYPICAL, *_PLAIN), measure=Measure.FIXED_RULE),
    Sweep(2, (Style.TYPICAL, *_PLAIN), use_newton=True, measure=Measure.FIXED_RULE),
)
_PASSES = (
    Sweep(4, (Style.TYPICAL, *_PLAIN, Style.ODD, Style.TINY)),
    Sweep(3, (Style.TYPICAL, *_PLAIN), use_newton=True),
    Sweep(16, (Style.TYPICAL, Style.TINY, Style.ODD)),
    Sweep(10, (Style.TYPICAL, Style.ODD), use_newton=True),
    Sweep(40, (Style.TINY, Style.ODD, Style.ODD)),
    Sweep(8, (Style.ODD, Style.TINY) * 3, use_newton=True),
)


def witnesses(
    finder: Finder, problem: PointProblem, fixed: Sizes, is_patient: bool = True
) -> Iterator[Point]:
    """The more typical ones first, unless they prove too costly. Sets the finder's budget."""
    repeats = 4 if set(problem.size_names) <= set(fixed) else 1
    is_costly = problem.has_endless_totals
    finder.work.left, later_budget = _budgets(problem)
    is_nested = any(type(x) is Integral and x.variable.shape != SCALAR for x in problem.written)
    sizes = (smallest_first if is_costly and is_nested else typical_first)(
        problem, fixed, finder.work
    )
    first = Sweep(4, (Style.TYPICAL,) * repeats, measure=_likeliest(problem))
    if first.measure is Measure.APPROXIMATE and any(map(_is_improper, problem.written)):
        # A peak that is narrow, or far from the origin, takes a quadrature many times as long.
        first = first._replace(styles=(Style.MILD, Style.MILD, *first.styles))
        finder.work.left += _QUADRATURE_BUDGET
    yield from finder.points(problem, sizes, first)
    if problem.is_overdetermined and not is_patient:
        return
    finder.work.left += later_budget if is_patient else min(later_budget, _HASTY_BUDGET)
    passes = _PASSES if is_patient else _PASSES[:_HASTY_PASSES]
    for effort in (*(_FIXED_PASSES if problem.needs_a_fixed_rule else ()), *passes):
        is_costly |= finder.ran_out
        sizes = (smallest_first if is_costly else typical_first)(problem, fixed, finder.work)
        points = finder.points(problem, sizes, effort._replace(styles=effort.styles * repeats))
        # What a fixed rule does not bear out at two points, it does not at more.
        yield from islice(points, 2 if effort in _FIXED_PASSES else None)


def _is_improper(term: Term) -> bool:
    return type(term) is Integral and term.domain.kind == "interval" and len(term.domain.terms) < 2


def _budgets(problem: PointProblem) -> tuple[int, int]:
    """With laws and integrals, a point that is not found soon is seldom found at all."""
    if not problem.has_endless_totals:
        return _FIRST_BUDGET, BUDGET // (3 if problem.symbols == problem.owners else 6)
    if any(type(x) is Integral for x in problem.written):
        return 3 * _FIRST_BUDGET, BUDGET // 4
    if has_means(problem.written):
        return _FIRST_BUDGET, 2 * _FIRST_BUDGET
    return _FIRST_BUDGET // 5, _FIRST_BUDGET // 5


def typical_points(
    finder: Finder, problem: PointProblem, measure: Measure | None = None
) -> Iterator[Point]:
    """Those at which little holds by chance. The way that has found one is tried first again."""
    every = typical_first(problem, {}, finder.work, CHEAP_PATTERNS)
    choices = finder.guarded(lambda: list(islice(every, _TYPICAL_SIZES)))
    if not choices or not problem.can_be_met:
        return
    styles = (Style.TYPICAL, *_PLAIN)
    if problem.is_signed:
        styles = (Style.POSITIVE, Style.TYPICAL, Style.FRACTIONS)
    measure = measure or _likeliest(problem)
    plain, by_newton = (Sweep(1, styles, use_newton, measure) for use_newton in (False, True))
    ways = [(style, plain) for style in styles]
    ways += [(style, by_newton) for style in styles[:2] if problem.relations]
    misses, most_overruns = 0, finder.overruns + _MOST_OVERRUNS
    # The first point is found soon or never.
    least_work = finder.work.left * 2 // 3
    for sizes in cycle(choices) if problem.owners else choices:
        cost = 0
        for way in ways:
            before, work = finder.overruns, finder.work.left
            if work < least_work:
                return
            if way[1].use_newton and cost * _NEWTON_COST > work:
                continue
            point = finder.attempt(problem, sizes, *way)
            cost = cost or work - finder.work.left
            if point or finder.overruns > before:
                break
        others = [other for other in ways if other != way]
        ways = [way, *others] if point else ways if sizes else [*others, way]
        if point:
            least_work = 0
            yield point
        elif (misses := misses + 1) == _TYPICAL_SIZES or finder.overruns >= most_overruns:
            return
        elif misses == _NEWTON_MISSES:
            ways = [way for way in ways if not way[1].use_newton]


def _likeliest(problem: PointProblem) -> Measure:
    return Measure.FIXED_RULE if problem.under_improper else Measure.APPROXIMATE


def can_hold(
    statements: Sequence[Statement], fixed: Sizes, wanted: Truth, is_patient: bool = True
) -> bool:
    """Whether a witness is found, with some sizes fixed. Unrelated statements are taken apart."""

    def links(statement: Statement) -> list[object]:
        return [*symbols_in(statement), *(x for x in size_names_in(statement) if x not in fixed)]

    for group in connected(statements, links):
        names = {name for statement in group for name in size_names_in(statement)}
        if not _has_witness(
            group, tuple(x for x in fixed.items() if x[0] in names), wanted, is_patient
        ):
            return False
    return True


@lru_cache(maxsize=1024)
def _has_witness(
    statements: tuple[Statement, ...],
    fixed: tuple[tuple[str, int], ...],
    wanted: Truth,
    is_patient: bool,
) -> bool:
    finder, problem = Finder(), PointProblem(statements)
    # A sample or an estimate is all that can be had of what ranges over infinitely many.
    is_inexact = any(isinstance(x, Scoped | Variable) for x in problem.written)
    least = Truth.NEARLY if is_inexact or problem.has_endless_totals else wanted

    def is_good(point: Point) -> bool:
        return bool(finder.guarded(lambda: problem.truth(point) >= least))

    return any(map(is_good, witnesses(finder, problem, dict(fixed), is_patient)))
