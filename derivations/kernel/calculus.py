"""Substitution and differentiation. Each works out a head once, in its own parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from flint import fmpq

from derivations.kernel import outcomes
from derivations.kernel.calls import chain_rule, recall
from derivations.kernel.elementary import ELEMENTARY
from derivations.kernel.matrices import Matrices, Matrix
from derivations.kernel.polynomials import (
    CALLS,
    ZERO,
    Head,
    Monomial,
    Poly,
    Refused,
    Var,
    add,
    merge,
    require,
    scale,
    single,
)
from derivations.kernel.signs import KnownSigns

Leaf = Callable[[Head], Poly | None]
"""What to put for a head, in the head's parameters."""

_BLIND_TO_SIGNS = {"number", "group", "sum", "log", "exp", *CALLS}
_LOGARITHMIC = {"product", "power", "det", *(f for f in ELEMENTARY if ELEMENTARY[f].is_logarithmic)}


class Algebra(Matrices):
    def __init__(self, work: int) -> None:
        super().__init__(work)
        self.signs = KnownSigns(lambda name, inner: ELEMENTARY[name].sign(inner))

    def construct(self, head: Head, body: Poly, bound: Sequence[Var]) -> Poly:
        if head.kind == "sum":
            return self.total(body, bound)
        if head.kind == "product":
            return self.product(body, bound[0])
        return body if head.kind in ("number", "group") else ELEMENTARY[head.kind].value(self, body)

    def conditioned(self, summand: Monomial, bound: Sequence[Var]) -> Poly | None:
        return outcomes.conditioned(self, summand, bound)

    def remake(self, head: Head, bodies: Sequence[Poly]) -> Poly:
        if head.kind in CALLS:
            return recall(self, head, bodies)
        if head.kind == "power":
            return self.whole_power(*bodies)
        if not head.lengths:
            return self.construct(head, bodies[0], head.bound)
        matrix = Matrix.square(head.lengths, bodies)
        if head.kind == "det":
            return self.determinant(matrix)
        return self.select((self.inverse if head.kind == "inverse" else self.root)(matrix), head)

    def substitution(self, leaf: Leaf) -> Callable[[Poly], Poly]:
        """Replace heads, all at once, and bring every function of them back to normal form."""
        values: dict[Head, Poly | None] = {}
        return lambda poly: self._substituted(leaf, values, poly)

    def _substituted(self, leaf: Leaf, values: dict[Head, Poly | None], poly: Poly) -> Poly:
        self.spend(len(poly))
        parts = []
        for monomial, coefficient in poly.items():
            for head in (atom[0] for atom, _ in monomial if atom[0] not in values):
                values[head] = self._replaced(leaf, values, head)
            kept = tuple(factor for factor in monomial if values[factor[0][0]] is None)
            changed = [
                self.raised(self.instance(new, atom), exponent)
                for atom, exponent in monomial
                if (new := values[atom[0]]) is not None
            ]
            parts.append(scale(self.multiply(self.tidy(kept), *changed), coefficient))
        return add(parts)

    def _replaced(self, leaf: Leaf, values: dict[Head, Poly | None], head: Head) -> Poly | None:
        if (given := leaf(head)) is not None or not head.bodies:
            return given
        bodies = tuple(self._substituted(leaf, values, body) for body in head.bodies)
        is_same = head.kind in _BLIND_TO_SIGNS and bodies == head.bodies
        result = None if is_same else self.remake(head, bodies)
        return None if result == single((head, head.parameters)) else result

    def derivation(self, leaf: Leaf) -> Callable[[Poly], Poly]:
        """The product and chain rules, from the derivative of each symbol."""

        @cache
        def rate(head: Head) -> Poly:
            """The head's derivative; for the kinds in _LOGARITHMIC, that of its logarithm."""
            if head.kind == "symbol":
                return leaf(head) or ZERO
            if head.kind in CALLS:
                inner = chain_rule(self, head, [*map(differentiate, head.bodies)])
                return add([inner, leaf(head) or ZERO])
            if head.lengths:
                return self._matrix_rate(head, differentiate)
            require(head.kind != "power" or not differentiate(head.bodies[1]), "a count is varied")
            if not head.bodies or not (inner := differentiate(head.bodies[0])):
                return ZERO
            if head.kind in ("product", "power"):
                inner = self.multiply(inner, self.power(head.bodies[0], -1), *head.bodies[1:])
            elif head.kind not in ("sum", "group"):
                inner = ELEMENTARY[head.kind].rate(self, head.bodies[0], inner)
            return self.total(inner, head.bound)

        def differentiate(poly: Poly) -> Poly:
            parts = []
            for monomial, coefficient in poly.items():
                for atom, exponent in monomial:
                    if inner := rate(atom[0]):
                        lowered = () if atom[0].kind in _LOGARITHMIC else ((atom, -1),)
                        outer = scale({merge(monomial + lowered): fmpq(coefficient)}, exponent)
                        parts.append(self.multiply(outer, self.instance(inner, atom)))
            return add(parts)

        return differentiate

    def _matrix_rate(self, head: Head, differentiate: Callable[[Poly], Poly]) -> Poly:
        matrix = self.argument(head)
        change = matrix.map(differentiate)
        if not any(change.flat):
            return ZERO
        if head.kind == "root":
            raise Refused("the root of a matrix cannot be differentiated")
        inverse = self.inverse(matrix)
        if head.kind == "det":
            return self.trace(self.chain(inverse, change))
        return scale(self.select(self.chain(inverse, change, inverse), head), -1)
