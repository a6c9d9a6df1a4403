"""A formula over named moments, as the source of a function, by way of `sympy.lambdify`."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import sympy
from sympy.printing.printer import Printer

from derivations import terms
from derivations.codegen.vectorising import diagonal, inverted
from derivations.terms import ONE, SCALAR, Term, constant_value

_OPERATIONS = {
    "plus": "({} + {})",
    "minus": "({} - {})",
    "negative": "(-{})",
    "times": "({} * {})",
    "over": "({} / {})",
    "power": "({} ** {})",
    "dot": "({} @ {})",
    "transposed": "{}.T",
    "solved": "solve({}, {})",
}
"""Undefined functions to SymPy, so that it neither reorders a formula nor cancels in it."""


class _Printer(Printer):  # type: ignore[misc]
    def _print_AppliedUndef(self, call: Any) -> str:
        return _OPERATIONS[call.name].format(*map(self._print, call.args))

    _print_Function = _print_AppliedUndef

    def _print_Rational(self, number: Any) -> str:
        return f"({number})"


def _call(operation: str, *arguments: Any) -> Any:
    return sympy.Function(operation)(*arguments)


class Formula:
    """`moment` names what is no arithmetic, and may name any other part, or a run of factors."""

    def __init__(self, term: Term, moment: Callable[[Term], str | None]) -> None:
        self._moment = moment
        self._used: dict[str, None] = {}
        self._expression = self._written(term)

    @property
    def arguments(self) -> list[str]:
        """The moments in the order written, then `solve` if there is an inverse."""
        return sorted(self._used, key=lambda name: name == "solve")

    def code(self) -> str:
        """The expression that the lambdified function returns."""
        symbols = list(map(sympy.Symbol, self.arguments))
        made = sympy.lambdify(symbols, self._expression, [{}], _Printer(), docstring_limit=0)
        [returned] = (n for n in ast.walk(ast.parse(inspect.getsource(made))) if _is_return(n))
        return ast.unparse(returned).removeprefix("return ")

    def _named(self, term: Term) -> Any:
        if (name := self._moment(term)) is None:
            return None
        self._used[name] = None
        return sympy.Symbol(name)

    def _written(self, term: Term) -> Any:
        if isinstance(term, terms.Number):
            return sympy.Rational(term.value)
        if (named := self._named(term)) is not None:
            return named
        match term:
            case terms.Named(_, value):
                return self._written(value)
            case terms.Add((first, *rest)):
                total = self._written(first)
                for part in rest:
                    if isinstance(part, terms.Neg):
                        total = _call("minus", total, self._written(part.argument))
                    else:
                        total = _call("plus", total, self._written(part))
                return total
            case terms.Neg(argument):
                return _call("negative", self._written(argument))
            case terms.Transpose(argument):
                inner = self._written(argument)
                return inner if term.shape == SCALAR else _call("transposed", inner)
            case terms.Div(above, below):
                return _call("over", self._written(above), self._written(below))
            case terms.Power(base, exponent) if term.shape == SCALAR:
                return _call("power", self._written(base), self._written(exponent))
            case terms.Mul():
                total, *others = map(self._chain, term.chains())
                for other in others:
                    total = _call("times", total, other)
                return total
        raise terms.DerivationsError(f"the formula holds {term.latex()}, which has no name")

    def _chain(self, run: Sequence[Term]) -> Any:
        if len(run) == 1:
            return self._written(run[0])
        if (matrix := inverted(run[0])) is not None:
            self._used["solve"] = None
            return _call("solved", self._written(matrix), self._chain(run[1:]))
        for end in range(len(run), 1, -1):
            if (first := self._named(terms.Mul(tuple(run[:end])))) is not None:
                break
        else:
            first, end = self._written(run[0]), 1
        return _call("dot", first, self._chain(run[end:])) if run[end:] else first


def _is_return(node: ast.AST) -> bool:
    return isinstance(node, ast.Return)


def is_arithmetic(term: Term) -> bool:
    """Whether a formula can do the outermost operation where vectors are one-dimensional."""
    if isinstance(term, terms.Mul):
        runs = term.chains()
        has_outer_product = any(factor.shape[1] == ONE for run in runs for factor in run[:-1])
        # What follows an inverse is a term of its own, and is looked at then.
        direct = (run[:1] if inverted(run[0]) is not None else run for run in runs)
        has_diagonal = any(diagonal(factor) is not None for run in direct for factor in run)
        return not (has_outer_product or has_diagonal or inverted(runs[-1][-1]) is not None)
    if isinstance(term, terms.Power):
        is_plain = term.shape == SCALAR and not isinstance(term.base, terms.Norm)
        return is_plain and constant_value(term.exponent) is not None
    return isinstance(term, terms.Add | terms.Neg | terms.Div | terms.Transpose)
