"""Finding one monomial inside another, sums included."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from flint import fmpq

from derivations.kernel.calculus import Algebra
from derivations.kernel.polynomials import (
    LENGTHS,
    Atom,
    Exponent,
    Head,
    Monomial,
    Poly,
    Var,
    invert,
    merge,
    relabel,
    variables,
)

Names = Mapping[Var, Var]
_MOST_COPIES = 2


class Contraction(NamedTuple):
    """Σ over `bound` of `linked`, times the atoms in `closed`, which have no index."""

    linked: Monomial
    bound: tuple[Var, ...]
    closed: Monomial


def as_pattern(algebra: Algebra, monomial: Monomial) -> Contraction:
    linked, bound = algebra.flatten(tuple(factor for factor in monomial if factor[0][1]))
    return Contraction(
        linked, tuple(bound), tuple(factor for factor in monomial if not factor[0][1])
    )


def with_conditions_dropped(pattern: Contraction) -> Iterator[Contraction]:
    """The pattern, then with Y for E[Y | X], as the tower rule leaves it under a mean."""
    yield pattern
    given = [factor for factor in pattern.linked if factor[0][0].kind == "given"]
    if len(given) == 1 and given[0][1] == 1:
        outer, inner = sorted(given[0][0][1][-2:], key=pattern.bound.__contains__)
        if inner in pattern.bound and outer not in pattern.bound:
            rest = tuple(factor for factor in pattern.linked if factor not in given)
            bound = tuple(v for v in pattern.bound if v != inner)
            yield Contraction(relabel(rest, {inner: outer}), bound, pattern.closed)


def as_target(algebra: Algebra, monomial: Monomial) -> Contraction:
    """Closed sums are opened too, since a pattern may lie inside one."""
    opened = tuple(
        (atom, exponent if atom[1] else min(exponent, _MOST_COPIES))
        for atom, exponent in monomial
        if atom[1] or (atom[0].kind == "sum" and exponent > 0)
    )
    linked, bound = algebra.flatten(opened)
    return Contraction(linked, tuple(bound), merge(monomial + invert(opened)))


def divide(monomial: Monomial, by: Monomial, is_unit: Callable[[Atom], bool]) -> Monomial | None:
    """The quotient, if it puts nothing that may be zero below the line."""
    quotient = merge(monomial + invert(by))
    return quotient if all(k > 0 or is_unit(atom) for atom, k in quotient) else None


def embeddings(
    pattern: Contraction, target: Contraction, is_unit: Callable[[Atom], bool]
) -> Iterator[tuple[Names, Monomial, list[Var]]]:
    """Each way to write the target's linked part as Σ over some variables of a rest · pattern."""
    # What is known not to be zero may be missing from the target, so it is placed last.
    factors = sorted(pattern.linked, key=lambda factor: is_unit(factor[0]))
    seen: list[Names] = []
    for names in _assign(factors, {}, pattern, target):
        if names in seen:
            continue
        seen.append(names)
        used = [names[v] for v in pattern.bound]
        others = {new for old, new in names.items() if old not in pattern.bound}
        rest = divide(target.linked, relabel(pattern.linked, names), is_unit)
        if rest is not None and others.union(variables([rest])).isdisjoint(used):
            yield names, rest, [v for v in target.bound if v not in used]


def _assign(
    factors: list[tuple[Atom, Exponent]], names: Names, pattern: Contraction, target: Contraction
) -> Iterator[Names]:
    open_factors = [factor for factor in factors if not names.keys() >= set(factor[0][1])]
    if not open_factors:
        yield names
        return
    started = [factor for factor in open_factors if not names.keys().isdisjoint(factor[0][1])]
    (head, indices), _ = chosen = (started or open_factors)[0]
    placed = False
    for (other, places), _ in target.linked:
        if other != head:
            continue
        for order in (range(len(places)), *head.symmetries):
            extended = dict(names)
            for old, k in zip(indices, order, strict=True):
                new = places[k]
                if old not in extended and old in pattern.bound:
                    if new not in target.bound or new in extended.values():
                        break
                elif old % LENGTHS != new % LENGTHS:
                    break
                if extended.setdefault(old, new) != new:
                    break
            else:
                placed = True
                yield from _assign(open_factors, extended, pattern, target)
    rest = [factor for factor in open_factors if factor != chosen]
    if not placed and set(variables([tuple(rest)])).union(names) >= set(indices):
        yield from _assign(rest, names, pattern, target)


def cuts(algebra: Algebra, term: Poly) -> Iterator[tuple[Var, Poly, Poly]]:
    """Each summed index at which one monomial falls in two, with the two parts."""
    ((monomial, coefficient),) = term.items()
    summand, bound = algebra.flatten(monomial)
    for cut in bound:
        touching = [factor for factor in summand if cut in factor[0][1]]
        if sum(exponent for _, exponent in touching) != 2 or min(k for _, k in touching) < 1:
            continue
        side: list[tuple[Atom, Exponent]] = [(touching[0][0], 1)]
        size = 0
        rest = merge(summand + invert(tuple(side)))
        while len(side) > size:
            size, inner = len(side), set(variables([tuple(side)])).intersection(bound) - {cut}
            side += [factor for factor in rest if inner.intersection(factor[0][1])]
            rest = tuple(factor for factor in rest if inner.isdisjoint(factor[0][1]))
        if cut in variables([rest]):
            first, second = (
                algebra.total(part, [v for v in variables(part) if v in bound and v != cut])
                for part in ({merge(side): fmpq(1)}, {rest: coefficient})
            )
            yield cut, first, second


def weight(monomial: Monomial) -> Exponent:
    """How many factors it has, with sums opened."""
    total: Exponent = 0
    for (head, _), exponent in monomial:
        count = exponent if exponent > 0 else -exponent
        total += count * weight(*head.bodies[0]) if head.kind == "sum" else count
    return total


def heads_in(*polys: Poly) -> list[Head]:
    """At any depth, inner ones first."""
    found: set[Head] = set()
    pending = list(polys)
    while pending:
        for monomial in pending.pop():
            for (head, _), _ in monomial:
                if head not in found:
                    found.add(head)
                    pending += head.bodies
    return sorted(found)


def is_logarithm(monomial: Monomial) -> bool:
    return len(monomial) == 1 and monomial[0][0][0].kind == "log"


def exponential_part(monomial: Monomial) -> Monomial:
    return tuple(factor for factor in monomial if factor[0][0].kind == "exp")
