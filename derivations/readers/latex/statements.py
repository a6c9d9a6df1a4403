"""Two sides and a sign to a statement, for the indices that the remarks beside it allow."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from derivations.readers.latex import constancy, implications, shapes, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.grammar.densities import with_marginals
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.prescan import as_scanned
from derivations.readers.latex.reading import ReadState, certain
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import Run, parse, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    At,
    Derivative,
    Entry,
    Identity,
    Index,
    Property,
    Relation,
    Statement,
    Term,
    Transpose,
    as_term,
    free_indices,
)
from derivations.terms.statements import Quality, Sign

_Link = Callable[[ReadState], Statement]
SIGNS: dict[str, Sign] = {sign: sign for sign in ("=", "!=", "<", "<=", ">", ">=")}
SIGNS |= {":=": "=", "=:": "=", "?": "="}
QUALITIES: dict[str, Quality] = {
    "symmetric": "symmetric",
    "invertible": "invertible",
    "positive definite": "positive definite",
    "positive semidefinite": "positive semidefinite",
    r"\succ": "positive definite",
    r"\succeq": "positive semidefinite",
}


def statement(left: Run, sign: str, right: Run, state: ReadState) -> Statement:
    if sign in v.MIRRORED:
        return statement(right, v.MIRRORED[sign], left, state)
    first = expression(state, left)
    if sign in QUALITIES:
        if spell(right) not in ("", "0", r"\mathbf{0}"):
            first = shapes.add(state, [first, -expression(state, right)])
        return Property(shapes.as_square(state, first), QUALITIES[sign])
    if sign not in SIGNS:
        raise Unread(f"`{sign}` makes no claim of algebra")
    second = expression(state, right)
    first, second = _as_row(state, first, second, left), _as_row(state, second, first, right)
    relation = shapes.compare(state, first, SIGNS[sign], second)
    implications.require_usual_signs(state, (*left, *right))
    implications.note(state, relation)
    constancy.note(state, relation)
    if relation.sign not in ("=", "!=") and ONE not in relation.left.shape:
        raise Unread(rf"`{sign}` between matrices has two meanings: write `\succ`, or one entry")
    return _for_allowed_pairs(state.scope, with_marginals(state, relation))


def _as_row(state: ReadState, side: Term, other: Term, written: Run) -> Term:
    """Many books lay a gradient out as a row."""
    gradient = side.body if isinstance(side, At) else side
    if not (isinstance(gradient, Derivative) and gradient.body.shape == SCALAR):
        return side
    is_row = side.shape[1] == ONE != side.shape[0] and other.shape == side.shape[::-1]
    if not is_row or (
        written[0].text == r"\nabla" and not implications.is_loose(state, gradient.symbol)
    ):
        return side
    state.suppose("a gradient is a row")
    return Transpose(side)


def links(chain: Chain) -> list[_Link]:
    return [
        partial(statement, chain.side(k), sign.text, chain.side(k + 1))
        for k, sign in enumerate(chain.signs)
    ]


def is_plainly_stated(chain: Chain) -> bool:
    """With no "if", "or" or arrow, which would make less of it than a hypothesis."""
    is_conditional = chain.word in v.CONDITION_WORDS - v.DEFINING_WORDS or chain.kind == "note"
    return bool(chain.signs) and not (is_conditional or chain.is_limited or chain.arrow)


def stated(scope: NameScope, chain: Chain) -> list[Statement]:
    """Each link. `a, b > 0` says it of both."""
    sign, right = chain.signs[0].text, chain.side(1)
    first: list[_Link] = [
        partial(statement, subject, sign, right) for subject in split(chain.side(0), ",")
    ]
    with within(scope, chain):
        return [certain(scope, link) for link in (*first, *links(chain)[1:])]


@contextmanager
def within(scope: NameScope, chain: Chain) -> Iterator[None]:
    """Read with the ranges and pairs of indices that the chain's remarks give."""
    before = scope.local_indices, scope.local_pairs
    scope.local_indices, scope.local_pairs = {}, chain.pairs
    focus, scope.focus = scope.focus, as_scanned(scope.prescan, chain) or scope.focus
    scope.nesting += 1
    try:
        for name, ends in chain.ranges.items():
            first, last = (subscripts.size(ReadState(scope), parse(end)) for end in ends)
            scope.local_indices[name] = Index(name, last, first)
        yield
    finally:
        scope.local_indices, scope.local_pairs = before
        scope.nesting -= 1
        scope.focus = focus if scope.nesting else scope.focus


def _for_allowed_pairs(scope: NameScope, statement: Statement) -> Statement:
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
