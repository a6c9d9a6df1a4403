"""Statements that are to hold together, sorted by how a point can be made to meet them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache

from derivations import terms
from derivations.evaluator import Point, Truth, truth
from derivations.terms import Property, Relation, Size, Statement, Symbol, Term
from derivations.terms.degree import is_affine


class PointProblem:
    """The statements, and the conditions under which they and the subjects are defined.

    A subject is a statement that needs values for its symbols, but need not hold.
    """

    def __init__(self, statements: Sequence[Statement], subjects: Sequence[Statement] = ()):
        self.given, self.subjects = tuple(statements), tuple(subjects)
        required = [*terms.conditions(*subjects, *statements), *statements]
        self.statements = list(dict.fromkeys(required))
        everything = [*subjects, *self.statements]
        self.symbols = list(dict.fromkeys(x for s in everything for x in symbols_in(s)))
        self.size_names = list(dict.fromkeys(x for s in everything for x in size_names_in(s)))
        self.about_sizes = [s for s in self.statements if not symbols_in(s)]
        self.symmetric: set[Symbol] = set()
        self.relations: list[Relation] = []
        """The equations and inequalities that moving a point can repair."""
        self.own: dict[Symbol, list[Statement]] = {symbol: [] for symbol in self.symbols}
        """What concerns one symbol alone, and is best met by how its value is drawn."""
        for statement in self.statements:
            if symbols_in(statement):
                self._sort(statement)

    def _sort(self, statement: Statement) -> None:
        symbols = symbols_in(statement)
        if isinstance(statement, terms.Predicate):
            return
        if isinstance(statement, Property):
            if statement.quality == "invertible":
                return
            if isinstance(statement.matrix, Symbol):
                self.symmetric.add(statement.matrix)
            else:
                self.relations.append(Relation(statement.matrix, "=", statement.matrix.T))
        elif statement.sign == "!=":
            return
        else:
            self.relations.append(statement)
            if statement.sign == "=" and is_affine(statement, frozenset(symbols)):
                return
        if len(symbols) == 1:
            self.own[symbols[0]].append(statement)

    def truth(self, point: Point) -> Truth:
        return all_hold(point, self.statements)


def all_hold(point: Point, statements: Iterable[Statement]) -> Truth:
    found = Truth.TRUE
    for statement in statements:
        found = min(found, truth(point, statement))
        if found < Truth.NEARLY:
            break
    return found


@lru_cache(maxsize=1024)
def symbols_in(statement: Statement) -> tuple[Symbol, ...]:
    return tuple(terms.free_symbols(*statement.terms))


@lru_cache(maxsize=1024)
def size_names_in(statement: Statement) -> tuple[str, ...]:
    sizes = (size for term in terms.subterms(*statement.terms) for size in _sizes_of(term))
    return tuple(dict.fromkeys(name for size in sizes for name, _ in size.parts))


def _sizes_of(term: Term) -> tuple[Size, ...]:
    if isinstance(term, terms.Index):
        return term.first, term.last
    return (Size.named(term.name),) if isinstance(term, terms.Dimension) else term.shape


def connected(
    statements: Sequence[Statement], links: Callable[[Statement], Iterable[Hashable]]
) -> list[tuple[Statement, ...]]:
    """The statements in groups that share no link. Groups and members keep their order."""
    groups: list[tuple[set[Hashable], list[int]]] = []
    for number, statement in enumerate(statements):
        shared, members = set(links(statement)), [number]
        for group in [group for group in groups if group[0] & shared]:
            groups.remove(group)
            shared |= group[0]
            members += group[1]
        groups.append((shared, members))
    ordered = sorted(sorted(members) for _, members in groups)
    return [tuple(statements[number] for number in members) for members in ordered]
