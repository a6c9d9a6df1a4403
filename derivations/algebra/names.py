"""Walking and rewriting terms that hold defined names."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from derivations.terms import Named, Term, Unknown, children, map_children, substitute, subterms


def rewritten(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """The term with the rule applied to its outermost parts that it fits. Names stay closed."""
    if (found := rule(term)) is not None:
        return found
    return term if isinstance(term, Named) else map_children(term, lambda t: rewritten(t, rule))


def throughout(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """`rewritten`, but inside names too. They keep their labels."""
    found = rule(term)
    return map_children(term, lambda part: throughout(part, rule)) if found is None else found


def unfolded(term: Term, wanted: Callable[[Named], bool]) -> Term:
    def rule(part: Term) -> Term | None:
        return unfolded(part.value, wanted) if isinstance(part, Named) and wanted(part) else None

    return rewritten(term, rule)


def holds(term: Term, parts: Collection[Term | Unknown]) -> bool:
    """Whether one of these symbols or indices is free in the term."""
    return not term.free.isdisjoint(parts)


def exposed(term: Term, symbols: Collection[Term | Unknown]) -> Term:
    """The term with every name that depends on the symbols written out."""
    return unfolded(term, lambda name: holds(name, symbols))


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    """Substitute. A name stays only if its label shows the change, as f(x) does and SE does not."""

    def hides(name: Named) -> bool:
        shown = frozenset().union(*(part.free for part in name.parts))
        return holds(name, values.keys() - shown)

    return substitute(unfolded(term, hides), values)


def meaning(term: Term) -> Term:
    return meaning(term.value) if isinstance(term, Named) else term


def names_in(*terms: Term) -> list[Named]:
    """Each before the names that are defined through it."""
    found = [part for part in subterms(*terms) if isinstance(part, Named)]
    return sorted(found, key=lambda name: len(names_in(name.value)))


def shown(term: Term) -> set[Term]:
    """The parts that a reader sees: names stay closed."""
    return {term}.union(*(() if isinstance(term, Named) else map(shown, children(term))))


def length(term: Term) -> int:
    """How much there is to read."""
    return 1 if isinstance(term, Named) else 1 + sum(map(length, children(term)))
