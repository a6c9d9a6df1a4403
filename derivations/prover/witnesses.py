"""Points at which hypotheses and conditions hold, so that nothing is proved vacuously."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from derivations.evaluator import Point, Truth
from derivations.evaluator.model import Measure
from derivations.prover.points import Finder, PointProblem, Style, Sweep, connected
from derivations.prover.points.problem import size_names_in, symbols_in
from derivations.prover.points.sizes import Sizes, smallest_first, typical_first
from derivations.terms import SCALAR, Integral, Scoped, Statement, Variable

BUDGET = 3_000_000

_FIRST_BUDGET = 100_000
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


def witnesses(finder: Finder, problem: PointProblem, fixed: Sizes) -> Iterator[Point]:
    """The more typical ones first, unless they prove too costly. Sets the finder's budget."""
    repeats = 4 if set(problem.size_names) <= set(fixed) else 1
    is_costly = problem.has_endless_totals
    is_integrated = is_costly and any(type(x) is Integral for x in problem.written)
    finder.work.left = _FIRST_BUDGET * (3 if is_integrated else 1)
    is_nested = any(type(x) is Integral and x.variable.shape != SCALAR for x in problem.written)
    sizes = (smallest_first if is_costly and is_nested else typical_first)(
        problem, fixed, finder.work
    )
    first = Sweep(4, (Style.TYPICAL,) * repeats, measure=_likeliest(problem))
    yield from finder.points(problem, sizes, first)
    # With laws and integrals, a point that is not found soon is seldom found at all.
    is_plain = problem.symbols == problem.owners and not is_costly
    finder.work.left = BUDGET // (4 if is_integrated else 1 if is_plain else 12)
    for effort in (*(_FIXED_PASSES if problem.needs_a_fixed_rule else ()), *_PASSES):
        is_costly |= finder.ran_out
        sizes = (smallest_first if is_costly else typical_first)(problem, fixed, finder.work)
        yield from finder.points(problem, sizes, effort._replace(styles=effort.styles * repeats))


def typical_points(finder: Finder, problem: PointProblem, rounds: int) -> Iterator[Point]:
    """Those at which little holds by chance. Positive numbers are tried where others fail."""
    for _ in range(rounds if problem.owners else 1):
        for styles in ((Style.TYPICAL,), _PLAIN):
            effort = Sweep(4, styles, use_newton=True, measure=_likeliest(problem))
            points = finder.points(problem, typical_first(problem, {}, finder.work), effort)
            if first := next(points, None):
                yield from chain([first], points)
                break


def _likeliest(problem: PointProblem) -> Measure:
    return Measure.FIXED_RULE if problem.under_improper else Measure.APPROXIMATE


def can_hold(statements: Sequence[Statement], fixed: Sizes, wanted: Truth) -> bool:
    """Whether a witness is found, with some sizes fixed. Unrelated statements are taken apart."""

    def links(statement: Statement) -> list[object]:
        return [*symbols_in(statement), *(x for x in size_names_in(statement) if x not in fixed)]

    for group in connected(statements, links):
        names = {name for statement in group for name in size_names_in(statement)}
        if not _has_witness(group, tuple(x for x in fixed.items() if x[0] in names), wanted):
            return False
    return True


@lru_cache(maxsize=1024)
def _has_witness(
    statements: tuple[Statement, ...], fixed: tuple[tuple[str, int], ...], wanted: Truth
) -> bool:
    finder, problem = Finder(), PointProblem(statements)
    # A sample or an estimate is all that can be had of what ranges over infinitely many.
    is_inexact = any(isinstance(x, Scoped | Variable) for x in problem.written)
    least = Truth.NEARLY if is_inexact or problem.has_endless_totals else wanted

    def is_good(point: Point) -> bool:
        return bool(finder.guarded(lambda: problem.truth(point) >= least))

    return any(map(is_good, witnesses(finder, problem, dict(fixed))))
