"""A formula as a SymPy expression over named moments, and the code that `sympy.lambdify` makes."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import sympy
from sympy.printing.printer import Printer

from derivations import terms
from derivations.codegen.vectorising import diagonal, inverted_matrix
from derivations.terms import ONE, SCALAR, Term, constant_value
from derivations.terms.table import Table


class _ExactPrinter(Printer):  # type: ignore[misc]
    """Python for floats and rationals alike: in the order written, with no float and no inverse."""

    def emptyPrinter(self, expression: Any) -> str:
        raise NotImplementedError(f"a formula cannot hold {type(expression).__name__}")

    def _print_Symbol(self, symbol: Any) -> str:
        return str(symbol.name)

    def _print_Rational(self, number: Any) -> str:
        return f"({number})"

    def _print_Add(self, total: Any) -> str:
        first, second = total.args
        if isinstance(second, sympy.Mul | sympy.MatMul) and second.args[0] == -1:
            return f"({self._print(first)} - {self._print(second.args[1])})"
        return f"({self._print(first)} + {self._print(second)})"

    def _print_Mul(self, product: Any) -> str:
        first, second = product.args
        if first == -1:
            return f"(-{self._print(second)})"
        if isinstance(first, sympy.Inverse):
            return f"solve({self._print(first.arg)}, {self._print(second)})"
        if second.is_Pow and second.exp == -1:
            return f"({self._print(first)} / {self._print(second.base)})"
        sign = "@" if first.is_Matrix and second.is_Matrix else "*"
        return f"({self._print(first)} {sign} {self._print(second)})"

    def _print_Pow(self, power: Any) -> str:
        return f"({self._print(power.base)} ** {self._print(power.exp)})"

    def _print_Transpose(self, matrix: Any) -> str:
        return f"{self._print(matrix.arg)}.T"

    def _print_Trace(self, trace: Any) -> str:
        """Only ever of a 1×1 product, which NumPy treats as the number."""
        return str(self._print(trace.arg))

    _print_MatrixSymbol, _print_MatAdd, _print_MatMul = _print_Symbol, _print_Add, _print_Mul


# Nothing is evaluated: multiplied out or reordered, a centred formula would lose its digits.
def _plus(left: Any, right: Any) -> Any:
    return (sympy.MatAdd if left.is_Matrix else sympy.Add)(left, right, evaluate=False)


def _times(left: Any, right: Any) -> Any:
    is_matrix = left.is_Matrix or right.is_Matrix
    return (sympy.MatMul if is_matrix else sympy.Mul)(left, right, evaluate=False)


def _power(base: Any, exponent: Any) -> Any:
    return sympy.Pow(base, exponent, evaluate=False)


class Formula:
    """`moment` names what is no arithmetic, and may name any other part, or a run of factors."""

    def __init__(self, term: Term, moment: Callable[[Term], str | None]) -> None:
        self._moment = moment
        self.symbols: dict[str, Any] = {}
        self.expression = self._written(term)

    @property
    def arguments(self) -> list[str]:
        """The moments in the order written, then `solve` if there is an inverse."""
        return [*self.symbols, *["solve"] * self.expression.has(sympy.Inverse)]

    def lambdified(self, parameters: Sequence[str]) -> ast.FunctionDef:
        """The function that `sympy.lambdify` writes."""
        symbols = [self.symbols.get(name, sympy.Symbol(name)) for name in parameters]
        made = sympy.lambdify(
            symbols, self.expression, [{}], _ExactPrinter(), use_imps=False, docstring_limit=0
        )
        [function] = ast.parse(inspect.getsource(made)).body
        assert isinstance(function, ast.FunctionDef)
        return function

    def code(self) -> str:
        """The expression that the lambdified function returns."""
        [returned] = self.lambdified(self.arguments).body
        return ast.unparse(returned).removeprefix("return ")

    def _named(self, term: Term) -> Any:
        if (name := self._moment(term)) is None:
            return None
        sizes = (1 if size == ONE else sympy.Symbol(str(size)) for size in term.shape)
        symbol = sympy.Symbol(name) if term.shape == SCALAR else sympy.MatrixSymbol(name, *sizes)
        self.symbols.setdefault(name, symbol)
        return symbol

    def _written(self, term: Term) -> Any:
        named = None if isinstance(term, terms.Number) else self._named(term)
        return _EXPRESSIONS[type(term)](self, term) if named is None else named

    def _unnamed(self, term: Term) -> Any:
        raise terms.DerivationsError(f"the formula holds {term.latex()}, which has no name")

    def _product(self, term: terms.Mul) -> Any:
        def closed(run: list[Term]) -> Any:
            value = self._chain(run)
            return sympy.Trace(value) if value.is_Matrix and value.shape == (1, 1) else value

        return reduce(_times, map(closed, term.chains()))

    def _chain(self, run: Sequence[Term]) -> Any:
        if len(run) == 1:
            return self._written(run[0])
        if (matrix := inverted_matrix(run[0])) is not None:
            return _times(sympy.Inverse(self._written(matrix)), self._chain(run[1:]))
        for end in range(len(run), 1, -1):
            if (first := self._named(terms.Mul(tuple(run[:end])))) is not None:
                break
        else:
            first, end = self._written(run[0]), 1
        return _times(first, self._chain(run[end:])) if run[end:] else first


_EXPRESSIONS: Table[type[Term], Callable[[Formula, Any], Any]] = Table(
    "a formula over moments",
    {
        (terms.Constant, terms.Dimension, terms.Symbol, terms.Index): Formula._unnamed,
        (terms.Identity, terms.Filled, terms.Diag, terms.Entry, terms.Block): Formula._unnamed,
        (terms.Hadamard, terms.Apply, terms.Trace, terms.Determinant, terms.Norm): Formula._unnamed,
        (terms.Sum, terms.Product, terms.Stack, terms.Derivative, terms.At): Formula._unnamed,
        (terms.Variable, terms.Call, terms.Integral, terms.Operator): Formula._unnamed,
        terms.Expectation: Formula._unnamed,
        terms.Number: lambda f, t: sympy.Rational(t.value),
        terms.Named: lambda f, t: f._written(t.value),
        terms.Add: lambda f, t: reduce(_plus, map(f._written, t.terms)),
        terms.Neg: lambda f, t: _times(sympy.S.NegativeOne, f._written(t.argument)),
        terms.Mul: Formula._product,
        terms.Div: lambda f, t: _times(
            f._written(t.numerator), _power(f._written(t.denominator), -1)
        ),
        terms.Power: lambda f, t: (
            _power(f._written(t.base), f._written(t.exponent))
            if t.shape == SCALAR
            else f._unnamed(t)
        ),
        terms.Transpose: lambda f, t: (
            f._written(t.argument) if t.shape == SCALAR else sympy.Transpose(f._written(t.argument))
        ),
    },
)


def is_arithmetic(term: Term) -> bool:
    """Whether a formula can do the outermost operation where vectors are one-dimensional."""
    if isinstance(term, terms.Mul):
        runs = term.chains()
        has_outer_product = any(factor.shape[1] == ONE for run in runs for factor in run[:-1])
        # What follows an inverse is a term of its own, and is looked at then.
        direct = (run[:1] if inverted_matrix(run[0]) is not None else run for run in runs)
        has_diagonal = any(diagonal(factor) is not None for run in direct for factor in run)
        return not (has_outer_product or has_diagonal or inverted_matrix(runs[-1][-1]) is not None)
    if isinstance(term, terms.Power):
        is_plain = term.shape == SCALAR and not isinstance(term.base, terms.Norm)
        return is_plain and constant_value(term.exponent) is not None
    return isinstance(term, terms.Add | terms.Neg | terms.Div | terms.Transpose)
