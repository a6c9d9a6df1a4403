"""Builders of unknown functions, domains, and the terms that bind a symbol."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from derivations.terms import tree as t
from derivations.terms.building import as_term
from derivations.terms.errors import DerivationsError
from derivations.terms.rewriting import fresh_index, fresh_symbol, substitute
from derivations.terms.sizes import ONE, SCALAR, Shape
from derivations.terms.statements import Statement
from derivations.terms.tree import Domain, Symbol, Term

Map = Callable[[Term], Term]
Infinity = Literal["+inf", "-inf"]

REALS = Domain("interval")
LIMITS = {
    "point": r"\lim_{#1 \to #3} #2",
    "+inf": r"\lim_{#1 \to \infty} #2",
    "-inf": r"\lim_{#1 \to -\infty} #2",
}
"""The names of the operators that are limits."""
BRACKETS = {
    (True, True): "[#2]_{#3}^{#4}",
    (True, False): r"[#2]_{#3}^{\infty}",
    (False, True): r"[#2]_{-\infty}^{#3}",
    (False, False): r"[#2]_{-\infty}^{\infty}",
}
"""The labels of F(b) − F(a), by whether a and b are finite."""
_ARGUMENT = "#argument"
"""No symbol of an author's has this name."""


def opaque(label: str, *arguments: object, size: Shape = SCALAR, random: bool = False) -> t.Call:
    """An unknown function of the arguments, also of those that the label does not show."""
    return t.Call(t.Unknown(label, size, random), tuple(map(as_term, arguments)))


def call_label(name: str, count: int) -> str:
    """Such as `f(#1, #2)`."""
    return f"{name}({', '.join(f'#{k + 1}' for k in range(count))})"


def entrywise(function: Map, argument: Term, label: str | None = None) -> Term:
    """A function of one number, put on each entry."""
    rows = argument.shape[0]
    if argument.shape == SCALAR:
        value = function(argument)
    elif rows == ONE:
        value = t.Transpose(entrywise(function, t.Transpose(argument)))
    else:
        # The function may depend on indices of its own, which the stack must not bind.
        row = fresh_index(t.Index("i", rows), argument, function(as_term(1)))
        value = t.Stack(row, entrywise(function, t.Entry(argument, row, None)))
    return _labelled(label, value, argument)


def slope(function: Map, argument: Term, order: int = 1, label: str | None = None) -> Term:
    """f′, f″ and so on, at each entry of the argument."""
    return entrywise(lambda entry: _derivative_at(function, entry, order), argument, label)


def _derivative_at(function: Map, argument: Term, order: int) -> Term:
    symbol = fresh_symbol(Symbol("u", argument.shape), function(Symbol(_ARGUMENT, argument.shape)))
    value = function(symbol)
    for _ in range(order):
        value = t.Derivative(value, symbol)
    return t.At(value, ((symbol, argument),))


def _labelled(label: str | None, value: Term, argument: Term) -> Term:
    return value if label is None else t.Named(label, value, (argument,))


def interval(lower: object, upper: object) -> Domain:
    return Domain("interval", _limit(lower), _limit(upper))


def integers(lower: object, upper: object) -> Domain:
    return Domain("integers", _limit(lower), _limit(upper))


def _limit(value: object) -> Term | None:
    return None if value is None else as_term(value)


def members(label: str, *parts: Term) -> Domain:
    return Domain("set", label=label, parts=parts)


def region(label: str, *parts: Term) -> Domain:
    return Domain("region", label=label, parts=parts)


def law(label: str, *parts: Term) -> Domain:
    return Domain("law", label=label, parts=parts)


def values_of(symbol: Symbol) -> Domain:
    """All the values that it takes, whichever they are."""
    return region(symbol.name)


def integral(variable: Symbol, body: object, domain: Domain = REALS) -> t.Integral:
    return t.Integral(variable, domain, as_term(body))


def summation(variable: Symbol, body: object, lower: object, upper: object) -> t.Integral:
    return integral(variable, body, integers(lower, upper))


def size_of_set(domain: Domain) -> Term:
    count = integral(Symbol("i"), 1, domain)
    return t.Named(rf"\operatorname{{card}}({domain.label})", count, domain.parts)


def product_over(variable: Symbol, body: Term, domain: Domain) -> Term:
    """Of positive factors."""
    return t.Apply("exp", integral(variable, t.Apply("log", body), domain))


def operator(
    label: str,
    variable: Symbol,
    *arguments: Term,
    domain: Domain | None = None,
    size: Shape = SCALAR,
) -> t.Operator:
    """In the label, #1 is the variable and #2 the first argument."""
    return t.Operator(t.Unknown(label, size), variable, domain or values_of(variable), arguments)


def limit(variable: Symbol, body: Term, point: Term | Infinity) -> t.Operator:
    if isinstance(point, str):
        near = region(r"\text{near }" + point[0] + r"\infty")
        return operator(LIMITS[point], variable, body, domain=near, size=body.shape)
    if variable in point.free:
        raise DerivationsError("a limit's point depends on its own variable")
    near = region(r"\text{near }#1", point)
    return operator(LIMITS["point"], variable, body, point, domain=near, size=body.shape)


def value_at(variable: Symbol, body: Term, point: Term | None, infinity: Infinity) -> Term:
    """At one end of an interval."""
    return substitute(body, {variable: point}) if point else limit(variable, body, infinity)


def bracket(variable: Symbol, body: Term, lower: object, upper: object) -> Term:
    """F(b) − F(a), with a limit at an infinite end."""
    ends = interval(lower, upper)
    top = value_at(variable, body, ends.upper, "+inf")
    value = t.Add((top, t.Neg(value_at(variable, body, ends.lower, "-inf"))))
    label = BRACKETS[ends.lower is not None, ends.upper is not None]
    return t.Named(label, value, (variable, body, *ends.terms))


def for_each(statement: Statement, variable: Symbol, domain: Domain = REALS) -> Statement:
    point = t.Variable(variable.name, domain, variable.shape)
    return statement.map(lambda term: substitute(term, {variable: point}))
