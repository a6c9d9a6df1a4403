"""A limit as a smooth function of the limits that are in the table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from derivations import terms as t
from derivations.prover.search.analysis.kernels import (
    UNIT,
    ZERO,
    Kernel,
    Unrecognised,
    depends,
    kernels,
    line,
    times,
)
from derivations.prover.search.analysis.totals import Proposal
from derivations.terms import Symbol, Term, as_term, constant_value
from derivations.terms.definitions import exp


def of_limit(term: t.Operator) -> Iterator[Proposal]:
    x, body = term.variable, term.arguments[0]
    where = next(key for key, name in t.LIMITS.items() if name == term.function.name)
    if where == "point":
        yield "limit", (x, body, term.arguments[1], {})
        return
    inner: dict[Symbol, tuple[str, Sequence[Term]]] = {}

    def named(row: str, *parameters: Term) -> Term:
        inner[symbol := t.fresh_symbol(x, body, *inner)] = row, parameters
        return symbol

    def vanishing(kernel: Kernel) -> Term:
        rates = kernel.exponent
        if kernel.form == Kernel():
            return kernel.factor
        if not rates:
            return times(kernel.factor, named("power", kernel.power, as_term(kernel.logs)))
        b, a = rates.get(UNIT, ZERO), rates.get(as_term(2))
        row = named("gaussian", kernel.power, b, -a) if a else named("exponential", kernel.power, b)
        return times(kernel.factor, row)

    def outer(part: Term) -> Term:
        if not depends(part, x):
            return part
        with suppress(Unrecognised):
            return t.Add(tuple(map(vanishing, kernels(part, x))))
        match part:
            case t.Apply("erf" | "arctan" as name, argument) if found := line(argument, x):
                side = 1 if where == "+inf" else -1
                return side * named(name, side * found[0], side * found[1])
            case t.Power(base, exponent) if found := line(exponent, x):
                with suppress(Unrecognised):
                    forms = {each.form: each.factor for each in kernels(base, x)}
                    if rate := forms.get(Kernel(power=as_term(-1))):
                        grown = named("compound", rate) ** found[0]
                        return grown if found[1] == ZERO else grown * outer(base) ** found[1]
            case t.Div(above, below):
                with suppress(Unrecognised):
                    rates = (each.exponent.get(UNIT, ZERO) for each in kernels(below, x))
                    if (fastest := max(constant_value(rate) or 0 for rate in rates)) > 0:
                        scale = exp(-fastest * x)
                        return outer(above * scale) / outer(below * scale)
                    top = max(constant_value(each.power) or 0 for each in kernels(below, x))
                    if top > 0:
                        # As a factor, or what is not recognised would be divided without end.
                        scale = UNIT / x**top
                        return outer(above * scale) / outer(below * scale)
        return outer(part.value) if isinstance(part, t.Named) else t.map_children(part, outer)

    yield (
        "limit",
        (x, outer(body if where == "+inf" else t.substitute(body, {x: -x})), where, inner),
    )
