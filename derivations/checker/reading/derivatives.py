"""Finding the derivatives that a term shows."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.readers.latex.function_table import is_defined_builtin
from derivations.terms import At, Derivative, Div, Entry, Mul, Named, Neg, Term, Transpose, children


def derivatives_in(*terms: Term) -> list[Derivative]:
    """Those that are written, and those that a name on its own stands for; outer ones first."""

    def written(term: Term) -> Iterator[Derivative]:
        if isinstance(term, Derivative):
            yield term
        if not isinstance(term, Named) or is_defined_builtin(term):
            for child in children(term):
                yield from written(child)

    return [each for term in terms for each in written(_unnamed(term))]


def _unnamed(term: Term) -> Term:
    return _unnamed(term.value) if isinstance(term, Named) else term


def is_derivative(term: Term) -> bool:
    """A derivative or a multiple of one, rather than a sum with one in it."""
    return _wraps_a_derivative(_unnamed(term))


def _wraps_a_derivative(term: Term) -> bool:
    is_wrapper = isinstance(term, At | Transpose | Neg | Mul | Div | Entry)
    return isinstance(term, Derivative) or (
        is_wrapper and any(map(_wraps_a_derivative, children(term)))
    )
