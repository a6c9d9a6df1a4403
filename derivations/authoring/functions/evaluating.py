"""Any formula as a function of arrays."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any

from derivations import terms
from derivations.algebra.calculus import derivative
from derivations.authoring.functions.specification import ReadFormulas
from derivations.codegen.solver import Solver
from derivations.codegen.writing import closed_form
from derivations.printing import plain
from derivations.prover import judge
from derivations.record.derivation import Record
from derivations.terms import DerivationsError, Term


class Lambdified:
    """Takes the data by name, and returns the formula's value."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.__doc__, self.__signature__ = solver.__doc__, inspect.signature(solver)

    def __call__(self, /, *unnamed: object, **data: object) -> Any:
        [value] = self._solver(*unnamed, **data).values()
        return value

    def __repr__(self) -> str:
        return f"<formula of {', '.join(self.__signature__.parameters) or 'no data'}>"


def lambdify(formula: object, context: Iterable[object] = ()) -> Lambdified:
    """LaTeX, a term or a step's right side, as a function that takes its symbols by name.

    Derivatives are worked out first, and the kernel must prove the result.
    """
    formulas = ReadFormulas([formula], context)
    [written] = formulas.values
    value, needed = _differentiated(written), tuple(formulas.hypotheses)
    if value != written:
        verdict = judge(terms.relate(written, "=", value), formulas.hypotheses, refute=False)
        if not verdict:
            raise DerivationsError(f"cannot lambdify {plain(written)}: no derivative is proved")
        needed += verdict.conditions
    result = terms.fresh_symbol(terms.Symbol(r"\mathrm{value}", value.shape), written)
    conditions = tuple(each for each in needed if each.free <= written.free)
    record = Record("formula", "A formula", "", solutions={result: value}, conditions=conditions)
    return Lambdified(Solver(closed_form(record).text(), record.name))


def _differentiated(term: Term) -> Term:
    if not any(isinstance(part, terms.Derivative) for part in terms.subterms(term)):
        return term
    inner = terms.map_children(term, _differentiated)
    if isinstance(inner, terms.At):
        return terms.substitute(inner.body, dict(inner.values))
    return derivative(inner.body, inner.variable) if isinstance(inner, terms.Derivative) else inner
