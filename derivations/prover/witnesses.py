"""Points at which hypotheses and conditions hold, so that nothing is proved vacuously."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from derivations.evaluator import Point, Truth
from derivations.prover.points import Finder, PointProblem, Sweep, connected
from derivations.prover.points.drawing import Style
from derivations.prover.points.problem import size_names_in, symbols_in
from derivations.prover.points.sizes import Sizes, smallest_first, typical_first
from derivations.terms import Statement

BUDGET = 3_000_000

_FIRST_BUDGET = 100_000
_PASSES = (
    Sweep(4, (Style.TYPICAL, Style.ODD, Style.TINY)),
    Sweep(3, (Style.TYPICAL,), use_newton=True),
    Sweep(16, (Style.TYPICAL, Style.TINY, Style.ODD)),
    Sweep(10, (Style.TYPICAL, Style.ODD), use_newton=True),
    Sweep(40, (Style.TINY, Style.ODD, Style.ODD)),
    Sweep(8, (Style.ODD, Style.TINY) * 3, use_newton=True),
)


def witnesses(finder: Finder, problem: PointProblem, fixed: Sizes) -> Iterator[Point]:
    """The more typical ones first, unless they prove too costly. Sets the finder's budget."""
    repeats = 4 if set(problem.size_names) <= set(fixed) else 1
    finder.work.left = _FIRST_BUDGET
    sizes = typical_first(problem, fixed, finder.work)
    yield from finder.points(problem, sizes, Sweep(4, (Style.TYPICAL,) * repeats))
    finder.work.left = BUDGET
    for effort in _PASSES:
        sizes = (smallest_first if finder.ran_out else typical_first)(problem, fixed, finder.work)
        yield from finder.points(problem, sizes, effort._replace(styles=effort.styles * repeats))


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

    def is_good(point: Point) -> bool:
        return bool(finder.guarded(lambda: problem.truth(point) >= wanted))

    return any(map(is_good, witnesses(finder, problem, dict(fixed))))
