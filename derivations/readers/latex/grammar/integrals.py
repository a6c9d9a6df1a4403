"""Integrals: the differential that closes each, its domain, and [F] between limits."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.readers.latex import subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.grammar import densities, variables
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import Base, Name, name_of, names_in
from derivations.readers.latex.nodes import Node, Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    REALS,
    SCALAR,
    Domain,
    Named,
    Symbol,
    Term,
    bracket,
    free_symbols,
    integral,
    interval,
    region,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

_ONE = Node("NUMBER", "1")
_MEASURES = {*"FGPQ", r"\mu", r"\nu", r"\pi"}


def with_integrals(run: Run) -> Run:
    """Each ∫ with its body and its variable as one node, from the innermost out."""
    if not any(node.text in v.INTEGRALS and node.kind == "OTHER" for node in run):
        return run
    nodes: list[Node] = []
    for node in run:
        count = v.INTEGRALS.get(node.text, 1) if node.kind == "OTHER" and not node.scripts else 1
        nodes += [replace(node, text=r"\int")] * count if count > 1 else [node]
    signs = [k for k, node in enumerate(nodes) if node.text == r"\int" and node.kind == "OTHER"]
    for start in reversed(signs):
        if found := _closed(tuple(nodes[start + 1 :])):
            body, variable, rest = found
            node = replace(nodes[start], kind="INTEGRAL", arguments=(body or (_ONE,), variable))
            # One sign may serve for several variables.
            while start == signs[0] and not node.scripts and _starts_with_differential(rest):
                node, rest = replace(node, arguments=((node,), rest[1:2])), rest[2:]
            nodes[start:] = [node, *rest]
    return tuple(nodes)


def _starts_with_differential(run: Run) -> bool:
    return (
        len(run) > 1 and run[0] == Node("LETTER", "d") and bool(variables.variable_name(run[1:2]))
    )


def _closed(run: Run) -> tuple[Run, Run, Run] | None:
    """The body, the variable, and what follows."""
    for k, node in enumerate(run):
        if node.kind == "MARK" or (node.text in v.INTEGRALS and node.kind == "OTHER"):
            return None
        if node.text == r"\frac" and not node.scripts:
            above, below = node.arguments
            if _starts_with_differential(above[-2:]) and not _starts_with_differential(below):
                if not any(each.kind == "SIGN" or each.text in v.INTEGRALS for each in above):
                    fraction = replace(node, arguments=(above[:-2] or (_ONE,), below))
                    return (*run[:k], fraction), above[-1:], run[k + 1 :]
        if not _starts_with_differential(run[k:]):
            continue
        body, variable, rest = run[:k], run[k + 1 : k + 2], run[k + 2 :]
        body = body[:-1] if body[1:] and body[-1].text == r"\cdot" else body
        name = name_of(variable[0])
        if name and name.base.text in _MEASURES and rest and rest[0].text == "(":
            if variables.variable_name(rest[0].arguments[0]) and not rest[0].scripts:
                return body, (*variable, rest[0]), rest[1:]
        if body or name is None:
            return body, variable, rest
        others: Run = ()
        while _starts_with_differential(rest):
            others, rest = (*others, *rest[:2]), rest[2:]
        end = next((n for n, each in enumerate(rest) if each.kind == "SIGN"), len(rest))
        if any(_starts_with_differential(rest[n:]) for n in range(end)):
            return (), variable, (*others, *rest)
        if not variables.is_free_in(rest[:end], [name]):
            return (), variable, (*others, *rest)
        return rest[:end], variable, (*others, *rest[end:])
    return None


def read_integral(cursor: Cursor, node: Node) -> Term:
    state, (run, written) = cursor.state, node.arguments
    measure, written = (written[:1], written[1].arguments[0]) if written[1:] else ((), written)
    name = variables.variable_name(written)
    assert name is not None
    if spell(name.script("^") or ()) not in ("", "2", "'") and not name.script("_"):
        if (name.script("^") or ())[0].text != "(":
            raise Unread(f"`d{name}` is no differential of a variable")
    domain = _domain(cursor, node, name, measure)
    symbol = variables.symbol_for(
        state, name, bool(domain and domain.has_limits and domain != REALS)
    )
    space = variables.variable_name(split(node.script("_") or (), r"\in")[-1])
    if domain == REALS and symbol.shape == SCALAR and space and (size := space.script("^")):
        symbol = Symbol(symbol.name, (subscripts.size(state, size), ONE))
    with variables.binding(state, {name: symbol}):
        body = cursor.read(run)
    symbol = variables.settled(state, symbol)
    variables.require_bound(state, name, symbol, run, body)
    known = state.scope.plain(name)
    if known and isinstance(known.value, Named) and not known.parameters:
        # After u = x², what is left of x follows u.
        made_of = set(free_symbols(known.value))
        integrated = {str(each) for each in state.scope.prescan.usage.integrated}
        for old in sorted(made_of & body.free - {symbol}, key=repr):
            if len(made_of) == 1 or (
                old.name in integrated and not state.is_bound(Name(Base(old.name)))
            ):
                raise Unread(f"`{old.name}` changes with `{name}`: write it in those terms")
    state.memo["integrated"] = name
    if domain is None:
        domain = state.memo.setdefault(("domain", name), _without_limits(cursor, name, symbol))
    if not domain.has_limits and not densities.is_abstract(state, body):
        state.leave_open(f"the integral over `{name}` has no limits: write them if they matter")
    return integral(symbol, body, densities.on_support(state, name, symbol, body, domain))


def _without_limits(cursor: Cursor, name: Name, symbol: Symbol) -> Domain:
    is_normal = REALS in cursor.state.memo.get(("support", symbol), [])
    return REALS if is_normal else variables.all_values(name, is_counted=False)


def _domain(cursor: Cursor, node: Node, name: Name, measure: Run) -> Domain | None:
    below, above = node.script("_"), node.script("^")
    if measure:
        if above:
            raise Unread(f"`d{spell(measure)}` is read only with no limits, or over a set")
        template = Template(cursor)
        return region(template.text((*(below or ()), Node("MARK", ";"), *measure)), *template.parts)
    if not below:
        if above:
            raise Unread("an integral has an upper limit and no lower one")
        return None
    own, *rest = split(below, "=" if above else r"\in")
    if len(rest) == 1 and variables.variable_name(own) == name:
        below = rest[0]
    if above:
        ends = variables.limit_of(cursor, below, "-"), variables.limit_of(cursor, above, "+")
        return interval(*ends)
    space = variables.variable_name(below)
    if space == name:
        return None
    if space and space.base.text == "R" and space.base.marks == (r"\mathbb",):
        if not space.script("_") and spell(space.script("^") or ()) != "+":
            return REALS
    if len(below) == 1 and below[0].text in ("(", "[") and not below[0].scripts:
        if len(ends_written := split(below[0].arguments[0], ",")) == 2:
            lower, upper = ends_written
            return interval(
                variables.limit_of(cursor, lower, "-"), variables.limit_of(cursor, upper, "+")
            )
    if name in names_in(below):
        raise Unread(f"the region `{spell(below)}` is not read: write its limits")
    return variables.named_domain(cursor, below, is_counted=False)


def between_limits(cursor: Cursor, inside: Run, below: Run, above: Run) -> Term | None:
    """[F]ₐᵇ, if it shows or the page's integrals show what the variable is."""
    state, (own, *rest) = cursor.state, split(below, "=")
    if len(rest) == 1 and (name := variables.variable_name(own)):
        first, *others = split(above, "=")
        below, above = rest[0], others[0] if first == own and len(others) == 1 else above
    else:
        found = [
            n for n in state.scope.prescan.usage.integrated if variables.is_free_in(inside, [n])
        ]
        found = [n for n in found if n not in names_in((*below, *above))]
        if found[1:] and state.memo.get("integrated") in found:
            found = [state.memo["integrated"]]
        if len(found) != 1:
            return None
        (name,) = found
    lower, upper = variables.limit_of(cursor, below, "-"), variables.limit_of(cursor, above, "+")
    symbol = variables.symbol_for(state, name, is_counter=True)
    with variables.binding(state, {name: symbol}):
        body = cursor.read(inside)
    variables.require_bound(state, name, symbol, inside, body)
    return bracket(symbol, body, lower, upper)
