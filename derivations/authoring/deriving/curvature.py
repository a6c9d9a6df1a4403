"""Second derivatives: the Hessian, and whether a stationary point is a minimum or a maximum."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from derivations.authoring.algebra.calculus import derivative, differential
from derivations.authoring.algebra.equations import cleared
from derivations.authoring.algebra.monomials import Monomial, assembled
from derivations.authoring.algebra.names import exposed, holds, put
from derivations.authoring.algebra.simplifying import as_squares, simplified, symmetrised
from derivations.authoring.algebra.tidying import monomials, tidy
from derivations.authoring.deriving.page import Page
from derivations.authoring.steps import Nature, Step
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    At,
    DerivationsError,
    Derivative,
    Named,
    Power,
    Property,
    Relation,
    Statement,
    Sum,
    Symbol,
    Term,
    as_term,
    conditions,
    constant_value,
    relate,
    subterms,
)
from derivations.terms.printing import plain

Blocks = dict[tuple[Symbol, Symbol], Step]

NATURES: tuple[Nature, Nature] = ("minimum", "maximum")
MAX_DEGREE = 7


class Curvature:
    def __init__(
        self,
        page: Page,
        loss: Named,
        gradient: Mapping[Symbol, Term],
        constraints: Sequence[Relation],
    ) -> None:
        self._page = page
        self._loss = loss
        self._gradient = gradient
        self._constraints = constraints
        self._unknowns = list(gradient)
        self._directions = {
            unknown: page.symbol(_direction_names(unknown, len(gradient)), unknown.shape)
            for unknown in gradient
        }
        self._bend = self._bend_along(self._unknowns)
        self._is_quadratic = not holds(self._bend, self._unknowns)
        self._waiting: Symbol | None = None
        """A scalar, such as a variance, whose curvature is known only at its solution."""
        self._found: Nature = "not settled"
        self.blocks: Blocks = {}

    def _short(self, term: Term) -> Term:
        return simplified(symmetrised(term, self._page.hypotheses))

    def _bend_along(self, unknowns: Sequence[Symbol]) -> Term:
        """The second derivative along a straight line."""
        directions = {unknown: self._directions[unknown] for unknown in unknowns}
        slope = self._short(differential(self._loss, directions))
        return as_squares(self._short(differential(slope, directions)))

    def refuse_odd_degrees(self) -> None:
        limited = frozenset().union(*(c.free for c in conditions(relate(self._loss, "=", 0))))
        if self._constraints:
            if not monomials(self._bend):
                raise DerivationsError("the loss is linear, so it is constant or unbounded there")
            return
        for unknown in (unknown for unknown in self._unknowns if unknown not in limited):
            term: Term = self._loss
            for degree in range(1, MAX_DEGREE + 1 if _is_polynomial(self._loss, unknown) else 0):
                term = differential(term, {unknown: self._directions[unknown]})
                if unknown not in term.free:
                    if degree % 2 and monomials(term):
                        kind = "linear" if degree == 1 else f"of odd degree {degree}"
                        why = (
                            "its Hessian there is zero"
                            if degree == 1
                            else "its Hessian takes both signs"
                        )
                        raise DerivationsError(
                            f"the loss is unbounded: it is {kind} in {plain(unknown)}, and {why}"
                        )
                    break

    def write_hessian(self) -> None:
        if any(unknown.shape[1] != ONE for unknown in self._unknowns):
            return
        for a, b in combinations_with_replacement(self._unknowns, 2):
            value = self._short(derivative(self._gradient[a], b))
            statement = relate(Derivative(Derivative(self._loss, a), b), "=", value)
            wording = ("Differentiate the derivative by ", a, " with respect to ", b, ".")
            self.blocks[a, b] = self._page.d.claim(
                statement, wording if a != b else ("Differentiate again with respect to ", a, ".")
            )
            if len(self._unknowns) == 1 and not self._is_quadratic:
                self._found = self._sign_of_hessian(value)

    @property
    def hessian(self) -> dict[tuple[Symbol, Symbol], Term]:
        """A scalar's derivative by a column is a column, where the Hessian has a row."""
        return {
            (a, b): tidy(step.right.T) if a.shape == SCALAR else step.right
            for (a, b), step in self.blocks.items()
        }

    def _sign_of_hessian(self, value: Term) -> Nature:
        for nature in NATURES:
            signed = value if nature == "minimum" else tidy(-value)
            is_scalar = value.shape == SCALAR
            claim = (
                _bound(value, nature) if is_scalar else Property(signed, "positive semidefinite")
            )
            if self._page.attempt(claim, f"So the loss is {_shape(nature)}."):
                return nature
        return "not settled"

    def settle_everywhere(self) -> None:
        """Before the gradient is set to zero, so that what is shown holds at every point."""
        if self._is_quadratic:
            return self._refuse_saddle()
        if self._found == "not settled":
            self._found = self._sign_along(self._unknowns)
        if self._found == "not settled" and not self._constraints:
            self._waiting = next(filter(self._can_wait, self._unknowns), None)
            rest = [unknown for unknown in self._unknowns if unknown != self._waiting]
            if self._waiting and rest:
                self._found = self._sign_along(rest)
                self._waiting = None if self._found == "not settled" else self._waiting
        return None

    def _can_wait(self, unknown: Symbol) -> bool:
        others = (value for other, value in self._gradient.items() if other != unknown)
        sides = (
            cleared(tidy(exposed(value, [unknown])), self._page.hypotheses) for value in others
        )
        return unknown.shape == SCALAR and not any(unknown in side.free for side in sides)

    def _sign_along(self, unknowns: Sequence[Symbol]) -> Nature:
        bend = self._bend if unknowns == self._unknowns else self._bend_along(unknowns)
        for nature in NATURES:
            if self._page.proves(_bound(bend, nature)):
                t = self._page.symbol(["t", "s", r"\tau"], SCALAR)
                moved = put(self._loss, {u: u + t * self._directions[u] for u in unknowns})
                along = At(Derivative(Derivative(moved, t), t), ((t, as_term(0)),))
                if self._page.attempt(relate(along, "=", bend), "Look along any straight line."):
                    names = " and ".join(map(plain, unknowns))
                    words = f"So the loss is {_shape(nature)} in {names}."
                    self._page.attempt(_bound(bend, nature), words)
                    return nature
        return "not settled"

    def _refuse_saddle(self) -> None:
        if self._constraints or any(self._page.proves(_bound(self._bend, n)) for n in NATURES):
            return
        both = self._bend.free <= {*self._directions.values()} and all(
            self._page.refutes(_bound(self._bend, nature)) for nature in NATURES
        )
        if both or any(self._is_saddle(a, b) for a, b in combinations(self._unknowns, 2)):
            raise DerivationsError(
                "the loss is unbounded above and below: its Hessian is constant and indefinite"
            )

    def _is_saddle(self, a: Symbol, b: Symbol) -> bool:
        """Whether the curvature in the plane of two directions never has one sign."""
        first, second = ({unknown: self._directions[unknown]} for unknown in (a, b))
        cross = differential(differential(self._loss, first), second)
        minor = self._bend_along([a]) * self._bend_along([b]) - cross**2
        return self._page.proves(minor <= 0) and not self._page.proves(relate(minor, "=", 0))

    def settle(self, solutions: Mapping[Symbol, Step]) -> tuple[Nature, Step | None]:
        """With the stationarity equations in force, where there are solutions."""
        if self._is_quadratic and solutions:
            return self._by_comparison()
        if self._is_quadratic:
            self._found = self._sign_along(self._unknowns)
        if self._waiting is not None:
            return self._at_solution(self._waiting, solutions)
        if self._found == "not settled":
            return self._found, None
        words = f"A stationary point of a {_shape(self._found)} function is a {self._found}."
        return self._found, self._page.d.cite(words, label=self._found)

    def _by_comparison(self) -> tuple[Nature, Step | None]:
        """A quadratic is its own Taylor polynomial, so nothing need be cited."""
        moved = put(self._loss, {u: u + direction for u, direction in self._directions.items()})
        gap = assembled([part * Monomial(Fraction(1, 2)) for part in monomials(self._bend)])
        with self._page.d.section():
            for constraint in self._constraints:
                change = differential(constraint.left - constraint.right, self._directions)
                self._page.d.assume(
                    relate(change, "=", 0), "Take a move that keeps the constraint."
                )
            reason = "Move away from the stationary point. The linear term is zero."
            if self._page.attempt(relate(moved - self._loss, "=", gap), reason):
                for nature in NATURES:
                    if step := self._page.attempt(_bound(gap, nature), f"So it is a {nature}."):
                        return nature, step
        return "not settled", None

    def _at_solution(
        self, unknown: Symbol, solutions: Mapping[Symbol, Step]
    ) -> tuple[Nature, Step | None]:
        if unknown not in solutions:
            return "not settled", None
        second = self._short(derivative(self._gradient[unknown], unknown))
        value = self._short(tidy(put(second, {unknown: solutions[unknown].right}), _is_sum))
        wording = ("Take the second derivative by ", unknown, " at the solution.")
        if self._page.attempt(relate(second, "=", value), *wording):
            for nature in NATURES if self._found == "not settled" else [self._found]:
                strict = value > 0 if nature == "minimum" else value < 0
                if self._page.attempt(strict, "Read off its sign."):
                    words = f"By the second-derivative test, the stationary point is a {nature}."
                    return nature, self._page.d.cite(words, label=nature)
        return "not settled", None


def _is_polynomial(loss: Term, unknown: Symbol) -> bool:
    return not any(
        unknown in part.free
        and (
            isinstance(part, Apply)
            or (isinstance(part, Power) and constant_value(part.exponent) is None)
        )
        for part in subterms(loss)
    )


def _direction_names(unknown: Symbol, count: int) -> list[str]:
    if count == 1:
        return list("vuhd" if unknown.shape[1] == ONE else "VUHD")
    return [f"h_{{{unknown.name}}}", f"v_{{{unknown.name}}}"]


def _is_sum(term: Term) -> bool:
    return isinstance(term, Sum)


def _bound(value: Term, nature: Nature) -> Statement:
    return value >= 0 if nature == "minimum" else value <= 0


def _shape(nature: Nature) -> str:
    return "convex" if nature == "minimum" else "concave"
