"""Whether a relation is affine in the values of some symbols and unknown functions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from derivations import terms
from derivations.evaluator.model import Owner
from derivations.prover.points.recipes import Recipes
from derivations.terms import DerivationsError, Relation, Symbol, Term
from derivations.terms.degree import is_affine
from derivations.terms.sharing import kept

_FIRST = terms.as_term(1)


class Affinity:
    """Calls and recipes are first rewritten as terms of the same degree in plain symbols."""

    def __init__(self, recipes: Recipes) -> None:
        self.recipes = recipes
        self._flats: dict[Term, Term] = {}

    def holds(self, relation: Relation, moving: Iterable[Owner]) -> bool:
        markers = frozenset(map(_marker, moving))
        try:
            sides = [*map(self._flat, relation.terms)]
        except DerivationsError:
            return False
        return all(is_affine(side, markers & side.free) for side in sides)

    def _flat(self, term: Term) -> Term:
        if term.free.isdisjoint(self.recipes):
            return _with_no_recipe(term)
        if (found := self._flats.get(term)) is None:
            found = self._flats[term] = self._flattened(term)
        return found

    def _flattened(self, term: Term) -> Term:
        if all(not isinstance(x, terms.Unknown) and x not in self.recipes for x in term.free):
            return term
        if isinstance(term, terms.Derivative):
            body = terms.Entry(self._flat(term.body), _FIRST, _FIRST)
            return _product(term, [terms.Derivative(body, _marker(term.symbol))], [])
        if not isinstance(term, Symbol | terms.Call | terms.Operator):
            return terms.map_children(term, self._flat)
        owner = term if isinstance(term, Symbol) else term.function
        inner = [self._flat(x) for x in getattr(term, "arguments", ())]
        if (recipe := self.recipes.get(owner)) is None:
            return _product(term, [_marker(owner)], inner)
        parts = [*map(self._flat, recipe.parts)]
        linear = 1 if recipe.law in (None, "normal", "moments") else 0
        return _product(term, parts[:linear], [*parts[linear:], *inner])


@kept
def _with_no_recipe(term: Term) -> Term:
    return Affinity({})._flattened(term)


@lru_cache(maxsize=4096)
def _marker(owner: Owner) -> Symbol:
    return owner if isinstance(owner, Symbol) else Symbol(f"#{owner!r}")


def _product(like: Term, linear: list[Term], others: list[Term]) -> Term:
    """Of that shape, linear in some terms and no polynomial in the others."""
    factors = [*linear, *(terms.Apply("exp", x) for x in others)]
    corners = (terms.Entry(x, _FIRST, _FIRST) for x in factors)
    return terms.Mul((*corners, terms.Filled(1, like.shape)))
