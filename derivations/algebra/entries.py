"""Between matrix notation and entries."""

from __future__ import annotations

from collections.abc import Callable

from derivations.algebra.names import meaning, put
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Apply,
    Diag,
    Div,
    Entry,
    Filled,
    Hadamard,
    Identity,
    Index,
    Mul,
    Named,
    Neg,
    Norm,
    Power,
    Size,
    Stack,
    Sum,
    Term,
    Trace,
    Transpose,
    as_term,
    fresh_index,
    map_children,
)


def unit(size: Size, place: Term) -> Term:
    """The column that is 1 at one place and 0 elsewhere."""
    return Entry(Identity(size), None, place)


def unit_place(term: Term) -> Term | None:
    if isinstance(term, Entry) and isinstance(term.matrix, Identity) and term.row is None:
        return term.column
    return None


def pick(matrix: Term, row: Term | None, column: Term | None) -> Term:
    """An entry, row or column. An axis of length one needs no subscript."""
    rows, columns = matrix.shape
    row, column = None if rows == ONE else row, None if columns == ONE else column
    return matrix if row is None and column is None else Entry(matrix, row, column)


def lowered(term: Entry) -> Term | None:
    """The entry taken one level further in, where that can be done."""
    matrix, row, column = term.matrix, term.row, term.column

    def inside(part: Term) -> Term:
        return pick(part, row, column)

    match matrix:
        case Add() | Neg() | Apply():
            return map_children(matrix, inside)
        case Hadamard(left, right):
            return (
                inside(left) * inside(right)
                if term.shape == SCALAR
                else Hadamard(inside(left), inside(right))
            )
        case Named(_, Entry() | Transpose(Entry()) as value):
            return inside(value)
        case Div(numerator, denominator):
            return inside(numerator) / denominator
        case Transpose(argument):
            return pick(argument, column, row).T
        case Identity() if row is not None and row == column:
            return as_term(1)
        case Filled(value, _):
            return as_term(value) if term.shape == SCALAR else Filled(value, term.shape)
        case Entry(inner, None, kept) if kept is not None:
            return pick(inner, row, kept)
        case Entry(inner, kept, None):
            return pick(inner, kept, column)
        case Sum(index, body):
            apart = fresh_index(index, *(p for p in (row, column) if p is not None))
            return Sum(apart, inside(put(body, {index: apart})))
        case Stack(index, body) if row is not None and index.first == ONE:
            return pick(put(body, {index: row}), None, column)
        case Diag(argument) if row is not None and argument.shape[1] == ONE:
            return argument[row] * pick(unit(argument.shape[0], row).T, None, column)
        case Mul():
            *scalars, chain = matrix.chains()
            chain[0] = pick(chain[0], row, None)
            chain[-1] = pick(chain[-1], None, column)
            return Mul(tuple(factor for run in (*scalars, chain) for factor in run))
    return None


def in_entries(term: Term, wanted: Callable[[Term], bool]) -> Term:
    """A scalar, with sums of entries for those of its matrix operations that are wanted."""

    def total(size: Size, summand: Callable[[Index | None], Term], avoiding: Term) -> Term:
        index = fresh_index(Index("j", size), avoiding)
        return summand(None) if size == ONE else Sum(index, summand(index))

    def squares(matrix: Term) -> Term:
        def of_row(row: Term) -> Term:
            return total(row.shape[1], lambda j: pick(row, None, j) ** 2, row)

        return total(matrix.shape[0], lambda i: of_row(pick(matrix, i, None)), matrix)

    def of_run(first: Term, *rest: Term) -> Term:
        if not rest:
            return first
        return total(
            first.shape[1], lambda j: Mul((pick(first, None, j), pick(Mul(rest), j, None))), term
        )

    match term:
        case _ if not wanted(term):
            return term
        case Named(_, inner) | Transpose(inner):
            pass
        case Entry(Named(_, value), row, column):
            inner = Entry(value, row, column)
        case Entry() if (low := lowered(term)) is not None:
            inner = low
        case Power(Norm(matrix), exponent):
            inner = squares(matrix) ** (exponent / 2)
        case Norm(matrix):
            inner = Apply("sqrt", squares(matrix))
        case Trace(matrix):
            inner = total(matrix.shape[0], lambda j: pick(matrix, j, j), matrix)
        case Mul() if any(run[1:] for run in term.chains()):
            inner = Mul(tuple(of_run(*run) for run in term.chains()))
        case _:
            return map_children(term, lambda t: in_entries(t, wanted) if t.shape == SCALAR else t)
    return in_entries(inner, wanted)


def stacked(index: Index, body: Term) -> Term | None:
    """The matrix whose rows are the values of the body, in matrix notation if it has one."""
    ones = Filled(1, (index.count, ONE))
    if index not in body.free:
        return ones * body
    match meaning(body):
        case Entry(matrix, row, column) if row == index and _runs_over(index, matrix, column):
            return pick(matrix, None, column)
        case Entry(matrix, row, column) if column == index and body.shape == SCALAR:
            return stacked(index, Entry(matrix.T, column, row)) if row != index else None
        case Transpose(argument) if isinstance(inner := meaning(argument), Transpose):
            return stacked(index, inner.argument)
        case Transpose(argument) if isinstance(inner := meaning(argument), Entry):
            return stacked(index, Entry(inner.matrix.T, inner.column, inner.row))
        case Neg(argument) if (rows := stacked(index, argument)) is not None:
            return -rows
        case Div(top, bottom) if index not in bottom.free and (rows := stacked(index, top)):
            return rows / bottom
        case Add(terms):
            parts = [part for term in terms if (part := stacked(index, term)) is not None]
            return Add(tuple(parts)) if len(parts) == len(terms) else None
        case Mul() as product:
            return _stacked_product(index, product)
        case Sum(inner, Mul((first, second))) if first.shape == second.shape == SCALAR:
            left, right = stacked(inner, first), stacked(inner, second)
            return stacked(index, left.T * right) if left and right else None
    return None


def _runs_over(index: Index, matrix: Term, column: Term | None) -> bool:
    others = matrix.free | (column.free if column is not None else frozenset())
    return (index.first, index.last) == (ONE, matrix.shape[0]) and index not in others


def _stacked_product(index: Index, product: Mul) -> Term | None:
    """Scalars that vary scale the rows, as a diagonal matrix does."""
    fixed: list[Term] = []
    varying: list[Term] = []
    runs = product.chains()
    for run in runs:
        if run[0].shape[1] != ONE and index not in run[0].free and index in run[-1].free:
            run = [factor.T for factor in reversed(run)]
        first, *rest = run
        if any(index in factor.free for factor in rest):
            return None
        if index not in first.free and Mul(tuple(run)).shape == SCALAR:
            fixed += run
        elif (rows := stacked(index, first)) is not None:
            varying.append(Mul((rows, *rest)))
        else:
            return None
    return Mul((*fixed, *map(Diag, varying[:-1]), varying[-1]))
