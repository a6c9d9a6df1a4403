"""A factorial, as some positive number that depends on its argument alone.

That is all that a likelihood needs of it. What is proved for any such number holds for k! too.
"""

from __future__ import annotations

from dataclasses import replace

from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Apply,
    Dimension,
    Entry,
    Named,
    Symbol,
    Term,
    map_children,
    subterms,
)

_LABEL = "#1!"
DOUBT = "nothing is known of a factorial but that it is positive: mark it `skip`"


def factorial(argument: Term) -> Term:
    whole = argument.matrix if isinstance(argument, Entry) else argument
    if not isinstance(whole, Symbol | Dimension) or argument.shape != SCALAR:
        raise Unread("a factorial is read only of a symbol or an entry: mark it `skip`")
    logarithm: Term = Symbol(rf"\mathrm{{logfactorial}}_{{{whole.name}}}", whole.shape)
    if isinstance(argument, Entry):
        logarithm = replace(argument, matrix=logarithm)
    # The term that is always 0 makes each substitution reach the argument.
    return Named(_LABEL, Apply("exp", logarithm + 0 * argument), (argument,))


def _is_factorial(term: Term) -> bool:
    return isinstance(term, Named) and term.label == _LABEL


def arguments_in(term: Term) -> frozenset[Term]:
    """The symbols under a factorial, which nothing may vary unseen."""
    parts = (
        part.parts[0] for part in subterms(term) if isinstance(part, Named) and _is_factorial(part)
    )
    return frozenset(symbol for part in parts for symbol in part.free if isinstance(symbol, Symbol))


def require_fixed(term: Term, varied: Term) -> None:
    if varied in arguments_in(term):
        raise Unread(f"`{varied.latex()}` stands under a factorial, and cannot be varied")


def renewed(term: Term) -> Term:
    """After other values were put for the arguments."""
    if isinstance(term, Named) and _is_factorial(term):
        return factorial(term.parts[0])
    return map_children(term, renewed)
