"""Small changes to a term, each of which undoes a common slip."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from derivations import terms
from derivations.terms import SCALAR, Add, Mul, Neg, Power, ShapeError, Term, Transpose


class Edit(NamedTuple):
    result: Term
    slip: str
    """What was wrong, as a predicate in which each {} stands for one of the parts."""
    parts: tuple[Term, ...]


def summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else ()


def edits(term: Term) -> Iterator[Edit]:
    """Outer ones first. Names, subscripts and what is differentiated are left alone."""
    if isinstance(term, terms.Named | terms.Derivative | terms.At | terms.Entry):
        yield from _transposed(term)
        return
    yield from _own_edits(term)
    for place, child in enumerate(terms.children(term)):
        if not (isinstance(term, Transpose) and not terms.children(child)):
            for edit in edits(child):
                yield edit._replace(result=_with_child(term, place, edit.result))


def _with_child(term: Term, place: int, new: Term) -> Term:
    below = terms.children(term)
    changed = iter((*below[:place], new, *below[place + 1 :]))
    return terms.map_children(term, lambda _: next(changed))


def _own_edits(term: Term) -> Iterator[Edit]:
    for place, part in enumerate(summands(term)):
        size = part.argument if isinstance(part, Neg) else part
        flipped = _with_child(term, place, size if size is not part else Neg(part))
        yield Edit(flipped, "has the wrong sign on {}", (size,))
    for place, part in enumerate(summands(term)):
        rest = (*summands(term)[:place], *summands(term)[place + 1 :])
        yield Edit(Add(rest) if rest[1:] else rest[0], "should not have the term {}", (part,))
        yield Edit(_with_child(term, place, 2 * part), "lacks a factor 2 on {}", (part,))
    if isinstance(term, Mul):
        yield from _swapped(term)
    if isinstance(term, Transpose) and _is_square(term):
        inverse = Power(term.argument, terms.as_term(-1))
        yield Edit(inverse, "has the transpose of {} where its inverse belongs", (term.argument,))
    if isinstance(term, terms.Symbol | Power | Transpose):
        yield from _transposed(term)


def _swapped(term: Mul) -> Iterator[Edit]:
    factors = term.factors
    for k in range(len(factors) - 1):
        first, second = factors[k : k + 2]
        if _is_square(first) and _is_square(second) and first != second:
            with suppress(ShapeError):
                swapped = Mul((*factors[:k], second, first, *factors[k + 2 :]))
                yield Edit(swapped, "has {} and {} in the wrong order", (first, second))


def _transposed(term: Term) -> Iterator[Edit]:
    if _is_square(term):
        if isinstance(term, Transpose):
            yield Edit(term.argument, "should not transpose {}", (term.argument,))
        else:
            yield Edit(term.T, "lacks a transpose on {}", (term,))


def _is_square(term: Term) -> bool:
    return term.shape[0] == term.shape[1] and term.shape != SCALAR
