"""Where d and ∂ part: d follows a constraint, and ∂ may hold a defined name fixed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from derivations.checker.judging.usual_constants import (
    is_usual_in_a_total,
    is_usual_under_a_derivative,
)
from derivations.checker.reading.derivatives import derivatives_in
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    At,
    Derivative,
    Integral,
    Named,
    Relation,
    Statement,
    Symbol,
    Term,
    free_indices,
    free_symbols,
    fresh_symbol,
    map_children,
    subterms,
)

_MOST_NAMES = 3


def require_no_constraint(
    claim: Statement, ties: Sequence[Statement], scope: NameScope, *, is_partial: bool
) -> None:
    """On x² + y² = 1, no y stays as it is while x moves. But ax + b = 0 only picks out an x."""
    moved: list[Derivative | Integral] = [] if is_partial else [*derivatives_in(*claim.terms)]
    moved += [part for part in subterms(*claim.terms) if isinstance(part, Integral)]
    equations = [_numbers_in(each) for each in ties] if moved else []
    for part in moved if any(equations) else ():
        own = part.variable.latex()
        tied, known = {own}, set[str]()
        while tied != known:
            known, tied = tied, tied.union(*(each for each in equations if each & tied))
        for other in sorted(free_symbols(part.body), key=lambda symbol: symbol.name):
            shown, name = other.latex(), scope.origins.get(other)
            if shown == own or shown not in tied or not name or name in scope.prescan.variables:
                continue
            if not _is_usual(name.base.text, part):
                raise Unread(f"an equation ties `{shown}` to `{own}`: `define {shown} = ...`")


def _is_usual(letter: str, part: Derivative | Integral) -> bool:
    variable = part.variable.latex().partition("_")[0]
    if isinstance(part, Integral):
        return is_usual_in_a_total(letter, variable)
    return is_usual_under_a_derivative(letter, variable, is_partial=False)


def _numbers_in(tie: Statement) -> set[str]:
    """Of an equation in numbers alone. By spelling, which a bound variable shares with a free."""
    if not isinstance(tie, Relation) or tie.sign != "=" or derivatives_in(*tie.terms):
        return set()
    own = free_symbols(*tie.terms)
    is_plain = all(each.shape == SCALAR and not each.random for each in own)
    return {each.latex() for each in own} if is_plain else set()


def with_a_name_held(claim: Statement) -> Iterator[tuple[Named, Statement]]:
    """The other readings, in each of which the derivatives hold one name fixed, or all."""
    names = dict.fromkeys(
        part
        for derivative in derivatives_in(*claim.terms)
        for part in subterms(derivative.body)
        if isinstance(part, Named) and part != derivative.body
        if derivative.symbol in part.free and not (part.parts or part.random or free_indices(part))
    )
    few = list(names)[:_MOST_NAMES]
    for held in [*([each] for each in few), *([few] if few[1:] else [])]:
        yield held[0], claim.map(partial(_holding, held))


def _holding(held: Sequence[Named], term: Term) -> Term:
    if not isinstance(term, Derivative):
        return map_children(term, partial(_holding, held))
    stand_ins: dict[Term, Symbol] = {}
    for name in held:
        stand_ins[name] = fresh_symbol(Symbol("u", name.shape), term, *held, *stand_ins.values())

    def frozen(part: Term) -> Term:
        return stand_ins[part] if part in stand_ins else map_children(part, frozen)

    values = tuple((symbol, name) for name, symbol in stand_ins.items())
    return At(Derivative(frozen(term.body), term.variable), values)
