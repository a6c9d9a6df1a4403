"""Whether a total that is written out may really be differentiated under its sign.

The kernel lists that as a condition. Of an unknown function it is a hypothesis, but of a formula it
can be false: ∫ t³ exp(−t²x) dx over x > 0 is t, and yet its integrand has the slope 0 at t = 0.
There the mass escapes to an end of the range, so that close to that t the total seems to diverge.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice

from flint import fmpq

from derivations import terms as t
from derivations.evaluator import Point, Undefined, precisely
from derivations.prover.outside import related
from derivations.prover.points import Finder, PointProblem, Style, Sweep
from derivations.prover.points.pointwise import is_of_chance
from derivations.prover.points.sizes import smallest_first
from derivations.terms import Predicate, Statement, Symbol, Term

_BUDGET = 400_000
_MOST_ZEROS = 4
_STEPS = [fmpq(1, 2**bits) for bits in (60, 40, 20)]


def doubtful_exchange(
    claim: Statement,
    conditions: Sequence[Statement],
    used: Sequence[Statement],
    known: Sequence[Statement],
) -> Statement | None:
    for condition in conditions:
        if isinstance(condition, Predicate) and condition.name == "exchange":
            total, variable = condition.terms
            is_formula = variable.shape == t.SCALAR and _shows(total, variable)
            if is_formula and isinstance(variable, Symbol) and not variable.random:
                given = related(claim, [*used, *filter(is_of_chance, known)], known)
                if _escapes_somewhere(total, variable, given):
                    return condition
    return None


def _shows(term: Term, variable: Term) -> bool:
    """Whether the variable stands outside all unknown functions."""
    if term == variable or variable not in term.free or isinstance(term, t.Call | t.Operator):
        return term == variable
    return any(_shows(x, variable) for x in t.children(term))


@lru_cache(maxsize=64)
@precisely()
def _escapes_somewhere(total: Term, variable: Symbol, given: tuple[Statement, ...]) -> bool:
    """That takes a part which vanishes where the rest diverges, so it is tried at such zeros."""
    parts = (x for x in _may_vanish(total) if variable in x.free and x.free <= total.free)
    for part in islice(parts, _MOST_ZEROS):
        finder, aim = Finder(_BUDGET), t.relate(part, "=", 0)
        problem = PointProblem([*given, aim], [t.relate(total, "=", total)], needs=_relations)
        effort = Sweep(1, (Style.TYPICAL, Style.POSITIVE, Style.MILD), use_newton=True)
        points = finder.points(problem, smallest_first(problem, {}, finder.work), effort)
        for point in islice(points, 1):
            if finder.guarded(partial(_escapes, point, total, variable)):
                return True
    return False


def _relations(*statements: Statement) -> list[Statement]:
    """No ball shows that a total converges, and the zero may be irrational."""
    return [x for x in t.conditions(*statements) if getattr(x, "name", "") != "converges"]


def _may_vanish(total: Term) -> Iterator[Term]:
    """Sums first, since they vanish where their symbols do not."""
    written = [x for x in t.subterms(total) if x.shape == t.SCALAR and not x.random]
    yield from (x for x in written if isinstance(x, t.Add))
    yield from (x for x in written if isinstance(x, Symbol))


def _escapes(point: Point, total: Term, variable: Symbol) -> bool:
    """Raises `Undefined` if it diverges at the point itself."""

    def evaluate(step: fmpq) -> None:
        near = point.moved({variable: [[point.scalar(variable) + step]]})
        for indices in near.assignments(t.relate(total, "=", total)):
            near.value(total, indices)

    with suppress(t.TooLarge):
        evaluate(fmpq(0))
    try:
        for step in _STEPS:
            evaluate(step)
    except (Undefined, t.TooLarge):
        return True
    return False
