"""The search for a failure at points where only ordinary mathematics gives a claim values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import NamedTuple, TypeGuard

from derivations import terms as t
from derivations.evaluator import Point, Truth, precisely, truth
from derivations.evaluator.kinks import AcrossKinks
from derivations.prover.points import Finder, PointProblem, Style, Sweep, connected
from derivations.prover.points.pointwise import is_of_chance, support
from derivations.prover.points.problem import size_names_in, symbols_in
from derivations.prover.points.sizes import smallest_first
from derivations.prover.signs import is_evident
from derivations.terms import Property, Relation, Sign, Statement, Term
from derivations.terms.conditions import (
    conditions_across_kinks,
    is_a_kink,
    is_whole,
    ordinary_conditions,
)
from derivations.terms.ordinary import as_ordinary

Rewrite = Callable[[Term], Term]

_BUDGET, _BUDGET_WITH_TOTALS = 36_000, 120_000
_SMOOTH_BUDGET = 10_000
"""An equation with no kink fails on a whole region or nowhere, so a few points tell."""
_MOST_AIMS = 3
_DENIALS: dict[Sign, tuple[Sign, ...]] = {
    ">": ("<", "="),
    ">=": ("<",),
    "<=": (">",),
    "!=": ("=",),
}
_OPPOSITE: dict[Sign, Sign] = {"<": ">=", ">": "<=", "=": "!="}
_STYLES = (Style.TYPICAL, Style.TINY, Style.ODD, Style.ODD)


class Outside(NamedTuple):
    broken: tuple[Statement, ...] = ()
    """The conditions that do not hold where the claim fails."""
    is_blind: bool = False
    """Whether no point met the hypotheses, so that nothing was tried."""


def related(
    claim: Statement, used: Sequence[Statement], others: Sequence[Statement] = ()
) -> tuple[Statement, ...]:
    """The hypotheses that bear on it. Of a law that is not used, only where its values lie."""
    spare = (x for h in others if h not in used for x in (support(h) if is_of_chance(h) else [h]))
    (_, *near), *rest = connected([claim, *dict.fromkeys([*used, *spare])], symbols_in)
    return *near, *(x for group in rest for x in group if not symbols_in(x))


@lru_cache(maxsize=256)
@precisely()
def outside(
    claim: Statement, hypotheses: tuple[Statement, ...], conditions: tuple[Statement, ...]
) -> Outside:
    """Try the claim beyond those of the conditions that it does not need to have values."""
    suspects = [x for x in conditions if x not in hypotheses and _may_matter(x, claim, hypotheses)]
    if not suspects:
        return Outside()
    wide, *given = as_ordinary([claim, *hypotheses])
    needed = conditions_across_kinks(wide, *given)
    if not (suspects := [x for x in suspects if x not in needed]):
        return Outside()
    finder, is_blind = Finder(), True
    aims = [*chain.from_iterable(map(_denials, suspects[:_MOST_AIMS]))]
    sharp = (x for x in suspects if is_sharp(claim) and not _is_a_broad_kink(x, claim))
    untried = [(x, denial) for x in sharp for denial in _denials(x)]
    for point, fails in _trials(finder, wide, given, aims):
        is_blind = False
        if fails and (broken := _broken(finder, point, suspects)):
            return Outside(broken)
        untried = [x for x in untried if not finder.guarded(partial(truth, point, x[1]))]
    has_poles = any(map(_has_poles, t.subterms(*wide.terms)))
    if has_poles and (pole := _beside_a_pole(claim, hypotheses, suspects)) is not None:
        return Outside((pole,))
    # These may fail at a single point, so a case that was not met must be ruled out.
    granted = [*hypotheses, *needed, *(x for x in conditions if x not in suspects)]
    unmet = (x for x, denial in untried if not is_blind and not _is_ruled_out(denial, granted))
    return Outside((*islice(unmet, 1),), is_blind)


def _is_a_broad_kink(condition: Statement, claim: Statement) -> bool:
    """One in a single symbol may lie at no number that is tried, as where x² = 2."""
    is_broad = len(condition.free) > 1 and not is_strict(claim)
    return is_broad and condition in ordinary_conditions(claim)


def _has_poles(term: Term) -> TypeGuard[t.Apply]:
    return isinstance(term, t.Apply) and term.function in ("gamma", "digamma")


def _beside_a_pole(
    claim: Statement, hypotheses: Sequence[Statement], suspects: Sequence[Statement]
) -> Statement | None:
    """Left of zero, Γ and ψ take all but a few values, most of them at no point that is tried."""
    if _is_smooth(claim):
        return None
    for term in t.subterms(*claim.terms):
        if _has_poles(term):
            is_counted = is_whole(term.argument) or term.argument.shape != t.SCALAR
            need = t.relate(term.argument, ">", 0)
            if need in suspects and not is_counted and not is_evident(need, hypotheses):
                if not _holds_for_any_value(claim, hypotheses, term):
                    return need
    return None


def _holds_for_any_value(claim: Statement, hypotheses: Sequence[Statement], term: t.Apply) -> bool:
    unknown = t.opaque("#value", term.argument)

    def freed(part: Term) -> Term:
        return unknown if part == term else t.map_children(part, freed)

    never_zero = [t.relate(unknown, "!=", 0)] if term.function == "gamma" else []
    return is_evident(claim.map(freed), [*hypotheses, *never_zero])


def _is_ruled_out(denial: Statement, granted: Sequence[Statement]) -> bool:
    assert isinstance(denial, Relation)
    return is_evident(Relation(denial.left, _OPPOSITE[denial.sign], denial.right), granted)


@precisely()
def fails_as(claim: Statement, hypotheses: Sequence[Statement], rewrite: Rewrite) -> bool:
    """Whether it can fail once the rewrite has given its terms another meaning."""
    try:
        wide, *given = (x.map(rewrite) for x in as_ordinary([claim, *related(claim, hypotheses)]))
    except t.DerivationsError:
        return False
    return any(fails for _, fails in _trials(Finder(), wide, given, ()))


def _may_matter(condition: Statement, claim: Statement, hypotheses: Sequence[Statement]) -> bool:
    """An identity with nothing in it that minds signs goes on holding beyond its conditions."""
    if not symbols_in(condition) and not size_names_in(condition):
        return False
    is_symmetric = getattr(condition, "quality", "") == "positive definite"
    if is_symmetric or not is_an_equation(claim) or not symbols_in(condition):
        return True
    return any(x.free & condition.free for x in hypotheses) or any(
        map(_minds_signs, t.subterms(*claim.terms))
    )


def is_an_equation(claim: Statement) -> bool:
    return isinstance(claim, Relation) and claim.sign == "="


def is_strict(claim: Statement) -> bool:
    return isinstance(claim, Property) or getattr(claim, "sign", "") in ("<", ">", "!=")


def is_sharp(claim: Statement) -> bool:
    """Whether it can fail at a single point, and hold all round it."""
    return is_strict(claim) or any(map(is_a_kink, t.subterms(*claim.terms)))


def _is_smooth(claim: Statement) -> bool:
    return is_an_equation(claim) and not is_sharp(claim)


def _minds_signs(term: Term) -> bool:
    if isinstance(term, t.Power):
        is_an_integer = (t.constant_value(term.exponent) or 0.5) % 1 == 0
        return not is_an_integer and not isinstance(term.base, t.Symbol | t.Number | t.Constant)
    is_root = isinstance(term, t.Apply) and term.function == "sqrt"
    return is_root or isinstance(term, t.Norm) or is_a_kink(term)


def _denials(condition: Statement) -> list[Statement]:
    if isinstance(condition, Property):
        return [t.relate(t.Determinant(condition.matrix), "=", 0)]
    if not isinstance(condition, Relation) or t.free_variables(*condition.terms):
        return []
    return [Relation(condition.left, x, condition.right) for x in _DENIALS.get(condition.sign, ())]


def _trials(
    finder: Finder, claim: Statement, given: Sequence[Statement], aims: Sequence[Statement]
) -> Iterator[tuple[Point, bool]]:
    """Points that meet each aim in turn, and then any, with whether the claim fails there."""
    unsteered = PointProblem(given, [claim], needs=conditions_across_kinks)
    has_binders = any(isinstance(x, t.Operator) for x in unsteered.written)
    is_dear = has_binders or unsteered.has_endless_totals
    is_smooth = _is_smooth(claim)
    if unsteered.unmet or (is_dear and is_smooth):
        return
    steered = (PointProblem([*given, x], [claim], needs=conditions_across_kinks) for x in aims)
    left = _BUDGET_WITH_TOTALS if is_dear else _SMOOTH_BUDGET if is_smooth else _BUDGET
    share = left // min(len(aims) + 1, _MOST_AIMS)
    for problem in chain(steered, [unsteered]):
        finder.renew(share)
        effort = Sweep(3, _STYLES * (2 if problem.size_names else 6))
        for point in finder.points(problem, smallest_first(problem, {}, finder.work), effort):
            yield point, bool(finder.guarded(partial(_fails, problem, point, claim)))
        if (left := left - share + finder.work.left) < share // 2:
            return


def _fails(problem: PointProblem, point: Point, claim: Statement) -> bool:
    """An estimate or a made-up binder will do, since a failure only takes a proof back."""
    fails = truth(AcrossKinks.at(point), claim) == Truth.FALSE
    return fails and problem.truth(point) >= Truth.NEARLY


def _broken(finder: Finder, point: Point, conditions: Sequence[Statement]) -> tuple[Statement, ...]:
    """Those that are false at the point, or else the first that has no value there."""

    def has_values(condition: Statement) -> bool:
        fixed = (x for x in t.free_symbols(*condition.terms) if not x.random)
        return {*fixed} <= {*point.values} and {*size_names_in(condition)} <= {*point.sizes}

    found = {x: finder.guarded(partial(truth, point, x)) for x in filter(has_values, conditions)}
    false = [x for x in found if found[x] == Truth.FALSE]
    return tuple(false[:_MOST_AIMS] or [x for x in conditions if found.get(x) is None][:1])
