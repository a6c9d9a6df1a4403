"""max and min of a list; and limits, extrema and their arguments, known by their insides alone."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from derivations.readers.latex import shapes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.grammar import atoms, big_operators, unknowns, variables
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import Name, name_of
from derivations.readers.latex.nodes import Node, Run, is_grouping, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import SCALAR, Symbol, Term, limit, maximum, minimum, operator

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor, Factor

JOINTLY = "#2"
"""The label of an operator that only binds one more variable for the operator inside it."""
_OF_A_LIST = {"max": maximum, "min": minimum}


def with_arguments(run: Run) -> Run:
    """`\\arg` and `\\min` as one sign."""
    nodes: list[Node] = []
    for node in run:
        is_extremum = v.BINDERS.get(node.text) in _OF_A_LIST
        if is_extremum and nodes and nodes[-1].text in (r"\arg", "arg"):
            scripts = (*nodes.pop().scripts, *node.scripts)
            node = replace(node, text=rf"\arg{v.BINDERS[node.text]}", scripts=scripts)
        nodes.append(node)
    return tuple(nodes)


def binder(cursor: Cursor, node: Node) -> tuple[Term, list[Factor]]:
    state, kind, below = cursor.state, v.BINDERS[node.text], node.script("_")
    if not node.scripts and is_grouping(cursor.peek()):
        return _of_a_list(cursor, kind), []
    if not below or len(node.scripts) > 1:
        raise Unread(rf"`{spell((node,))}` names no variable: write it as `\{kind}_x`")
    names, condition = _variables(below)
    symbols = {name: variables.symbol_for(state, name, _is_counter(name, kind)) for name in names}
    start, template = cursor.at, Template(cursor)
    is_argument = kind.startswith("arg")
    with variables.binding(state, dict(symbols)):
        shown = template.text(condition) if kind != "lim" else ""
        ends = [end for end in cursor.term_ends() if end > start] or [start]
        end = ends[-1] if is_argument else _reach(cursor, ends, names)
        body, rest = big_operators.operand(cursor, end, ends[0], list(symbols.values()), False)
    for name, symbol in symbols.items():
        symbols[name] = symbol = variables.settled(state, symbol)
        variables.require_bound(state, name, symbol, cursor.run[start : cursor.at], body)
    if kind == "lim":
        return _limit(cursor, below, list(symbols.values()), body), rest
    state.leave_open(f"nothing is known of `{spell((node,))}` but that equal insides give the same")
    sign = rf"\arg\{kind[3:]}" if is_argument else rf"\{kind}"
    # The least value over pairs is the least of the least. But its place is no such nest.
    is_joint = bool(names[1:]) and (is_argument or bool(shown))
    outer = "".join(f"{name}, " for name in names[:-1]) if is_joint else ""
    label = f"{sign}_{{{_shifted(shown) or outer + '#1'}}} #2"
    parts = template.parts
    for name, symbol in reversed(symbols.items()):
        domain = variables.all_values(name, is_counted=False)
        size = symbol.shape if is_argument and not is_joint else SCALAR
        body = operator(label, symbol, body, *parts, domain=domain, size=size)
        label, parts = JOINTLY if is_joint else label, []
    return body, rest


def _reach(cursor: Cursor, ends: list[int], names: list[Name]) -> int:
    """In F(x) = lim f(x) + g(x), the x of g is that of F."""
    focus = cursor.state.scope.focus
    start = focus.sides[0] if focus else ()
    is_call = len(start) == 2 and name_of(start[0]) and is_grouping(start[1])
    if is_call and variables.is_free_in(start[1:], names):
        return ends[0]
    return big_operators.last_use(cursor.run, ends, names)


def _is_counter(name: Name, kind: str) -> bool:
    return str(name) in v.INDEX_LETTERS or (kind == "lim" and str(name) in ("n", "N", "m"))


def _shifted(label: str) -> str:
    """The first two slots are the variable's and the body's."""
    if "#8" in label:
        raise Unread("an operator's range has too many indices")
    for number in range(7, 0, -1):
        label = label.replace(f"#{number}", f"#{number + 2}")
    return label


def _variables(below: Run) -> tuple[list[Name], Run]:
    """Those of `x, y \\in S` or `1 \\le i \\le n`, and the condition if there is one."""
    marks = [k for k, node in enumerate(below) if node.kind == "MARK" and node.text != ","]
    first = below[: marks[0]] if marks else below
    if len(marks) == 2 and all(below[k].text in ("<", "<=") for k in marks):
        first = below[marks[0] + 1 : marks[1]]
    elif any(below[k].text in (r"\in", "=") for k in marks[1:]) and below[marks[0]].text != ":":
        raise Unread(f"`{spell(below)}` gives several ranges: write an operator for each")
    names = [variables.variable_name(each) for each in split(first, ",")]
    if None in names or len(set(names)) < len(names):
        raise Unread(f"`{spell(below)}` names no variable")
    return [name for name in names if name], below if marks else ()


def _limit(cursor: Cursor, below: Run, symbols: list[Symbol], body: Term) -> Term:
    _, *point = split(below, r"\to")
    if len(point) != 1 or symbols[1:]:
        raise Unread(rf"`\lim_{{{spell(below)}}}` is not read: write it as `\lim_{{x \to a}}`")
    if symbols[0] not in body.free:
        raise Unread(f"it does not show how the limit's term depends on `{symbols[0].name}`")
    cursor.state.leave_open("little is known of a limit but that equal insides give the same")
    if variables.is_infinite(point[0], "+"):
        return limit(symbols[0], body, "+inf")
    return limit(symbols[0], body, variables.limit_of(cursor, point[0], "-") or "-inf")


def _of_a_list(cursor: Cursor, kind: str) -> Term:
    bracket = cursor.take()
    items = split(bracket.arguments[0], ",")
    is_plain = not any(node.kind == "MARK" or node.text == r"\dots" for i in items for node in i)
    if kind in _OF_A_LIST and items[1:] and is_plain:
        values = shapes.same_shape(cursor.state, [cursor.read(item) for item in items])
        term = reduce(_OF_A_LIST[kind], values)
    elif kind in _OF_A_LIST and (items[1:] or variables.variable_name(items[0])):
        template = Template(cursor)
        term = template.call(rf"\{kind}{template.bracket(bracket)}")
        unknowns.leave_open(cursor.state, rf"\{kind}{spell((bracket.bare,))}")
    else:
        raise Unread(rf"`\{kind}` names no variable: write it as `\{kind}_x`")
    return atoms.scripted(cursor, term, bracket.scripts, bracket)
