"""Joining terms: each operator states which sizes must agree, and the unifier solves for them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.readers.latex.implications import is_loose
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.unify import filled, is_unknown
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Block,
    Div,
    Filled,
    Mul,
    Named,
    Neg,
    Relation,
    Shape,
    Symbol,
    Term,
    Transpose,
    as_term,
    constant_value,
    describe,
    relate,
)
from derivations.terms.statements import Sign

_ZERO = as_term(0)


def same_shape(state: ReadState, terms: Sequence[Term]) -> list[Term]:
    """The terms with their sizes unified. A plain 0 takes the shape of the others."""
    terms = state.sizes.solve(terms, _alike)
    shape = _common_shape(terms)
    return [filled(0, shape) if term == _ZERO else term for term in terms]


def _common_shape(terms: Sequence[Term]) -> Shape:
    return next((term.shape for term in terms if term.shape != SCALAR), SCALAR)


def _alike(terms: Sequence[Term]) -> Iterator[Shape]:
    shape = _common_shape(terms)
    return (pair for term in terms if term != _ZERO for pair in zip(term.shape, shape, strict=True))


def add(state: ReadState, terms: Sequence[Term]) -> Term:
    if len(terms) == 1:
        return terms[0]
    terms = same_shape(state, terms)
    shape = max((term.shape for term in terms), key=lambda each: sum(size != ONE for size in each))
    return Add(
        tuple(term if term.shape == shape else _broadcast(state, term, shape) for term in terms)
    )


def _broadcast(state: ReadState, term: Term, shape: Shape) -> Term:
    """A number added to each entry of a vector, or a bias to each row of a matrix."""
    if isinstance(term, Neg):
        return Neg(_broadcast(state, term.argument, shape))
    if term.shape == SCALAR and _may_be_broadcast(term):
        if ONE not in shape:
            state.doubt(r"a scalar is added to a matrix: write it times `\mathbf{1}` or `I`")
            return term
        state.suppose(f"`{term.latex()}` is added to each entry")
        state.leave_open(r"a scalar is added to a vector: write it times `\mathbf{1}`")
        return Mul((term, Filled(1, shape)))
    if isinstance(term, Symbol) and is_loose(state, term) and ONE in shape and term.shape == SCALAR:
        state.suppose(f"`{term.latex()}` is added to each entry")
        state.doubt(rf"a scalar is added to a vector: write `{term.latex()} \mathbf{{1}}`")
        return Mul((term, Filled(1, shape)))
    if term.shape == (ONE, shape[1]) and any(is_loose(state, each) for each in term.free):
        state.suppose(f"`{term.latex()}` is added to each row")
        state.leave_open(rf"a row is added to a matrix: write `\mathbf{{1}} {term.latex()}`")
        return Mul((Filled(1, (shape[0], ONE)), term))
    return term


def _may_be_broadcast(term: Term) -> bool:
    """As in 1 − p and x − x̄, which authors mean entry by entry."""
    is_mean = isinstance(term, Named) and term.label.startswith(r"\bar")
    return is_mean or constant_value(term) is not None


def multiply(state: ReadState, factors: Sequence[Term]) -> Term:
    return Mul(tuple(state.sizes.solve(factors, _chained))) if factors[1:] else factors[0]


def _chained(factors: Sequence[Term]) -> Iterator[Shape]:
    opened = None
    for factor in factors:
        if factor.shape == SCALAR:
            continue
        # A column of unknown length cannot continue a column, so 1 1ᵀ 1 is never 1×1 thrice.
        if opened and (opened[1] != ONE or not is_unknown(factor.shape[0])):
            yield opened[1], factor.shape[0]
        opened = (opened[0] if opened else factor.shape[0], factor.shape[1])
        opened = None if opened == SCALAR else opened


def quotient(numerator: Term, denominator: Term) -> Term:
    if denominator.shape != SCALAR:
        raise Unread(
            f"it divides by {describe(denominator.shape)}: write an inverse, or divide the entries"
        )
    return Div(numerator, denominator)


def dot(state: ReadState, left: Term, right: Term) -> Term:
    return multiply(state, [Transpose(left), right])


def as_square(state: ReadState, term: Term) -> Term:
    return state.sizes.solve([term], lambda terms: [terms[0].shape])[0]


def compare(state: ReadState, left: Term, sign: Sign, right: Term) -> Relation:
    left, right = same_shape(state, [left, right])
    return relate(left, sign, right)


def block_matrix(state: ReadState, rows: list[list[Term]]) -> Term:
    if any(block.shape != SCALAR for row in rows for block in row):
        rows = [[_zero_block(state, block) for block in row] for row in rows]
    for row in rows:
        for block, above in zip(row, rows[0], strict=False):
            state.sizes.unify(block.shape[0], row[0].shape[0])
            state.sizes.unify(block.shape[1], above.shape[1])
    rows = [list(map(state.sizes.term, row)) for row in rows]
    if any(block.shape != SCALAR for row in rows for block in row):
        if any(constant_value(block) is not None for row in rows for block in row):
            state.doubt(r"a number stands for a block: write it times `\mathbf{1}` or `I`")
    return Block(tuple(map(tuple, rows)))


def _zero_block(state: ReadState, block: Term) -> Term:
    if block != _ZERO:
        return block
    advice = r"the shape of a block `0` does not show: write it as `0_{n \times p}`"
    return Filled(0, (state.sizes.fresh(advice), state.sizes.fresh(advice)))
