"""The table of heads, which gives equal functions the same head whatever their indices are called.

A naming that fails to be canonical costs proofs, never soundness: it is always a plain renaming.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any

from derivations.kernel.polynomials import (
    CALLS,
    LENGTHS,
    Atom,
    Head,
    Inside,
    Kind,
    Monomial,
    Poly,
    Var,
    apply,
    frozen,
    read_only,
    relabel,
    require,
    variables,
)
from derivations.terms import ONE, Size, TooLarge

# Serials below ROW name a head's own variables; those above OUTCOME are fresh.
ROW, COLUMN, INNER, OUTCOME = 64, 65, 66, 67
OUTCOMES, POINTS = Size.named("#outcomes"), Size.named("#points")
"""The two hidden ranges, each of mass 1: the probability space, and the numbers from 0 to 1."""
MOST_PERMUTED = 4


def with_serial(serial: int, like: Var) -> Var:
    return serial * LENGTHS + like % LENGTHS


class Interner:
    def __init__(self, work: int) -> None:
        self.work = work
        self._heads: dict[object, Head] = {}
        self._lengths = [ONE]
        self._serial = OUTCOME
        self._known: dict[object, Any] = {}
        """What is slow to work out, under a key that starts with what it is."""

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise TooLarge("this needs more work than one step is allowed")

    def variable(self, length: Size, serial: int | None = None) -> Var:
        if length not in self._lengths:
            require(length.at_least(ONE), f"a range of {length} may be empty")
            self._lengths.append(length)
            self.spend(len(self._lengths) ** 3)  # Long before LENGTHS, this exhausts any budget.
        number = self._lengths.index(length)
        return self.fresh(number) if serial is None else with_serial(serial, number)

    def fresh(self, like: Var) -> Var:
        self._serial += 1
        return with_serial(self._serial, like)

    def owns(self, head: Head) -> bool:
        return self._heads.get(head.key) is head

    def require_alike(self, new: Collection[Var], old: Collection[Var]) -> None:
        """An index that is yet to be made has no range: the sum that makes it would capture it."""
        ranges = [v % LENGTHS if v // LENGTHS <= self._serial else None for v in new]
        require(ranges == [v % LENGTHS for v in old], "an index is out of range")

    def length(self, variable: Var) -> Size:
        return self._lengths[variable % LENGTHS]

    def is_finite(self, variable: Var) -> bool:
        return self.length(variable) not in (OUTCOMES, POINTS)

    def atom(
        self,
        kind: Kind,
        indices: Sequence[Var] = (),
        detail: tuple[Any, ...] = (),
        inside: Inside = ((), (), ()),
        symmetries: tuple[tuple[int, ...], ...] = (),
    ) -> Atom:
        """An index that can only be 1 is left out. The bodies are in the head's own variables."""
        kept = tuple([v for v in indices if v % LENGTHS]) if indices else ()
        parameters = tuple([with_serial(k, v) for k, v in enumerate(kept)]) if kept else ()
        bodies, bound, lengths = inside
        key = kind, parameters, detail, (*map(frozen, bodies),), inside[1:], frozenset(symmetries)
        if (head := self._heads.get(key)) is None:
            counted = bound if kind == "product" else kept if kind in ("delta", "index") else ()
            require(all(map(self.is_finite, counted)), "this needs a range that is counted")
            own = sum(count for _, count in detail[-1]) if kind in CALLS else 0
            head = self._heads[key] = Head(len(self._heads))
            vars(head).update(kind=kind, parameters=parameters, detail=detail, bound=bound)
            vars(head).update(lengths=lengths, symmetries=symmetries, shared=len(kept) - own)
            bodies = tuple(map(read_only, bodies))
            vars(head).update(bodies=bodies, inside=(bodies, bound, lengths), key=key)
        return apply(head, kept)

    def close(
        self,
        kind: Kind,
        bodies: Sequence[Poly],
        bound: Sequence[Var] = (),
        lengths: tuple[Size, ...] = (),
    ) -> Atom:
        """An atom for a function of the bodies. A matrix binds its rows and columns as they are."""
        own = (ROW, COLUMN) if lengths else ()
        free = [v for v in variables(*bodies) if v not in bound and v // LENGTHS not in own]
        if len(free) + len(bound) >= ROW:
            raise TooLarge(f"one product has {ROW} or more indices")
        if not free and not bound:
            self.spend(sum(map(len, bodies)))
            return self.atom(kind, inside=(bodies, (), lengths))
        candidates = []
        for order in permutations(free) if len(free) <= MOST_PERMUTED else [tuple(free)]:
            self.spend(sum(map(len, bodies)) + len(bound) ** 2)
            ranges = [v % LENGTHS for v in order]
            if len(free) <= MOST_PERMUTED and ranges != sorted(ranges):
                continue  # The ranges come first in the key, so this one cannot be the least.
            inner: Sequence[Var] = bound
            if len(bound) > 1:
                first = next(iter(bodies[0]))
                inner = _colour_order(first, order, (*bound,), *[a[0].symmetries for a, _ in first])
            names = {v: with_serial(k, v) for k, v in enumerate([*order, *inner])}
            named = [{relabel(m, names): c for m, c in body.items()} for body in bodies]
            candidates.append((([*names.values()], [*map(frozen, named)]), order, named))
        best, order, named = min(candidates, key=lambda candidate: candidate[0])
        alike = [other for key, other, _ in candidates if key == best and other != order]
        symmetries = tuple([(*map(order.index, other),) for other in alike])
        inner = tuple(best[0][len(order) :])
        return self.atom(kind, order, (), (named, inner, lengths), symmetries)


@lru_cache(maxsize=4096)
def _colour_order(
    monomial: Monomial, free: Sequence[Var], bound: Sequence[Var], *symmetries: object
) -> list[Var]:
    """The bound variables, ordered by their surroundings (colour refinement).

    Heads of two proofs may have the same number, so the cache needs their symmetries.
    """
    colours = {v: -2 - k for k, v in enumerate(free)} | {v: v % LENGTHS for v in bound}
    around = {v: tuple([factor for factor in monomial if v in factor[0][1]]) for v in bound}
    while (classes := len({colours[v] for v in bound})) < len(bound):
        keys = [(colours[v], relabel(around[v], {**colours, v: -1})) for v in bound]
        ranks = [2 * rank for rank in map(sorted(keys).index, keys)]
        if len(set(ranks)) == classes:
            ranks[ranks.index(min(rank for rank in ranks if ranks.count(rank) > 1))] += 1
        colours.update(zip(bound, ranks, strict=True))
    return sorted(bound, key=colours.__getitem__)
