"""Substitution and differentiation. Each works out a head once, in its own parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from flint import fmpq

from derivations.kernel.calls import chain_rule, recall
from derivations.kernel.elementary import ELEMENTARY
from derivations.kernel.matrices import Matrices, Matrix
from derivations.kernel.polynomials import (
    CALLS,
    ZERO,
    Atom,
    Exponent,
    Head,
    Monomial,
    Poly,
    add,
    linear,
    merge,
    require,
    scale,
    single,
)
from derivations.kernel.signs import KnownSigns
from derivations.kernel.sums import UNTIDY

Leaf = Callable[[Head], Poly | None]
"""What to put for a head, in the head's parameters."""

_OPENED_BY_SIGNS = {"abs", "product", "power", "gamma", "digamma", "step"}
_LOGARITHMIC = {"product", "power", "det", *(f for f in ELEMENTARY if ELEMENTARY[f].is_logarithmic)}


class Algebra(Matrices):
    def __init__(self, work: int) -> None:
        super().__init__(work)
        self.signs = KnownSigns(lambda name: ELEMENTARY[name].sign)
        self._defined: set[Head] = set()

    def _copy(self) -> Self:
        """With the same atoms. It is only right while no sign has been learnt."""
        twin = type(self)(self.work)
        twin._heads, twin._lengths = {**self._heads}, [*self._lengths]
        twin._known, twin._serial = {**self._known}, self._serial
        return twin

    def collapsed(self, atom: Atom, exponent: Exponent) -> Poly:
        head, indices = atom
        first = [head.parameters[indices.index(v)] for v in indices[: head.shared]]
        names = dict(zip(head.parameters, first, strict=False))
        value = self.remake(head, [self.rename(body, names) for body in head.bodies])
        return self.power(self.instance(value, atom), exponent)

    def remake(self, head: Head, bodies: Sequence[Poly]) -> Poly:
        """The head's function of other arguments, in the head's parameters."""
        if head.kind in CALLS:
            return recall(self, head, bodies)
        if head.kind == "power":
            return self.whole_power(*bodies)
        if head.kind == "product":
            return self.product(bodies[0], *head.bound)
        if head.kind in ELEMENTARY:
            return ELEMENTARY[head.kind].value(self, *bodies)
        if head.kind in ("sum", "number", "group"):
            return self.total(bodies[0], head.bound)
        matrix = Matrix.square(head.lengths, bodies)
        if head.kind == "det":
            return self.determinant(matrix)
        return self.select((self.inverse if head.kind == "inverse" else self.root)(matrix), head)

    def substitution(self, leaf: Leaf) -> Callable[[Poly], Poly]:
        """Replace heads, all at once, and bring every function of them back to normal form."""
        return partial(self._substituted, leaf, {})

    def _substituted(self, leaf: Leaf, values: dict[Head, Poly | None], poly: Poly) -> Poly:
        def image(monomial: Monomial) -> Poly:
            kept, changed = [], []
            for atom, exponent in monomial:
                if (new := values[atom[0]]) is None:
                    kept.append((atom, exponent))
                else:
                    changed.append(self.power(self.instance(new, atom), exponent))
            return self.multiply(self.tidy((*kept,)), *changed) if changed else self.tidy(monomial)

        self.spend(len(poly))
        is_idle = True
        for monomial in poly:
            for (head, _), _ in monomial:
                if head not in values:
                    values[head] = self._replaced(leaf, values, head)
                is_idle = is_idle and values[head] is None and head.kind not in UNTIDY
        return poly if is_idle else linear(image, poly)

    def _replaced(self, leaf: Leaf, values: dict[Head, Poly | None], head: Head) -> Poly | None:
        if (given := leaf(head)) is not None or not head.bodies:
            return given
        bodies = tuple([self._substituted(leaf, values, body) for body in head.bodies])
        is_same = head.kind not in _OPENED_BY_SIGNS and bodies == head.bodies
        result = None if is_same else self.remake(head, bodies)
        return None if result == single((head, head.parameters)) else result

    def derivation(self, leaf: Leaf) -> Callable[[Poly], Poly]:
        """The product and chain rules, from the derivative of each symbol."""
        return partial(self._differentiated, leaf, {})

    def _differentiated(self, leaf: Leaf, rates: dict[Head, Poly], poly: Poly) -> Poly:
        parts, differentiate = [], partial(self._differentiated, leaf, rates)
        for monomial, coefficient in poly.items():
            for atom, exponent in monomial:
                if atom[0] not in rates:
                    rates[atom[0]] = self._rate(leaf, atom[0], differentiate)
                if inner := rates[atom[0]]:
                    lowered = () if atom[0].kind in _LOGARITHMIC else ((atom, -1),)
                    outer = scale({merge(monomial + lowered): fmpq(coefficient)}, exponent)
                    parts.append(self.multiply(outer, self.instance(inner, atom)))
        return add(parts)

    def _rate(self, leaf: Leaf, head: Head, differentiate: Callable[[Poly], Poly]) -> Poly:
        """The head's derivative; for the kinds in _LOGARITHMIC, that of its logarithm."""
        if head.kind == "symbol" or head.kind in CALLS:
            changes = [*map(differentiate, head.bodies)]
            return add([chain_rule(self, head, changes), leaf(head) or ZERO])
        if head.lengths:
            return self._matrix_rate(head, differentiate)
        require(head.kind != "power" or not differentiate(head.bodies[1]), "a count is varied")
        if not head.bodies or not (inner := differentiate(head.bodies[0])):
            return ZERO
        if head.kind in ("product", "power"):
            inner = self.multiply(inner, self.power(head.bodies[0], -1), *head.bodies[1:])
        elif head.kind not in ("sum", "group"):
            inner = self.multiply(inner, ELEMENTARY[head.kind].rate(self, head.bodies[0]))
        return self.total(inner, head.bound)

    def _matrix_rate(self, head: Head, differentiate: Callable[[Poly], Poly]) -> Poly:
        matrix = self.argument(head)
        change = matrix.map(differentiate)
        if not any(change.flat):
            return ZERO
        require(head.kind != "root", "the root of a matrix cannot be differentiated")
        inverse = self.inverse(matrix)
        if head.kind == "det":
            return self.trace(self.chain(inverse, change))
        return scale(self.select(self.chain(inverse, change, inverse), head), -1)
