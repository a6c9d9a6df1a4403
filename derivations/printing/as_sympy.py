"""From terms to SymPy's expressions."""

from __future__ import annotations

from functools import cache
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations import terms
from derivations.terms import ONE, SCALAR, DerivationsError, Index, Size, Symbol, Term, children
from derivations.terms.table import Table
from derivations.terms.tree import Function

SYMPY_FUNCTIONS: Table[Function, Any] = Table(
    "writing SymPy",
    {
        "exp": sympy.exp,
        "log": sympy.log,
        "sqrt": sympy.sqrt,
        "abs": sympy.Abs,
        "arctan": sympy.atan,
        "gamma": sympy.gamma,
        "digamma": sympy.digamma,
        "sin": sympy.sin,
        "cos": sympy.cos,
        "erf": sympy.erf,
        "step": lambda x: sympy.Heaviside(x, 0),
    },
)


def to_sympy(term: Term) -> Any:
    """Names are written out. What occurs only through its entries is an `IndexedBase`."""
    term = terms.expand_names(term)
    inner = (
        child
        for part in terms.subterms(term)
        for child in children(part)
        if not (isinstance(part, terms.Entry) and part.shape == SCALAR)
    )
    return _SympyWriter({part for part in (term, *inner) if isinstance(part, Symbol)}).write(term)


HELD: dict[Any, Term] = {}
"""The term that each symbol from `held` stands for."""


def held(term: Term) -> Any:
    """A symbol that stands for the term inside SymPy, so that its names survive."""
    return _held(term, frozenset(getattr(part.name, "original", None) for part in term.free))


@cache
def _held(term: Term, originals: frozenset[Any]) -> Any:
    """Equal terms from SymPy symbols with other assumptions are held apart."""
    if term.shape == SCALAR:
        symbol = sympy.Dummy(term.latex(), real=True)
    else:
        symbol = sympy.MatrixSymbol(f"{term.latex()}#{len(HELD)}", *map(_size, term.shape))
    HELD[symbol] = term
    return symbol


def awaits_sum(expression: Any) -> bool:
    """Whether it has a subscript that only a SymPy sum around it can give a meaning."""
    if not isinstance(expression, sympy.Basic | sympy.MatrixBase):
        return False
    places = [place for entry in expression.atoms(sympy.Indexed) for place in entry.indices]
    places += [place for entry in expression.atoms(MatrixElement) for place in entry.args[1:]]
    loose = {s for p in (*places, *expression.atoms(sympy.Idx)) for s in p.free_symbols}
    sizes = {s for i in expression.atoms(sympy.Idx) for end in i.args[1:] for s in end.free_symbols}
    return bool((loose - sizes) & expression.free_symbols)


def _name(name: str) -> str:
    return name.removeprefix("\\") if "{" not in name.partition("_")[0] else name


def _size(size: Size) -> Any:
    names = {name: sympy.Symbol(_name(name), integer=True, positive=True) for name, _ in size.parts}
    return sympy.sympify(size.value(names))


class _SympyWriter:
    def __init__(self, whole: set[Symbol]) -> None:
        self._whole = whole
        self._bound: dict[Index, Any] = {}

    def write(self, term: Term) -> Any:
        match term:
            case terms.Number(value):
                return sympy.Rational(value)
            case terms.Constant(name):
                return sympy.E if name == "e" else sympy.pi
            case terms.Dimension(name):
                return _size(Size.named(name))
            case Index(name):
                return self._bound.get(term, sympy.Symbol(_name(name), integer=True))
            case Symbol(name, shape):
                if shape == SCALAR:
                    return sympy.Symbol(_name(name), real=True)
                return sympy.MatrixSymbol(_name(name), *map(_size, shape))
            case terms.Identity(size):
                return sympy.Identity(_size(size)) if size != ONE else sympy.S.One
            case terms.Filled(entry, shape):
                filled = (sympy.ZeroMatrix, sympy.OneMatrix)[entry](*map(_size, shape))
                return sympy.Integer(entry) if shape == SCALAR else filled
            case terms.Variable() | terms.Call() | terms.Scoped() | terms.Expectation():
                raise DerivationsError("unknown functions, integrals and means do not go to SymPy")
            case terms.Entry():
                return self._entry(term)
            case terms.Binder():
                return self._binder(term)
            case terms.Mul():
                *scalars, last = map(self._run, term.chains())
                return sympy.Mul(*scalars) * last
            case terms.At(body, values):
                old, new = (
                    [self.write(part) for part in side] for side in zip(*values, strict=True)
                )
                return sympy.Subs(self.write(body), old, new)
            case terms.Block(rows):
                if all(block.shape == SCALAR for row in rows for block in row):
                    return sympy.ImmutableMatrix([list(map(self.write, row)) for row in rows])
                return sympy.BlockMatrix([list(map(self._matrix, row)) for row in rows])
        return self._operation(term, *map(self.write, children(term)))

    def _operation(self, term: Term, first: Any, *rest: Any) -> Any:
        is_scalar = children(term)[0].shape == SCALAR
        match term:
            case terms.Add():
                return sum(rest, first)
            case terms.Neg():
                return -first
            case terms.Div():
                return first / rest[0]
            case terms.Power():
                return first ** rest[0] if is_scalar else sympy.MatPow(first, rest[0])
            case terms.Apply(function):
                return (
                    SYMPY_FUNCTIONS[function](first)
                    if is_scalar
                    else first.applyfunc(SYMPY_FUNCTIONS[function])
                )
            case terms.Hadamard():
                return first * rest[0] if is_scalar else sympy.HadamardProduct(first, rest[0])
            case terms.Norm():
                return abs(first) if is_scalar else sympy.sqrt(sympy.Trace(first.T * first))
            case terms.Derivative():
                return sympy.Derivative(first, rest[0])
            case terms.Diag(argument) if not is_scalar:
                is_column = argument.shape[1] == ONE
                return sympy.DiagMatrix(first) if is_column else sympy.DiagonalOf(first)
        operation = {
            terms.Transpose: sympy.transpose,
            terms.Trace: sympy.Trace,
            terms.Determinant: sympy.Determinant,
            terms.Diag: sympy.DiagMatrix,
        }[type(term)]
        return first if is_scalar else operation(first)

    def _matrix(self, term: Term) -> Any:
        written = self.write(term)
        return sympy.ImmutableMatrix([[written]]) if term.shape == SCALAR else written

    def _run(self, run: list[Term]) -> Any:
        """SymPy holds a 1×1 matrix apart from a number, which its trace is."""
        if len(run) == 1:
            return self.write(run[0])
        product = sympy.MatMul(*map(self.write, run))
        return sympy.Trace(product) if (run[0].shape[0], run[-1].shape[1]) == SCALAR else product

    def _entry(self, term: terms.Entry) -> Any:
        places = [None if place is None else self.write(place) for place in (term.row, term.column)]
        matrix = term.matrix
        if isinstance(matrix, Symbol) and matrix not in self._whole:
            shape = [
                _size(k) for k, place in zip(matrix.shape, places, strict=True) if place is not None
            ]
            base = sympy.IndexedBase(_name(matrix.name), shape=tuple(shape), real=True)
            return base[tuple(place for place in places if place is not None)]
        if term.shape == SCALAR:
            return self._matrix(matrix)[
                tuple(0 if place is None else place - 1 for place in places)
            ]
        spans = [slice(None) if place is None else slice(place - 1, place) for place in places]
        return sympy.MatrixSlice(self.write(matrix), *spans)

    def _binder(self, term: terms.Binder) -> Any:
        if term.body.shape != SCALAR:
            raise DerivationsError("SymPy has no sound form for a sum or a stack of matrices")
        # A dummy of its own, since SymPy captures an index that two sums share.
        outer, index = self._bound, sympy.Dummy(_name(term.index.name), integer=True)
        self._bound = outer | {term.index: index}
        body, self._bound = self.write(term.body), outer
        first, last = _size(term.index.first), _size(term.index.last)
        if isinstance(term, terms.Stack):
            entry = sympy.Lambda((index, sympy.Dummy()), body.subs(index, index + first))
            return sympy.FunctionMatrix(last - first + 1, 1, entry)
        return {terms.Sum: sympy.Sum, terms.Product: sympy.Product}[type(term)](
            body, (index, first, last)
        )
