"""What stands by itself: numbers, names, fractions and roots; and the scripts on any atom."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from derivations import terms
from derivations.readers.latex import dots, guesses, shapes, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.families import is_member
from derivations.readers.latex.function_table import BUILTINS, entrywise, is_unknown_command
from derivations.readers.latex.grammar import (
    brackets,
    dependence,
    functions,
    matrices,
    special,
    units,
)
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.lookup import column_of, is_defined, look_up
from derivations.readers.latex.names import (
    BAR_OVER_ALL,
    Base,
    Name,
    Scripts,
    is_transpose,
    mentions,
    name_of,
    names_in,
    places,
)
from derivations.readers.latex.prescan import sized_constant
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import PRIME, Node, Run, parse_text, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    Call,
    Constant,
    Determinant,
    Entry,
    Index,
    Mul,
    Named,
    Number,
    Power,
    Sum,
    Term,
    Transpose,
    as_term,
    binomial,
    constant_value,
    describe,
    free_indices,
    free_symbols,
    fresh_index,
    opaque,
    position,
    size_term,
    subterms,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

_MOST_DIGITS = 1000


def atom(cursor: Cursor, node: Node) -> Term:
    name = Name(Base("Pr"), node.scripts) if node.text == r"\Pr" else name_of(node)
    one = Name(Base("1"), node.scripts) if node.kind == "NUMBER" and node.text == "1" else None
    if (own := name or one) and (found := special.indicator(cursor, node, own)):
        return scripted(cursor, found[0], found[1].scripts, node)
    if name := name or sized_constant(node):
        return functions.call(cursor, name) or _named(cursor, name, node)
    if node.kind == "OPEN":
        term, scripts = brackets.bracketed(cursor, node)
        return scripted(cursor, term, scripts, node)
    return scripted(cursor, _unscripted(cursor, node), node.scripts, node)


def _named(cursor: Cursor, name: Name, node: Node) -> Term:
    if BAR_OVER_ALL in name.base.marks and not is_defined(cursor.state, name):
        return scripted(cursor, _mean(cursor, name), name.scripts, node)
    term, scripts = look_up(cursor.state, name)
    if v.INCREMENT in name.base.marks:
        _note_increment(cursor.state, name, term)
    _require_indices(cursor, name, term, scripts)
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


def _note_increment(state: ReadState, name: Name, term: Term) -> None:
    """Δu is a number of its own, unless u varies here: then Δ may be an operator."""
    if isinstance(term, Named):
        return
    base = name.base.without(v.INCREMENT)
    formulas = [each.value for each in state.scope.of_base(base) if not each.declared]
    varies = state.parameters or state.scope.prescan.variables
    if Name(base) in state.parameters or (varies and any(each.free for each in formulas)):
        raise Unread(f"`{name.base}` may vary with `{base}`: add `define {name.base} = ...`")
    state.suppose(f"`{name.base}` is one name")


def _require_indices(cursor: Cursor, name: Name, term: Term, left: Scripts) -> None:
    """What is written with a bound letter in its scripts depends on it."""
    if not (name.scripts and cursor.state.indices):
        return
    for part, rest in name.readings():
        if part in cursor.state.parameters and rest == left:
            if any(mentions(s, text) for _, s in part.scripts for text in cursor.state.indices):
                cursor.state.suppose(f"each `{part}` runs over the same values")
            return
    parts = term.parts if isinstance(term, Named) else ()
    held = [*term.free, *(x for part in parts for x in part.free)]
    for text, index in cursor.state.indices.items():
        is_written = any(mentions(s, text) for sign, s in name.scripts if (sign, s) not in left)
        names = {each.name for each in held}
        if is_written and not any(each.name in names for each in index.free):
            raise Unread(f"it does not show how `{name}` depends on `{text}`: `define` it")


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
        return _number(node.text)
    if node.kind == "MATRIX" and node.text in ("cases", "dcases"):
        return special.cases(cursor, node)
    if node.kind == "MATRIX" and node.text in v.MATRICES:
        block = matrices.of_rows(cursor, dots.cells_of(node.arguments[0]))
        return Determinant(block) if node.text == "vmatrix" else block
    if node.text == r"\frac":
        return shapes.quotient(*map(cursor.read, node.arguments))
    if node.text == r"\sqrt":
        *degree, radicand = map(cursor.read, node.arguments)
        if not degree:
            return entrywise("sqrt", radicand)
        return _root(radicand, degree[0])
    if node.text == r"\binom":
        return _binomial(cursor, *node.arguments)
    if node.text in v.NO_NUMBERS:
        raise Unread(v.NO_NUMBERS[node.text])
    shown = rf"\begin{{{node.text}}}" if node.kind == "MATRIX" else spell((node.bare,))
    is_a_command = node.kind == "OTHER" and is_unknown_command(node.text)
    remedy = (
        r"define it with `\newcommand`, here or in a preamble" if is_a_command else "rewrite it"
    )
    raise Unread(f"`{shown}` is no notation that can be read here: {remedy}, or mark it `skip`")


@lru_cache(maxsize=256)
def _number(digits: str) -> Number:
    return Number(Fraction(digits))


def _root(radicand: Term, degree: Term) -> Term:
    """An odd root keeps the sign."""
    exponent, order = shapes.quotient(as_term(1), degree), constant_value(degree)
    is_positive = (constant_value(radicand) or 0) > 0
    if order is None or order % 2 != 1 or is_positive or radicand.shape != SCALAR:
        return Power(radicand, exponent)
    return Mul((radicand, Power(Apply("abs", radicand), as_term(1 / order - 1))))


def _binomial(cursor: Cursor, above: Run, below: Run) -> Term:
    if not split(below, ",")[1:]:
        total, chosen = cursor.read(above), cursor.read(below)
        if total.shape == chosen.shape == SCALAR:
            return binomial(total, chosen)
    template = Template(cursor)
    cursor.state.leave_open("nothing is known of a multinomial coefficient")
    shown = template.arguments((*above, Node("MARK", ";"), *below))
    return template.call(rf"\operatorname{{binom}}({shown})")


def scripted(cursor: Cursor, term: Term, scripts: Scripts, node: Node) -> Term:
    if not scripts:
        return term
    shown = spell((node,))
    if [sign for sign, _ in scripts[:2]] == ["_", "^"] and spell(scripts[1][1]) == "-1":
        advice = f"`{shown}` may be an entry of the inverse, or not: use brackets"
        if ONE not in term.shape and cursor.state.is_other_way(advice):
            scripts = (scripts[1], scripts[0], *scripts[2:])
    for sign, script in scripts:
        if sign == "_" and spell(script) == "+" and node.kind == "OPEN" and ONE in term.shape:
            term = BUILTINS["ReLU"].apply(cursor.state, term)
        elif sign == "^" and spell(script) == r"\circ" and node.kind == "NUMBER":
            term = units.in_degrees(cursor.state, term)
        elif sign == "^" and spell(script) in ("+", r"\dagger") and node.kind == "OPEN":
            term = _marked(cursor.state, term, spell(script), shown)
        elif sign == "_":
            term = subscripts.pick(cursor.state, term, places(script), shown)
        else:
            term = _raised(cursor, term, script, node)
    return term


def _marked(state: ReadState, term: Term, mark: str, shown: str) -> Term:
    """(a)⁺ is a positive part. Of a matrix it is some kind of inverse or transpose."""
    if mark == "+" and all(part.shape == SCALAR for part in (term, *free_symbols(term))):
        state.suppose(f"`{shown}` is a positive part")
        return BUILTINS["ReLU"].apply(state, term)
    if ONE in term.shape:
        raise Unread(f"`{shown}` has several meanings: write it out")
    state.leave_open(f"nothing is known of `{shown}`")
    return opaque(f"(#1)^{{{mark}}}", term, size=(term.shape[1], term.shape[0]))


def _raised(cursor: Cursor, term: Term, script: Run, node: Node) -> Term:
    state, shown = cursor.state, spell((node,))
    if script == PRIME and term.shape == SCALAR and not shown.startswith(("(", "[")):
        if name_of(node):
            raise Unread(f"`{shown}` may be a derivative or a name: add `define {shown} = ...`")
        raise Unread(f"the prime on `{spell((node.bare,))}` cannot be read")
    if script == PRIME and term.shape == SCALAR:
        symbols = free_symbols(term)
        if [(x.name in ("x", "t", "z"), x.shape, x.random) for x in symbols] == [
            (True, SCALAR, False)
        ]:
            if not (
                free_indices(term)
                or any(is_member(x) for x in subterms(term) if isinstance(x, Call))
            ):
                state.suppose(f"`{shown}` is a derivative by `{symbols[0].name}`")
                state.doubt(rf"`{shown}` is read as a derivative: write `\frac{{d}}{{dx}}`")
                return dependence.derivative(state, term, symbols[0], symbols[0])
        if all(symbol.shape == SCALAR for symbol in symbols):
            raise Unread(rf"`{shown}` may be a derivative: write `\frac{{d}}{{dx}}`")
    if is_transpose(script):
        scope = state.scope
        is_number = scope.is_word("T") or "T" in scope.prescan.sizes
        if not (script[0].text == "T" and is_number and term.shape == SCALAR):
            if script != PRIME:
                guesses.require_array(state, term, r"^\top")
            return Transpose(term)
        if not state.is_other_way(rf"`{shown}` may be a power or a transpose: write `^\top`"):
            return Transpose(term)
    if term.shape != SCALAR and script[:1] and script[0].text == "-" and is_transpose(script[1:]):
        return Transpose(Power(shapes.as_square(state, term), as_term(-1)))
    if all(each.kind in ("SIGN", "TIMES") for each in script):
        if not name_of(node):
            raise Unread(f"`{spell(script)}` is no exponent that can be read")
        raise Unread(f"`{shown}` is not declared: add `define {shown} = ...`")
    exponent = cursor.read(script)
    if exponent.shape != SCALAR:
        if term == Constant("e"):
            return entrywise("exp", exponent)
        raise Unread(f"the exponent in `{shown}` is {describe(exponent.shape)}")
    if (
        (base := constant_value(term)) is not None
        and base <= 0
        and constant_value(exponent) is None
    ):
        if base == 0:
            # The logarithm makes it a condition that the exponent is positive.
            return Named("0^{#1}", 0 * Apply("log", exponent), (exponent,))
        if position(exponent) is None:
            state.leave_open(f"nothing is known of `{shown}` unless its exponent is a size")
            return opaque("(#1)^{#2}", term, exponent)
    if term.shape != SCALAR and ONE in term.shape:
        return _power_of_a_vector(state, term, exponent, shown)
    return Power(shapes.as_square(state, term), exponent)


def _power_of_a_vector(state: ReadState, vector: Term, exponent: Term, shown: str) -> Term:
    """Where its shape is a guess, x² is ‖x‖² or x ⊙ x, whichever fits."""
    advice = rf"`{shown}` is a power of a vector: write `\|x\|^2` or `x \odot x`"
    if constant_value(exponent) != 2 or vector.shape[1] != ONE or not vector.free & state.guesses:
        raise Unread(advice)
    state.doubt(advice)
    if state.is_other_way(advice):
        state.suppose(f"`{shown}` is a squared norm")
        return shapes.dot(state, vector, vector)
    state.suppose(f"`{shown}` squares each entry")
    return terms.entrywise(lambda entry: entry**2, vector)
