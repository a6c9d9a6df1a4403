"""Solving the stationarity equations, one unknown or one linear system at a time."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from derivations.algebra.calculus import derivative
from derivations.algebra.equations import (
    LinearForm,
    ProposedStep,
    cleared,
    isolated,
    linear_form,
)
from derivations.algebra.members import carrier, carriers, degree_in, places, with_values
from derivations.algebra.moments import in_names
from derivations.algebra.monomials import assembled
from derivations.algebra.names import exposed, holds, length, put, rewritten
from derivations.algebra.scalars import by_cramer, folded_constants
from derivations.algebra.simplifying import simplified, symmetrised
from derivations.algebra.tidying import everything, monomials, tidy
from derivations.algebra.totals import with_totals
from derivations.optimize.draft import Draft
from derivations.optimize.means import MeanNames
from derivations.printing import plain
from derivations.record.steps import Step, Wording
from derivations.terms import (
    SCALAR,
    Add,
    Block,
    DerivationsError,
    Mul,
    Named,
    Relation,
    Symbol,
    Term,
    relate,
)

MAX_SUBSTITUTED_LENGTH = 40


class NoClosedForm(Exception):
    pass


class Elimination:
    def __init__(
        self,
        page: Draft,
        loss: Term,
        gradient: Mapping[Term, Term],
        unshown: Mapping[Term, Wording],
    ) -> None:
        self._page = page
        self._unshown = dict(unshown)
        """For each equation that the page does not display, the words that stand for it."""
        self._moments = MeanNames(page)
        self._loss: Term | None = loss
        """What the equations are the derivatives of, as long as they are."""
        self._equations = {unknown: relate(value, "=", 0) for unknown, value in gradient.items()}
        """Each under the unknown whose derivative it came from."""
        self._assumed = dict(self._equations)
        self._origins = {key: {key} for key in gradient}
        """The assumed equations that each has come from."""
        self._roots: dict[Term, set[Term]] = {}
        """The same for each solution."""
        self._all = list(gradient)
        self._solved: dict[Term, Step] = {}
        self.unconfirmed: list[Relation] = []
        """Equations with their roots put back, where that was not proved to satisfy them."""

    def run(self, multipliers: Sequence[Symbol]) -> dict[Term, Step]:
        while self._equations:
            if not (self._alone() or self._together() or self._substitution()):
                raise NoClosedForm
        for unknown in self._all:
            self._without(multipliers, unknown)
        return self._solved

    @property
    def _pending(self) -> list[Term]:
        return [unknown for unknown in self._all if unknown not in self._solved]

    def _side(self, key: Term) -> Term:
        equation, hypotheses = self._equations[key], self._page.hypotheses
        difference = exposed(equation.left - equation.right, carriers(self._pending))
        return cleared(symmetrised(tidy(difference), hypotheses), hypotheses)

    def _occurring(self, key: Term) -> list[Term]:
        free = self._side(key).free
        return [unknown for unknown in self._pending if carrier(unknown) in free]

    def _write(self, key: Term, unknown: Term, lines: Sequence[ProposedStep]) -> Step:
        value = lines[-1].statement.right
        for _ in self._solved:
            value = with_values(value, {u: step.right for u, step in self._solved.items()})
        if carrier(unknown) in value.free:
            raise NoClosedForm
        # Where the equation itself is not worth a display, nor is its rearrangement.
        is_terse, steps = key in self._unshown, []
        for statement, wording in lines[-1:] if is_terse and places(unknown) else lines:
            statement = statement.map(self._moments.with_counts) if places(unknown) else statement
            statement = statement.map(self._page.with_rows)
            steps.append(self._page.show(statement, wording, self._idle(key)))
        self._page.set_aside(steps[:-1] if is_terse else [])
        self._solved[unknown] = self._with_origin(key, steps[-1])
        self._roots[unknown] = self._origins[key]
        self._put_back(self._equations.pop(key), unknown, lines[-1].statement.right)
        self._loss = self._loss if key == unknown else None
        return self._solved[unknown]

    def _with_origin(self, key: Term, step: Step) -> Step:
        """The first step from an equation that is not displayed says which that is."""
        first, *rest = step.wording
        if key not in self._unshown or not isinstance(first, str):
            return step
        words = *self._unshown.pop(key), f", and {first[0].lower()}{first[1:]}", *rest
        return self._page.reworded(step, *words)

    def _supersede(self, unknown: Term, step: Step) -> None:
        """One line for a solution and its form in the means."""
        earlier = self._solved[unknown]
        self._page.set_aside([earlier])
        self._solved[unknown] = self._page.reworded(step, *earlier.wording)

    def _idle(self, key: Term) -> list[Relation]:
        """The assumed equations that this one has not come from."""
        return self._other_than(self._origins[key])

    def _other_than(self, keys: Collection[Term]) -> list[Relation]:
        return [equation for key, equation in self._assumed.items() if key not in keys]

    def _put_back(self, equation: Relation, unknown: Term, root: Term) -> None:
        """The steps show that nothing else is a root. Squaring, say, may have brought this in."""
        # A linear equation was only divided, by what the page supposes to be invertible.
        if degree_in(equation.left - equation.right, [unknown]) <= 1:
            return
        filled = partial(with_values, values={unknown: root})
        with self._page.anywhere():
            self._page.d._hypotheses = [h.map(filled) for h in self._page.hypotheses]
            if self._page.proves(equation.map(filled)):
                return
        # Two sides, since rounding can be judged only against the size of what cancels.
        gap = exposed(equation.left - equation.right, [carrier(unknown)])
        parts = monomials(gap, everything)
        left = assembled([part for part in parts if part.number > 0], gap.shape)
        right = assembled([-part for part in parts if part.number < 0], gap.shape)
        self.unconfirmed.append(relate(filled(left), "=", filled(right)))

    def _alone(self) -> bool:
        """An equation that holds one unknown."""
        for key, equation in self._equations.items():
            unknowns = self._occurring(key)
            if len(unknowns) == 1 and (
                lines := isolated(equation, unknowns[0], self._page.hypotheses)
            ):
                self._in_means(unknowns[0], self._write(key, unknowns[0], lines).right)
                return True
        return False

    def _in_means(self, unknown: Term, value: Term) -> None:
        means = self._moments.plain_means(value)
        named = in_names(value, means) if means else self._moments.mean_column(value)
        if named != value:
            self._supersede(
                unknown, self._page.show(relate(unknown, "=", named), ("Use the mean.",))
            )

    def _together(self) -> bool:
        return not any(map(places, self._all)) and (self._intercept() or self._system())

    def _intercept(self) -> bool:
        """A scalar that is a difference of means. With it put in, the rest is centred."""
        for unknown in self._equations if self._loss is not None else ():
            others = self._occurring(unknown)
            is_own = unknown.shape == SCALAR and unknown in others
            form = linear_form(self._side(unknown), others) if is_own else None
            value = form and self._moments.averaged(form, unknown, self._all)
            if form and value:
                lines = [
                    ProposedStep(_gathered(form, unknown), ("Split the sum for ", unknown, ".")),
                    ProposedStep(relate(unknown, "=", value), ("Divide, and use the means.",)),
                ]
                self._write(unknown, unknown, lines)
                self._centre(unknown, value)
                return True
        return False

    def _centre(self, intercept: Term, value: Term) -> None:
        """The other equations, as derivatives of the loss with the intercept put in."""

        def moved_last(part: Term) -> Term | None:
            parts = monomials(part) if isinstance(part, Add) else []
            own = [p for p in parts if dict(p.powers).get(intercept) == 1 and len(p.powers) == 1]
            if not own:
                return None
            rest = assembled([p for p in parts if p not in own], part.shape)
            moved = tidy(put(assembled(own), {intercept: value}), lambda bracket: bracket == value)
            form = linear_form(rest + moved, [u for u in pending if u in (rest + moved).free])
            if form is None:
                return rest + moved
            products = [Mul((named(c), unknown)) for unknown, c in form.coefficients.items()]
            return Add((named(form.constant), *products))

        def named(term: Term) -> Term:
            parts = monomials(term)
            if parts and parts[0].number < 0:
                return -named(tidy(-term))
            return self._moments.centred(term)

        pending = self._pending
        opened = exposed(self._loss or value, [intercept, *pending])
        self._loss = tidy(put(rewritten(opened, moved_last), {intercept: value}))
        for key, equation in self._equations.items():
            if intercept not in equation.free or key not in self._occurring(key):
                continue
            slope = cleared(derivative(self._loss, key), self._page.hypotheses)
            unknowns = [unknown for unknown in pending if unknown in slope.free]
            if not unknowns:
                raise _dependent([intercept, key])
            if (form := linear_form(slope, unknowns)) is None:
                continue
            wording = ("Put ", intercept, " into the equation for ", key, ", and centre.")
            self._origins[key] = set(self._assumed)
            self._page.show(relate(slope, "=", 0), wording)
            centred = LinearForm(
                {u: self._moments.centred(c) for u, c in form.coefficients.items()},
                self._moments.centred(form.constant),
            )
            self._equations[key] = _gathered(centred, key)
            self._page.show(self._equations[key], ("Gather the unknowns on the left.",))
        self._put_everywhere(intercept)

    def _put_everywhere(self, unknown: Term) -> None:
        for key, equation in self._equations.items():
            if carrier(unknown) in equation.free and not self._can_wait(key):
                values: dict[Term, Term] = {unknown: self._solved[unknown].right}
                self._equations[key] = equation.map(partial(with_values, values=values))
                self._origins[key] = self._origins[key] | self._roots[unknown]
                words = "Substitute for ", unknown, "."
                step = self._page.show(self._equations[key], words, self._idle(key))
                self._with_origin(key, step)

    def _can_wait(self, key: Term) -> bool:
        """Whether nothing else needs this equation's unknown, as nothing needs a variance."""
        others = (other for other in self._equations if other != key)
        needed = key in self._solved or any(key in self._occurring(other) for other in others)
        return not needed and not any(
            carrier(key) in step.right.free for step in self._solved.values()
        )

    def _system(self) -> bool:
        """As many linear equations as scalars."""
        keys = [key for key in self._equations if not self._can_wait(key)]
        unknowns = [u for u in self._pending if any(u in self._occurring(key) for key in keys)]
        if len(unknowns) != len(keys) or {u.shape for u in (*keys, *unknowns)} != {SCALAR}:
            return False
        forms = [form for key in keys if (form := linear_form(self._side(key), unknowns))]
        if len(forms) != len(keys):
            return False
        forms = [_upright(form, key) for form, key in zip(forms, keys, strict=True)]
        known = self._page.hypotheses
        rows = [[symmetrised(form.coefficients[u], known) for u in unknowns] for form in forms]
        right = [tidy(-form.constant) for form in forms]
        try:
            values = by_cramer(rows, right)
        except ZeroDivisionError:
            raise _dependent(unknowns) from None
        wording = "By Cramer's rule."
        for key, form in zip(keys, forms, strict=True):
            if (gathered := _gathered(form, key)) != self._equations[key]:
                self._page.show(gathered, ("Gather the unknowns on the left.",))
        if values is None:
            square = self._page.name(
                ["M", "G"], Block(tuple(map(tuple, rows))), "The coefficients."
            )
            column = self._page.name(
                ["r", "q"], Block(tuple((r,) for r in right)), "The right sides."
            )
            whole = Block(tuple((unknown,) for unknown in unknowns))
            self._page.show(relate(square * whole, "=", column), ("Write them as one equation.",))
            self._page.show(relate(whole, "=", square**-1 * column), ("Multiply by the inverse.",))
            values, wording = (
                [(square**-1 * column)[k + 1] for k in range(len(keys))],
                "Read off one entry.",
            )
        self._origins |= {key: set(self._assumed) for key in keys}
        for key, unknown, value in zip(keys, unknowns, values, strict=True):
            self._write(key, unknown, [ProposedStep(relate(unknown, "=", value), (wording,))])
        return True

    def _substitution(self) -> bool:
        """An unknown in terms of the others, put into their equations."""
        pairs = [(key, unknown) for key in self._equations for unknown in self._occurring(key)]
        for key, unknown in sorted(pairs, key=lambda pair: pair[0] != pair[1]):
            if lines := isolated(self._equations[key], unknown, self._page.hypotheses):
                self._write(key, unknown, lines)
                self._loss = None
                self._put_everywhere(unknown)
                return True
        return False

    def _without(self, multipliers: Sequence[Symbol], unknown: Term) -> None:
        """The answer with the multipliers and the named means put in, if it stays short."""
        value, hypotheses = self._solved[unknown].right, self._page.hypotheses
        means = [u for u, step in self._solved.items() if isinstance(step.right, Named)]
        gone = [u for u in (*multipliers, *means) if carrier(u) in value.free]
        if unknown in multipliers or not gone:
            return
        value = tidy(with_values(value, {u: self._solved[u].right for u in gone}))
        value = simplified(symmetrised(with_totals(value, hypotheses), hypotheses))
        value = min(value, folded_constants(value), key=length)
        if length(value) <= MAX_SUBSTITUTED_LENGTH and not holds(value, carriers(self._all)):
            reason = "Put in the multiplier." if gone[0] in multipliers else "Put in the mean."
            used = {key for each in (unknown, *gone) for key in self._roots[each]}
            self._page.try_without(relate(unknown, "=", value), self._other_than(used))
            step = self._page.attempt(relate(unknown, "=", value), reason)
            if step and gone[0] not in multipliers:
                self._supersede(unknown, step)
            elif step:
                self._solved[unknown] = step


def _dependent(unknowns: Sequence[Term]) -> DerivationsError:
    names = " and ".join(map(plain, unknowns))
    return DerivationsError(f"the equations do not determine {names}: they are dependent")


def _upright(form: LinearForm, key: Term) -> LinearForm:
    """With a plus before the equation's own unknown."""
    own = monomials(form.coefficients[key]) if key in form.coefficients else []
    if not own or own[0].number > 0:
        return form
    return LinearForm({u: tidy(-c) for u, c in form.coefficients.items()}, tidy(-form.constant))


def _gathered(form: LinearForm, key: Term) -> Relation:
    form = _upright(form, key)
    products = [coefficient * unknown for unknown, coefficient in form.coefficients.items()]
    return relate(tidy(Add(tuple(products))), "=", tidy(-form.constant))
