"""The places in a written term at which it can be changed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from derivations import terms as t
from derivations.terms import Term
from derivations.terms.table import Table

_MOST_SITES = 200

Put = Callable[[Term], Term]


class Site(NamedTuple):
    term: Term
    put: Put
    """The whole, with another term in this place."""
    above: tuple[Term, ...] = ()
    """The terms that hold it, from the whole inwards."""
    bound: tuple[t.Index, ...] = ()
    under: tuple[t.Unknown, ...] = ()
    """The unknown functions of which it is part of an argument."""
    is_subscript: bool = False
    is_integrated: bool = False

    @property
    def parent(self) -> Term | None:
        return self.above[-1] if self.above else None


def sites(whole: Term) -> list[Site]:
    """Outer ones first. What a name stands for is not written here, and is not entered."""
    found = [Site(whole, lambda new: new)]
    for site in islice(found, _MOST_SITES):
        term = site.term
        bound = (*site.bound, term.index) if isinstance(term, t.Binder) else site.bound
        under = (*site.under, *_unknown_functions(term))
        is_integrated = site.is_integrated or isinstance(term, t.Integral)
        above = *site.above, term
        for place, (child, put) in enumerate(_WRITTEN[type(term)](term)):
            is_subscript = site.is_subscript or (isinstance(term, t.Entry) and place > 0)
            in_whole = partial(_then, put, site.put)
            found.append(Site(child, in_whole, above, bound, under, is_subscript, is_integrated))
    return found[:_MOST_SITES]


def with_child(term: Term, place: int, new: Term) -> Term:
    below = t.children(term)
    changed = iter((*below[:place], new, *below[place + 1 :]))
    return t.map_children(term, lambda _: next(changed))


def _then(inner: Put, outer: Put, new: Term) -> Term:
    return outer(inner(new))


def _unknown_functions(term: Term) -> list[t.Unknown]:
    if isinstance(term, t.Named):
        return [x for x in t.unknowns(term) if x not in t.unknowns(*term.parts)]
    return [term.function] if isinstance(term, t.Call | t.Operator) else []


def _children(term: Term, chosen: slice = slice(None)) -> Iterator[tuple[Term, Put]]:
    for place, child in [*enumerate(t.children(term))][chosen]:
        yield child, partial(with_child, term, place)


def _parts(term: t.Named) -> Iterator[tuple[Term, Put]]:
    """A part is found in the value by its form, so it must be one that is not there by chance."""
    for place, part in enumerate(term.parts):
        others = t.subterms(*term.parts[:place], *term.parts[place + 1 :])
        if t.children(part) and part.free and part not in others:
            yield part, partial(_with_part, term, part)


def _with_part(named: t.Named, old: Term, new: Term) -> Term:
    start = t.children(old)

    def replaced(term: Term) -> Term:
        if term == old:
            return new
        if type(term) is type(old) and isinstance(term, t.Add | t.Mul):
            if t.children(term)[: len(start)] == start:
                return type(term)((new, *map(replaced, t.children(term)[len(start) :])))
        return t.map_children(term, replaced) if old.free & term.free else term

    return replaced(named)


_LEAVES = (t.Number, t.Constant, t.Dimension, t.Symbol, t.Index, t.Variable, t.Identity, t.Filled)
_OPEN = (
    t.Add, t.Neg, t.Mul, t.Hadamard, t.Div, t.Power, t.Apply, t.Transpose, t.Trace, t.Determinant,
    t.Norm, t.Diag, t.Entry, t.Block, t.Call,
)  # fmt: skip
_WRITTEN: Table[type[Term], Callable[[Any], Iterable[tuple[Term, Put]]]] = Table(
    "the places of a slip",
    {
        _LEAVES: lambda term: (),
        _OPEN: _children,
        (t.Sum, t.Product, t.Stack, t.Integral, t.Operator): partial(
            _children, chosen=slice(1, None)
        ),
        (t.Derivative, t.Expectation): partial(_children, chosen=slice(1)),
        t.At: partial(_children, chosen=slice(None, None, 2)),
        t.Named: _parts,
    },
)
