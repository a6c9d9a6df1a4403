"""What stands by itself: numbers, names, fractions, brackets and matrices, with their scripts."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from derivations.readers.latex import factorials, shapes, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.function_table import entrywise
from derivations.readers.latex.grammar import big_operators, functions
from derivations.readers.latex.lookup import column_of, is_defined, look_up
from derivations.readers.latex.names import (
    BAR_OVER_ALL,
    Base,
    Name,
    Scripts,
    is_transpose,
    name_of,
    names_in,
    places,
)
from derivations.readers.latex.syntax import PRIME, Node, Run, parse_text, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    At,
    Constant,
    Determinant,
    Entry,
    Index,
    Named,
    Norm,
    Number,
    Power,
    Stack,
    Sum,
    Symbol,
    Term,
    Trace,
    Transpose,
    as_term,
    describe,
    fresh_index,
    size_term,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

_MOST_DIGITS = 1000


def atom(cursor: Cursor, node: Node) -> Term:
    if name := name_of(node) or _sized_constant(node):
        return functions.call(cursor, name) or _named(cursor, name, node)
    if node.kind == "OPEN":
        term, scripts = _bracketed(cursor, node)
        return scripted(cursor, term, scripts, node)
    return scripted(cursor, _unscripted(cursor, node), node.scripts, node)


def _sized_constant(node: Node) -> Name | None:
    """A plain 1 or 0 is a vector if it has a size, or is transposed."""
    if node.kind == "NUMBER" and node.text in ("0", "1"):
        if node.script("_") or is_transpose(node.script("^") or ()):
            return Name(Base(node.text), tuple(sorted(node.scripts, key=lambda s: s[0] != "_")))
    return None


def _named(cursor: Cursor, name: Name, node: Node) -> Term:
    if BAR_OVER_ALL in name.base.marks and not is_defined(cursor.state, name):
        return scripted(cursor, _mean(cursor, name), name.scripts, node)
    term, scripts = look_up(cursor.state, name)
    above = scripts[0][1] if scripts else ()
    is_entry = isinstance(term, Entry) and term.shape == SCALAR
    if isinstance(term, Entry) and is_entry and above and ONE not in term.matrix.shape:
        if is_transpose(above) or spell(above) == "-1" or node.scripts[:1] == (("^", above),):
            advice = f"`{name}` may be an entry of the whole, or not: use brackets"
            if cursor.state.is_other_way(advice) or is_transpose(above):
                whole = scripted(cursor, term.matrix, scripts[:1], node)
                term, scripts = Entry(whole, term.row, term.column), scripts[1:]
    elif is_entry and name.script("_") and is_transpose(above) and above != PRIME:
        cursor.state.doubt(f"`{name}` transposes a scalar: if it is a row, `define` it")
    return scripted(cursor, term, scripts, node)


def _mean(cursor: Cursor, name: Name) -> Term:
    """A bar over xy or x² is the mean of xᵢyᵢ or xᵢ²."""
    run = parse_text(name.base.text)
    bases = [each.base for each in names_in(run) if not each.script("_")]
    columns = [column_of(cursor.state, base) for base in bases]
    found = [column for column in columns if column]
    if not found or None in columns or len({column.shape for column in found}) > 1:
        raise Unread(f"`{name.base}` is not defined: add `define {name.base} = ...`")
    index = fresh_index(Index("i", found[0].shape[0]), *found)
    entries = {Name(b): Entry(column, index, None) for b, column in zip(bases, found, strict=True)}
    with cursor.state.binding({}, entries):
        return Named(str(name.base), Sum(index, cursor.read(run)) / size_term(index.last))


def _unscripted(cursor: Cursor, node: Node) -> Term:
    if node.kind == "NUMBER":
        if len(node.text) > _MOST_DIGITS or node.text.count(".") > 1 or not node.text.isascii():
            raise Unread(f"`{node.text[:20]}` is no number of at most {_MOST_DIGITS} digits")
        return Number(Fraction(node.text))
    if node.kind == "MATRIX" and node.text in v.MATRICES:
        rows = [row for row in split(node.arguments[0], "\\\\") if row]
        cells = [[cursor.read(cell) for cell in split(row, "&")] for row in rows]
        block = shapes.block_matrix(cursor.state, cells)
        return Determinant(block) if node.text == "vmatrix" else block
    if node.text == r"\frac":
        return shapes.quotient(*map(cursor.read, node.arguments))
    if node.text == r"\sqrt":
        *degree, radicand = map(cursor.read, node.arguments)
        if not degree:
            return entrywise("sqrt", radicand)
        return Power(radicand, shapes.quotient(as_term(1), degree[0]))
    if node.text == r"\unclosed":
        raise Unread("its braces do not balance")
    if node.text == r"\dots":
        raise Unread(r"dots leave terms out: write a `\sum` or a `\prod`, or mark it `skip`")
    shown = rf"\begin{{{node.text}}}" if node.kind == "MATRIX" else spell((node.bare,))
    raise Unread(f"`{shown}` is no notation that can be read here: rewrite it, or mark it `skip`")


def _bracketed(cursor: Cursor, node: Node) -> tuple[Term, Scripts]:
    state, (inside,), below = cursor.state, node.arguments, node.script("_")
    above = tuple(script for script in node.scripts if script[0] == "^")
    if below and len(split(below, "=")) > 1:
        if node.text == "[" and above:
            (index,) = big_operators.limits(state, node, inside)[:1]
            with state.binding({index.name: index}):
                return Stack(index, cursor.read(inside)), ()
        return _evaluated(cursor, cursor.read(inside), below), above
    cells = [split(row, ",") for row in split(inside, ";")]
    if node.text == r"\langle" and [len(row) for row in cells] == [2] and not below:
        left, right = shapes.same_shape(state, [cursor.read(cell) for cell in cells[0]])
        inner = shapes.dot(state, left, right)
        return inner if inner.shape == SCALAR else Trace(inner), above
    if node.text in ("(", "[") and (cells[1:] or cells[0][1:]):
        if not any(is_transpose(script) for _, script in above):
            state.doubt("a list may be a row or a column: write it as a `bmatrix`")
        block = shapes.block_matrix(state, [list(map(cursor.read, row)) for row in cells])
        return block, node.scripts
    term = cursor.read(inside)
    if node.text == r"\lVert":
        return _norm(term, spell(below or ()), spell((node,))), above
    if node.text == r"\lvert" and term.shape == SCALAR:
        return Apply("abs", term), node.scripts
    if node.text == r"\lvert":
        if ONE in term.shape:
            raise Unread(r"bars on a vector have several meanings: write its norm as `\|x\|`")
        return Determinant(shapes.as_square(state, term)), node.scripts
    if node.text in (*functions.GROUPING, "."):
        return term, node.scripts
    if node.text == r"\langle":
        raise Unread(r"`\langle .. \rangle` is read only as an inner product of two")
    raise Unread(f"`{node.text}` is no bracket that can be read")


def _evaluated(cursor: Cursor, body: Term, below: Run) -> Term:
    values = []
    for pair in split(below, ","):
        sides = [cursor.read(side) for side in split(pair, "=")]
        if len(sides) != 2 or not isinstance(sides[0], Symbol):
            raise Unread(f"`{spell(pair)}` gives no value to a declared symbol")
        factorials.require_fixed(body, sides[0])
        values.append((sides[0], shapes.same_shape(cursor.state, sides)[1]))
    return At(body, tuple(values))


def _norm(term: Term, kind: str, shown: str) -> Term:
    is_matrix = ONE not in term.shape
    if kind in ("F", r"\mathrm{Fro}", r"\mathrm{fro}") or (kind in ("", "2") and not is_matrix):
        return Norm(term)
    if kind == "1" and term.shape[1] == ONE and term.shape != SCALAR:
        index = fresh_index(Index("i", term.shape[0]), term)
        return Sum(index, Apply("abs", Entry(term, index, None)))
    raise Unread(
        f"`{shown}` is read only as the 1- or 2-norm of a vector, or with `_F` of a matrix"
    )


def scripted(cursor: Cursor, term: Term, scripts: Scripts, node: Node) -> Term:
    shown = spell((node,))
    if [sign for sign, _ in scripts[:2]] == ["_", "^"] and spell(scripts[1][1]) == "-1":
        advice = f"`{shown}` may be an entry of the inverse, or not: use brackets"
        if ONE not in term.shape and cursor.state.is_other_way(advice):
            scripts = (scripts[1], scripts[0], *scripts[2:])
    for sign, script in scripts:
        if sign == "_":
            term = subscripts.pick(cursor.state, term, places(script), shown)
        else:
            term = _raised(cursor, term, script, shown)
    return term


def _raised(cursor: Cursor, term: Term, script: Run, shown: str) -> Term:
    state = cursor.state
    if script == PRIME and term.shape == SCALAR and not shown.startswith(("(", "[")):
        raise Unread(f"`{shown}` may be a derivative or a name: add `define {shown} = ...`")
    if script == PRIME and term.shape == SCALAR:
        if all(symbol.shape == SCALAR for symbol in term.free):
            raise Unread(rf"`{shown}` may be a derivative: write `\frac{{d}}{{dx}}`")
    if is_transpose(script):
        scope = state.scope
        is_number = scope.is_word("T") or "T" in scope.prescan.sizes
        if not (script[0].text == "T" and is_number and term.shape == SCALAR):
            return Transpose(term)
        if not state.is_other_way(rf"`{shown}` may be a power or a transpose: write `^\top`"):
            return Transpose(term)
    if term.shape != SCALAR and script[:1] and script[0].text == "-" and is_transpose(script[1:]):
        return Transpose(Power(shapes.as_square(state, term), as_term(-1)))
    if all(node.kind in ("SIGN", "TIMES") for node in script):
        raise Unread(f"`{shown}` is not declared: add `define {shown} = ...`")
    exponent = cursor.read(script)
    if exponent.shape != SCALAR:
        if term == Constant("e"):
            return entrywise("exp", exponent)
        raise Unread(f"the exponent in `{shown}` is {describe(exponent.shape)}")
    if term.shape != SCALAR and ONE in term.shape:
        raise Unread(rf"`{shown}` is a power of a vector: write `\|x\|^2` or `x \odot x`")
    return Power(shapes.as_square(state, term), exponent)
