"""Unknowns that are families: a member such as μₖ stands for itself at every value of k."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from derivations.algebra.names import exposed, put, rewritten, throughout
from derivations.terms import (
    Binder,
    Call,
    Entry,
    Index,
    Named,
    Symbol,
    Term,
    Transpose,
    Unknown,
    substitute,
)
from derivations.terms.degree import degree


def carrier(unknown: Term) -> Symbol | Unknown:
    """What `free` holds wherever the unknown occurs: its symbol, or its family."""
    whole = unknown.matrix if isinstance(unknown, Entry) else unknown
    assert isinstance(whole, Symbol | Call)
    return whole.function if isinstance(whole, Call) else whole


def carriers(unknowns: Iterable[Term]) -> set[Symbol | Unknown]:
    return set(map(carrier, unknowns))


def family_name(family: Symbol | Unknown) -> str:
    r"""Without its indices: \mu for \mu_{#1}."""
    bare = re.sub(r"[_^](#\d|\{\(?(#\d,? ?)+\)?\})", "", family.name)
    return re.sub(r"#\d", "", bare)


def places(member: Term) -> tuple[Term, ...]:
    """Its subscripts. A symbol has none."""
    if isinstance(member, Entry):
        return tuple(place for place in (member.row, member.column) if place is not None)
    return member.arguments if isinstance(member, Call) else ()


def is_member(term: Term) -> bool:
    """Whether it is the general member of its family, with an index of its own in each place."""
    is_picked = isinstance(term.matrix, Symbol) if isinstance(term, Entry) else type(term) is Call
    indices = {place for place in places(term) if isinstance(place, Index)}
    return is_picked and len(indices) == len(places(term)) > 0


def rows_of(term: Term) -> Symbol | None:
    """The matrix x that holds a family of columns xᵢ as its rows, where the term is one."""
    match term:
        case Named(label, Transpose(Entry(Symbol(name) as rows, place, None)), (part,)):
            return rows if part == place and label.startswith((f"{name}_", f"{name}^")) else None
    return None


def is_kin(term: Term, member: Term) -> bool:
    if isinstance(term, Entry) and isinstance(member, Entry):
        return term.matrix == member.matrix and term.shape == member.shape
    return isinstance(term, Call) and isinstance(member, Call) and term.function == member.function


def moved_to(other: Term, member: Term, value: Term) -> Term:
    """What is the value at one member, at another of its family."""
    return substitute(value, dict(zip(places(member), places(other), strict=True)))


def with_values(term: Term, values: Mapping[Term, Term]) -> Term:
    """`put`, where the value of a member is one for its whole family."""
    families = [unknown for unknown in values if not isinstance(unknown, Symbol)]

    def rule(part: Term) -> Term | None:
        return next((moved_to(part, m, values[m]) for m in families if is_kin(part, m)), None)

    if families:
        term = rewritten(exposed(term, carriers(families)), rule)
    return put(term, {old: new for old, new in values.items() if isinstance(old, Symbol)})


def as_symbol(unknown: Term) -> Symbol:
    """A symbol to stand in for it, in algebra that knows no families."""
    if isinstance(unknown, Symbol):
        return unknown
    return Symbol(f"{carrier(unknown).name} as a symbol", unknown.shape)


def with_symbol(term: Term, member: Term) -> Term:
    """With `as_symbol` for that one member. The others of its family stay."""

    def rule(part: Term) -> Term | None:
        if isinstance(part, Binder) and part.index in places(member):
            return part
        return as_symbol(member) if part == member else None

    return rewritten(exposed(term, [carrier(member)]), rule)


def degree_in(term: Term, unknowns: Iterable[Term]) -> float:
    unknowns = list(unknowns)
    families = {u.function: as_symbol(u) for u in unknowns if isinstance(u, Call)}
    if families:
        term = throughout(term, lambda t: families.get(t.function) if type(t) is Call else None)
    wholes = (each for each in carriers(unknowns) if isinstance(each, Symbol))
    return degree(term, [*wholes, *families.values()])
