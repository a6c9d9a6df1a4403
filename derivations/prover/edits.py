"""Small changes to a term, each of which undoes a common slip."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from derivations import terms
from derivations.terms import SCALAR, Add, Mul, Neg, Power, ShapeError, Term, Transpose

_MOST_TERMS = 9
_SEALED = (terms.Named, terms.Derivative, terms.At, terms.Entry)


class Edit(NamedTuple):
    result: Term
    slip: str
    """What was wrong, as a predicate in which each {} stands for one of the parts."""
    parts: tuple[Term, ...]


def summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else ()


def edits(term: Term) -> Iterator[Edit]:
    """Signs, factors of 2, spare terms, transposes and the order of factors."""
    return _anywhere(term, _own_edits)


def rarer_edits(term: Term, factors: Sequence[Term]) -> Iterator[Edit]:
    """Inverses, squares and counts, then one of the factors put in."""
    yield from _anywhere(term, _powers_and_counts)
    for factor in factors:
        # An entry can only stand where its index has a meaning.
        found = _anywhere(term, partial(_with_factor, factor))
        yield from (
            e for e in found if {*terms.free_indices(e.result)} <= {*terms.free_indices(term)}
        )


def _anywhere(term: Term, own: Callable[[Term], Iterator[Edit]]) -> Iterator[Edit]:
    """Outer ones first. Names, subscripts and what is differentiated are not entered."""
    yield from own(term)
    if isinstance(term, _SEALED):
        return
    for place, child in enumerate(terms.children(term)):
        is_exponent = isinstance(term, Power) and place == 1 and terms.constant_value(child)
        is_bare = isinstance(term, Transpose) and not terms.children(child)
        if not (is_exponent or is_bare or isinstance(child, terms.Index)):
            for edit in _anywhere(child, own):
                with suppress(ShapeError):
                    yield edit._replace(result=_with_child(term, place, edit.result))


def _powers_and_counts(term: Term) -> Iterator[Edit]:
    if isinstance(term, Power) and (power := terms.constant_value(term.exponent)) in (-1, 2):
        verb = "invert" if power == -1 else "square"
        yield Edit(term.base, f"should not {verb} {{}}", (term.base,))
    elif _is_square(term) and not isinstance(term, terms.Identity | terms.Filled):
        yield Edit(term**-1, "lacks an inverse on {}", (term,))
    elif isinstance(term, terms.Dimension):
        yield from (
            Edit(other, "has {} where {} belongs", (term, other)) for other in (term - 1, term + 1)
        )
    elif term.shape == SCALAR and term.free and not isinstance(term, Neg | Power):
        yield Edit(term**2, "lacks a square on {}", (term,))
    if isinstance(term, Mul):
        for start, end in ((k, k + 2) for k in range(len(term.factors) - 1)):
            before, run, after = term.factors[:start], term.factors[start:end], term.factors[end:]
            with suppress(ShapeError):
                if _is_square(inner := Mul(run)) and (before or after):
                    yield Edit(
                        Mul((*before, inner**-1, *after)), "lacks an inverse on {}", (inner,)
                    )
    if isinstance(term, terms.Div) and term.shape == SCALAR and term.free:
        yield Edit(terms.Div(term.denominator, term.numerator), "has {} upside down", (term,))
    for place, part in enumerate(summands(term)):
        yield Edit(_with_child(term, place, part / 2), "lacks a factor 1/2 on {}", (part,))


def _with_factor(factor: Term, term: Term) -> Iterator[Edit]:
    for place, part in enumerate(summands(term)):
        size = part.argument if isinstance(part, Neg) else part
        yield Edit(
            _with_child(term, place, factor * part), "lacks a factor {} on {}", (factor, size)
        )
        if isinstance(factor, terms.Dimension):
            yield Edit(
                _with_child(term, place, part / factor), "should divide {} by {}", (size, factor)
            )
    if isinstance(term, terms.Sum):
        inside = terms.Sum(term.index, factor * term.body)
        yield Edit(inside, "lacks a factor {} inside {}", (factor, term))


def multiplied_out(term: Term) -> list[Term]:
    """The first few terms of its expansion, without their signs."""
    match term:
        case terms.Named(_, value) if isinstance(value, Add):
            return multiplied_out(value)
        case Neg(argument):
            return multiplied_out(argument)
        case Add(parts):
            return [piece for part in parts for piece in multiplied_out(part)][:_MOST_TERMS]
        case Transpose(argument):
            return [piece.T for piece in multiplied_out(argument)]
        case terms.Sum(index, body):
            return [terms.Sum(index, piece) for piece in multiplied_out(body)]
        case Power(base, exponent) if terms.constant_value(exponent) == 2:
            vector = base.argument if isinstance(base, terms.Norm) else base
            if vector is base or vector.shape[1] == terms.ONE:
                pieces = product(multiplied_out(vector), repeat=2)
                return [
                    (a * b if vector is base else a.T * b) for a, b in islice(pieces, _MOST_TERMS)
                ]
        case Mul(factors):
            choices = product(*map(multiplied_out, factors))
            return [Mul(choice) for choice in islice(choices, _MOST_TERMS)]
    return [term]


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
    if isinstance(term, (terms.Symbol, Power, Transpose, *_SEALED)):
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
