"""Quotients, powers, logarithms and products, each split over irreducible factors.

A "log" atom is log|f|, and a fractional power is one of |f|, so splitting needs no sign.
Each rule holds wherever its argument is defined: nothing here cancels what may be zero.
"""

from __future__ import annotations

from functools import lru_cache
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from derivations.kernel.exponents import ratio
from derivations.kernel.polynomials import (
    UNIT,
    ZERO,
    Atom,
    Exponent,
    Head,
    Monomial,
    Poly,
    Refused,
    Var,
    add,
    common_factor,
    constant,
    frozen,
    invert,
    merge,
    scale,
    single,
    subtract,
    variables,
)
from derivations.kernel.signs import (
    NEGATIVE,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    POSITIVE,
    KnownSigns,
)
from derivations.kernel.sums import Sums
from derivations.terms import Size

Powers = tuple[int, ...]
Factor = tuple[list[tuple[Powers, fmpq]], int]
"""Its terms, and its multiplicity."""
_FACTORED_BITS = 64


class Functions(Sums):
    signs: KnownSigns

    def expand(self, monomial: Monomial) -> Poly:
        """Multiply out the numbers, and the groups that stand above the line."""
        plain, opened = [], []
        for atom, exponent in monomial:
            if atom[0].kind == "number" or (atom[0].kind == "group" and exponent > 0):
                opened.append(self.power(self.instance(atom[0].bodies[0], atom), exponent))
            else:
                plain.append((atom, exponent))
        return self.multiply(self.tidy(tuple(plain)), *opened)

    def fraction(self, poly: Poly) -> tuple[Poly, Monomial]:
        """A numerator without groups, and the powers of groups that it is multiplied by."""
        groups = [tuple([f for f in monomial if f[0][0].kind == "group"]) for monomial in poly]
        if not any(groups) or not (below := common_factor(groups)):
            return poly, ()
        cofactors: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, coefficient in poly.items():
            whole = merge(monomial + invert(below))
            plain = tuple(factor for factor in whole if factor[0][0].kind != "group")
            cofactors.setdefault(merge(whole + invert(plain)), {})[plain] = coefficient
        return add(self.multiply(self.expand(m), part) for m, part in cofactors.items()), below

    def is_zero(self, poly: Poly) -> bool:
        return not self.fraction(poly)[0]

    def factor(self, poly: Poly) -> Monomial | None:
        """The polynomial as a product of numbers, atoms and groups; None for zero."""
        key = "factors", frozen(poly)
        if (factors := self._known.get(key)) is None:
            above, below = self.fraction(poly)
            if not above:
                return None
            common = common_factor(above)
            rest = {merge(monomial + invert(common)): c for monomial, c in above.items()}
            factors = self._known[key] = merge([*below, *common, *self._irreducibles(rest)])
        return factors

    def _irreducibles(self, poly: Poly) -> list[tuple[Atom, Exponent]]:
        if () in poly and len(poly) == 1:
            return self._primes(poly[()])
        powers = [factor for monomial in poly for factor in monomial]
        steps = dict.fromkeys(sorted(atom for atom, _ in powers), 1)
        for atom, exponent in powers:
            steps[atom] = lcm(steps[atom], exponent.denominator)
        degree = max(int(exponent * steps[atom]) for atom, exponent in powers)
        self.spend(len(poly) * (len(steps) + degree**2) + degree**3)
        tables = [(dict(monomial), c) for monomial, c in poly.items()]
        terms = [(tuple([int(m.get(a, 0) * steps[a]) for a in steps]), c.p, c.q) for m, c in tables]
        content, parts = _factored(tuple(sorted(terms)))
        factors: list[tuple[Atom, Exponent]] = []
        for part, multiplicity in parts:
            body = {
                merge((a, ratio(k, steps[a])) for a, k in zip(steps, ks, strict=True) if k): c
                for ks, c in part
            }
            # With no index to rename, the order of the atoms has already chosen the sign.
            sides = (1, -1) if variables(body) else (1,)
            group, sign = min((self.close("group", [scale(body, s)]), s) for s in sides)
            content *= sign**multiplicity
            factors.append((group, multiplicity))
        return factors + self._primes(content)

    def _primes(self, value: fmpq) -> list[tuple[Atom, Exponent]]:
        powers = [(fmpz(-1), 1)] if value < 0 else []
        for whole, side in ((abs(value.numerator), 1), (value.denominator, -1)):
            parts = whole.factor() if whole.bit_length() <= _FACTORED_BITS else [(whole, 1)]
            powers += [(prime, side * int(times)) for prime, times in parts]
        return [(self.atom("number", inside=([constant(fmpq(p))], (), ())), k) for p, k in powers]

    def _nonzero_factors(self, poly: Poly) -> Monomial:
        if (factors := self.factor(poly)) is None:
            raise Refused("this is not defined: it divides by zero, or takes its logarithm")
        return factors

    def power(self, poly: Poly, exponent: Exponent) -> Poly:
        if exponent.denominator != 1:  # Only what is never negative has a fractional power.
            return self.absolute(poly, exponent)
        exponent = int(exponent)
        bits = max(map(fmpq.height_bits, poly.values()), default=0)
        self.spend(abs(exponent) * (1 + bits // 8))
        if list(poly) == [()]:
            return constant(poly[()] ** exponent)
        if exponent < 0:
            return self.expand(tuple((a, k * exponent) for a, k in self._nonzero_factors(poly)))
        return self.multiply(*[poly] * exponent)

    def whole_power(self, base: Poly, exponent: Poly) -> Poly:
        """A power by a whole number that depends on an index, so the base may have any sign."""
        if set(exponent) <= {()}:
            # A rewrite may put any number for the exponent, so it must not be rounded.
            value = exponent.get((), fmpq(0))
            return self.power(base, ratio(int(value.numerator), int(value.denominator)))
        if self.sign(base) == POSITIVE:
            return self.exp(self.multiply(exponent, self.log(base)))
        counts = all(
            head.kind in ("size", "index") or head.detail[:1] in (("natural",), ("rank",))
            for monomial in exponent
            for (head, _), _ in monomial
        ) and all(c.denominator == 1 and all(k > 0 for _, k in m) for m, c in exponent.items())
        least = int(sum(exponent.values())) if counts else 0
        if counts and 0 not in self.sign(base):
            return self.counted_power(base, exponent)
        if least > 0 and all(c > 0 for monomial, c in exponent.items() if monomial):
            rest = self.close("power", [base, subtract(exponent, constant(least))])
            return self.multiply(single(rest), self.power(base, least))
        return single(self.close("power", [base, exponent]))

    def counted_power(self, base: Poly, exponent: Poly) -> Poly:
        """Split over the terms of the exponent. If one is negative, the base must not be zero."""
        parts = []
        for count, times in exponent.items():
            match count:
                case (((head, _), 1),) if head.kind == "size":
                    part = self.product(base, self.variable(Size.named(head.detail[0])))
                case _:
                    part = single(self.close("power", [base, {count: fmpq(1)}])) if count else base
            parts.append(self.power(part, int(times)))
        return self.multiply(*parts)

    def absolute(self, poly: Poly, exponent: Exponent = 1) -> Poly:
        """|poly| to a power that is not 0."""
        if exponent > 0 and self.is_zero(poly):
            return ZERO
        parts, exponent = [], ratio(exponent.numerator, exponent.denominator)
        for atom, times in self._nonzero_factors(poly):
            head, power = atom[0], times * exponent
            if head.kind in ("exp", "abs"):
                parts.append(self.tidy(((atom, power),)))
            elif head.kind == "product" and 0 not in self.signs.of_power(atom):
                parts.append(self.exp(scale(self._log(atom), power)))
            elif head.kind != "number" or head.bodies != (constant(-1),):
                parts.append(self.tidy(((self.close("abs", [self._whole(atom)]), power),)))
        return self.multiply(*parts)

    def _whole(self, atom: Atom) -> Poly:
        """An irreducible factor, left as it is."""
        is_open = atom[0].kind in ("number", "group")
        return self.instance(atom[0].bodies[0], atom) if is_open else single(atom)

    def log(self, poly: Poly) -> Poly:
        return add(scale(self._log(atom), times) for atom, times in self._nonzero_factors(poly))

    def _log(self, atom: Atom) -> Poly:
        head = atom[0]
        if head.kind == "exp":
            return self.instance(head.bodies[0], atom)
        if head.kind in ("abs", "product"):
            return self.instance(self.total(self.log(head.bodies[0]), head.bound), atom)
        if head.kind == "number" and head.bodies == (constant(-1),):
            return ZERO
        return single(self.close("log", [self._whole(atom)]))

    def exp(self, poly: Poly) -> Poly:
        parts = []
        for monomial, coefficient in poly.items():
            power = ratio(int(coefficient.numerator), int(coefficient.denominator))
            match monomial:
                case ((atom, 1),) if atom[0].kind == "log":
                    parts.append(self.absolute(self.instance(atom[0].bodies[0], atom), power))
                case _:
                    parts.append(single(self.close("exp", [{monomial: fmpq(1)}]), power))
        return self.multiply(*parts)

    def product(self, poly: Poly, variable: Var) -> Poly:
        length = self.length(variable)
        if (factors := self.factor(poly)) is None:
            return ZERO
        parts = []
        for atom, times in factors:
            if atom[0].kind == "exp":
                parts.append(self.exp(scale(self.total(self._log(atom), [variable]), times)))
            elif atom[0].kind == "abs":
                inner = self.product(self.instance(atom[0].bodies[0], atom), variable)
                parts.append(self.absolute(inner, times))
            elif not length.parts and variable not in atom[1]:
                parts.append(self.expand(((atom, times * length.constant),)))
            else:
                whole = self.close("product", [self._whole(atom)], [variable])
                parts.append(self.tidy(((whole, times),)))
        return self.multiply(*parts)

    def reduced(self, atom: Atom, exponent: Exponent) -> Poly | None:
        """|f|² is f², and |f| is ±f when the sign is known. Πf is exp Σ log|f| in the same way."""
        head = atom[0]
        if head.kind == "step" and exponent > 1:
            return single(atom)
        if head.kind == "sin" and exponent > 1:
            cosine = self.close("cos", [self.instance(head.bodies[0], atom)])
            rest = self.tidy(merge([(atom, exponent - 2)]))
            return self.multiply(subtract(UNIT, single(cosine, 2)), rest)
        if head.kind == "abs" and exponent // 1:
            signs = self._sign_inside(head)
            period = 1 if signs <= NOT_NEGATIVE or signs <= NOT_POSITIVE else 2
            if whole := exponent // period * period:
                body = self.instance(head.bodies[0], atom)
                value = self.power(scale(body, -1) if signs <= NOT_POSITIVE else body, whole)
                return self.multiply(value, {merge([(atom, exponent - whole)]): fmpq(1)})
        if head.kind == "product" and 0 not in (signs := self._sign_inside(head)):
            if signs == NEGATIVE and head.bodies != (constant(-1),):
                flips = self.power(self.product(constant(-1), *head.bound), exponent)
                return self.multiply(flips, self.exp(scale(self._log(atom), exponent)))
            if whole := exponent // 1 if signs <= POSITIVE else exponent // 2 * 2:
                value = self.exp(scale(self._log(atom), whole))
                return self.multiply(value, {merge([(atom, exponent - whole)]): fmpq(1)})
        return None

    def _sign_inside(self, head: Head) -> frozenset[int]:
        if (signs := self.signs._inside.get(head)) is None:
            signs = self.signs._inside[head] = self.sign(head.bodies[0])
        return signs

    def sign(self, poly: Poly) -> frozenset[int]:
        """The signs that it can have, term by term and factor by factor."""
        signs = self.signs.of(poly)
        are_linear = (len(monomial) < 2 and k == 1 for monomial in poly for _, k in monomial)
        if len(signs) > 1 and len(poly) > 1 and (self.signs._learnt or not all(are_linear)):
            factors = self.factor(poly)
            signs &= self.signs.of(ZERO if factors is None else {factors: fmpq(1)})
        return signs


@lru_cache(maxsize=2048)
def _factored(terms: tuple[tuple[Powers, fmpz, fmpz], ...]) -> tuple[fmpq, list[Factor]]:
    """The content and the factors. The same polynomial recurs in other atoms and other proofs."""
    ring = fmpq_mpoly_ctx.get(("t", len(terms[0][0])), "lex")
    content, parts = ring.from_dict({powers: fmpq(p, q) for powers, p, q in terms}).factor()
    return content, [
        ([((*map(int, powers),), c) for powers, c in part.terms()], int(multiplicity))
        for part, multiplicity in parts
    ]
