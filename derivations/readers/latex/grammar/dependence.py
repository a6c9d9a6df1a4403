"""What may depend on a derivative's variable without showing it, so that no such one is zero."""

from __future__ import annotations

import re

from derivations.readers.latex.grammar import variables
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.variation import THROUGH, varies
from derivations.terms import (
    Apply,
    At,
    Call,
    Derivative,
    Entry,
    Expectation,
    Named,
    Scoped,
    Symbol,
    Term,
    Transpose,
    fresh_symbol,
    map_children,
    opaque,
    subterms,
)
from derivations.terms.variation import JUMPING


def require_smooth(body: Term, variable: Term) -> None:
    """An unknown function is taken to be smooth, which some are known not to be."""
    for part in subterms(body):
        if isinstance(part, Call) and JUMPING.match(part.function.name):
            if any(not each.free.isdisjoint(variable.free) for each in part.arguments):
                raise Unread(f"`{part.latex()}` jumps, and has no derivative that can be read")


def derivative(state: ReadState, body: Term, variable: Term, whole: Symbol | Call) -> Term:
    """`whole` is the variable, or what the variable is an entry of."""
    plain = Derivative(body, variable)
    if any(_jumps(part, plain) for part in subterms(body)):
        raise Unread("the derivative of a probability is not read: write it with a density")
    if _bare(state, body) not in (None, whole):
        return Derivative(through_names(state, body, whole), variable)
    is_shown = plain.symbol in body.free
    unsure = state.suspects if is_shown else state.guesses
    leaves = {
        part
        for part in subterms(body)
        if (isinstance(part, Symbol) and part in unsure and part in body.free and part != whole)
        or (
            isinstance(part, Call)
            and part.function != plain.symbol
            and _may_vary(state, part, is_shown)
        )
        or _is_known_to_vary(state, part, plain)
    }
    if not leaves:
        return plain
    # u + U(x) − U(x₀) at x₀ = x has the value of u, and any derivative.
    start = fresh_symbol(Symbol("x_0", whole.shape), body, variable)

    def varying(term: Term) -> Term:
        if isinstance(term, Derivative) and any(leaf == term.symbol for leaf in leaves):
            raise Unread(
                f"`{term.variable.latex()}` may depend on `{variable.latex()}`: `define` it"
            )
        if isinstance(term, Scoped) and term.variable in leaves:
            raise Unread(f"`{term.variable.name}` is both bound and free: rename one")
        if isinstance(term, At) and any(symbol in leaves for symbol, _ in term.values):
            raise Unread(f"a value is put for what may depend on `{variable.latex()}`: `define` it")
        inner = map_children(term, varying)
        if term not in leaves:
            return inner
        _leave_open(state, term, whole)
        return inner + _function_of(term, whole, whole) - _function_of(term, whole, start)

    value = At(Derivative(varying(body), variable), ((start, whole),))
    return Named("#1", value, (plain,))


def _is_known_to_vary(state: ReadState, part: Term, derivative: Derivative) -> bool:
    own, variable = part.function if isinstance(part, Call) else part, derivative.symbol
    if not isinstance(part, Symbol | Call) or own == variable or own not in derivative.body.free:
        return False
    if isinstance(part, Call) and variable in part.free:
        return False
    return varies(state, own, variable)


def _jumps(part: Term, derivative: Derivative) -> bool:
    if not isinstance(part, Expectation | Scoped):
        return False
    steps = (each for each in subterms(part) if isinstance(each, Apply) and each.function == "step")
    is_mean = isinstance(part, Expectation) or part.domain.kind == "law"
    return is_mean and any(derivative.symbol in step.free for step in steps)


def _may_vary(state: ReadState, call: Call, is_shown: bool) -> bool:
    head = re.split(r"[_(^]", call.function.name)[0]
    name = variables.variable_name(parse_text(head)) if head.count("{") == head.count("}") else None
    is_declared = name and (state.scope.is_function(name) or state.scope.of_base(name.base))
    return THROUGH in call.function.name or not (is_shown or is_declared)


def _bare(state: ReadState, body: Term) -> Symbol | None:
    """The name, if it stands alone and no directive declares it: the L of ∂L/∂x."""
    while isinstance(body, Entry | Transpose):
        body = body.matrix if isinstance(body, Entry) else body.argument
    if not isinstance(body, Symbol) or body in state.parameters.values():
        return None
    name = variables.variable_name(parse_text(body.name))
    meaning = state.scope.plain(name) if name else None
    return None if meaning and meaning.by_directive else body


def through_names(state: ReadState, body: Term, whole: Term) -> Term:
    """A bare name as a function of the variable, or of the last name that is defined from it."""
    if (core := _bare(state, body)) is None:
        return body
    meanings = (state.scope.plain(name) for name in state.scope.prescan.variables)
    later = {
        each.value
        for each in meanings
        if each and not each.parameters and isinstance(each.value, Named)
        if whole in subterms(each.value) and core not in each.value.free
    }
    last = [x for x in later if not any(x != y and x in subterms(y) for y in later)]
    through = last[0] if len(last) == 1 else whole
    if through != whole:
        state.suppose(
            f"`{core.name}` depends on `{whole.latex()}` only through `{through.latex()}`"
        )
    _leave_open(state, core, whole)
    value = Named(core.name, _function_of(core, through, through))

    def visit(term: Term) -> Term:
        return value if term == core else map_children(term, visit)

    return visit(body)


def _function_of(leaf: Term, variable: Term, value: Term) -> Term:
    name, arguments = (
        (leaf.function.name, leaf.arguments) if isinstance(leaf, Call) else (leaf.latex(), ())
    )
    label = name + THROUGH + variable.latex()
    return opaque(label, *arguments, value, size=leaf.shape, random=leaf.random)


def _leave_open(state: ReadState, leaf: Term, variable: Term) -> None:
    shown = leaf.latex().partition(THROUGH)[0]
    advice = f"`{shown}` may depend on `{variable.latex()}`: add `define {shown} = ...`"
    state.leave_open(advice, is_of_values=True)
