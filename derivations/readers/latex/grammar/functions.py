"""Calls: how far the argument of a built-in function reaches, and calls of defined functions."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations import terms
from derivations.readers.latex import guesses, lookup, shapes, usage
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.function_table import BUILTINS, entrywise, has_a_slope, moment_of
from derivations.readers.latex.grammar import atoms, matrices, unknowns
from derivations.readers.latex.names import Name, is_transpose, name_of
from derivations.readers.latex.nodes import is_grouping
from derivations.readers.latex.prescan import BIG_OPERATORS
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.syntax import PRIME, Node, Run, spell, split, walk
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Apply,
    At,
    Constant,
    Derivative,
    Identity,
    Index,
    Named,
    Power,
    Symbol,
    Term,
    as_term,
    describe,
    substitute,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor, Factor

_ANY = "?"
_REACHING = (*BIG_OPERATORS, *v.INTEGRALS)
SEPARATORS = (",", ";", "|", r"\mid")


def is_builtin(cursor: Cursor, node: Node) -> bool:
    """With a script that it does not take, as in erf⁻¹(p), it is another function."""
    if node.text not in BUILTINS or cursor.state.scope.is_word(node.text):
        return False
    if node.scripts == (("^", PRIME),) and has_a_slope(node.text):
        return True
    is_other = node.script("_") and not BUILTINS[node.text].takes_a_base
    is_other = is_other or spell(node.script("^") or ()).startswith(("-", "'"))
    return not (is_other and node.kind == "WORD" and is_grouping(cursor.peek()))


def builtin(cursor: Cursor, node: Node) -> tuple[Term, list[Factor]]:
    state, function = cursor.state, BUILTINS[node.text]
    following = cursor.peek()
    rest: list[Factor] = []
    advice = f"it is not clear how far `{node.text}` reaches: put brackets round its argument alone"
    if following and following.kind == "OPEN" and following.text in v.GROUPING:
        bracket, outer = cursor.take(), following.scripts
        commutes = function.keeps_scripts_outside or all(is_transpose(run) for _, run in outer)
        if outer and not commutes and state.is_other_way(advice):
            argument, outer = atoms.atom(cursor, bracket), ()
        elif function.takes_a_list and len(cells := split(bracket.arguments[0], ",")) > 1:
            argument = matrices.of_rows(cursor, [[cell] for cell in cells])
        else:
            argument = atoms.atom(cursor, bracket.bare)
    else:
        outer, bracket = (), node
        argument, rest = _unbracketed(cursor, advice, function is BUILTINS["tr"])
    if node.scripts == (("^", PRIME),) and has_a_slope(node.text):
        label = f"{spell((node.bare,))}'(#1)"
        term = terms.slope(partial(function.apply, state), argument, 1, label)
        return atoms.scripted(cursor, term, outer, bracket), rest
    if function.takes_an_array:
        guesses.require_array(state, argument, node.text)
    if function is BUILTINS["softmax"] and argument.shape == SCALAR:
        raise Unread("`softmax` of one number may mean an entry: write `softmax(z)_i`")
    term = function.apply(state, argument)
    if (base := node.script("_")) and function.takes_a_base:
        radix = cursor.read(base)
        term = term if radix == Constant("e") else shapes.quotient(term, entrywise("log", radix))
    elif base or spell(node.script("^") or ()).startswith("-"):
        raise Unread(f"`{spell((node,))}` is no function that can be read")
    powers = tuple(script for script in node.scripts if script[0] == "^")
    return atoms.scripted(cursor, term, (*powers, *outer), bracket), rest


def _unbracketed(cursor: Cursor, advice: str, is_trace: bool) -> tuple[Term, list[Factor]]:
    first = cursor.peek()
    if first and first.text in _REACHING:
        factors = cursor.factor(tight=True)
        return factors[0].term, factors[1:]
    factors = cursor.factors()
    count = 1
    for factor in factors[1:]:
        ends = factor.node.text in (*BUILTINS, *_REACHING) and factor.node.text != r"\exp"
        ends = ends and not (factors[0].node.text == r"\frac" and factor.node.text in _REACHING)
        if ends or factor.sign not in ("", "/"):
            break
        count += 1
    # Nobody writes log 2π for π log 2.
    starts = [factor.node.text for factor in factors[:2]]
    is_monomial = starts == ["2", r"\pi"] and all(
        name_of(factor.node) and not factor.sign for factor in factors[1:count]
    )
    # Nor tr AB for B tr A.
    is_monomial |= is_trace and all(
        each.term.shape != SCALAR and not isinstance(each.term, Identity)
        for each in factors[:count]
    )
    if count > 1 and not is_monomial and cursor.state.is_other_way(advice):
        count = 1
    return cursor.product(factors[:count]), factors[count:]


def outline(name: Name, bracket: Node | None) -> tuple[str, ...]:
    """p(y | θ), p(θ | y) and p(y, θ) are three functions."""
    inside = bracket.arguments[0] if bracket else ()
    marks = ["," if node.text == "," else "|" for node in inside if node.text in SEPARATORS]
    if name.base.text not in v.DENSITIES and not (name.base.text == "f" and "|" in marks):
        return tuple(marks)
    names = [name_of(run[0]) if len(run) == 1 else None for run in split(inside, *SEPARATORS)]
    return (*marks, *(each.base.text if each else _ANY for each in names))


def _fits(own: tuple[str, ...], called: tuple[str, ...]) -> bool:
    return len(own) == len(called) and all(b in (a, _ANY) for a, b in zip(own, called, strict=True))


def call(cursor: Cursor, name: Name, is_function: bool = False) -> Term | None:
    """The call that starts with the name, or None if the name is a factor."""
    bracket = cursor.peek()
    if bracket is None or not is_grouping(bracket):
        return None
    root = None if bracket.scripts else _squared_function(cursor, name)
    if root and (term := call(cursor, root)):
        if term.shape != SCALAR:
            raise Unread(f"`{name}` may be a square or `{root}` applied twice: write it out")
        cursor.state.suppose(f"`{name}` is the square of the value of `{root}`")
        cursor.state.leave_open(f"`{name}` may be a function of its own: `define` it")
        return term**2
    if term := defined_call(cursor, name):
        return term
    is_declared = any(each.declared for each in cursor.state.scope.of_base(name.base))
    if usage.is_transposed_call(name, bracket) and not is_declared:
        whole = f"{name.readings()[-1][0]}{spell((bracket.bare,))}"
        raise Unread(rf"`{name}` may be a function: write `{whole}^\top`, or no brackets")
    return unknowns.call(cursor, name, bracket, is_function)


def _squared_function(cursor: Cursor, name: Name) -> Name | None:
    """The f of f²(x), if the page defines it or the chain calls it, and f² means nothing else."""
    scope = cursor.state.scope
    if spell(name.script("^") or ()) != "2" or name.scripts[-1][0] != "^":
        return None
    root = Name(name.base, name.scripts[:-1])
    if root.script("^") or any(scope.matching(name)) or scope.prescan.usage.is_factor(name):
        return None
    runs = (run for side in (scope.focus.sides if scope.focus else ()) for run in walk(side))
    pairs = (pair for run in runs for pair in pairwise(run))
    is_called = any(name_of(node) == root and after.text == "(" for node, after in pairs)
    return root if is_called or any(m.parameters for m, _ in scope.matching(root)) else None


def defined_call(cursor: Cursor, name: Name) -> Term | None:
    state, bracket = cursor.state, cursor.peek()
    if bracket is None or not is_grouping(bracket):
        return None
    arguments = split(bracket.arguments[0], *SEPARATORS)
    for part, rest in name.readings():
        if part in state.parameters:
            break
        if not any(meaning.parameters for meaning, _ in state.scope.matching(part)):
            state.scope.surroundings.define_ahead(part)
        candidates = list(lookup.instances(state, part, called=True))
        if candidates and all(script == ("^", PRIME) for script in rest):
            for meaning, indices in candidates:
                if not _fits(meaning.outline, outline(part, bracket)):
                    continue
                if (term := _bound(cursor, meaning, indices, arguments, len(rest))) is not None:
                    return atoms.scripted(cursor, term, cursor.take().scripts, bracket)
        if candidates and not moment_of(name):
            shown = f"{name}{spell((bracket.bare,))}"
            is_plain = any(each.parameters is None for each, _ in state.scope.matching(part))
            is_factor = state.scope.prescan.usage.is_factor(name) and name.base.text in v.DENSITIES
            if not (is_plain or is_factor):
                state.memo["function", name] = True
            if part.base.text not in v.DENSITIES:
                state.doubt(
                    f"`{shown}` does not fit how `{part}` is defined: add `define {shown} = ...`"
                )
    return None


def _bound(
    cursor: Cursor, meaning: Meaning, indices: dict[Term, Term], arguments: list[Run], primes: int
) -> Term | None:
    state, parameters = cursor.state, meaning.parameters or ()
    if len(parameters) != len(arguments):
        return None
    values: dict[Term, Term] = {}
    for parameter, written in zip(parameters, arguments, strict=True):
        if isinstance(parameter, Term):
            argument = cursor.read(written)
            argument = shapes.same_shape(state, [argument, parameter])[0]
            if len(parameters) == 1 and _is_entrywise(meaning, argument):
                return _on_entries(
                    lookup.used(state, meaning, indices), parameter, argument, primes
                )
            if (pairs := _matched(substitute(parameter, indices), argument)) is None:
                return None
            values |= pairs
        elif spell(parameter) != spell(written):
            return None
    generic = lookup.used(state, meaning, indices)
    if primes:
        variable = parameters[0]
        if parameters[1:] or not isinstance(variable, Symbol) or variable.shape != SCALAR:
            raise Unread(rf"a prime on `{meaning.name}` names no variable: write `\partial`")
        for _ in range(primes):
            generic = Derivative(generic, variable)
        return At(generic, ((variable, values[variable]),)) if values else generic
    term = substitute(generic, values)
    state.calls[term] = generic, values, parameters
    return term


def _matched(parameter: Term, argument: Term) -> dict[Term, Term] | None:
    """What to put for which symbol so that the parameter becomes the argument."""
    if parameter == argument:
        return {}
    if parameter.shape != argument.shape:
        return None
    if isinstance(parameter, Symbol):
        return {parameter: argument}
    if isinstance(parameter, Power) and isinstance(parameter.base, Symbol):
        return (
            {parameter.base: Apply("sqrt", argument)} if parameter.exponent == as_term(2) else None
        )
    own, other = ([i for i in term.free if isinstance(i, Index)] for term in (parameter, argument))
    if len(own) == len(other) == 1 and substitute(parameter, {own[0]: other[0]}) == argument:
        return {own[0]: other[0]}
    return None


def _is_entrywise(meaning: Meaning, argument: Term) -> bool:
    (parameter,) = meaning.parameters or ()
    is_scalar = isinstance(parameter, Symbol) and parameter.shape == meaning.value.shape == SCALAR
    return is_scalar and argument.shape != SCALAR


def _on_entries(generic: Term, parameter: Term, argument: Term, primes: int) -> Term:
    if generic.free - {parameter}:
        raise Unread(f"a function of a scalar is called on {describe(argument.shape)}")

    def function(entry: Term) -> Term:
        return substitute(generic, {parameter: entry})

    label = (
        generic.label.replace("(#1)", "'" * primes + "(#1)") if isinstance(generic, Named) else None
    )
    if primes:
        return terms.slope(function, argument, primes, label)
    return terms.entrywise(function, argument, label)
