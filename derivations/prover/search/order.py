"""Proving the sign of a polynomial, as a sum of things whose signs are known."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from derivations.kernel import Part, Refused
from derivations.kernel.polynomials import (
    UNIT,
    ZERO,
    Monomial,
    Poly,
    add,
    constant,
    frozen,
    invert,
    merge,
    scale,
    single,
    subtract,
    variables,
)
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO, POSITIVE, Signs
from derivations.prover.search.equations import EquationSearch
from derivations.prover.search.forms import Forms
from derivations.prover.search.knowledge import Contradiction
from derivations.prover.search.matching import heads_in, is_logarithm, weight
from derivations.prover.search.multiples import Row, times
from derivations.prover.search.simplex import cone_weights
from derivations.prover.search.squares import Squares

_MOST_ROWS = 600
_MOST_NESTING = 3


def rooted_sides(poly: Poly) -> tuple[Poly, Poly] | None:
    """The polynomial as a − b, with its roots and absolute values together on one side."""
    rooted = {m: c for m, c in poly.items() if any(atom[0].kind == "abs" for atom, _ in m)}
    if below := {m: -c for m, c in rooted.items() if c < 0}:
        return add([poly, below]), below
    return (rooted, subtract(rooted, poly)) if rooted else None


class Order:
    def __init__(self, equations: EquationSearch, squares: Squares) -> None:
        self.equations, self.squares, self.known = equations, squares, equations.known
        self.proof, self.algebra = equations.proof, equations.algebra
        self._failed: set[object] = set()
        self._nesting = 0

    def prove(self, poly: Poly, wanted: Signs, depth: int) -> Fact | None:
        if (evident := self.proof.evident(poly)).signs <= wanted:
            return evident
        if wanted <= NOT_POSITIVE:
            fact = self.prove(scale(poly, -1), frozenset(-sign for sign in wanted), depth)
            return fact and self.known.multiple(fact, constant(-1))
        key = frozen(poly), wanted, depth
        if key in self._failed or self._nesting > _MOST_NESTING:
            return None
        self._failed.add(key)
        self._nesting += 1
        try:
            fact = self._search(poly, wanted, depth)
        finally:
            self._nesting -= 1
        if fact:
            self._failed.remove(key)
        return fact

    def _search(self, poly: Poly, wanted: Signs, depth: int) -> Fact | None:
        if wanted != NOT_ZERO and (fact := self._as_sum(poly, wanted, self._plain_rows(poly), 0)):
            return fact
        if fact := self._as_multiple(poly, wanted) or self._against_one_root(poly, wanted, depth):
            return fact
        factors = self.algebra.factor(poly) or ()
        proper = [(atom, exponent) for atom, exponent in factors if atom[0].kind != "number"]
        for atom, exponent in proper if [k for _, k in proper] != [1] else ():
            if exponent % 2 == 1 or 0 not in wanted:
                self.settle(self.algebra.expand(((atom, 1),)), depth, strictly=0 not in wanted)
        if (evident := self.proof.evident(poly)).signs <= wanted:
            return evident
        if wanted == NOT_ZERO:
            return self.prove(poly, POSITIVE, depth) or self.prove(poly, NEGATIVE, depth)
        if wanted == POSITIVE and 0 not in evident.signs:
            fact = self.prove(poly, NOT_NEGATIVE, depth)
            return fact and self.proof.both(evident, fact)
        above, below = self.algebra.fraction(poly)
        if below:
            divisor = self.algebra.expand(below)
            side = self.algebra.sign(divisor)
            if len(side) == 1 and (fact := self.prove(scale(above, *side), wanted, depth)):
                return self.known.multiple(fact, scale(divisor, *side))
        return (
            self._by_summand(poly, wanted, depth)
            or self._by_squares(poly, wanted, depth)
            or self._by_exponential(poly, wanted, depth)
            or (self._by_forms(poly, wanted) if depth else None)
            or self._as_sum(poly, wanted, self._rows(poly, depth), depth)
            or self._completed(poly, wanted, depth)
        )

    def settle(self, poly: Poly, depth: int, *, strictly: bool = False) -> bool:
        """Learn which side of zero it is on, if that is not known. Whether anything was learnt."""
        sides = [POSITIVE, NEGATIVE] if strictly else []
        for wanted in (*sides, NOT_NEGATIVE, NOT_POSITIVE):
            if self.algebra.sign(poly) <= wanted:
                return False
        if self._is_unheard_of(poly):
            return False
        for wanted in (*sides, NOT_NEGATIVE, NOT_POSITIVE):
            if fact := self.prove(poly, wanted, depth):
                self.known.add([fact])
                return True
        return False

    def _is_unheard_of(self, poly: Poly) -> bool:
        """Whether it is one unknown, of which no fact says more than its own sign."""
        match list(poly):
            case [(((head, _), 1),) as monomial] if head.kind in ("symbol", "call"):
                facts = (*self.known.facts, *self.known.spent)
                said = [fact.poly for fact in facts if list(fact.poly) != [monomial]]
                return head not in heads_in(*said)
        return False

    def _as_multiple(self, poly: Poly, wanted: Signs) -> Fact | None:
        """As an inequality of Cauchy and Schwarz, times something whose sign is plain."""
        algebra = self.algebra
        if wanted != NOT_NEGATIVE or max(map(weight, poly), default=0) < 4:
            return None
        for fact in self.squares.cauchy_schwarz:
            if factors := algebra.factor(fact.poly):
                quotient = merge((algebra.factor(poly) or ()) + invert(factors))
                if algebra.signs.of({quotient: fmpq(1)}) <= NOT_NEGATIVE:
                    with suppress(Refused):
                        return self.known.multiple(fact, algebra.expand(quotient))
        return None

    def _by_summand(self, poly: Poly, wanted: Signs, depth: int) -> Fact | None:
        """Put everything back under one sum, and see whether the summand has the sign."""
        algebra = self.algebra
        opened = [(*algebra.flatten(monomial), c) for monomial, c in poly.items()]
        for length in sorted({algebra.length(v) for _, bound, _ in opened for v in bound}):
            index, parts = algebra.variable(length), []
            share = algebra.power(algebra.size(length), -1)
            for summand, bound, coefficient in opened:
                own = [v for v in bound if algebra.length(v) == length][:1]
                part = algebra.total({summand: coefficient}, [v for v in bound if v not in own])
                parts.append(
                    algebra.rename(part, {own[0]: index}) if own else algebra.multiply(part, share)
                )
            counts = {sum(algebra.length(v) == length for v in bound) for _, bound, _ in opened}
            term, is_outer = add(parts), depth and counts == {1}
            fact = self.prove(term, wanted, depth) if is_outer else self.proof.evident(term)
            if fact and fact.signs <= wanted:
                return self.proof.combine([Part(fact, summed=[index])])
        return None

    def _as_sum(self, poly: Poly, wanted: Signs, rows: Sequence[Row], depth: int) -> Fact | None:
        """A linear programme over multiples of what is not negative, modulo the equations."""
        values = [value for _, value in rows]
        span = self.equations.span(poly, *values)
        span.start(poly)
        span.start((monomial for value in values for monomial in value), 1)
        span.descend()
        for _ in range(40 * (depth + 1) ** 2):
            if not span.grow():
                break
        columns: list[dict[object, fmpq]] = [dict(span.reduce(v)[0].items()) for v in values]
        target: dict[object, fmpq] = dict(span.reduce(poly)[0].items())
        if wanted == POSITIVE:
            # Some multiple of the goal is a sum in which the strict terms weigh 1.
            for column, (part, _) in zip(columns, rows, strict=True):
                if 0 not in part.fact.signs | self.algebra.sign(part.multiplier):
                    column["strict"] = fmpq(1)
            columns.append({key: -value for key, value in target.items()})
            target = {"strict": fmpq(1)}
        weights = cone_weights(columns, target, self.algebra.spend)
        if weights is None:
            return None
        share = weights.pop(len(rows), int(wanted != POSITIVE))
        # With no share of the goal in it, a positive sum has come to zero.
        goal, share, is_absurd = (poly, share, False) if share else (ZERO, 1, True)
        rest = subtract(goal, add(scale(values[k], w / share) for k, w in weights.items()))
        parts = [times(rows[k][0], w / share) for k, w in weights.items()]
        fact = self.proof.combine([*parts, *span.parts(span.reduce(rest)[1])])
        if is_absurd:
            raise Contradiction(fact)
        return fact

    def _plain_rows(self, goal: Poly) -> list[Row]:
        """The bounds, and the likeliest squares, summed over their indices."""
        facts = [*self.known.bounds, *self.squares.likeliest(goal)]
        over = [[v for v in variables(f.poly) if v not in variables(goal)] for f in facts]
        return [
            (Part(fact, summed=summed), self.algebra.total(fact.poly, summed))
            for fact, summed in zip(facts, over, strict=True)
        ]

    def _rows(self, goal: Poly, depth: int) -> list[Row]:
        facts = [*self.known.bounds, *self.squares.candidates(goal, depth)]
        multiples, seen = self.known.multiples, set[object]()
        rows = [(Part(fact), fact.poly) for fact in facts]
        bounds = [p for fact in self.known.bounds for p in multiples.patterns(fact)]
        patterns = bounds + [
            p for f in facts[len(self.known.bounds) :] for p in multiples.patterns(f)
        ]
        reached: dict[Monomial, None] = dict.fromkeys([*goal, *self._equivalents(goal)])
        frontier = list(reached)
        for _ in range(1 + min(depth, 1)):
            for monomial in frontier:
                for pattern in (
                    multiples.fitting(monomial, patterns) if len(rows) < _MOST_ROWS else ()
                ):
                    for part, value in multiples.holding(monomial, pattern, seen, signed=True):
                        side = -1 if -1 in self.algebra.sign(part.multiplier) else 1
                        rows.append((times(part, side), scale(value, side)))
            frontier = [*{m: None for _, value in rows for m in value if m not in reached}]
            reached |= dict.fromkeys(frontier)
            patterns = bounds
        one = self.proof.evident(UNIT)
        for monomial in {(): None, **reached}:
            signs = self.algebra.signs.of({monomial: fmpq(1)})
            if signs <= NOT_NEGATIVE or signs <= NOT_POSITIVE:
                value = {monomial: fmpq(-1 if -1 in signs else 1)}
                rows.append((Part(one, value), value))
        return rows

    def _equivalents(self, goal: Poly) -> list[Monomial]:
        """The monomials that the goal has been cleared of, such as yᵀy in ‖y‖² − ‖y − Xβ‖²."""
        totals = [
            self.algebra.total(self.algebra.power(u, 2), variables(u)) for u in self.squares.vectors
        ]
        return [m for total in totals if not goal.keys().isdisjoint(total) for m in total]

    def _by_squares(self, poly: Poly, wanted: Signs, depth: int) -> Fact | None:
        """Compare the squares, where one side is a root or an absolute value."""
        sides = rooted_sides(poly)
        if not sides or not (larger := self.prove(sides[0], NOT_NEGATIVE, depth)):
            return None
        return self._compared(larger, sides[1], wanted, depth)

    def _against_one_root(self, poly: Poly, wanted: Signs, depth: int) -> Fact | None:
        """p + q·√f, where one of the two is plainly not negative: squaring leaves no root."""
        roots = {m: tuple(f for f in m if f[0][0].kind == "abs") for m in poly}
        if wanted == NOT_ZERO or len(set(roots.values()) - {()}) != 1:
            return None
        rooted = {m: c for m, c in poly.items() if roots[m]}
        for side in (subtract(poly, rooted), rooted) if rooted != poly else ():
            if (larger := self.proof.evident(side)).signs <= NOT_NEGATIVE:
                return self._compared(larger, subtract(side, poly), wanted, depth)
        return None

    def _compared(self, larger: Fact, smaller: Poly, wanted: Signs, depth: int) -> Fact | None:
        squares = subtract(self.algebra.power(larger.poly, 2), self.algebra.power(smaller, 2))
        fact = self.prove(squares, wanted, depth)
        return fact and self.proof.by_squares(larger, smaller, fact)

    def _by_exponential(self, poly: Poly, wanted: Signs, depth: int) -> Fact | None:
        """u ≥ 1 − exp(−u) takes the logarithms out, with u the goal or its logarithms alone."""
        logs = {m: c for m, c in poly.items() if is_logarithm(m)}
        for exponent in ([poly] if logs == poly else [poly, logs]) if logs else ():
            with suppress(Refused):
                tangent = self.proof.tangent(scale(exponent, -1))
                if rest := self.prove(subtract(poly, tangent.poly), wanted, depth):
                    return self.proof.combine([Part(tangent), Part(rest)])
        return None

    def _by_forms(self, poly: Poly, wanted: Signs) -> Fact | None:
        """As a sum of quadratic forms, perhaps after multiplying by something positive."""
        forms = Forms(self.known, poly, self.squares.vectors)
        if not (facts := list(forms.facts())):
            return None
        scalars = [UNIT, *forms.scalars()]
        weights = scalars + [each for each in forms.weights() if each not in scalars]
        rows = [*self._plain_rows(poly), (Part(self.proof.evident(UNIT)), UNIT)]
        rows += [(Part(f, s), self.algebra.multiply(f.poly, s)) for s in weights for f in facts]
        for scalar in scalars:
            if fact := self._as_sum(self.algebra.multiply(poly, scalar), wanted, rows, 1):
                return self.known.multiple(fact, self.algebra.power(scalar, -1))
        return None

    def _completed(self, poly: Poly, wanted: Signs, depth: int) -> Fact | None:
        """Complete the square in an atom: a·x² + b·x + c is a·(x + b/2a)² + the rest."""
        algebra = self.algebra
        for atom in sorted({atom for m in poly for atom, k in m if k == 2}) if depth else ():
            by_power: dict[object, dict[Monomial, fmpq]] = {0: {}, 1: {}, 2: {}}
            for monomial, coefficient in poly.items():
                power = dict(monomial).get(atom, 0)
                by_power.setdefault(power, {})[merge((*monomial, (atom, -power)))] = coefficient
            a, b = by_power[2], by_power[1]
            if len(by_power) > 3 or not b or algebra.sign(a) != POSITIVE:
                continue
            shift = scale(algebra.multiply(b, algebra.power(a, -1)), Fraction(1, 2))
            square = self.known.multiple(self.proof.square(add([single(atom), shift])), a)
            rest = self.prove(subtract(poly, square.poly), wanted, depth)
            return rest and self.proof.combine([Part(square), Part(rest)])
        return None
