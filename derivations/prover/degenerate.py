"""Trivial cases: conditions that allow nothing else, and empty ranges, which they leave out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import permutations

from derivations import terms as t
from derivations.evaluator import Truth, precisely
from derivations.printing import plain
from derivations.prover.outside import fails_as, is_sharp, related
from derivations.prover.points import Finder, PointProblem, Style, Sweep
from derivations.prover.points.pointwise import has_means
from derivations.prover.points.problem import size_names_in, symbols_in
from derivations.prover.signs import is_evident
from derivations.prover.witnesses import can_hold
from derivations.terms import Property, Relation, Sign, Statement
from derivations.terms.ordinary import over_nothing, with_empty_ranges

_STRICT: dict[Sign, Sign] = {">=": ">", "<=": "<"}
_UNLIKE_SIZES = ((3, 2, 4), (9, 2, 4), (13, 6, 3))
_BUDGET, _TRIES = 400_000, 3


@precisely()
def only_as_equations(
    conditions: Sequence[Statement], known: Sequence[Statement]
) -> Sequence[Statement]:
    """Those with ≤ that leave no room between them, as in √(a − b) = √(b − a)."""
    bounds = [x for x in conditions if isinstance(x, Relation) and x.sign in _STRICT]
    bounds = [x for x in bounds if _is_plain(x) and not _is_on_an_index(x)]
    if not bounds:
        return ()
    limited = frozenset().union(*(x.free for x in bounds))
    orders = (x for x in known if isinstance(x, Relation) and x.sign[0] in "<>")
    granted = [x for x in orders if x.free and x.free <= limited and _is_plain(x)]

    def has_room(some: Sequence[Relation]) -> bool:
        strict = [Relation(x.left, _STRICT[x.sign], x.right) for x in some]
        return not some or can_hold([*strict, *granted], {}, Truth.NEARLY, is_patient=False)

    if has_room(bounds):
        return ()
    bounds = [x for x in bounds if not is_evident(x, related(x, (), known))]
    return () if has_room(bounds) else bounds


def _is_plain(condition: Statement) -> bool:
    """One on a total is dear to try, and one for each k is an equation at the end of a range."""
    kinds = t.Scoped | t.Variable | t.Derivative
    return not any(isinstance(x, kinds) for x in t.subterms(*condition.terms))


def _is_on_an_index(bound: Relation) -> bool:
    return all(isinstance(x, t.Index | t.Dimension) for x in bound.free)


def only_at_special_sizes(
    conditions: Sequence[Statement], known: Sequence[Statement]
) -> Sequence[Statement]:
    """Inverses that exist together only at some sizes, as those of XᵀX and XXᵀ, or that of xxᵀ."""
    inverses = [x for x in conditions if isinstance(x, Property) and x.quality == "invertible"]
    inverses = [x for x in inverses if not isinstance(x.matrix, t.Symbol | t.Call)]
    if not inverses or any(not symbols_in(x) for x in known):
        return ()
    cheap = tuple(x for x in filter(_is_plain, inverses) if not has_means(t.subterms(*x.terms)))
    return () if not cheap or _hold_at_unlike_sizes(cheap) else cheap


@lru_cache(maxsize=256)
@precisely()
def _hold_at_unlike_sizes(conditions: tuple[Statement, ...]) -> bool:
    """Also true where that is too dear to tell."""
    finder, problem = Finder(_BUDGET), PointProblem(conditions)
    names = list(dict.fromkeys(name for x in conditions for name in size_names_in(x)))
    if not names or len(names) > len(_UNLIKE_SIZES[0]):
        return True
    choices = (x for sizes in _UNLIKE_SIZES for x in permutations(sizes[: len(names)]))
    for choice in choices:
        sizes = dict(zip(names, choice, strict=True))
        for _ in range(_TRIES):
            if finder.attempt(problem, sizes, Style.TYPICAL, Sweep(1, ())):
                return True
        if finder.ran_out:
            return max(choice) <= max(_UNLIKE_SIZES[0])
    return False


def at_a_degenerate_law(
    claim: Statement, conditions: Sequence[Statement], known: Sequence[Statement]
) -> Sequence[Statement]:
    """The λ > 0 of a law, where a hypothesis lets in λ = 0 and the claim may fail just there."""
    if not is_sharp(claim):
        return ()
    laws = (x for x in known if isinstance(x, t.Predicate) and x.name in t.LAWS)
    ranges = {need for law in laws for need in t.LAWS[law.name].ranges(*law.terms[1:])}
    return [x for x in conditions if x in ranges and not {*_weakened(x)}.isdisjoint(known)]


def _weakened(condition: Statement) -> Iterator[Statement]:
    if isinstance(condition, Property):
        yield Property(condition.matrix, "positive semidefinite")
    elif isinstance(condition, Relation) and condition.sign in ("<", ">"):
        small, large = condition.terms[:: 1 if condition.sign == "<" else -1]
        yield from (small <= large, large >= small)
        if isinstance(large, t.Power):
            yield from _weakened(large.base > small)


def fails_over_nothing(claim: Statement, given: Sequence[Statement]) -> str:
    """What the kernel takes for granted of a range, if the claim fails once that is empty."""
    totals = (x for x in t.subterms(*claim.terms) if isinstance(x, t.Integral))
    for domain in dict.fromkeys(x.domain for x in totals):
        kind, lower, upper, *_ = domain
        emptied = partial(over_nothing, empty=domain)
        if kind == "set" and fails_as(claim, given, emptied):
            return "no set is empty"
        if lower is None or upper is None:
            continue
        if not (ends := lower.free | upper.free) or not ends <= claim.free:
            continue
        if kind == "integers" and fails_as(claim, given, with_empty_ranges):
            return plain(t.relate(lower, "<=", upper))
        if kind == "interval" and fails_as(claim, [*given, t.relate(upper, "=", lower)], emptied):
            return plain(t.relate(upper, "!=", lower))
    return ""
