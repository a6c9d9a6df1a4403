"""A matrix or a list that is written out, also with dots whose pattern is certain."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.readers.latex import dots, shapes
from derivations.readers.latex.grammar import ranges
from derivations.readers.latex.nodes import Run, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import ONE, SCALAR, Diag, Stack, Term, Transpose

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor


def of_rows(cursor: Cursor, rows: list[list[Run]]) -> Term:
    if diagonal := dots.diagonal_of(rows):
        column = of_rows(cursor, [[cell] for cell in diagonal])
        if column.shape[1] == ONE:
            return Diag(column)
    is_row = len(rows) == 1
    if (pattern := dots.whole_list(rows[0] if is_row else dots.as_items(rows))) is None:
        return shapes.block_matrix(cursor.state, [list(map(cursor.read, row)) for row in rows])
    index = ranges.only_index(cursor, pattern.under(r"\sum"), pattern.term)
    with cursor.state.binding({index.name: index}):
        cells = split(pattern.term, "&")
        body = of_rows(cursor, [cells]) if cells[1:] else cursor.read(pattern.term)
    if body.shape[1 if is_row else 0] != ONE:
        raise Unread("a list with dots is read only of numbers, rows or columns")
    if is_row:
        return Transpose(Stack(index, body if body.shape == SCALAR else body.T))
    return Stack(index, body)
