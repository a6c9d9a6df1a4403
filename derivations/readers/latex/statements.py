"""Reading a relation for just those values of its indices that the remarks beside it allow."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from derivations.readers.latex import subscripts
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import parse
from derivations.readers.latex.tokens import Unread
from derivations.terms import Entry, Identity, Index, Relation, Statement, as_term, free_indices


@contextmanager
def within(scope: NameScope, chain: Chain) -> Iterator[None]:
    before = scope.local_indices, scope.local_pairs
    scope.local_indices, scope.local_pairs = {}, chain.pairs
    try:
        for name, ends in chain.ranges.items():
            first, last = (subscripts.size(ReadState(scope), parse(end)) for end in ends)
            scope.local_indices[name] = Index(name, last, first)
        yield
    finally:
        scope.local_indices, scope.local_pairs = before


def for_allowed_pairs(scope: NameScope, statement: Statement) -> Statement:
    """An equation for i ≠ j is the same equation times 1 − δᵢⱼ."""
    for left, sign, right in scope.local_pairs:
        free = {index.name: index for index in free_indices(*statement.terms)}
        first, second = free.get(left), free.get(right)
        is_equation = isinstance(statement, Relation) and statement.sign == "="
        if not (first and second and is_equation and first.last == second.last):
            raise Unread(f"the condition on `{left}` and `{right}` cannot be read: mark it `skip`")
        same = Entry(Identity(first.last), first, second)
        statement = statement.map((same if sign == "=" else as_term(1) - same).__mul__)
    return statement
