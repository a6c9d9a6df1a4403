"""A loss cut into layers: linear maps of the unknowns, and the functions that are taken of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from derivations.algebra.members import carriers, degree_in, is_kin, moved_to, places
from derivations.algebra.names import holds, meaning, throughout
from derivations.algebra.tidying import pattern
from derivations.terms import (
    SCALAR,
    Add,
    Apply,
    Call,
    Div,
    Entry,
    Index,
    Mul,
    Named,
    Neg,
    Power,
    Sum,
    Symbol,
    Term,
    Transpose,
    Unknown,
    free_indices,
    map_children,
    subterms,
)


@dataclass(eq=False)
class Layer:
    """Algebra sees only its stand-in: a family, over the free indices of its value."""

    stand_in: Call
    value: Term
    """In the unknowns, and the stand-ins of earlier layers."""
    source: Layer | None = None
    """For an activation, the linear layer that it is a function of."""
    name: Term | None = None
    """The author's own, until the page gives it one."""


class LayeredLoss:
    def __init__(self, loss: Term, unknowns: Sequence[Term]) -> None:
        self.unknowns = unknowns
        self._carriers = carriers(unknowns)
        self.layers: list[Layer] = []
        """Each after those that it depends on."""
        self.is_nonlinear = False
        """Whether a function is taken of the entries of a layer, which leaves no closed form."""
        self.head = self._cut(meaning(loss))
        """The loss, in the stand-ins."""

    @property
    def linear(self) -> list[Layer]:
        return [layer for layer in self.layers if layer.source is None]

    def activations(self, source: Layer) -> list[Layer]:
        return [layer for layer in self.layers if layer.source is source]

    def layer_of(self, term: Term) -> Layer | None:
        return next((layer for layer in self.layers if is_kin(term, layer.stand_in)), None)

    def is_hidden(self, layer: Layer) -> bool:
        return any(layer.stand_in.function in later.value.free for later in self.linear)

    def _varies(self, term: Term) -> bool:
        return holds(term, self._carriers)

    def _is_bare(self, term: Term) -> bool:
        """Whether it is an unknown, or a part of one."""
        match meaning(term):
            case Transpose(inner) | Entry(inner, _, _):
                return self._is_bare(inner)
            case other:
                return isinstance(other, Symbol | Call) and self._varies(other)

    def _cut(self, term: Term, *, whole: bool = False) -> Term:
        """With `whole`, a linear term is one layer even with its offset and its factors."""
        return self._maps_cut(throughout(term, self._function_cut), whole)

    def _function_cut(self, term: Term) -> Term | None:
        if not self._varies(term) or self._is_bare(term):
            return term
        if isinstance(term, Named):
            return self._application_cut(term) or self._name_cut(term)
        if isinstance(term, Apply) or (isinstance(term, Power) and self._varies(term.exponent)):
            cut = map_children(term, self._cut)
            is_entrywise = term.shape != SCALAR or bool(free_indices(term))
            self.is_nonlinear |= is_entrywise and any(map(self.layer_of, subterms(cut)))
            return cut
        return None

    def _application_cut(self, name: Named) -> Term | None:
        """A function such as tanh, of something that is made of the unknowns."""
        arguments = {part for part in name.parts if self._varies(part)}
        if len(arguments) != 1 or self._is_bare(argument := arguments.pop()):
            return None
        inner = self._cut(argument, whole=True)
        applied = throughout(name, lambda part: inner if part == argument else None)
        if self._varies(applied) or not any(map(self.layer_of, subterms(inner))):
            return None
        self.is_nonlinear |= degree_in(applied, [layer.stand_in for layer in self.layers]) > 2
        is_plain = applied.free == inner.free and self.layer_of(inner)
        return (self._activation(applied) if is_plain else None) or applied

    def _name_cut(self, name: Named) -> Term:
        value = self._cut(name.value, whole=True)
        if name.parts and not all(isinstance(p, Index) or self._is_bare(p) for p in name.parts):
            return value
        found = value if self.layer_of(value) else self._activation(value)
        if found is not None and (layer := self.layer_of(found)) and layer.name is None:
            if set(places(found)) <= set(name.parts):
                layer.name = moved_to(layer.stand_in, found, name)
        return found or value

    def _activation(self, value: Term) -> Term | None:
        """The stand-in for a function of one linear layer, with the same indices and shape."""
        uses = [part for part in subterms(value) if self.layer_of(part)]
        sources = {self.layer_of(use) for use in uses}
        own = [use for use in uses if set(places(use)) == set(free_indices(value))]
        if len(sources) != 1 or not own or self._varies(value) or own[0].shape != value.shape:
            return None
        if (source := sources.pop()) is None or source.source is not None:
            return None
        value = moved_to(source.stand_in, own[0], value)
        same = (layer for layer in self.activations(source) if layer.value == value)
        layer = next(same, None) or self._added(value, places(source.stand_in), source)
        return moved_to(own[0], source.stand_in, layer.stand_in)

    def _maps_cut(self, term: Term, whole: bool = False) -> Term:
        if not self._varies(term) or self._is_bare(term):
            return term
        if degree_in(term, self.unknowns) > 1 or isinstance(term, Neg | Transpose | Entry):
            return map_children(term, lambda t: self._maps_cut(t, whole and type(term) is Neg))
        if whole or self._is_one_map(term):
            return self._linear(term) or map_children(term, self._maps_cut)
        if isinstance(term, Add) and len(own := [*filter(self._varies, term.terms)]) > 1:
            rest = [part for part in term.terms if part not in own]
            if all(isinstance(part, Neg) for part in own):
                positive = Add(tuple(part.argument for part in own if isinstance(part, Neg)))
                return Add((*rest, Neg(self._maps_cut(positive))))
            return Add((self._maps_cut(Add(tuple(own))), *rest))
        if isinstance(term, Mul) and len(runs := term.chains()) > 1:
            cut = (self._maps_cut(Mul(tuple(run)) if run[1:] else run[0]) for run in runs)
            return Mul(tuple(cut))
        return map_children(term, self._maps_cut)

    def _is_one_map(self, term: Term) -> bool:
        """Whether nothing can be taken off it: no offset, no factor, and no sum of such maps."""
        if isinstance(term, Add):
            return all(map(self._varies, term.terms))
        if isinstance(term, Mul):
            return len(term.chains()) == 1 and any(map(self._is_bare, term.factors))
        if isinstance(term, Sum) and isinstance(term.body, Mul | Div):
            own = filter(self._varies, getattr(term.body, "factors", [term.body]))
            return all(self._is_bare(factor) and factor.shape == SCALAR for factor in own)
        return False

    def _linear(self, value: Term) -> Term | None:
        """The stand-in for a map that gives many numbers from several, or that follows a layer."""
        indices, own = free_indices(value), [*self._carriers & value.free]
        is_many = len(own) > 1 or isinstance(own[0], Unknown) or own[0].shape != SCALAR
        has_input = any(not isinstance(each, Index) for each in value.free - self._carriers)
        follows = any(map(self.layer_of, subterms(value)))
        if not (follows or (is_many and has_input and (indices or value.shape != SCALAR))):
            return None
        for layer in self.linear:
            for order in permutations(indices):
                if pattern(value, order) == pattern(layer.value, places(layer.stand_in)):
                    return Call(layer.stand_in.function, order)
        return self._added(value, indices).stand_in

    def _added(self, value: Term, indices: Sequence[Term], source: Layer | None = None) -> Layer:
        family = Unknown(f"z^{{[{len(self.layers)}]}}", value.shape)
        self.layers.append(Layer(Call(family, tuple(indices)), value, source))
        return self.layers[-1]
