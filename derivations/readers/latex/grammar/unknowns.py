"""A name before a bracket that nothing defines: a factor, or a call of an unknown function."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.readers.latex import guesses, usage
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.grammar import atoms, densities, special
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import Name, is_transpose, name_of
from derivations.readers.latex.nodes import PRIME, Node, spell
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Call,
    Dimension,
    Symbol,
    Term,
    Unknown,
    entrywise,
    fresh_symbol,
    slope,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

_ACTIVATIONS = (r"\sigma",)
_DATA_LETTERS = {*"wxy"}


def call(cursor: Cursor, name: Name, bracket: Node, is_function: bool = False) -> Term | None:
    """The call, with the bracket taken; or None if the name is a factor."""
    state = cursor.state
    if name.base.text in ("o", "O") and not _is_declared(state, name):
        raise Unread(f"`{name}{spell((bracket.bare,))}` is an order of magnitude, and no one value")
    term = special.call(cursor, name, bracket)
    if term is None and not (is_function or is_call(state, name, bracket)):
        return None
    term = term or densities.call(cursor, name, bracket)
    if term is None:
        state.guesses.add(term := _unknown(cursor, name, bracket))
    return atoms.scripted(cursor, term, cursor.take().scripts, bracket)


def _is_declared(state: ReadState, name: Name) -> bool:
    return any(
        part in state.parameters
        or any(meaning.parameters is None for meaning, _ in state.scope.matching(part))
        for part, _ in name.readings()
    )


def is_said_to_be_function(state: ReadState, name: Name) -> bool:
    return any(state.scope.is_function(part) for part, _ in name.readings())


def is_call(state: ReadState, name: Name, bracket: Node) -> bool:
    scope, base, (inside,) = state.scope, name.base, bracket.arguments
    used, shown = scope.prescan.usage, f"{name}{spell((bracket.bare,))}"
    if is_said_to_be_function(state, name) or ("function", name) in state.memo:
        return True
    if any(node.kind == "MARK" for node in inside):
        is_vector = all(node.kind != "MARK" or node.text in (",", ";", "&") for node in inside)
        return not (is_vector and is_transpose(bracket.script("^") or ()))
    is_number = base.text in ("1", "0") or base.text in state.indices
    if is_number or (is_transpose(above := name.script("^") or ()) and above != PRIME):
        return False
    is_stated = any(
        meaning.parameters is None and meaning.by_directive and meaning.declared
        for part, _ in name.readings()
        for meaning, _ in scope.matching(part)
    )
    is_factor = _is_declared(state, name) or used.is_factor(name)
    is_factor |= base.text in scope.prescan.sizes and not name.scripts
    is_called = usage.key(name) in used.called
    as_product = rf"`{shown}` is read as a product: if it is one, write `\cdot`"
    if usage.holds_arguments(bracket):
        # As in σ²(1) after a value was put in, where only a number stands in the brackets.
        is_product = is_factor and ((bool(above) and above != PRIME) or inside[0].kind == "NUMBER")
        if is_stated or (is_product and base.text not in v.FUNCTION_LETTERS - {r"\sigma"}):
            state.doubt(as_product)
            return False
        if is_factor:
            state.doubt(rf"`{shown}` is read as a call: if it is a product, write `\cdot`")
        return True
    looks_called = base.is_word or base.text in v.FUNCTION_LETTERS or r"\mathcal" in base.marks
    if not is_factor:
        is_number = any(scope.says(name, trait) for trait in ("scalar", "matrix", "positive"))
        # Data under a sum, as in Σ yᵢ(a + xᵢ).
        is_number |= base.text in _DATA_LETTERS and spell(name.script("_") or ()) in state.indices
        if is_called or not (is_number or spell(above) == "2"):
            return True
        state.suppose(f"`{name}` is a factor, and no function")
        state.doubt(as_product)
        return False
    # As in p(1 − p).
    holds_itself = any(name_of(node) == name for node in inside)
    if is_stated or holds_itself or not is_called or (above and above != PRIME):
        return False
    if _is_declared(state, name) and name not in state.parameters:
        state.doubt(as_product)
        return False
    advice = rf"`{name}` is both a function and a factor here: write `\cdot` for a product"
    return state.is_other_way(advice) != looks_called


def _unknown(cursor: Cursor, name: Name, bracket: Node) -> Term:
    state, template = cursor.state, Template(cursor)
    primes = name.scripts.count(("^", PRIME))
    own = Name(name.base, tuple(script for script in name.scripts if script != ("^", PRIME)))
    head = template.name(own)
    count = len(template.shown)
    arguments = template.bracket(bracket)
    is_said = is_said_to_be_function(state, own)
    if not is_said:
        leave_open(state, f"{name}{spell((bracket.bare,))}")
        # If it is a product after all, it still depends on the factor.
        if (factor := state.parameters.get(own)) or _varies(state, own):
            template.hidden.append(factor or cursor.read(parse_text(str(own))))
    size = guesses.shape_of_call(state, own)
    is_fitted = r"\hat" in own.base.marks and bool(state.memo.get("means"))
    is_random = is_fitted or state.scope.is_random(own)
    term = template.call(head + "'" * primes + arguments, size, is_random)
    for label in (head + arguments, head + "'" * primes + arguments):
        state.scope.callees[label] = own, len(template.shown) - count
    if arguments != f"(#{count + 1})":
        return term
    return _of_one(state, template, own, Unknown(head + arguments, size, is_random), primes) or term


def _varies(state: ReadState, name: Name) -> bool:
    meaning = state.scope.plain(name)
    is_plain = meaning and meaning.parameters is None and not isinstance(meaning.value, Dimension)
    return bool(is_plain) or name in state.scope.prescan.variables


def _of_one(
    state: ReadState, template: Template, name: Name, unknown: Unknown, primes: int
) -> Term | None:
    """A function of one argument has derivatives, and may act on each entry."""
    *indices, argument = template.shown

    def function(value: Term) -> Call:
        return Call(unknown, (*indices, value, *template.hidden))

    label = None if indices else unknown.name.removesuffix("(#1)") + "'" * primes + "(#1)"
    on_entries = unknown.size == SCALAR and _acts_on_entries(state, name)
    if primes:
        is_known = argument.shape == SCALAR or on_entries
        return slope(function, argument, primes, label) if is_known else None
    if argument.shape != SCALAR and on_entries:
        return entrywise(function, argument, label)
    term = function(argument)
    variable = fresh_symbol(Symbol("u", argument.shape), term)
    state.calls[term] = function(variable), {variable: argument}, (variable,)
    return term


def _acts_on_entries(state: ReadState, name: Name) -> bool:
    is_usual = ("entrywise", name.base.text) not in state.scope.prescan.departures
    return state.scope.says(name, "entrywise") or (
        name.base.text in _ACTIVATIONS and is_usual and not is_said_to_be_function(state, name)
    )


def leave_open(state: ReadState, shown: str) -> None:
    state.leave_open(
        f"nothing is known of `{shown}`: add `define {shown} = ...` if it has a formula"
    )
