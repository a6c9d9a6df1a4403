"""The chain rule through named layers: Xᵀ(P − Y) for one, and the backward pass for several."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, reduce
from math import inf

from derivations.algebra.calculus import by_entry, derivative, differential, inner
from derivations.algebra.entries import in_entries, pick
from derivations.algebra.folding import NAME, by_sides, folded
from derivations.algebra.members import (
    carrier,
    carriers,
    degree_in,
    is_kin,
    moved_to,
    places,
    with_values,
)
from derivations.algebra.monomials import assembled, positive_first
from derivations.algebra.names import holds, length, put, rewritten, shown, throughout
from derivations.algebra.simplifying import in_matrix_notation, simplified
from derivations.algebra.tidying import everything, monomials, tidy
from derivations.algebra.totals import with_totals
from derivations.algebra.wholes import as_entry, from_entries, with_entry_names
from derivations.optimize.draft import Draft, Unproved
from derivations.optimize.layers import Layer, LayeredLoss
from derivations.optimize.logarithms import with_logs_expanded
from derivations.record.steps import Step
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Apply,
    Call,
    Derivative,
    Diag,
    Entry,
    Hadamard,
    Index,
    Mul,
    Named,
    Stack,
    Sum,
    Term,
    Unknown,
    free_indices,
    fresh_index,
    relate,
    substitute,
    subterms,
)

_CAPITALS = {r"\delta": r"\Delta", r"\hat{y}": r"\hat{Y}", r"\hat{p}": "P", r"\lambda": r"\Lambda"}
_BACKWARDS = (
    "The error of a layer is the derivative of the loss by its pre-activation. "
    "Working back from the output, the chain rule gives "
)


class BackwardPass:
    def __init__(self, page: Draft, loss: Named, network: LayeredLoss) -> None:
        self._page, self._loss, self._network = page, loss, network
        self.is_deep = len(network.linear) > 1
        self._values: dict[Term, Term] = {}
        """What the page has for each stand-in."""
        self._functions: dict[Layer, list[tuple[Term, Term]]] = {}
        """The named functions of each linear layer: an entry of the name, and its value."""

    def write(self) -> dict[Term, Step]:
        """The steps that give the gradient by each unknown."""
        self._page.heading("The forward pass" if self.is_deep else "The gradient")
        for layer in self._network.layers:
            self._name_layer(layer)
        self._page.heading("The backward pass" if self.is_deep else "The gradient")
        self._avoid_kinks()
        # Each error is held fixed, so the sum's derivatives are those of the chain rule.
        total, start = self._network.head, len(self._page.d.steps)
        for layer in reversed(self._network.linear):
            family = Unknown(layer.stand_in.function.name + "'", layer.value.shape)
            error = Call(family, layer.stand_in.arguments)
            self._values[error] = self._error(layer, total)
            total = _summed(places(error), inner(error, layer.value)) + total
        if self.is_deep:
            for step in self._page.d.steps[start:]:
                self._page.tell(_BACKWARDS, relate(step.left, "=", step.right), ".", step=step)
        else:
            self._split_logarithms()
        return {u: self._gradient(u, derivative(total, u), error) for u in self._network.unknowns}

    def _split_logarithms(self) -> None:
        """The loss in its only layer, where a logarithm of a quotient hides a simple derivative."""
        [layer] = self._network.linear
        values: dict[Term, Term] = {a.stand_in: a.value for a in self._network.activations(layer)}
        head = _in_entries_of(layer, with_values(self._network.head, values))
        if (split := with_logs_expanded(head)) == head:
            return
        split = tidy(split, everything)
        short = with_totals(split, self._page.hypotheses)
        reason = "Expand the logarithm" + ", and use the assumed total" * (short != split) + "."
        form = self._page.with_rows(self._shown(short))
        self._page.attempt(relate(self._loss, "=", form), reason)

    def _avoid_kinks(self) -> None:
        for layer in self._network.linear:
            z = self._at_entry(layer, layer.stand_in)
            values = (self._opened(layer, a.value) for a in self._network.activations(layer))
            if any(isinstance(t, Apply) and t.function == "abs" for t in subterms(*values)):
                need = relate(self._shown(z), "!=", 0)
                reason = "The activation has a derivative only off its kink"
                self._page.assume(need, f"{reason}.", f"{reason}, so assume that ")

    def _restored(self, term: Term) -> Term:
        def rule(part: Term) -> Term | None:
            found = (moved_to(part, m, v) for m, v in self._values.items() if is_kin(part, m))
            return next(found, None)

        return throughout(term, rule)

    def _shown(self, term: Term) -> Term:
        return throughout(self._restored(term), _entry_name)

    def _named(self, letters: Sequence[str], value: Term, reason: str, layer: Layer | None) -> Term:
        """A new name. In a deep network it bears the number of its layer."""
        axes = len(free_indices(value)) * (value.shape == SCALAR) + 2 * (ONE not in value.shape)
        if axes > 1:
            letters = list(map(_capital, letters))
        # A reader finds the whole of an entry only by a bare letter.
        is_entry = value.shape == SCALAR and free_indices(value)
        if layer is not None and self.is_deep and not is_entry:
            number = self._network.linear.index(layer) + 1
            mark = f"^{{({number})}}" if free_indices(value) else f"_{number}"
            letters = [letter + mark for letter in letters]
        value = self._page.with_rows(throughout(value, _entry_name))
        return as_entry(self._page.name(letters, value, reason))

    def _name_layer(self, layer: Layer) -> None:
        value, source = self._restored(layer.value), layer.source
        if layer.name is not None:
            name = as_entry(layer.name)
        elif source is None:
            reason = (
                "The output layer." if layer is self._network.linear[-1] else "A pre-activation."
            )
            reason = reason if self.is_deep else "The linear predictor."
            name = self._named(["z", "a", "u", "v", "t"], value, reason, layer)
        elif self._network.is_hidden(layer):
            name = self._named(["h", "g", "f"], value, "Its activation.", source)
        else:
            is_chance = degree_in(self._network.head, [layer.stand_in]) == inf
            letters = ["p", r"\hat{p}"] if is_chance else [r"\hat{y}", r"\mu"]
            name = self._named(letters, value, "The prediction.", None)
        self._values[layer.stand_in] = name
        if source is not None:
            function = self._at_entry(source, name), self._opened(source, layer.value)
            self._functions.setdefault(source, []).append(function)

    def _axes(self, layer: Layer) -> tuple[Index | None, Index | None]:
        """Indices for the rows and columns of a layer."""
        rows, columns = layer.value.shape
        taken = places(layer.stand_in)
        row = fresh_index(Index("k" if taken else "i", rows), *taken)
        column = fresh_index(Index("k", columns), row, *taken)
        return (None if rows == ONE else row), (None if columns == ONE else column)

    def _at_entry(self, layer: Layer, term: Term) -> Term:
        return pick(term, *self._axes(layer))

    def _opened(self, layer: Layer, value: Term) -> Term:
        """The general entry of a function of the layer, in the layer's entries."""
        return _in_entries_of(layer, self._at_entry(layer, value))

    def _is_entrywise(self, activation: Layer, source: Layer) -> bool:
        value, own = self._opened(source, activation.value), self._at_entry(source, source.stand_in)
        return source.stand_in.function not in _as_name(tidy(value), own).free

    def _error(self, layer: Layer, total: Term) -> Term:
        """The derivative of the loss by a linear layer."""
        z, activations = layer.stand_in, self._network.activations(layer)
        closed = [
            each
            for each in activations
            if degree_in(total, [each.stand_in]) < inf and self._is_entrywise(each, layer)
        ]
        opened = with_values(total, {a.stand_in: a.value for a in activations if a not in closed})
        own = self._at_entry(layer, z)
        if degree_in(opened, [z]) < inf:
            parts = [self._restored(derivative(opened, z))]
        else:
            entry = by_entry(_in_entries_of(layer, opened), own)
            parts = [self._whole(layer, entry, [r"\delta", "r"], "The derivative by that layer.")]
        for each in closed:
            entry = by_entry(self._opened(layer, each.value), own)
            slope = self._whole(layer, entry, ["d", "s", "g", "c"], "The slope of the activation.")
            outer = self._restored(derivative(total, each.stand_in))
            parts.append(outer * slope if z.shape == SCALAR else Hadamard(outer, slope))
        error = assembled(positive_first(monomials(Add(tuple(parts)))), z.shape)
        if not self.is_deep or isinstance(with_entry_names(error), Named):
            return error
        is_last = layer is self._network.linear[-1]
        reason = "The output error." if is_last else "Passed back a layer."
        return self._named([r"\delta", "r", "c", "q"], error, reason, layer)

    def _whole(self, layer: Layer, entry: Term, letters: Sequence[str], reason: str) -> Term:
        """The array with this general entry: in names if that can be done, else under its own."""
        entry = with_totals(entry, self._page.hypotheses)
        found = self._folded(layer, entry)
        axes = [axis for axis in self._axes(layer) if axis is not None]
        if found is not None:
            whole = from_entries(found, axes, layer.value.shape) if axes else found
            if whole is not None:
                return whole
        own = self._at_entry(layer, layer.stand_in)
        value = found or self._restored(by_sides(simplified(entry), own))
        name = self._named(letters, value, reason, layer)
        whole = from_entries(name, axes, layer.value.shape) if axes else name
        if whole is None:
            raise Unproved(f"the error at {self._shown(own)}")
        return whole

    def _folded(self, layer: Layer, entry: Term) -> Term | None:
        """As a polynomial in a name that the page has, or else in a new one."""
        z = self._at_entry(layer, layer.stand_in)
        if degree_in(entry, [layer.stand_in]) < inf:
            return tidy(self._restored(entry))
        for name, value in self._functions.setdefault(layer, []):
            if (found := folded(entry, z, value)) is not None:
                return tidy(self._restored(put(found, {NAME: name})))
        for letters, value, reason in _usual_functions(entry, z, layer):
            if (found := folded(entry, z, value)) is not None:
                name = self._named(letters, self._restored(value), reason, None)
                self._functions[layer].append((name, value))
                return tidy(self._restored(put(found, {NAME: name})))
        return None

    def _gradient(self, unknown: Term, value: Term, error: Call) -> Step:
        left: Term = Derivative(self._loss, unknown)
        layer, value = self._network.linear[0], self._short(value)
        if not self.is_deep and carrier(unknown) in layer.value.free:
            held = relate(left, "=", self._through_layer(unknown, error))
            step = self._page.attempt(held, "Apply the chain rule.")
            left = step.right if step else left
        is_summed = any(isinstance(part, Sum) for part in shown(value))
        reason = "Take the inner derivative." if is_summed else "Collect the samples."
        reason = "Apply the chain rule." if isinstance(left, Derivative) else reason
        reason = "Multiply the error by the layer's input." if self.is_deep else reason
        self._page.require(relate(left, "=", value), reason)
        return self._page.d._labelled(self._page.label("gradient", unknown))

    def _through_layer(self, unknown: Term, error: Call) -> Term:
        """The sum over the entries of the only layer, with their derivatives left standing."""
        [layer] = self._network.linear
        own = [*places(error), *filter(None, self._axes(layer))]
        # The index of a family of unknowns stays free, so the sums need another letter.
        others: dict[Term, Term] = {
            i: fresh_index(i, *own) for i in own if isinstance(i, Index) and i in places(unknown)
        }
        slope, entry = (
            substitute(self._shown(self._at_entry(layer, self._restored(each))), others)
            for each in (error, layer.stand_in)
        )
        held = _summed([others.get(i, i) for i in own], slope * Derivative(entry, unknown))
        rest = self._restored(derivative(self._network.head, unknown))
        return with_entry_names(self._page.with_rows(tidy(held + rest)))

    def _short(self, term: Term) -> Term:
        """In matrices, where no sum over the samples is then left."""
        term = tidy(self._restored(term))
        if free_indices(term):
            return with_entry_names(min(term, simplified(term), key=length))
        matrices = in_matrix_notation(term)
        if not self.is_deep and _has_sums(matrices):
            matrices = in_matrix_notation(rewritten(term, self._as_row))
        best = term if _has_sums(matrices) else matrices
        best = self._page.with_rows(min(best, simplified(best), key=length))
        return with_entry_names(rewritten(best, _entrywise))

    def _as_row(self, part: Term) -> Term | None:
        """The row of a named matrix, for a column such as pᵢ that each sample has."""
        if not isinstance(part, Named) or part.shape[0] == ONE or part.shape[1] != ONE:
            return None
        for stand_in, name in self._values.items():
            if isinstance(name, Named) and name.label == part.label and len(places(stand_in)) == 1:
                [index], letter = free_indices(name), name.label.partition("_")[0]
                letters = [_capital(letter), "P"]
                rows = self._page.name(letters, Stack(index, name.T), "One row for each sample.")
                return Entry(rows, free_indices(part)[0], None).T
        return None

    @cached_property
    def _weight(self) -> Term | None:
        """The second derivative by an entry of the only layer, if its entries do not interact."""
        if self.is_deep:
            return None
        [layer] = self._network.linear
        values: dict[Term, Term] = {
            each.stand_in: each.value for each in self._network.activations(layer)
        }
        head, z = with_values(self._network.head, values), self._at_entry(layer, layer.stand_in)
        slope = by_entry(_in_entries_of(layer, head), z)
        moving = {layer.stand_in.function, *carriers(self._network.unknowns)}
        if holds(_as_name(slope, z), moving):
            return None
        second = put(by_entry(_as_name(slope, z), NAME), {NAME: z})
        weight = self._folded(layer, second) or self._restored(simplified(second))
        lowest = min(
            monomials(weight, everything), key=lambda p: sum(dict(p.powers).values()), default=None
        )
        sign = -1 if lowest is not None and lowest.number < 0 else 1
        weight = (self._folded(layer, tidy(-second)) or tidy(-weight)) if sign < 0 else weight
        if length(with_entry_names(weight)) > 1 and free_indices(weight):
            weight = self._named(["w", "s", "d"], weight, "The weight of a sample.", None)
        return sign * weight

    @property
    def has_hessian(self) -> bool:
        return self._weight is not None

    def _second_order(self, product: Term, rest: Term) -> Term:
        [layer] = self._network.linear
        indices = [*places(layer.stand_in), *filter(None, self._axes(layer))]
        return self._short(_summed(indices, product * self._weight) + rest)

    @cached_property
    def _predictor(self) -> Term:
        [layer] = self._network.linear
        return tidy(self._at_entry(layer, layer.value))

    def second(self, a: Term, b: Term) -> Term:
        """The value of `Derivative(Derivative(loss, a), b)`."""
        left, right = (derivative(self._predictor, each) for each in (a, b))
        rest = derivative(derivative(self._network.head, a), b)
        return self._second_order(left * (right if a.shape == SCALAR else right.T), rest)

    def curvature(self, directions: Mapping[Term, Term]) -> Term:
        """The second derivative along a straight line."""
        rest = differential(differential(self._network.head, directions), directions)
        return self._second_order(differential(self._predictor, directions) ** 2, rest)


def _usual_functions(entry: Term, z: Term, layer: Layer) -> Iterator[tuple[list[str], Term, str]]:
    """What a derivative may be a polynomial in, if the author has named nothing."""
    power = Apply("exp", z)
    for part in subterms(entry):
        if isinstance(part, Sum) and layer.stand_in.function in part.free:
            yield ["p", "s", "q"], power / part, "The softmax."
    yield [r"\mu", r"\lambda", "m"], power, "The exponential."
    yield ["p", r"\hat{p}", "s"], 1 / (1 + Apply("exp", -z)), "The logistic function."


def _capital(letter: str) -> str:
    return _CAPITALS.get(letter, letter.upper() if letter.isalpha() else "M")


def _entrywise(part: Term) -> Term | None:
    """m ⊙ p for diag(m)·p."""
    match part:
        case Mul((Diag(scales), column)) if column.shape == scales.shape:
            return Hadamard(scales, column)
    return None


def _as_name(term: Term, entry: Term) -> Term:
    """With `NAME` for that one entry, but not where a sum runs its index over the others."""

    def rule(part: Term) -> Term | None:
        is_over_others = isinstance(part, Sum) and part.index in entry.free
        return part if is_over_others else NAME if part == entry else None

    return rewritten(term, rule)


def _in_entries_of(layer: Layer, term: Term) -> Term:
    return in_entries(term, lambda part: layer.stand_in.function in part.free)


def _entry_name(part: Term) -> Term | None:
    return with_entry_names(part) if isinstance(part, Entry) else None


def _summed(indices: Sequence[Term], body: Term) -> Term:
    own = [index for index in reversed(indices) if isinstance(index, Index)]
    return reduce(lambda summand, index: Sum(index, summand), own, body)


def _has_sums(term: Term) -> bool:
    return any(isinstance(link, Sum | Stack) for part in monomials(term) for link in part.chain)
