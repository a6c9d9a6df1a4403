"""The facts in hand, kept simple: signs are learnt, and what can be solved for is eliminated."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from derivations.kernel import Part, Proof, Refused
from derivations.kernel.polynomials import (
    ZERO,
    Atom,
    Head,
    Poly,
    constant,
    invert,
    merge,
    scale,
    subtract,
    variables,
)
from derivations.kernel.premises import Fact
from derivations.kernel.proof import Rewrite
from derivations.kernel.signs import NIL, NOT_NEGATIVE, NOT_POSITIVE
from derivations.prover.search.derived import refreshed, solved, symmetrised
from derivations.prover.search.matching import heads_in, weight
from derivations.prover.search.multiples import Multiples
from derivations.terms import Predicate

_SIGN_DEPENDENT = ("abs", "product", "power", "gamma", "digamma", "step")
_SOLVED_FIRST = ("inverse", "det", "symbol", "call", "sum", "log", "abs")
_MOST_REWRITES = 40


class Contradiction(Exception):
    def __init__(self, fact: Fact) -> None:
        self.fact = fact


class FactBase:
    def __init__(self, proof: Proof) -> None:
        self.proof, self.algebra = proof, proof.algebra
        self.facts: list[Fact] = []
        self._rules: list[Rewrite] = []
        self.eliminated: set[Head] = set()
        self.regular: set[Head] = set()
        """Determinants found not to be zero, which may since have been eliminated."""
        self.spent: list[Fact] = []
        """Solved equations that still say something, as of a larger sum or of an exponential."""
        # Until the next sign is learnt, these facts need no second look.
        self._noted: set[Fact] = set()
        self._lowest: set[Fact] = set()
        self._stale = False
        self._factorings: list[Rewrite] = []
        self._sampled: set[object] = set()

    @cached_property
    def multiples(self) -> Multiples:
        return Multiples(self.proof)

    @property
    def equations(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.signs == NIL] + self.spent

    @property
    def bounds(self) -> list[Fact]:
        """Each says that something is not negative."""
        return [fact for fact in self.facts if 1 in fact.signs and fact.signs <= NOT_NEGATIVE]

    def heads(self, *polys: Poly) -> list[Head]:
        return heads_in(*polys, *(fact.poly for fact in (*self.proof.goals, *self.facts)))

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            self._keep(self.current(fact))

    def use_independence(self) -> None:
        """From now on, write each mean as a product of means where the premises allow it."""
        for name in ("independent", "independent members", "iid"):
            for number, premise in enumerate(self.proof.premises):
                if isinstance(premise, Predicate) and premise.name == name:
                    with suppress(Refused):
                        self._factorings.append(self.proof.independence(number))
                        self._sampled |= premise.free
        self._factor_means()

    def _factor_means(self) -> None:
        for rule in self._factorings:
            polys = [fact.poly for fact in (*self.proof.goals, *self.facts)]
            if any(rule.apply(poly) != poly for poly in polys):
                self.apply(rule)

    def current(self, fact: Fact) -> Fact:
        for rule in self._rules:
            fact = self.proof.rewrite(fact, rule)
        return fact

    def rewritten(self, poly: Poly) -> Poly:
        for rule in self._rules:
            poly = rule.apply(poly)
        return poly

    def multiple(self, fact: Fact, multiplier: Poly) -> Fact:
        return self.proof.combine([Part(fact, multiplier)])

    def restated(self, fact: Fact, poly: Poly) -> Fact:
        """The same fact, about an equal polynomial."""
        return self.proof.both(self.proof.evident(poly), fact)

    def _keep(self, fact: Fact) -> None:
        if fact not in self._noted:
            if not fact.signs & self.algebra.signs.of(fact.poly):
                raise Contradiction(fact)
            if not fact.poly or list(fact.poly) == [()]:
                return
            self._noted.add(fact)
            if fact.signs == NIL and len(fact.poly) == 2 and not variables(fact.poly):
                self._share_signs(fact)
            if fact.signs != NIL:
                self._learn(fact)
        if fact.signs != NIL and fact.signs <= NOT_POSITIVE:
            fact = self.multiple(fact, constant(-1))
        for other in self.facts:
            if fact.signs == other.signs and fact.poly == other.poly:
                return
        self.facts.append(fact)

    def _share_signs(self, equation: Fact) -> None:
        """From det A · det B = 1, neither determinant is zero."""
        for monomial, coefficient in equation.poly.items():
            if all(atom[0].kind == "det" for atom, _ in monomial):
                other = self.proof.evident(subtract({monomial: coefficient}, equation.poly))
                if monomial and 0 not in other.signs:
                    self.regular.update(atom[0] for atom, _ in monomial)
                    self._learn(self.proof.combine([Part(other), Part(equation)]))

    def _learn(self, fact: Fact) -> None:
        if self.proof.learn(fact):
            self._stale = True
            self._signs_changed()

    def _signs_changed(self) -> None:
        self._noted.clear()
        self._lowest.clear()
        vars(self).pop("multiples", None)

    def simplify(self) -> None:
        while len(self._rules) < _MOST_REWRITES and not self._is_done():
            while self._stale:
                self._stale = False
                facts, self.facts = self.facts, []
                for fact in facts:
                    self._keep(fact)
                if not self._stale and any(h.kind in _SIGN_DEPENDENT for h in self.heads()):
                    self.apply(refreshed(self.proof))
            facts, self.facts = self.facts, []
            for fact in facts:
                if fact.signs == NIL and fact not in self._lowest and not _gives_a_name(fact.poly):
                    fact = self._square_free(self._cancelled(fact))
                    self._lowest.add(fact)
                self._keep(fact)
            if not self._eliminate():
                return

    def _is_done(self) -> bool:
        return all(not goal.poly and 0 in goal.signs for goal in self.proof.goals)

    def _cancelled(self, fact: Fact) -> Fact:
        """The equation without the factors that are known not to be zero."""
        algebra = self.algebra
        if (factors := algebra.factor(fact.poly)) is None:
            return fact
        units = tuple(
            (atom, exponent)
            for atom, exponent in factors
            if atom[0].kind != "number" and 0 not in algebra.signs.of_power(atom, quietly=True)
        )
        if not units:
            return fact
        reciprocal = algebra.expand(tuple((atom, -exponent) for atom, exponent in units))
        rest = algebra.expand(tuple(factor for factor in factors if factor not in units))
        return self.restated(self.multiple(fact, reciprocal), rest)

    def _square_free(self, fact: Fact) -> Fact:
        """f = 0 from fᵏ = 0, by halving the exponents."""
        whole = self.algebra.factor(fact.poly) or ()
        factors = [factor for factor in whole if factor[0][0].kind != "number"]
        if any(k < 1 or k.denominator != 1 for _, k in factors) or all(k == 1 for _, k in factors):
            return fact
        root = self.algebra.expand(tuple((atom, (k + 1) // 2) for atom, k in factors))
        evened = merge([*((a, (k + 1) // 2 * 2) for a, k in factors), *invert(whole)])
        square = self.multiple(fact, scale(self.algebra.expand(evened), -1))
        return self._square_free(self.vanishing(root, square))

    def vanishing(self, poly: Poly, minus_square: Fact) -> Fact:
        """From −p² ≥ 0, p = 0."""
        nothing = self.proof.evident(ZERO)
        above, below = (
            self.proof.by_squares(nothing, scale(poly, s), minus_square) for s in (-1, 1)
        )
        return self.pinched(above, below)

    def pinched(self, above: Fact, below: Fact) -> Fact:
        """From p ≥ 0 and −p ≥ 0, p = 0."""
        return self.proof.both(above, self.multiple(below, constant(-1)))

    def _eliminate(self) -> bool:
        choices = []
        # Under a determinant, B is best written as A⁻¹ if it is that, and not A⁻¹ as B.
        determined = heads_in(*(b for h in self.heads() if h.kind == "det" for b in h.bodies))
        for number, fact in enumerate(self.facts):
            if fact.signs != NIL:
                continue
            if (head := _asymmetric(fact.poly)) is not None:
                self.apply(symmetrised(self.proof, fact, head))
                return True
            for atom, coefficient in self._solvable(fact.poly):
                is_sampled = not self._sampled.isdisjoint(atom[0].detail[:1])
                is_inverse = any(a[0].kind == "inverse" for m in fact.poly for a, _ in m)
                is_first = is_inverse and atom[0].kind == "symbol" and atom[0] in determined
                order = -1 if is_first else _SOLVED_FIRST.index(atom[0].kind)
                rank = is_sampled, order, len(coefficient), len(fact.poly)
                choices.append((rank, max(map(weight, coefficient)), number, -atom[0], atom))
        if not choices:
            return False
        *_, number, _, atom = min(choices)
        fact = self.facts.pop(number)
        self.eliminated.add(atom[0])
        if atom[0].kind == "symbol" and atom[0].symmetries:
            # What a symmetric matrix equals is symmetric, which nothing else will say.
            swap = dict(zip(atom[1][-2:], atom[1][:-3:-1], strict=True))
            self._keep(self.proof.combine([Part(fact), Part(fact, constant(-1), swap)]))
        if atom[0].kind == "inverse":
            # Once the inverse is gone, nothing else says what it was the inverse of.
            with suppress(Refused):
                self.spent += self.proof.law("inverse", self.algebra.argument(atom[0]))
        self.apply(solved(self.proof, fact, atom))
        if atom[0].kind in ("sum", "log"):
            self.spent.append(fact)
        else:
            self._factor_means()
        return True

    def _solvable(self, poly: Poly) -> Iterable[tuple[Atom, Poly]]:
        free = variables(poly)
        for atom in sorted({atom for monomial in poly for atom, k in monomial if k == 1}):
            head = atom[0]
            if head.kind not in _SOLVED_FIRST or sorted(atom[1]) != free:
                continue
            if head in self.eliminated or (head.kind == "sum" and free and not self._hidden(head)):
                continue
            coefficient = {merge((*m, (atom, -1))): c for m, c in poly.items() if (atom, 1) in m}
            rest = {m: c for m, c in poly.items() if (atom, 1) not in m}
            if head not in heads_in(coefficient, rest) and 0 not in self.algebra.sign(coefficient):
                yield atom, coefficient

    def _hidden(self, head: Head) -> bool:
        """Whether it stands inside a function, where no multiple of an equation reaches it."""
        goals = heads_in(*(goal.poly for goal in self.proof.goals))
        return head in heads_in(*(b for h in goals if h.kind != "sum" for b in h.bodies))

    def apply(self, rule: Rewrite) -> None:
        self._rules.append(rule)
        self.spent = [self.proof.rewrite(fact, rule) for fact in self.spent]
        facts, self.facts = self.facts, []
        # Inner conditions come first, so a contradiction shows before it is divided by.
        for fact in facts:
            self._keep(self.proof.rewrite(fact, rule))
        before = self._divisors()
        self.proof.rewrite_goals(rule)
        if self._divisors() - before:
            self._signs_changed()

    def _divisors(self) -> set[Atom]:
        """The kernel learns that those of the goals are not zero."""
        return {atom for goal in self.proof.goals for m in goal.poly for atom, k in m if k < 0}


def _gives_a_name(poly: Poly) -> bool:
    """Whether one term is a name that no other holds, so that there is nothing to factor out."""
    for monomial in poly:
        match monomial:
            case [((head, indices), 1)] if head.kind in ("symbol", "call"):
                rest = {m: c for m, c in poly.items() if m != monomial}
                if sorted(indices) == variables(poly) and head not in heads_in(rest):
                    return True
    return False


def _asymmetric(poly: Poly) -> Head | None:
    """The symbol A, or family, if this is A(.., i, j) − A(.., j, i)."""
    match sorted(poly):
        case [(((head, (*rest, i, j)), 1),) as first, (((other, swapped), 1),) as second]:
            is_swap = head == other and swapped == (*rest, j, i) and poly[first] + poly[second] == 0
            is_free = head.kind in ("symbol", "call") and len({*rest, i, j}) == len(swapped)
            return head if is_swap and is_free and abs(poly[first]) == 1 else None
    return None
