"""From terms to SymPy's expressions."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.tensor.array.expressions.arrayexpr_derivatives import array_derive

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
        symbol = _HeldScalar(term.latex(), real=True)
    else:
        symbol = _HeldMatrix(f"{term.latex()}#{len(HELD)}", *map(_size, term.shape))
    HELD[symbol] = term
    return symbol


def _hidden(symbol: Any) -> set[Any]:
    """The symbols that a held term depends on, in each guise that they may have in SymPy."""
    found = set()
    for part in HELD[symbol].free if symbol in HELD else ():
        if isinstance(part, Symbol | Index):
            name = _name(part.name)
            found.add(held(part))
            found |= getattr(part.name, "original", sympy.S.One).free_symbols
            found |= {sympy.Symbol(name, **dict.fromkeys(facts, True)) for facts in _GUISES}
            if part.shape != SCALAR:
                found.add(sympy.MatrixSymbol(name, *map(_size, part.shape)))
    return found - {symbol}


_GUISES = (), ("real",), ("positive",), ("integer",), ("integer", "positive")


class _Hiding:
    """SymPy would take a bare symbol for a constant, and differentiate it to 0."""

    @property
    def free_symbols(self) -> set[Any]:
        return {self, *_hidden(self)}

    def _depends_on(self, other: Any) -> bool:
        # An entry depends on its subscript too, which is not what varies.
        whole = getattr(other, "parent", getattr(getattr(other, "base", other), "label", other))
        return whole in _hidden(self)

    def _refuse_if_hidden(self, other: Any) -> None:
        if self._depends_on(other):
            raise DerivationsError(
                f"SymPy cannot see {other} inside {HELD[self].latex()}: use d.differentiate() "
                "or at(), or write the name out with to_sympy()"
            )

    def _eval_subs(self, old: Any, new: Any) -> None:
        self._refuse_if_hidden(old)

    def _eval_derivative_matrix_lines(self, variable: Any) -> Any:
        self._refuse_if_hidden(variable)
        return super()._eval_derivative_matrix_lines(variable)  # type: ignore[misc]


class _HeldScalar(_Hiding, sympy.Dummy):  # type: ignore[misc]
    def _eval_derivative(self, variable: Any) -> Any:
        """None leaves the derivative standing, for the kernel to work out."""
        return None if self._depends_on(variable) else super()._eval_derivative(variable)

    _eval_derivative_n_times = sympy.Basic._eval_derivative_n_times


class _HeldMatrix(_Hiding, sympy.MatrixSymbol):  # type: ignore[misc]
    def _eval_derivative(self, variable: Any) -> Any:
        self._refuse_if_hidden(variable)
        return super()._eval_derivative(variable)


def _by_a_matrix(symbol: Any, variable: Any) -> Any:
    symbol._refuse_if_hidden(variable)
    return array_derive.dispatch(type(symbol).__bases__[-1])(symbol, variable)


array_derive.register(_HeldScalar | _HeldMatrix, _by_a_matrix)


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
    names = {name: sympy.Symbol(_name(name), integer=True, positive=True) for name in size.names}
    return sympy.sympify(size.value(names))


class _SympyWriter:
    def __init__(self, whole: set[Symbol]) -> None:
        self._whole = whole
        self._bound: dict[Index, Any] = {}

    def write(self, term: Term) -> Any:
        return _NODES[type(term)](self, term)

    def _symbol(self, term: Symbol) -> Any:
        if term.shape == SCALAR:
            return sympy.Symbol(_name(term.name), real=True)
        return sympy.MatrixSymbol(_name(term.name), *map(_size, term.shape))

    def _filled(self, term: terms.Filled) -> Any:
        filled = (sympy.ZeroMatrix, sympy.OneMatrix)[term.entry](*map(_size, term.shape))
        return sympy.Integer(term.entry) if term.shape == SCALAR else filled

    def _product(self, term: terms.Mul) -> Any:
        *scalars, last = map(self._run, term.chains())
        return sympy.Mul(*scalars) * last

    def _at(self, term: terms.At) -> Any:
        old, new = ([self.write(part) for part in side] for side in zip(*term.values, strict=True))
        return sympy.Subs(self.write(term.body), old, new)

    def _block(self, term: terms.Block) -> Any:
        if all(block.shape == SCALAR for row in term.rows for block in row):
            return sympy.ImmutableMatrix([list(map(self.write, row)) for row in term.rows])
        return sympy.BlockMatrix([list(map(self._matrix, row)) for row in term.rows])

    def _applied(self, term: terms.Apply) -> Any:
        function, argument = SYMPY_FUNCTIONS[term.function], self.write(term.argument)
        return function(argument) if term.shape == SCALAR else argument.applyfunc(function)

    def _refused(self, term: Term) -> Any:
        raise DerivationsError("unknown functions, integrals and means do not go to SymPy")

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


_Row = Callable[[_SympyWriter, Any], Any]


def _operation(
    on_scalars: Callable[..., Any], on_matrices: Callable[..., Any] | None = None
) -> _Row:
    """The row of a node that SymPy builds from its written children."""

    def row(writer: _SympyWriter, term: Term) -> Any:
        is_scalar = children(term)[0].shape == SCALAR
        build = on_scalars if is_scalar else on_matrices or on_scalars
        return build(*map(writer.write, children(term)))

    return row


def _same(scalar: Any) -> Any:
    return scalar


_NODES: Table[type[Term], _Row] = Table(
    "writing SymPy",
    {
        terms.Number: lambda w, t: sympy.Rational(t.value),
        terms.Constant: lambda w, t: sympy.E if t.name == "e" else sympy.pi,
        terms.Dimension: lambda w, t: _size(Size.named(t.name)),
        Index: lambda w, t: w._bound.get(t, sympy.Symbol(_name(t.name), integer=True)),
        Symbol: _SympyWriter._symbol,
        terms.Named: lambda w, t: w.write(t.value),
        terms.Identity: lambda w, t: (
            sympy.Identity(_size(t.size)) if t.size != ONE else sympy.S.One
        ),
        terms.Filled: _SympyWriter._filled,
        terms.Entry: _SympyWriter._entry,
        (terms.Sum, terms.Product, terms.Stack): _SympyWriter._binder,
        terms.Mul: _SympyWriter._product,
        terms.At: _SympyWriter._at,
        terms.Block: _SympyWriter._block,
        terms.Apply: _SympyWriter._applied,
        terms.Add: _operation(lambda first, *rest: sum(rest, first)),
        terms.Neg: _operation(operator.neg),
        terms.Div: _operation(operator.truediv),
        terms.Power: _operation(operator.pow, sympy.MatPow),
        terms.Hadamard: _operation(operator.mul, sympy.HadamardProduct),
        terms.Norm: _operation(abs, lambda x: sympy.sqrt(sympy.Trace(x.T * x))),
        terms.Derivative: _operation(sympy.Derivative),
        terms.Diag: _operation(
            _same, lambda x: sympy.DiagMatrix(x) if x.cols == 1 else sympy.DiagonalOf(x)
        ),
        terms.Transpose: _operation(_same, sympy.transpose),
        terms.Trace: _operation(_same, sympy.Trace),
        terms.Determinant: _operation(_same, sympy.Determinant),
        (terms.Variable, terms.Call, terms.Integral, terms.Operator): _SympyWriter._refused,
        terms.Expectation: _SympyWriter._refused,
    },
)
