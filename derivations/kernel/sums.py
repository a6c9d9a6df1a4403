"""Multiplying, renaming and summing polynomials, with every sum expanded and δ contracted."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from flint import fmpq, fmpq_poly

from derivations.kernel.intern import OUTCOMES, POINTS, Interner, with_serial
from derivations.kernel.polynomials import (
    CALLS,
    UNIT,
    Atom,
    Exponent,
    Head,
    Monomial,
    Poly,
    Var,
    add,
    constant,
    merge,
    relabel,
    scale,
    single,
    variables,
)
from derivations.terms import ONE, Size
from derivations.terms.sizes import TIMES

_UNTIDY = {"delta", "abs", "product", "sin", "step"}


def _without(monomial: Monomial, place: int) -> Poly:
    return {monomial[:place] + monomial[place + 1 :]: fmpq(1)}


class Sums(Interner, ABC):
    def __init__(self, work: int) -> None:
        super().__init__(work)
        self._networks: dict[tuple[Monomial, tuple[Var, ...]], Atom] = {}

    @abstractmethod
    def construct(self, head: Head, body: Poly, bound: Sequence[Var]) -> Poly:
        """The function that the head stands for, of another body."""

    @abstractmethod
    def remake(self, head: Head, bodies: Sequence[Poly]) -> Poly:
        """The head's function of other arguments, in the head's parameters."""

    @abstractmethod
    def conditioned(self, summand: Monomial, bound: Sequence[Var]) -> Poly | None:
        """A simpler form of this total, if it holds a conditional mean and has one."""

    @abstractmethod
    def raised(self, value: Poly, exponent: Exponent) -> Poly:
        """A power of what an atom became."""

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
        result: dict[Monomial, fmpq] = {}
        for first, a in left.items():
            for second, b in right.items():
                monomial = merge(first + second) if first and second else first or second
                result[monomial] = result[monomial] + a * b if monomial in result else a * b
        if not _UNTIDY.isdisjoint([head.kind for m in (*left, *right) for (head, _), _ in m]):
            return add(scale(self.tidy(monomial), c) for monomial, c in result.items())
        return {monomial: c for monomial, c in result.items() if c}

    def tidy(self, monomial: Monomial) -> Poly:
        """Beside δ(i, j) write i for j, and reduce each power."""
        for k, (atom, exponent) in enumerate(monomial):
            if atom[0].kind == "delta":
                kept, dropped = atom[1]
                rest = _without(monomial, k)
                if exponent != 1 or dropped in variables(rest):
                    return self._times(single(atom), self.rename(rest, {dropped: kept}))
            elif atom[0].kind in _UNTIDY and (simpler := self.reduced(atom, exponent)) is not None:
                return self._times(simpler, _without(monomial, k))
        return {monomial: fmpq(1)}

    def rename(self, poly: Poly, names: Mapping[Var, Var]) -> Poly:
        """Rename all at once. Two variables may be given the same name."""
        self.spend(len(poly))
        return add(scale(self._rename(monomial, names), c) for monomial, c in poly.items())

    def _rename(self, monomial: Monomial, names: Mapping[Var, Var]) -> Poly:
        plain, remade = [], []
        for factor in monomial:
            (head, indices), exponent = factor
            new = [names.get(v, v) for v in indices]
            if head.kind == "delta":
                remade.append(self.delta(*new))
            elif head.kind in CALLS and len(set(new[: head.shared])) < head.shared:
                first = {
                    v: head.parameters[new.index(new[k])]
                    for k, v in enumerate(head.parameters[: head.shared])
                }
                value = self.remake(head, [self.rename(body, first) for body in head.bodies])
                remade.append(self.raised(self.instance(value, (head, tuple(new))), exponent))
            elif len(head.bodies) == 1 and not head.lengths and len(set(new)) < len(new):
                bound = [self.fresh(v) for v in head.bound]
                inner = dict(zip(head.parameters + head.bound, new + bound, strict=True))
                value = self.construct(head, self.rename(head.bodies[0], inner), bound)
                remade.append(self.raised(value, exponent))
            else:
                plain.append(factor)
        return self.multiply(self.tidy(relabel(tuple(plain), names)), *remade)

    def instance(self, value: Poly, atom: Atom) -> Poly:
        """A polynomial in a head's parameters, at the indices of one of its atoms."""
        head, indices = atom
        if indices == head.parameters:
            return value
        return self.rename(value, dict(zip(head.parameters, indices, strict=True)))

    def total(self, poly: Poly, over: Iterable[Var]) -> Poly:
        for variable in over:
            self.spend(len(poly))
            poly = add(scale(self._total(monomial, variable), c) for monomial, c in poly.items())
        return poly

    def _total(self, monomial: Monomial, variable: Var) -> Poly:
        inside = tuple([factor for factor in monomial if variable in factor[0][1]])
        outside = {tuple([factor for factor in monomial if variable not in factor[0][1]]): fmpq(1)}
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
                rest = self._rename(inside[:k] + inside[k + 1 :], {variable: other})
                return self._times(outside, rest)
        network, bound = self.flatten(inside)
        if (simpler := self.conditioned(network, (variable, *bound))) is not None:
            return self._times(outside, simpler)
        return self._times(outside, single(self._network(network, (variable, *bound))))

    def _sum_of_powers(self, power: int, length: Size) -> Poly:
        """1ᵏ + … + nᵏ = (B(n + 1) − B(1)) / (k + 1), where B is Bernoulli's, of degree k + 1."""
        self.spend(power**2)
        bernoulli = fmpq_poly.bernoulli_poly(power + 1)
        closed = (bernoulli(fmpq_poly([1, 1])) - bernoulli(1)) / (power + 1)
        result: Poly = {}
        for coefficient in reversed(closed.coeffs()):
            result = add([self._times(result, self.size(length)), constant(coefficient)])
        return result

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

    def _network(self, summand: Monomial, bound: tuple[Var, ...]) -> Atom:
        """The atom for a sum. Naming it is slow, so it is remembered under plain numbering."""
        present = variables([summand])
        names = {v: with_serial(k, v) for k, v in enumerate(present)}
        key = relabel(summand, names), tuple(sorted(names[v] for v in bound))
        if key not in self._networks:
            self._networks[key] = self.close("sum", [{key[0]: fmpq(1)}], key[1])
        ((atom, _),) = relabel(((self._networks[key], 1),), {k: v for v, k in names.items()})
        return atom
