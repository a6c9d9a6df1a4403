"""The table of heads, which gives equal functions the same head whatever their indices are called.

A naming that fails to be canonical costs proofs, never soundness: it is always a plain renaming.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from derivations.kernel.polynomials import (
    LENGTHS,
    Atom,
    Head,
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
_MOST_PERMUTED = 4


def with_serial(serial: int, like: Var) -> Var:
    return serial * LENGTHS + like % LENGTHS


class Interner:
    def __init__(self, work: int) -> None:
        self.work = work
        self._heads: dict[object, Head] = {}
        self._lengths = [ONE]
        self._serial = OUTCOME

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
        return any(head is own for own in self._heads.values())

    def length(self, variable: Var) -> Size:
        return self._lengths[variable % LENGTHS]

    def is_finite(self, variable: Var) -> bool:
        return self.length(variable) not in (OUTCOMES, POINTS)

    def require_finite(self, variables: Sequence[Var]) -> None:
        require(all(map(self.is_finite, variables)), "this needs a range that is counted")

    def atom(
        self,
        kind: Kind,
        indices: Sequence[Var] = (),
        detail: tuple[object, ...] = (),
        *,
        bodies: Sequence[Poly] = (),
        bound: tuple[Var, ...] = (),
        lengths: tuple[Size, ...] = (),
        symmetries: tuple[tuple[int, ...], ...] = (),
    ) -> Atom:
        """An index that can only be 1 is left out. The bodies are in the head's own variables."""
        kept = tuple(v for v in indices if v % LENGTHS)
        parameters = tuple(with_serial(k, v) for k, v in enumerate(kept))
        key = (
            kind,
            parameters,
            detail,
            tuple(map(frozen, bodies)),
            bound,
            lengths,
            frozenset(symmetries),
        )
        if (head := self._heads.get(key)) is None:
            if kind in ("delta", "index", "product"):
                self.require_finite(bound if kind == "product" else kept)
            head = self._heads[key] = Head(len(self._heads))
            vars(head).update(kind=kind, parameters=parameters, detail=detail, bound=bound)
            vars(head).update(lengths=lengths, symmetries=symmetries)
            vars(head).update(bodies=tuple(map(read_only, bodies)))
        return apply(head, kept)

    def close(
        self,
        kind: Kind,
        bodies: Sequence[Poly],
        bound: Sequence[Var] = (),
        lengths: tuple[Size, ...] = (),
    ) -> Atom:
        """An atom for a function of the bodies. A matrix binds its rows and columns as they are."""
        free = [v for v in variables(*bodies) if v not in bound]
        free = [v for v in free if not (lengths and v // LENGTHS in (ROW, COLUMN))]
        if len(free) + len(bound) >= ROW:
            raise TooLarge(f"one product has {ROW} or more indices")
        candidates = []
        for order in permutations(free) if len(free) <= _MOST_PERMUTED else [tuple(free)]:
            self.spend(sum(map(len, bodies)) + len(bound) ** 2)
            inner = _colour_order(next(iter(bodies[0])), order, bound) if len(bound) > 1 else bound
            names = {v: with_serial(k, v) for k, v in enumerate([*order, *inner])}
            named = [{relabel(m, names): c for m, c in body.items()} for body in bodies]
            candidates.append((([*names.values()], [*map(frozen, named)]), order, named))
        best, order, named = min(candidates, key=lambda candidate: candidate[0])
        alike = [other for key, other, _ in candidates if key == best and other != order]
        return self.atom(
            kind,
            order,
            bodies=named,
            bound=tuple(best[0][len(order) :]),
            lengths=lengths,
            symmetries=tuple(tuple(map(order.index, other)) for other in alike),
        )


def _colour_order(monomial: Monomial, free: Sequence[Var], bound: Sequence[Var]) -> list[Var]:
    """The bound variables, ordered by their surroundings (colour refinement)."""
    colours = {v: -2 - k for k, v in enumerate(free)} | {v: v % LENGTHS for v in bound}
    touching = {v: [factor for factor in monomial if v in factor[0][1]] for v in bound}
    classes = 0
    while True:
        seen = {
            v: (
                colours[v],
                *sorted(
                    (apply(head, tuple([-1 if u == v else colours[u] for u in indices])), exponent)
                    for (head, indices), exponent in touching[v]
                ),
            )
            for v in bound
        }
        ranks = {key: 2 * k for k, key in enumerate(sorted(set(seen.values())))}
        colours.update({v: ranks[seen[v]] for v in bound})
        if len(ranks) == len(bound):
            return sorted(bound, key=colours.__getitem__)
        if len(ranks) == classes:
            tied = [v for v in bound if sum(colours[u] == colours[v] for u in bound) > 1]
            colours[min(tied, key=colours.__getitem__)] += 1
        classes = len(ranks)
