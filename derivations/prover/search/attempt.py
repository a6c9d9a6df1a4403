"""The strategy for one proof: cheap steps first, and each later one on what they have left."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from sys import maxsize

from derivations import terms as t
from derivations.kernel import Part, Proof, Refused
from derivations.kernel.polynomials import (
    ZERO,
    Poly,
    constant,
    scale,
    single,
    subtract,
    variables,
)
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NIL, NOT_NEGATIVE, NOT_POSITIVE, POSITIVE
from derivations.prover.search.derived import at_least_one, other_summands
from derivations.prover.search.equations import EquationSearch
from derivations.prover.search.factoring import Factoring
from derivations.prover.search.jensen import Jensen
from derivations.prover.search.knowledge import Contradiction, FactBase
from derivations.prover.search.laws import determinant_laws, root_laws
from derivations.prover.search.matching import heads_in
from derivations.prover.search.order import Order, rooted_sides
from derivations.prover.search.squares import Squares
from derivations.terms import TooLarge

_GLANCE_ROUNDS, _QUICK_ROUNDS, _FULL_ROUNDS = 16, 150, 1500
_MOST_FACTORINGS = 4
_OPENED_BY_SIGN = ("abs", "product", "step")


class Effort(IntEnum):
    """By the work allowed, in products of two monomials."""

    GLANCE = 12_000
    BRIEF = 40_000
    THOROUGH = 220_000


class ProofAttempt:
    def __init__(self, proof: Proof, per_search: int = maxsize) -> None:
        self.proof, self.algebra, self.known = proof, proof.algebra, FactBase(proof)
        self.was_short = False
        """Whether more work might have taken a stage further."""
        self._per_search, self._stages_done, self._is_over = per_search, 0, False

    @property
    def was_swamped(self) -> bool:
        """Whether its work ran out before the premises were even in order."""
        return self.was_short and not self._stages_done

    @cached_property
    def _written(self) -> list[t.Term]:
        statements = self.proof.claim, *self.proof.premises
        return list(t.subterms(*(term for each in statements for term in each.terms)))

    def run(self, effort: Effort) -> bool:
        """Whether every goal was closed. A later run goes on from the last stage of this one."""
        stages: list[Callable[[], None]] = [self._settle_signs, self._glance]
        if effort >= Effort.BRIEF:
            stages += [self._enter_functions, self._invert_blocks, self._by_jensen]
            stages += [self._search_near]
            stages += [self._factor_matrices, self._by_coefficients, self._compare_exponents]
        if effort == Effort.THOROUGH:
            stages += [
                self._strip_inverses,
                self._by_length,
                self._search_far,
                self._use_vanishing_squares,
            ]
        if self._is_over or not self.proof.goals:
            return not self.proof.goals
        self._is_over = True
        try:
            if not self._stages_done:
                self._gather()
                if any(map(self._is_hopeless, self.proof.goals)):
                    return False
            for stage in stages[self._stages_done :]:
                self._stages_done += 1
                with suppress(Refused):
                    if self.proof.goals:
                        stage()
            self._is_over = False
        except TooLarge:
            self.was_short = True
            raise
        except Contradiction as contradiction:
            for goal in self.proof.goals:
                self.proof.close(goal, contradiction.fact)
        return not self.proof.goals

    def _is_hopeless(self, goal: Fact) -> bool:
        """Whether a term that is not zero moves with an unknown of which nothing else speaks."""
        facts = [fact.poly for fact in (*self.known.facts, *self.known.spent)]
        signs = self.algebra.signs
        for monomial in goal.poly if goal.signs == NIL else ():
            rest = {m: c for m, c in goal.poly.items() if m != monomial}
            open_ones = [a[0] for a, _ in monomial if 0 in signs.of_power(a, quietly=True)]
            if open_ones and all(head.kind in ("symbol", "call") for head in open_ones):
                self.algebra.spend(len(goal.poly))
                tied = {h.detail[:1] for h in heads_in(*facts)}
                shared = {h.detail[:1] for h in heads_in(rest)}
                names = {head.detail[:1] for head in open_ones}
                if tied.isdisjoint(names) and not names <= shared:
                    return True
        return False

    def _simplify(self) -> None:
        self.known.simplify()
        self.equations = EquationSearch(self.known)
        self.squares = Squares(self.known, self._written)
        self.order = Order(self.equations, self.squares)
        self._close(lambda goal: self.proof.evident(goal.poly))

    def _close(self, search: Callable[[Fact], Fact | None]) -> None:
        for goal in self.proof.goals:
            if (fact := search(goal)) and fact.signs <= goal.signs:
                self.proof.close(goal, fact)

    def _gather(self) -> None:
        for number in range(len(self.proof.premises)):
            with suppress(Refused):
                self.proof.assume(number)
        self.known.add(self.proof.facts)
        self.known.use_independence()
        sizes = [head.detail[0] for head in self.known.heads() if head.kind == "size"]
        self.known.add(at_least_one(self.proof, name) for name in sizes)
        for head in self.known.heads():
            if head.kind in ("positive", "step"):
                with suppress(Refused):
                    self.known.add(self.proof.bounds(head))
                    if head.kind == "step" and any(g.signs != NIL for g in self.proof.goals):
                        self._bound_by_size(head.bodies[0])
        with suppress(Refused):
            root_laws(self.known)
        determinant_laws(self.known, self._written)
        self._simplify()

    def _settle_signs(self) -> None:
        """Roots and absolute values open up once the sign inside is known."""
        opened = [h for h in self.known.heads() if h.kind in _OPENED_BY_SIGN]
        # A step that compares two subscripts has no one sign.
        inside = [h.bodies[0] for h in opened if h.kind != "step" or len(h.parameters) < 3]
        self._lower_gammas()
        if not inside:
            return
        steps = [head.bodies[0] for head in self.known.heads() if head.kind == "step"]
        for depth in (0, 2) if self._per_search == maxsize else (0,):
            with self._sparing(self._per_search // 2, Fraction(2, 3)):
                for body in inside:
                    self.order.settle(body, depth, strictly=body in steps)
            self._simplify()
            if not self.proof.goals:
                return
        self._open_roots()
        for bound in self.known.bounds:
            size = self.algebra.absolute(bound.poly)
            if not self.algebra.is_zero(subtract(size, bound.poly)):
                self.known.add([self._equal_sizes(bound, self.proof.evident(size))])
        self._simplify()

    def _lower_gammas(self) -> None:
        """Γ(u) is (u − 1)Γ(u − 1) once u − 1 is known to be positive."""
        inside = [h.bodies[0] for h in self.known.heads() if h.kind in ("gamma", "digamma")]
        lower = [subtract(body, constant(1)) for body in inside]
        pairs = [(u, v) for u in lower for v in inside if set(subtract(u, v)) <= {()}]
        wanted = [u for u, v in pairs if subtract(u, v).get((), 0) >= 0]
        if found := [f for u in wanted if (f := self.order.prove(u, POSITIVE, 0))]:
            self.known.add(found)
            self._simplify()

    def _by_jensen(self) -> None:
        goals = [goal.poly for goal in self.proof.goals if goal.signs != NIL]
        if found := [fact for goal in goals for fact in Jensen(self.known).facts(goal)]:
            self.known.add(found)
            self._simplify()

    def _open_roots(self) -> None:
        """|f| ≥ ±f; and from a ≥ b ≥ 0 or a = b, the same of the squares."""
        proof = self.proof
        for fact in self.known.bounds + self.known.equations:
            if sides := rooted_sides(fact.poly):
                total = proof.combine([Part(fact), Part(proof.evident(sides[1]), constant(2))])
                if len((squares := proof.multiply(fact, total)).signs) < 3:
                    self.known.add([squares])
        for head in self.known.heads():
            if head.kind == "abs" and len(self.algebra.sign(body := head.bodies[0]) - NIL) > 1:
                self._bound_by_size(body)

    def _bound_by_size(self, body: Poly) -> None:
        """|f| ≥ ±f."""
        proof = self.proof
        size, nothing = proof.evident(self.algebra.absolute(body)), proof.evident(ZERO)
        self.known.add(proof.by_squares(size, scale(body, s), nothing) for s in (1, -1))

    def _equal_sizes(self, first: Fact, second: Fact) -> Fact:
        """Two things that are not negative and have the same square are equal."""
        nothing = self.proof.evident(ZERO)
        one = self.proof.by_squares(first, second.poly, nothing)
        return self.known.pinched(one, self.proof.by_squares(second, first.poly, nothing))

    def _search(self, rounds: int, depth: int, most: int | None = None) -> None:
        def search(goal: Fact) -> Fact | None:
            if goal.signs == NIL:
                return self.equations.prove(goal.poly, rounds)
            return self.order.prove(goal.poly, goal.signs, depth)

        # A search for an equation ends by itself more often than one for a sign.
        is_equation = all(goal.signs == NIL for goal in self.proof.goals)
        with self._sparing(most or self._per_search * (3 if is_equation else 1)):
            self._close(search)

    @contextmanager
    def _sparing(self, most: int | None = None, share: Fraction = Fraction(1, 3)) -> Iterator[None]:
        """A search that goes astray leaves some work for the stages after it."""
        work = self.algebra.work
        kept, beyond = int(work * share), work - (most or self._per_search)
        reserve = max(kept, beyond)
        self.algebra.work -= reserve
        try:
            yield
        except TooLarge:
            self.was_short |= kept > beyond
        finally:
            self.algebra.work += reserve

    def _glance(self) -> None:
        self._search(_GLANCE_ROUNDS, 0)

    def _enter_functions(self) -> None:
        """No multiple of an equation reaches the argument of a function, so rewrite it there."""
        while self.proof.goals and self.equations.lighten_an_argument():
            self._simplify()
        if found := [*self.equations.exponentiated(_GLANCE_ROUNDS), *self.equations.logarithms()]:
            self.known.add(found)
            self._simplify()

    def _compare_exponents(self) -> None:
        """As where a square is completed under an exponential."""
        with self._sparing():
            if found := list(self.equations.equal_exponentials(_QUICK_ROUNDS)):
                self.known.add(found)
                self._simplify()
                self._glance()

    def _search_near(self) -> None:
        with self._sparing(self._per_search // 2):
            for head in heads_in(*(goal.poly for goal in self.proof.goals if goal.signs != NIL)):
                if head.kind == "log":
                    self.order.settle(single((head, head.parameters)), 0)
        self._search(_QUICK_ROUNDS, 1)

    def _invert_blocks(self) -> None:
        if found := list(Factoring(self.known).of_blocks()):
            self.known.add(found)
            self._simplify()

    def _by_coefficients(self) -> None:
        def search(goal: Fact) -> Fact | None:
            return (
                self.equations.by_coefficients(goal.poly, _QUICK_ROUNDS)
                if goal.signs == NIL
                else None
            )

        with self._sparing():
            self._close(search)

    def _factor_matrices(self) -> None:
        factoring, is_new = Factoring(self.known), False
        for _ in range(_MOST_FACTORINGS):
            if not (found := list(factoring.of_inverses())):
                break
            self.known.add(found)
            self._simplify()
            is_new = True
        if self.proof.goals and (found := list(factoring.of_determinants())):
            self.known.add(found)
            self._simplify()
            is_new = True
        if is_new:
            self._enter_functions()
            self._search_near()

    def _strip_inverses(self) -> None:
        inverses = self.equations.inverses
        if found := inverses.stripped([*self.known.equations, *inverses.laws]):
            self.known.add(found)
            self._simplify()

    def _by_length(self) -> None:
        """A vector is zero if its ordered length cannot be positive: Xz = 0 from X'Xz = 0."""

        def search(goal: Fact) -> Fact | None:
            is_vector = goal.signs == NIL and variables(goal.poly)
            return self._vanishes(goal.poly, 1) if is_vector and self.known.equations else None

        with self._sparing(2 * self._per_search):
            self._close(search)

    def _search_far(self) -> None:
        # A goal that needs the next stage must not spend all the work here.
        rounds = 2 * _QUICK_ROUNDS if self._may_vanish() else _FULL_ROUNDS
        self._search(rounds, 2, 4 * self._per_search)

    def _may_vanish(self) -> bool:
        facts = self.known.equations + self.known.bounds
        closed = [fact for fact in facts if not variables(fact.poly)]
        if any(0 not in goal.signs for goal in self.proof.goals):
            return True
        if self._per_search < maxsize:
            # What goes without saying, such as n ≥ 1, or bounds a range, seldom makes a zero.
            closed = [fact for fact in closed if fact.uses and self._has_squares(fact.poly)]
        return any(
            self._speaks_of_order(fact.poly)
            if fact.signs == NIL
            else len(fact.poly) > 1 and 0 in fact.signs
            for fact in closed
        )

    def _speaks_of_order(self, poly: Poly) -> bool:
        kinds = {head.kind for monomial in poly for (head, _), _ in monomial}
        return self._has_squares(poly) or not kinds.isdisjoint(("exp", "log"))

    def _has_squares(self, poly: Poly) -> bool:
        """Or another power, an absolute value, or a sum whose terms may have one sign."""
        return any(
            power > 1
            or head.kind == "abs"
            or (head.kind == "sum" and all(map(self.algebra.is_finite, head.bound)))
            for monomial in poly
            for (head, _), power in monomial
        )

    def _use_vanishing_squares(self) -> None:
        """Where a sum of squares is zero, or would be if the goal were false, so is each term."""
        if self._may_vanish():
            with self._sparing(3 * self._per_search, Fraction(0)):
                self._from_vanishing_squares()

    def _from_vanishing_squares(self) -> None:
        with suppress(Refused):
            if 0 not in self.proof.goals[0].signs:
                self.known.add([self.proof.deny()])
        vectors = self.squares.around(*(fact.poly for fact in self.known.facts))
        self.known.add([fact for vector in vectors if (fact := self._vanishes(vector))])
        self._simplify()
        for vector in map(self.known.rewritten, vectors):
            if vector and (fact := self.equations.prove(vector, _QUICK_ROUNDS)):
                self.known.add([fact])
        self._simplify()
        self._search(_FULL_ROUNDS, 1, maxsize)
        if absurd := self.order.prove(constant(-1), NOT_NEGATIVE, 1):
            raise Contradiction(absurd)
        self._close(self._from_both_sides)

    def _vanishes(self, vector: Poly, depth: int = 0) -> Fact | None:
        proof, over = self.proof, variables(vector)
        if not all(map(self.algebra.is_finite, over)):
            return None
        square = proof.square(vector)
        small = self.order.prove(self.algebra.total(square.poly, over), NOT_POSITIVE, depth)
        if small is None:
            return None
        gap = proof.combine([Part(other_summands(proof, square, over)), Part(small, constant(-1))])
        return self.known.vanishing(vector, gap)

    def _from_both_sides(self, goal: Fact) -> Fact | None:
        if goal.signs != NIL or not (above := self.order.prove(goal.poly, NOT_NEGATIVE, 1)):
            return None
        below = self.order.prove(scale(goal.poly, -1), NOT_NEGATIVE, 1)
        return below and self.known.pinched(above, below)
