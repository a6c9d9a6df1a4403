"""What brackets make of their inside: a group, a list, a norm, a mean, or a value at a point."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from derivations.readers.latex import guesses, shapes, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.function_table import BUILTINS
from derivations.readers.latex.grammar import (
    integrals,
    matrices,
    moments,
    ranges,
    special,
    variables,
)
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import (
    Scripts,
    is_transpose,
)
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import Node, Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.usage import is_event
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    At,
    Determinant,
    Entry,
    Index,
    Norm,
    Stack,
    Sum,
    Symbol,
    Term,
    Trace,
    fresh_index,
    size_of_set,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor


def bracketed(cursor: Cursor, node: Node) -> tuple[Term, Scripts]:
    state, (inside,), below = cursor.state, node.arguments, node.script("_")
    above = tuple(script for script in node.scripts if script[0] == "^")
    if below and len(above) == 1 and node.text in (*v.GROUPING, "."):
        if term := _with_limits(cursor, node, below, above[0][1]):
            return term, ()
    if below and len(split(below, "=")) > 1:
        return _evaluated(cursor, cursor.read(inside), below), above
    if node.text == "[" and is_event(inside):
        return special.indicator_of(cursor, inside), node.scripts
    if node.text == r"\langle" and not split(inside, ",", ";", "|", r"\mid")[1:]:
        return moments.of_run(cursor, "E", below, inside), above
    if node.text in (r"\lfloor", r"\lceil"):
        return BUILTINS[node.text[2:]].apply(state, cursor.read(inside)), node.scripts
    own = variables.variable_name(inside)
    if node.text == r"\lvert" and own and own.base in state.scope.prescan.usage.sets:
        return size_of_set(variables.named_domain(cursor, inside, is_counted=True)), node.scripts
    cells = [split(row, ",", "&") for row in split(inside, ";")]
    if node.text == r"\langle" and [len(row) for row in cells] == [2] and below:
        return _opaque(cursor, node, below), above
    if node.text == r"\langle" and [len(row) for row in cells] == [2] and not below:
        left, right = shapes.same_shape(state, [cursor.read(cell) for cell in cells[0]])
        guesses.require_array(state, inner := shapes.dot(state, left, right), r"\langle")
        return inner if inner.shape == SCALAR else Trace(inner), above
    if node.text in ("(", "[") and (cells[1:] or cells[0][1:]):
        if not any(is_transpose(script) for _, script in above):
            state.doubt("a list may be a row or a column: write it as a `bmatrix`")
        return matrices.of_rows(cursor, cells), node.scripts
    term = cursor.read(inside)
    if node.text == r"\lVert":
        guesses.require_array(state, term, r"\|")
        return _norm(term, spell(below or ())) or _opaque(cursor, node, below), above
    if node.text == r"\lvert" and term.shape == SCALAR:
        return Apply("abs", term), node.scripts
    if node.text == r"\lvert":
        if ONE in term.shape:
            return _bars_on_a_vector(state, term, node), node.scripts
        return Determinant(shapes.as_square(state, term)), node.scripts
    if node.text in (*v.GROUPING, "."):
        return term, node.scripts
    if node.text == r"\langle":
        raise Unread(r"`\langle .. \rangle` is read only as a mean, or an inner product of two")
    raise Unread(f"`{node.text}` is no bracket that can be read")


def _with_limits(cursor: Cursor, node: Node, below: Run, above: Run) -> Term | None:
    """[xᵢ] for i from 1 to n is a vector, and [F] from a to b a difference."""
    state, (inside,), (own, *rest) = cursor.state, node.arguments, split(below, "=")
    is_variable = variables.variable_name(own) in state.scope.prescan.usage.integrated
    if rest and node.text == "[" and not is_variable:
        index = ranges.only_index(cursor, node, inside)
        with state.binding({index.name: index}):
            return Stack(index, cursor.read(inside))
    if not rest and (subscripts.is_index(state, below) or node.text not in ("[", ".")):
        return None
    return integrals.between_limits(cursor, inside, below, above)


def _bars_on_a_vector(state: ReadState, vector: Term, node: Node) -> Term:
    """Squared, they are a norm's. Else they may as well act on each entry."""
    advice = r"bars on a vector have several meanings: write its norm as `\|x\|`"
    if spell(node.script("^") or ()) != "2" or not vector.free & state.guesses:
        raise Unread(advice)
    state.doubt(advice)
    state.suppose("bars on a vector are its Euclidean norm")
    return Norm(vector)


def _opaque(cursor: Cursor, node: Node, below: Run | None) -> Term:
    """A norm or an inner product of an unknown kind."""
    template = Template(cursor)
    opening, closing = (r"\Vert",) * 2 if node.text == r"\lVert" else (r"\langle", r"\rangle")
    label = f"{opening} {template.arguments(node.arguments[0])} {closing}"
    cursor.state.leave_open(f"nothing is known of `{spell((node,))}`")
    return template.call(label + (template.scripts((("_", below),)) if below else ""))


def _evaluated(cursor: Cursor, body: Term, below: Run) -> Term:
    values = []
    for pair in split(below, ","):
        sides = [cursor.read(side) for side in split(pair, "=")]
        if len(sides) != 2 or not isinstance(sides[0], Symbol):
            raise Unread(f"`{spell(pair)}` gives no value to a declared symbol")
        values.append((sides[0], shapes.same_shape(cursor.state, sides)[1]))
    return At(body, tuple(values))


def _norm(term: Term, kind: str) -> Term | None:
    is_matrix, kind = ONE not in term.shape, re.sub(r"\\ell_\{(.)\}", r"\1", kind)
    if kind in ("F", r"\mathrm{Fro}", r"\mathrm{fro}") or (kind in ("", "2") and not is_matrix):
        return Norm(term)
    if kind == "1" and term.shape[1] == ONE and term.shape != SCALAR:
        index = fresh_index(Index("i", term.shape[0]), term)
        return Sum(index, Apply("abs", Entry(term, index, None)))
    return None
