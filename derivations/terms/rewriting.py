"""Walking and substituting, without ever capturing what is bound."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count

from derivations.terms.digest import structure
from derivations.terms.errors import DerivationsError, ShapeError
from derivations.terms.sharing import kept
from derivations.terms.sizes import describe
from derivations.terms.term import children, map_children
from derivations.terms.tree import (
    At,
    Binder,
    Call,
    Derivative,
    Expectation,
    Index,
    Named,
    Scoped,
    Symbol,
    Term,
    Unknown,
    Variable,
)


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first, in the order written. Names are looked into."""
    if len(terms) == 1:
        return iter(_parts(terms[0]))
    found: dict[Term, None] = {}
    for term in terms:
        found |= _parts(term)
    return iter(found)


@kept
def _parts(term: Term) -> dict[Term, None]:
    found: dict[Term, None] = {}
    pending = [term]
    while pending:
        if (term := pending.pop()) not in found:
            found[term] = None
            pending += [term.value] if type(term) is Named else children(term)[::-1]
    return found


def free_symbols(*terms: Term) -> list[Symbol]:
    """In the order written."""
    free = frozenset().union(*(term.free for term in terms))
    return [term for term in subterms(*terms) if type(term) is Symbol and term in free]


def free_indices(*terms: Term) -> list[Index]:
    found = {index for term in terms for index in term.free if type(index) is Index}
    return sorted(found, key=lambda index: (index.name, index.last, index.first))


def free_variables(*terms: Term) -> list[Variable]:
    """Each after those that its domain depends on."""
    found = {x for term in terms for x in term.free if type(x) is Variable}
    return sorted(found, key=_rank)


@kept
def _rank(variable: Variable) -> tuple[int, str]:
    return len(variable.free), structure(variable)


def unknowns(*terms: Term) -> list[Unknown]:
    return sorted({x for term in terms for x in term.free if isinstance(x, Unknown)})


def fresh_symbol(like: Term, *avoiding: Term) -> Symbol:
    """A symbol of the same shape that is not random, under a name that none of the terms uses."""
    taken = {getattr(term, "name", None) for term in subterms(*avoiding)}
    names = chain([getattr(like, "name", "u")], "uvwst", (f"u_{{{k}}}" for k in count(1)))
    return Symbol(next(name for name in names if name not in taken), like.shape)


@kept
def opened(term: Scoped) -> tuple[Variable, tuple[Term, ...]]:
    """The bodies, at a variable that stands for each point of the domain."""
    name = fresh_symbol(term.variable, *free_variables(term)).name
    point = Variable(name, term.domain, term.variable.shape)
    return point, tuple(substitute(body, {term.variable: point}) for body in term.bodies)


def fresh_index(like: Index, *avoiding: Term) -> Index:
    """An index of the same range, under a letter that none of the terms uses."""
    taken = {getattr(term, "name", None) for term in subterms(*avoiding)}
    names = chain([like.name], "ijklrst", (f"i_{{{number}}}" for number in count(1)))
    return Index(next(name for name in names if name not in taken), like.last, like.first)


@kept
def expand_names(term: Term) -> Term:
    return expand_names(term.value) if isinstance(term, Named) else map_children(term, expand_names)


def at_outcome(term: Term, outcome: Term, over: Sequence[Symbol] | None = None) -> Term:
    """With functions of the outcome for some or all of what is random. A mean stays as it is."""
    if not term.random or (over is not None and term.free.isdisjoint(over)):
        return term
    if isinstance(term, Symbol):
        return Call(_of_outcome(term), (outcome,))
    is_replaced = isinstance(term, At) and any(x.random for x, _ in term.values)
    is_varied = isinstance(term, Derivative) and term.symbol.random
    if isinstance(term, Expectation) or is_replaced or is_varied:
        raise DerivationsError("a conditional mean or a derivative cannot go under another law")
    term = map_children(term, lambda child: at_outcome(child, outcome, over))
    if isinstance(term, Call) and term.function.random and over is None:
        return Call(Unknown(term.function.name, term.shape), (*term.arguments, outcome))
    return term


def _of_outcome(symbol: Symbol) -> Unknown:
    """The braces tell it from an opaque term of that name, and are not printed."""
    return Unknown(f"{{{symbol.name}}}", symbol.size)


def _under_a_law(values: Mapping[Term, Term]) -> dict[Unknown, Term]:
    return {_of_outcome(x): x for x in values if x.random and isinstance(x, Symbol)}


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for what is free, all at once. Derivatives are taken first."""
    for old, new in values.items():
        if old.shape != new.shape:
            raise ShapeError(f"cannot put {describe(new.shape)} for {describe(old.shape)}")
    return _substitute(term, {old: new for old, new in values.items() if old != new})


def _substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    shown = (
        term.free.union(*(part.free for part in term.parts)) if type(term) is Named else term.free
    )
    twins = _under_a_law(values)
    if shown.isdisjoint(values) and shown.isdisjoint(twins):
        return term
    twins = {twin: old for twin, old in twins.items() if twin in shown}
    values = {old: new for old, new in values.items() if old in shown or old in twins.values()}
    if term in values:
        return values[term]
    if isinstance(term, Call) and term.function in twins:
        return at_outcome(values[twins[term.function]], _substitute(term.arguments[0], values))
    incoming = frozenset().union(*(new.free for new in values.values()))
    if isinstance(term, Binder):
        index = term.index
        if any(other.name == index.name for other in incoming):
            index = fresh_index(index, term, *values.values())
        return type(term)(index, substitute(term.body, {**values, term.index: index}))
    if isinstance(term, Scoped):
        symbol = term.variable
        if any(other.name == symbol.name for other in incoming):
            symbol = fresh_symbol(symbol, term, *values.values())
        bodies = [substitute(body, {**values, term.variable: symbol}) for body in term.bodies]
        return term.over(symbol, term.domain.map(lambda part: _substitute(part, values)), bodies)
    if isinstance(term, Expectation) and any(values[x].random > x.random for x in values):
        return _at(term, values)
    if isinstance(term, At):
        inner = {symbol: _substitute(value, values) for symbol, value in term.values}
        return _at(term.body, {**values, **inner})  # type: ignore[dict-item]
    if isinstance(term, Derivative) and (term.symbol in values or term.symbol in incoming):
        return _at(term, values)
    return map_children(term, lambda child: _substitute(child, values))


def _at(body: Term, values: Mapping[Term, Term]) -> Term:
    """Indices are put in at once; symbols wait until the body is differentiated or averaged."""
    if not body.free.isdisjoint(_under_a_law(values)):
        raise DerivationsError("a random symbol cannot be replaced here, under another law")
    waiting = {old: new for old, new in values.items() if isinstance(old, Symbol)}
    moved = [x for x in free_variables(body) if not x.free.isdisjoint(values)]
    others: dict[Term, Term] = {x: _substitute(x, values) for x in moved}
    others.update(values)
    at_once: dict[Term, Term] = {}
    for old, new in others.items():
        if isinstance(old, Symbol):
            continue
        if all(isinstance(x, Index) for x in new.free):
            at_once[old] = new
        else:
            # The value may hold what the body varies or binds, so it waits under a new name.
            at_once[old] = name = fresh_symbol(old, body, *waiting, *others.values())
            waiting[name] = new
    return At(substitute(body, at_once), tuple(waiting.items()))
