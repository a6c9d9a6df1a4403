"""Second derivatives: the Hessian, and whether a stationary point is a minimum or a maximum."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

from derivations.algebra.calculus import derivative, differential
from derivations.algebra.conditions import goes_without_saying
from derivations.algebra.equations import cleared
from derivations.algebra.members import carriers, places, with_values
from derivations.algebra.monomials import Monomial, assembled, signature, zero
from derivations.algebra.names import exposed, holds, length, put, rewritten
from derivations.algebra.simplifying import as_squares, simplified, symmetrised
from derivations.algebra.tidying import monomials, tidy
from derivations.optimize.backward import BackwardPass
from derivations.optimize.directions import direction_of, is_convex_domain, weights
from derivations.optimize.draft import Draft, Unproved, joined
from derivations.optimize.logistic import in_probabilities
from derivations.optimize.unbounded import (
    refuse_odd_degrees,
    refuse_saddle,
    takes_both_signs,
)
from derivations.record.steps import Nature, Step, Wording
from derivations.terms import (
    ONE,
    SCALAR,
    At,
    DerivationsError,
    Derivative,
    Entry,
    Named,
    Property,
    Relation,
    Statement,
    Sum,
    Symbol,
    Term,
    as_term,
    relate,
)

MAX_GROWTH = 15
NATURES: tuple[Nature, Nature] = ("minimum", "maximum")


class Classification(NamedTuple):
    nature: Nature
    step: Step | None
    provided: tuple[Statement, ...] = ()
    """What it takes beyond the hypotheses."""
    is_local: bool = False


UNSETTLED = Classification("not settled", None)


class Curvature:
    def __init__(
        self,
        page: Draft,
        loss: Named,
        gradient: Mapping[Term, Term],
        constraints: Sequence[Relation],
        layers: BackwardPass | None,
    ) -> None:
        self._layers = layers
        self._page = page
        self._loss = loss
        self._members = [unknown for unknown in gradient if places(unknown)]
        # The entries of a vector move as that vector does.
        gradient = {u.matrix if isinstance(u, Entry) else u: g for u, g in gradient.items()}
        self._gradient = gradient
        self._constraints = constraints
        self._unknowns = list(gradient)
        self._directions = {
            unknown: direction_of(page, unknown, len(gradient)) for unknown in gradient
        }
        self._is_convex_domain = is_convex_domain(page.hypotheses, self._unknowns)
        self._curvature = self._curvature_along(self._unknowns)
        self.is_quadratic = not holds(self._curvature, carriers(self._unknowns))
        self._waiting: Term | None = None
        """A scalar, such as a variance, whose curvature is known only at its solution."""
        self._found: Nature = "not settled"
        self.second_derivatives: list[Step] = []
        self.hessian: dict[tuple[Term, Term], Term] = {}
        """As `Objective` has it."""
        self._used: list[Step] = []
        """The second derivatives that a sign was read from."""
        self._signs: list[Step] = []

    def _short(self, term: Term) -> Term:
        return simplified(symmetrised(term, self._page.hypotheses))

    def _curvature_along(self, unknowns: Sequence[Term]) -> Term:
        """The second derivative along a straight line."""
        directions = {unknown: self._directions[unknown] for unknown in unknowns}
        if self._layers:
            return as_squares(self._layers.curvature(directions))
        slope = differential(self._loss, directions)
        return as_squares(
            self._shortest(lambda form: differential(form, directions), self._short(slope), slope)
        )

    def _shortest(self, differentiate: Callable[[Term], Term], short: Term, raw: Term) -> Term:
        """A slope over one denominator is good to solve, but may be bad to differentiate."""
        best = self._short(differentiate(short))
        if short == raw or not holds(best, carriers(self._unknowns)):
            return best
        return min(best, self._short(differentiate(raw)), key=length)

    def _second(self, first: Term, second: Term) -> Term:
        if self._layers:
            return self._layers.second(first, second)
        raw = derivative(self._loss, first)
        return self._shortest(lambda form: derivative(form, second), self._gradient[first], raw)

    def write_hessian(self) -> None:
        """By blocks. Where an unknown is a matrix, only a sign along a line is ever needed."""
        if self._members:
            return
        refuse_odd_degrees(self._page, self._loss, self._directions, self._constraints)
        if any(unknown.shape[1] != ONE for unknown in self._unknowns):
            return
        for a, b in combinations_with_replacement(self._unknowns, 2):
            value = self._second(a, b)
            named = value if self._layers else in_probabilities(self._page, value)
            statement = relate(Derivative(Derivative(self._loss, a), b), "=", named)
            wording: Wording = ("Differentiate the derivative by ", a, " with respect to ", b, ".")
            wording = wording if a != b else ("Differentiate again with respect to ", a, ".")
            label = self._page.label("hessian", a, b)
            self.second_derivatives.append(self._page.d.claim(statement, wording, label=label))
            if self.second_derivatives[-1].failed:
                raise Unproved
            # A scalar's derivative by a column is a column, where the Hessian has a row.
            self.hessian[a, b] = tidy(value.T) if a.shape == SCALAR else value
            if len(self._unknowns) == 1 and not self.is_quadratic:
                self._found = self._sign_of_hessian(named)

    def _sign_of_hessian(self, value: Term) -> Nature:
        for nature in NATURES:
            signed = value if nature == "minimum" else tidy(-value)
            is_scalar = value.shape == SCALAR
            claim = (
                _bound(value, nature) if is_scalar else Property(signed, "positive semidefinite")
            )
            shape = f"{self._page.subject} is {_shape(nature)}"
            if step := self._page.attempt(claim, f"So {shape}."):
                if not step.continues:
                    self._page.reworded(step, f"The Hessian keeps its sign, so {shape}.")
                self._used += self.second_derivatives
                return nature
        return "not settled"

    def settle_everywhere(self) -> None:
        """Before the gradient is set to zero, so that what is shown holds at every point."""
        if self.is_quadratic:
            if not (
                self._constraints
                or self._members
                or any(self._page.proves(_bound(self._curvature, n)) for n in NATURES)
            ):
                refuse_saddle(self._page, self._loss, self._directions, self._curvature)
            return
        can_wait = (
            None
            if self._constraints or self._members
            else next(filter(self._can_wait, self._unknowns), None)
        )
        if self._found == "not settled":
            self._found = self._sign_along(self._unknowns, patient=can_wait is None)
        if self._found == "not settled":
            self._waiting = can_wait
            rest = [unknown for unknown in self._unknowns if unknown != self._waiting]
            if self._waiting and rest:
                self._found = self._sign_along(rest)
                self._waiting = None if self._found == "not settled" else self._waiting

    def _can_wait(self, unknown: Term) -> bool:
        others = (value for other, value in self._gradient.items() if other != unknown)
        sides = (
            cleared(tidy(exposed(value, [unknown])), self._page.hypotheses) for value in others
        )
        return unknown.shape == SCALAR and not any(unknown in side.free for side in sides)

    def _moved(self, moves: Mapping[Term, Term]) -> Term:
        entries = {
            m: tidy(Entry(moves[m.matrix], m.row, m.column))
            for m in self._members
            if isinstance(m, Entry)
        }
        return with_values(self._loss, {u: u + move for u, move in (entries or moves).items()})

    def _along(self, unknowns: Sequence[Term]) -> Step | None:
        t = self._time
        moved = self._moved({u: t * self._directions[u] for u in unknowns})
        along = At(Derivative(Derivative(moved, t), t), ((t, as_term(0)),))
        statement = relate(along, "=", self._curvature_along(unknowns))
        written = (step for step in self._page.d.steps if step.statement == statement)
        return next(written, None) or self._page.attempt(statement, "Look along any straight line.")

    @cached_property
    def _time(self) -> Symbol:
        return self._page.symbol(["t", "s", r"\tau"], SCALAR)

    def _sign_along(self, unknowns: Sequence[Term], *, patient: bool = True) -> Nature:
        curvature = self._curvature_along(unknowns)
        for nature in NATURES:
            is_signed = self._page.proves(_bound(curvature, nature), patient=patient)
            if is_signed and (along := self._along(unknowns)):
                words = f"So {self._page.subject} is {_shape(nature)} in ", *joined(unknowns), "."
                self._signs.append(along)
                if sign := self._page.attempt(_bound(curvature, nature), *words):
                    self._signs.append(sign)
                    return nature
        return "not settled"

    def settle(self, solutions: Mapping[Term, Step]) -> Classification:
        """With the stationarity equations in force, where there are solutions."""
        if self.is_quadratic and solutions:
            return self._by_comparison()
        if self.is_quadratic:
            self._found = self._sign_along(self._unknowns)
        waiting = self._waiting
        if waiting is not None and waiting in solutions:
            with suppress(Unproved), self._page.tentatively():
                if (outcome := self._in_turn(waiting, solutions)).step:
                    return outcome
                raise Unproved
        if self._found != "not settled" and self._waiting is None:
            return self._by_convexity(self._found)
        if solutions and (outcome := self._by_determinant(solutions)).step:
            return outcome
        with self._page.anywhere():
            return self._provided(lambda: self._by_convexity(self._sign_along(self._unknowns)))

    def results(self, outcome: Classification, is_closed: bool) -> list[Step]:
        """The Hessian, where a solver iterates on it. What has served nothing leaves the page."""
        if is_closed:
            self._page.set_aside(step for step in self.second_derivatives if step not in self._used)
        if outcome.step is None:
            self._page.set_aside(step for step in self._signs if step in self._page.d.steps)
        return [] if is_closed else self.second_derivatives

    def _by_convexity(self, nature: Nature) -> Classification:
        if nature == "not settled":
            return UNSETTLED
        words = f"A stationary point of a {_shape(nature)} function is a {nature}."
        if is_local := not self._is_convex_domain:
            words += " The domain is not known to be convex, so it may be only a local one."
        return Classification(nature, self._page.d.cite(words, label=nature), is_local=is_local)

    def _by_comparison(self) -> Classification:
        """A quadratic is its own Taylor polynomial, so nothing need be cited."""
        moved = self._moved(self._directions)
        gap = assembled([part * Monomial(Fraction(1, 2)) for part in monomials(self._curvature)])

        move = relate(moved - self._loss, "=", gap)
        reason = "Move away from the stationary point. The linear term is zero."

        def signed() -> Classification:
            for nature in NATURES:
                bound = _bound(gap, nature)
                if self._page.proves(bound) and self._page.attempt(move, reason):
                    return Classification(
                        nature, self._page.d.claim(bound, f"So it is a {nature}.")
                    )
            return UNSETTLED

        with self._page.d.section():
            for constraint in self._constraints:
                change = differential(constraint.left - constraint.right, self._directions)
                self._page.d.assume(
                    relate(change, "=", 0), "Take a move that keeps the constraint."
                )
            if (outcome := signed()).step:
                return outcome
            is_free = not self._page.limits(self._unknowns)
            if (
                is_free
                and self._constraints
                and takes_both_signs(self._page, gap, self._directions)
            ):
                raise DerivationsError(
                    f"{self._page.subject} is unbounded above and below: its Hessian is constant, "
                    "and indefinite along the constraints"
                )
            if not (outcome := self._provided(signed)).step:
                self._page.attempt(move, reason)
            return outcome

    def _provided(self, settle: Callable[[], Classification]) -> Classification:
        """What can be said if no weight in the loss is negative."""
        wanted = dict.fromkeys(
            weights(self._curvature, carriers([*self._directions.values(), *self._unknowns]))
        )
        needs = tuple(
            need for need in wanted if not goes_without_saying(need, self._page.hypotheses)
        )
        with suppress(Unproved), self._page.tentatively(), self._page.d.section():
            for need in needs:
                reason = "The answer depends on a sign. Suppose "
                self._page.assume(need, f"{reason}this.", f"{reason}that ")
            if needs and (outcome := settle()).step:
                return outcome._replace(provided=needs)
            raise Unproved
        return UNSETTLED

    def _at_solution(self, term: Term, solutions: Mapping[Term, Step]) -> Term:
        """Without the sums that are zero there, and with the values put in if it stays short."""
        zeros = {signature(cleared(g, self._page.hypotheses)) for g in self._gradient.values()}
        term = tidy(rewritten(term, lambda t: zero(t.shape) if signature(t) in zeros else None))
        values: dict[Term, Term] = {u: step.right for u, step in solutions.items()}
        filled = term
        for _ in values:
            filled = put(filled, values)
        filled = self._short(tidy(filled, _is_sum))
        return filled if length(filled) <= length(term) + MAX_GROWTH else term

    def _is_at_solution(self, second: Term, general: Term, value: Term) -> bool:
        wording = "This is ", second, " at the solution."
        # Papers cite the step by this label, however a second derivative is printed.
        stem = "this-is-frac-partial-partial"
        equation = relate(general, "=", value)
        return general == value or bool(self._page.attempt(equation, *wording, stem=stem))

    def _in_turn(self, unknown: Term, solutions: Mapping[Term, Step]) -> Classification:
        """The other unknowns are best whatever this one is, so it can be tested by itself."""
        second = self._second(unknown, unknown)
        value = self._at_solution(second, {unknown: solutions[unknown]})
        left = Derivative(Derivative(self._loss, unknown), unknown)
        rest = [other for other in self._unknowns if other != unknown]
        why = ("The solution for ", *joined(rest), " does not depend on ", unknown, ". ")
        if self._is_at_solution(left, second, value):
            for nature in NATURES if self._found == "not settled" else [self._found]:
                bound = _bound(value, nature, strict=True)
                if step := self._page.attempt(bound, "Read off its sign."):
                    if not step.continues:
                        self._page.reworded(step, "At the solution, ", left, " has this sign.")
                    self._used += [step for step in self.second_derivatives if step.left == left]
                    return self._by_the_test(nature, why if rest else ())
        return UNSETTLED

    def _by_determinant(self, solutions: Mapping[Term, Step]) -> Classification:
        """The test for a function of two scalars."""
        if [unknown.shape for unknown in self._unknowns] != [SCALAR, SCALAR] or self._constraints:
            return UNSETTLED
        written = list(self.hessian.values())
        first, cross, last = values = [self._at_solution(h, solutions) for h in written]
        with suppress(Unproved), self._page.tentatively():
            for step, before, value in zip(self.second_derivatives, written, values, strict=True):
                if not self._is_at_solution(step.left, before, value):
                    raise Unproved
            self._page.require(
                first * last - cross**2 > 0, "The Hessian's determinant is positive."
            )
            for nature in NATURES:
                if self._page.attempt(_bound(first, nature, strict=True), "Its first entry."):
                    self._used += self.second_derivatives
                    return self._by_the_test(nature, ())
            raise Unproved
        return UNSETTLED

    def _by_the_test(self, nature: Nature, why: Wording) -> Classification:
        words = f"By the second-derivative test, the stationary point is a local {nature}."
        return Classification(nature, self._page.d.cite((*why, words), label=nature), is_local=True)


def _is_sum(term: Term) -> bool:
    return isinstance(term, Sum)


def _bound(value: Term, nature: Nature, *, strict: bool = False) -> Statement:
    if strict:
        return relate(value, ">" if nature == "minimum" else "<", 0)
    return relate(value, ">=" if nature == "minimum" else "<=", 0)


def _shape(nature: Nature) -> str:
    return "convex" if nature == "minimum" else "concave"
