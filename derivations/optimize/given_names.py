"""Which names in a loss a page must define, and in what form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from derivations.algebra.names import names_in, throughout
from derivations.algebra.wholes import entry_name
from derivations.authoring.context import Context
from derivations.optimize.draft import Draft
from derivations.terms import DerivationsError, Index, Named, Symbol, Term, unknowns


def to_define(page: Draft, given: Sequence[Term]) -> Iterator[Named]:
    """Each once, and a function at a letter of its own. Those such as tanh need no definition."""
    first: dict[str, Named] = {}
    for name in names_in(*given):
        first.setdefault(name.label, name)
    for name in first.values():
        if not (entry_name(name) or _is_built_in(name)):
            is_applied = not all(isinstance(part, Symbol | Index) for part in name.parts)
            is_own = name == given[0] or not is_applied
            yield name if is_own else _general(name, (page.fresh("utsv") for _ in name.parts))


def _general(name: Named, letters: Iterator[str]) -> Named:
    arguments = [part for part in name.parts if not isinstance(part, Symbol | Index)]
    symbols: dict[Term, Term] = {part: Symbol(next(letters), part.shape) for part in arguments}
    general = throughout(name, symbols.get)
    return general if isinstance(general, Named) else name


def _is_built_in(name: Named) -> bool:
    """Whether a reader that was told nothing knows it."""
    if all(isinstance(part, Index) for part in name.parts) or name.label[0].isalpha():
        return False
    parts = tuple(Symbol(k, part.shape) for k, part in zip("abcuvwxyz", name.parts, strict=False))
    blank = Context()
    blank.learn(*parts)
    with suppress(DerivationsError):
        read = blank.term(Named(name.label, name.value, parts).latex())
        return isinstance(read, Named) and not unknowns(read)
    return False
