"""Which signs a polynomial can have, as far as its form and the learnt facts show."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from derivations.kernel.polynomials import Atom, Exponent, Head, Monomial, Poly

Signs = frozenset[int]
NIL, POSITIVE, NEGATIVE = frozenset([0]), frozenset([1]), frozenset([-1])
NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO = NIL | POSITIVE, NIL | NEGATIVE, POSITIVE | NEGATIVE
ANY = NIL | NOT_ZERO

Uses = frozenset[int]
"""Numbers of hypotheses."""


@cache
def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


@cache
def plus(left: Signs, right: Signs) -> Signs:
    if any(a * b < 0 for a in left for b in right):
        return ANY
    return frozenset(a or b for a in left for b in right)


@cache
def magnitudes(signs: Signs) -> Signs:
    return frozenset(map(abs, signs))


@cache
def of_a_factor(product: Signs, others: Signs, is_odd: bool) -> Signs:
    """Those that leave its power times the others with a sign of the product."""
    return frozenset(x for x in ANY if times(frozenset([x if is_odd else x * x]), others) & product)


class KnownSigns:
    """What is learnt of an atom holds for all values of its indices."""

    def __init__(self, of_function: Callable[[str], Signs | Callable[[Signs], Signs]]) -> None:
        self._of_function = of_function
        self._learnt: dict[Head, dict[tuple[int, ...], tuple[Signs, Uses]]] = {}
        """By which of the indices are the same, where some are."""
        self._of_head: dict[Head, Signs] = {}
        self._inside: dict[Head, Signs] = {}
        """Of a head's body. Both hold until the next sign is learnt."""
        self._consulted: set[int] = set()
        """The hypotheses that the proof rests on so far."""

    def _learn(self, atom: Atom, signs: Signs, uses: Uses) -> bool:
        """Whether this was news. Only a rule of a proof may call it."""
        head, indices = atom
        pattern = (*map(indices.index, indices),) if len({*indices}) < len(indices) else ()
        old, old_uses = self._learnt.get(head, {}).get(pattern, (ANY, frozenset()))
        if old & self._by_form(head) <= signs:
            return False
        self._learnt.setdefault(head, {})[pattern] = old & signs, old_uses | uses
        self._of_head, self._inside = {}, {}
        return True

    def of(self, poly: Poly) -> Signs:
        result = NIL
        for monomial, coefficient in poly.items():
            signs = self.of_monomial(monomial, POSITIVE if coefficient > 0 else NEGATIVE)
            if (result := plus(result, signs)) == ANY:
                break
        return result

    def of_monomial(self, monomial: Monomial, signs: Signs = POSITIVE) -> Signs:
        for atom, exponent in monomial:
            signs = times(signs, self.of_power(atom, exponent))
        return signs

    def of_power(self, atom: Atom, exponent: Exponent = 1, *, quietly: bool = False) -> Signs:
        """The prover asks quietly: what it only wonders about is no hypothesis of the proof."""
        head, indices = atom
        if (signs := self._of_head.get(head)) is None:
            signs = self._of_head[head] = self._by_form(head)
        for pattern, (learnt, uses) in self._learnt[head].items() if head in self._learnt else ():
            if not pattern or pattern == (*map(indices.index, indices),):
                signs &= learnt
                self._consulted.update(() if quietly else uses)
        if exponent == 1:
            return signs
        if exponent.denominator != 1 or not exponent.numerator % 2:
            signs = magnitudes(signs)
        return signs - NIL if exponent.numerator < 0 else signs

    def _by_form(self, head: Head) -> Signs:
        kind = head.kind
        if kind in ("size", "pi", "index", "positive"):
            return POSITIVE
        if kind in ("delta", "given"):
            return NOT_NEGATIVE
        if kind == "power":
            return NOT_ZERO if 0 not in self.of(head.bodies[0]) else ANY
        if kind == "symbol" or head.lengths:
            return ANY
        if kind in ("number", "group", "sum", "product"):
            body = self.of(head.bodies[0])
            if kind == "product":
                return body | times(body, body)
            return plus(body, body) if kind == "sum" else body
        sign = self._of_function(kind)
        return sign(self.of(head.bodies[0])) if callable(sign) else sign
