"""Multiplying, renaming and summing polynomials, with every sum expanded and δ contracted."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce

from flint import fmpq, fmpq_poly

from derivations.kernel.intern import OUTCOMES, POINTS, Interner, with_serial
from derivations.kernel.polynomials import (
    LENGTHS,
    UNIT,
    Atom,
    Exponent,
    Monomial,
    Poly,
    Var,
    add,
    apply,
    collected,
    constant,
    linear,
    merge,
    relabel,
    scale,
    single,
    variables,
)
from derivations.terms import ONE, Size
from derivations.terms.sizes import TIMES

Connected = Callable[[Monomial, tuple[Var, ...]], Poly]
"""The total of a summand that does not fall apart, over its indices, the outermost first."""
UNTIDY = {"delta", "abs", "product", "sin", "step"}
_ENTRIES = {"symbol", "matrix", "inverse", "root", "det"}
"""The kinds that stay as they are when two indices become the same."""


class Sums(Interner, ABC):
    @abstractmethod
    def collapsed(self, atom: Atom, exponent: Exponent) -> Poly:
        """The normal form of this power, of an atom in which two indices have become the same."""

    @abstractmethod
    def reduced(self, atom: Atom, exponent: Exponent) -> Poly | None:
        """A simpler form of this power, if it has one."""

    def size(self, size: Size) -> Poly:
        if size in (OUTCOMES, POINTS):
            return UNIT
        named = [
            {merge((self.atom("size", (), (each,)), 1) for each in name.split(TIMES)): fmpq(k)}
            for name, k in size.parts
        ]
        return add([constant(size.constant), *named])

    def delta(self, first: Var, second: Var) -> Poly:
        if first == second or self.length(first) == ONE:
            return UNIT
        return single(self.atom("delta", (first, second), symmetries=((1, 0),)))

    def multiply(self, *polys: Poly) -> Poly:
        return reduce(self._times, polys) if polys else UNIT

    def _times(self, left: Poly, right: Poly) -> Poly:
        self.spend(len(left) * len(right))
        if left is UNIT or right is UNIT:
            return right if left is UNIT else left
        terms = []
        for m, a in left.items():
            for n, b in right.items():
                terms.append((merge(m + n) if m and n else m or n, a * b))
        poly = collected(terms)
        for monomial in (*left, *right):
            for (head, _), _ in monomial:
                if head.kind in UNTIDY:
                    return linear(self.tidy, poly)
        return poly

    def tidy(self, monomial: Monomial) -> Poly:
        """Beside δ(i, j) write i for j, and reduce each power."""
        for k, (atom, exponent) in enumerate(monomial):
            if atom[0].kind == "delta":
                kept, dropped = atom[1]
                rest = {monomial[:k] + monomial[k + 1 :]: fmpq(1)}
                if exponent != 1 or dropped in variables(rest):
                    return self._times(single(atom), self.rename(rest, {dropped: kept}))
            elif atom[0].kind in UNTIDY and (simpler := self.reduced(atom, exponent)) is not None:
                return self._times(simpler, {monomial[:k] + monomial[k + 1 :]: fmpq(1)})
        return {monomial: fmpq(1)} if monomial else UNIT

    def rename(self, poly: Poly, names: Mapping[Var, Var]) -> Poly:
        """Rename all at once. Two variables may be given the same name."""
        self.spend(len(poly))
        is_idle = all(old == new or not old % LENGTHS for old, new in names.items())
        return poly if is_idle else linear(partial(self._rename, names), poly)

    def _rename(self, names: Mapping[Var, Var], monomial: Monomial) -> Poly:
        plain, remade = [], []
        for (head, indices), exponent in monomial:
            new = indices and (*map(names.get, indices, indices),)
            if head.kind == "delta":
                remade.append(self.delta(*new))
            elif head.kind not in _ENTRIES and len({*new[: head.shared]}) < head.shared:
                remade.append(self.collapsed((head, new), exponent))
            else:
                plain.append((apply(head, new), exponent))
        return self.multiply(self.tidy(merge(plain)), *remade)

    def instance(self, value: Poly, atom: Atom) -> Poly:
        """A polynomial in a head's parameters, at the indices of one of its atoms."""
        head, indices = atom
        if indices == head.parameters:
            return value
        return self.rename(value, dict(zip(head.parameters, indices, strict=True)))

    def total(self, poly: Poly, over: Iterable[Var], connected: Connected | None = None) -> Poly:
        for variable in over:
            self.spend(len(poly))
            if variable % LENGTHS:
                poly = linear(partial(self._total, connected or self.connected, variable), poly)
        return poly

    def _total(self, connected: Connected, variable: Var, monomial: Monomial) -> Poly:
        inside = tuple([factor for factor in monomial if variable in factor[0][1]])
        rest = tuple([factor for factor in monomial if variable not in factor[0][1]])
        outside = {rest: fmpq(1)} if rest else UNIT
        if not inside:
            return self._times(outside, self.size(self.length(variable)))
        match inside:
            case (((head, _), int(power)),) if head.kind == "index" and power > 0:
                return self._times(outside, self._sum_of_powers(power, self.length(variable)))
            case (((head, _), int(power)),) if head.detail[:1] == ("share",) and power > 0:
                if head.kind == "positive":
                    return scale(outside, fmpq(1, power + 1))
        for k, ((head, indices), _) in enumerate(inside):
            if head.kind == "delta":
                other = indices[0] if indices[1] == variable else indices[1]
                moved = self._rename({variable: other}, inside[:k] + inside[k + 1 :])
                return self._times(outside, moved)
        network, bound = self.flatten(inside)
        return self._times(outside, connected(network, (variable, *bound)))

    def _sum_of_powers(self, power: int, length: Size) -> Poly:
        """1ᵏ + … + nᵏ = (B(n + 1) − B(1)) / (k + 1), where B is Bernoulli's, of degree k + 1."""
        self.spend(power**2)
        bernoulli = fmpq_poly.bernoulli_poly(power + 1)
        closed = (bernoulli(fmpq_poly([1, 1])) - bernoulli(1)) / (power + 1)
        size, terms = self.size(length), enumerate(closed.coeffs())
        return add(scale(self.multiply(*[size] * k), coefficient) for k, coefficient in terms)

    def flatten(self, monomial: Monomial) -> tuple[Monomial, list[Var]]:
        """A product of sums as one sum: its summand, and the fresh variables it runs over."""
        factors: list[tuple[Atom, Exponent]] = []
        bound: list[Var] = []
        for (head, indices), exponent in monomial:
            if head.kind != "sum" or exponent < 0:
                factors.append(((head, indices), exponent))
                continue
            self.spend(int(exponent) ** 2)
            for _ in range(int(exponent)):
                fresh = tuple(map(self.fresh, head.bound))
                names = dict(zip(head.parameters + head.bound, indices + fresh, strict=True))
                factors += relabel(next(iter(head.bodies[0])), names)
                bound += fresh
        return merge(factors), bound

    def connected(self, summand: Monomial, bound: tuple[Var, ...]) -> Poly:
        """The atom for a sum. Naming it is slow, so it is remembered under plain numbering."""
        present = variables([summand])
        names = {v: with_serial(k, v) for k, v in enumerate(present)}
        key = "sum", relabel(summand, names), tuple(sorted(map(names.__getitem__, bound)))
        if (atom := self._known.get(key)) is None:
            atom = self._known[key] = self.close("sum", [{key[1]: fmpq(1)}], key[2])
        return single(apply(atom[0], tuple([present[v // LENGTHS] for v in atom[1]])))
