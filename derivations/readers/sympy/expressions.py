"""From SymPy's expressions to terms."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices import expressions as matrices
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations import terms
from derivations.printing.as_sympy import HELD, SYMPY_FUNCTIONS
from derivations.printing.spelling import spelled
from derivations.readers.sympy.assumptions import (
    SIGNS,
    SympyName,
    is_narrower,
    require_real,
    sign_of_symbol,
)
from derivations.readers.sympy.laws import is_of_stats, law_of
from derivations.terms import (
    ONE,
    DerivationsError,
    Index,
    Quality,
    Shape,
    Size,
    Statement,
    Term,
    as_term,
    relate,
)
from derivations.terms.binding import call_label

_FUNCTIONS: dict[Any, Any] = {function: name for name, function in SYMPY_FUNCTIONS.items()}
_QUALITIES: dict[str, Quality] = {
    "symmetric": "symmetric",
    "invertible": "invertible",
    "positive_definite": "positive definite",
}
_ONE_ARGUMENT = {
    matrices.Transpose: terms.Transpose,
    matrices.Adjoint: terms.Transpose,
    matrices.Trace: terms.Trace,
    matrices.Determinant: terms.Determinant,
    matrices.DiagMatrix: terms.Diag,
}
_MOMENTS: dict[str, tuple[int, Callable[..., Term]]] = {
    "Expectation": (1, terms.expectation),
    "Variance": (1, terms.variance),
    "Covariance": (2, terms.covariance),
}


def from_sympy(expression: Any) -> Term:
    return Translator().term(expression)


class Translator:
    """It remembers the sizes and ranges that it has seen, since SymPy's symbols carry none."""

    def __init__(self) -> None:
        self.hypotheses: list[Statement] = []
        """What the symbols' own assumptions say, as in `Symbol("s", positive=True)`."""
        self.narrower: dict[Term, Any] = {}
        """The symbols, such as integers, that have fewer values than their terms."""
        self._originals: dict[Term, Any] = {}
        self._sizes: set[str] = set()
        self._ranges: dict[Any, tuple[Any, Any]] = {}
        self._axes: dict[tuple[str, int], tuple[Any, Any]] = {}
        self._bound: dict[Any, tuple[Index, int]] = {}
        self._variables: dict[Any, Term] = {}
        """Those of the integrals and series around the part that is being translated."""
        self._drawn: list[Term] = []
        """The random symbols with laws of their own, which SymPy takes to be independent."""
        self._loose: set[Any] = set()
        """The symbols in subscripts that no sum binds."""

    def learn(self, expression: Any) -> None:
        """Note which symbols are sizes, and how far each subscript runs."""
        self._prescan(expression, {})

    def term(self, expression: Any) -> Term:
        self.learn(expression)
        return self._term(expression)

    def recall(self, term: terms.Symbol | terms.Dimension) -> None:
        """Take up the assumptions of a symbol that became a term elsewhere, as in `term + x`."""
        if isinstance(term.name, SympyName) and term.random:
            self.term(term.name.original)
        elif isinstance(term.name, SympyName):
            take = self._assumed if isinstance(term, terms.Symbol) else self._admit
            take(term, term.name.original)

    def statement(self, expression: Any) -> Statement:
        self.learn(expression)
        if isinstance(expression, sympy.core.relational.Relational):
            sign: Any = "=" if expression.rel_op == "==" else expression.rel_op
            if sign != "=":
                _refuse_reversible_limits(expression)
            return relate(self._term(expression.lhs), sign, self._term(expression.rhs))
        if isinstance(expression, sympy.AppliedPredicate):
            name, argument = str(expression.function.name), self._term(expression.arguments[0])
            if name in _QUALITIES:
                return terms.Property(argument, _QUALITIES[name])
            if name in SIGNS:
                return relate(argument, SIGNS[name], 0)
        self._term(expression)
        raise DerivationsError(f"{expression} is an expression; state a relation, such as Eq(a, b)")

    def _prescan(self, part: Any, ranges: dict[Any, tuple[Any, Any]]) -> None:
        if isinstance(part, sympy.MatrixBase):
            for entry in part:
                self._prescan(entry, ranges)
            return
        extents = list(getattr(part, "shape", None) or ()) if _has_shape(part) else []
        if isinstance(part, sympy.Sum | sympy.Product):
            limits = {limit[0]: tuple(limit[1:]) for limit in part.limits if limit[2] != sympy.oo}
            self._ranges.update(limits)
            ranges = ranges | limits
            extents = [end for ends in limits.values() for end in ends]
        elif isinstance(part, sympy.Idx) and part.upper is not None:
            self._ranges.setdefault(part, (part.lower, part.upper))
            extents = [part.lower, part.upper]
        elif isinstance(part, sympy.Indexed):
            for axis, subscript in enumerate(part.indices):
                self._widen((part.base.name, axis), subscript, ranges)
        if isinstance(part, sympy.Indexed | MatrixElement | matrices.MatrixSlice):
            self._loose.update({s for at in part.args[1:] for s in at.free_symbols} - ranges.keys())
        self._sizes.update(s.name for end in extents for s in sympy.sympify(end).free_symbols)
        for argument in getattr(part, "args", ()):
            self._prescan(argument, ranges)

    def _widen(self, axis: tuple[str, int], subscript: Any, ranges: dict[Any, Any]) -> None:
        if isinstance(subscript, sympy.Idx) and subscript.upper is not None:
            ranges = {subscript: (subscript.lower, subscript.upper)} | ranges
        if not any(subscript.has(index) for index in ranges):
            return
        low, high = (subscript.xreplace({i: ends[k] for i, ends in ranges.items()}) for k in (0, 1))
        old_low, old_high = self._axes.get(axis, (low, high))
        is_lower, is_higher = (old_low - low).is_positive, (high - old_high).is_positive
        self._axes[axis] = low if is_lower else old_low, high if is_higher else old_high

    def _size(self, expression: Any) -> Size:
        expression = sympy.sympify(expression)
        is_free = not any(expression.has(index) for index in self._bound)
        size = terms.size_of(self._term(expression)) if is_free else None
        if size is None:
            raise DerivationsError(f"{expression} is no size: write a whole number, n or n + 1")
        return size

    def _shape(self, matrix: Any) -> Shape:
        return self._size(matrix.shape[0]), self._size(matrix.shape[1])

    def _term(self, part: Any) -> Term:
        if isinstance(part, sympy.logic.boolalg.BooleanAtom):
            raise DerivationsError(
                f"SymPy has already collapsed this relation to {part}, so what was claimed is "
                "lost: write it with derivations.Eq, or with evaluate=False"
            )
        if isinstance(part, sympy.Dummy | sympy.MatrixSymbol) and part in HELD:
            return self._held(HELD[part])
        if isinstance(part, sympy.MatrixBase):
            return terms.Block(tuple(tuple(map(self._term, row)) for row in part.tolist()))
        for kind, build in _ONE_ARGUMENT.items():
            if isinstance(part, kind):
                return build(self._term(part.args[0]))
        match part:
            case sympy.Rational():
                return as_term(Fraction(part.p, part.q))
            case sympy.Float():
                if part != sympy.Float(f"{float(part):.15g}", precision=part._prec):
                    raise DerivationsError(f"{part} is a rounded float: write it as a Rational")
                return as_term(float(part))
            case sympy.NumberSymbol() if part in (sympy.E, sympy.pi):
                return terms.Constant("e" if part is sympy.E else "pi")
            case sympy.Symbol() | sympy.Idx():
                return self._symbol(part)
            case sympy.Indexed():
                return self._indexed(part)
            case sympy.Add():
                parts = part.args if part.is_Matrix else part.as_ordered_terms()
                signed = sorted(map(self._term, parts), key=lambda t: isinstance(t, terms.Neg))
                return terms.Add(tuple(signed))
            case sympy.Mul():
                return self._product(part)
            case sympy.Pow() if part.exp is sympy.S.Half:
                return terms.Apply("sqrt", self._term(part.base))
            case sympy.Pow() if part.exp.is_Rational and part.exp < 0:
                return 1 / self._term(part.base**-part.exp)
            case sympy.Pow() | sympy.MatPow():
                return terms.Power(self._term(part.base), self._term(part.exp))
            case sympy.Sum() | sympy.Product() | sympy.Integral():
                return self._binder(part, list(part.limits))
            case sympy.Derivative():
                if not all(count.is_Integer for _, count in part.variable_count):
                    raise DerivationsError(f"the order of {part} must be a number")
                result = self._term(part.expr)
                for variable in part.variables:
                    result = _derivative(result, self._term(variable))
                return result
            case sympy.Subs():
                values = zip(
                    map(self._term, part.variables), map(self._term, part.point), strict=True
                )
                return terms.substitute(self._term(part.expr), dict(values))
            case sympy.Function() if part.func in _FUNCTIONS and len(part.args) == 1:
                return terms.Apply(_FUNCTIONS[part.func], self._term(part.args[0]))
            case AppliedUndef():
                if part.func._kwargs.keys() - {"real"} or part.is_real is False:
                    raise DerivationsError(
                        f"{part.func} must be any real function: state the rest as hypotheses"
                    )
                label = call_label(spelled(part.name), len(part.args))
                return terms.opaque(label, *map(self._term, part.args))
        if is_of_stats(part, "RandomSymbol"):
            return self._random(part)
        if moment := next((name for name in _MOMENTS if is_of_stats(part, name)), None):
            count, moment_of = _MOMENTS[moment]
            if part.args[count:]:
                raise DerivationsError(f"{part} has a condition: use `given=` of our own moments")
            return moment_of(*map(self._term, part.args))
        return self._matrix(part)

    def _random(self, variable: Any) -> Term:
        x = terms.Symbol(SympyName.of(variable), random=True)
        is_new = x not in self._originals
        # Without it, `X` and `X.symbol` would be two symbols that print alike.
        self._unique(terms.Symbol(x.name), variable)
        if variable.symbol.assumptions0.keys() - sympy.Symbol("x", real=True).assumptions0.keys():
            raise DerivationsError(
                f"state what {variable} satisfies as a hypothesis, not on its symbol"
            )
        require_real(variable.symbol)
        if is_new and (law := law_of(variable, x, self._term)):
            self._drawn.append(x)
            self.hypotheses += law
            if len(self._drawn) > 2:
                self.hypotheses.remove(terms.independent(*self._drawn[:-1]))
            if len(self._drawn) > 1:
                self.hypotheses.append(terms.independent(*self._drawn))
        return self._unique(x, variable)

    def _held(self, term: Term) -> Term:
        """A term inside a SymPy expression. The sums around it bind its indices by name."""
        bound = {spelled(symbol.name): symbol for symbol in self._bound}
        values: dict[Term, Term] = {
            part: self._bound[symbol][0] if isinstance(part, Index) else self._symbol(symbol)
            for part in term.free
            if isinstance(part, Term)
            if part.shape == terms.SCALAR and (symbol := bound.get(part.name)) is not None
        }
        return terms.substitute(term, values) if values else term

    def _matrix(self, part: Any) -> Term:
        match part:
            case sympy.MatrixSymbol():
                return self._unique(terms.Symbol(spelled(part.name), self._shape(part)), part)
            case sympy.Identity():
                return terms.Identity(self._size(part.rows))
            case sympy.ZeroMatrix() | sympy.OneMatrix():
                return terms.Filled(0 if part.is_ZeroMatrix else 1, self._shape(part))
            case sympy.BlockMatrix():
                return self._term(part.blocks)
            case sympy.HadamardProduct():
                first, *rest = map(self._term, part.args)
                for factor in rest:
                    first = terms.Hadamard(first, factor)
                return first
            case ElementwiseApplyFunction() if (body := part.function.expr).func in _FUNCTIONS:
                if body.args == part.function.variables:
                    return terms.Apply(_FUNCTIONS[body.func], self._term(part.expr))
            case MatrixElement():
                matrix = self._term(part.parent)
                for place, extent in zip((part.i, part.j), part.parent.shape, strict=True):
                    if place.is_Symbol and place.name not in self._sizes:
                        self._ranges.setdefault(place, (sympy.S.Zero, extent - 1))
                row, column = (
                    None if size == ONE else self._place(place + 1)
                    for place, size in zip((part.i, part.j), matrix.shape, strict=True)
                )
                return (
                    matrix if row is None and column is None else terms.Entry(matrix, row, column)
                )
            case matrices.MatrixSlice():
                row, column = (
                    self._sliced(span, extent)
                    for span, extent in zip(
                        (part.rowslice, part.colslice), part.parent.shape, strict=True
                    )
                )
                return terms.Entry(self._term(part.parent), row, column)
            case sympy.FunctionMatrix() if part.cols == 1:
                symbol, zero = part.lamda.variables[0], sympy.S.Zero
                total = sympy.Sum(part.lamda(symbol, 0), (symbol, zero, part.rows - 1))
                return terms.Stack(*terms.children(self.term(total)))  # type: ignore[arg-type]
            case sympy.IndexedBase():
                return self._base(part, len(part.shape or ()) or 1 + ((part.name, 1) in self._axes))
        raise DerivationsError(f"terms cannot express SymPy's {type(part).__name__}: {part}")

    def _sliced(self, span: Any, extent: Any) -> Term | None:
        start, stop, step = span
        if (start, stop, step) == (0, extent, 1):
            return None
        if stop - start != 1:
            raise DerivationsError("a slice of a matrix must be one whole row or column")
        return self._place(start + 1)

    def _product(self, part: Any) -> Term:
        if part.args[0].is_Number and part.args[0] < 0:
            rest = part.args[1:] if part.args[0] == -1 else (-part.args[0], *part.args[1:])
            return terms.Neg(self._quotient(rest))
        return self._quotient(part.args)

    def _quotient(self, factors: tuple[Any, ...]) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        for factor in factors:
            if factor.is_Rational:
                above += [as_term(int(factor.p))] if factor.p != 1 else []
                below += [as_term(int(factor.q))] if factor.q != 1 else []
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self._term(factor.base**-factor.exp))
            else:
                above.append(self._term(factor))
        top, bottom = (
            terms.Mul(tuple(side)) if side[1:] else side[0] if side else as_term(1)
            for side in (above, below)
        )
        return top / bottom if below else top

    def _index(self, symbol: Any, low: Any, high: Any) -> tuple[Index, int]:
        """An index from 0 is counted from 1, as entries are. The shift comes with it."""
        if (high - low + 1).is_negative:
            raise DerivationsError(f"the limits of {symbol} are reversed: from {low} to {high}")
        shift = int(low == 0)
        index = Index(spelled(symbol.name), self._size(high + shift), self._size(low + shift))
        others = [other for key, (other, _) in self._bound.items() if key != symbol]
        return terms.fresh_index(index, *others), shift

    def _binder(self, part: Any, limits: list[Any]) -> Term:
        if not limits:
            return self._term(part.function)
        if len(limits[-1]) != 3:
            raise DerivationsError(f"{part} needs both limits, as in Integral(f, (x, 0, 1))")
        symbol, low, high = limits[-1]
        if isinstance(part, sympy.Integral) or (isinstance(part, sympy.Sum) and high == sympy.oo):
            return self._total(part, limits)
        outer, (index, shift) = self._bound, self._index(symbol, low, high)
        self._bound = outer | {symbol: (index, shift)}
        try:
            body = self._binder(part, limits[:-1])
        finally:
            self._bound = outer
        return (terms.Sum if isinstance(part, sympy.Sum) else terms.Product)(index, body)

    def _total(self, part: Any, limits: list[Any]) -> Term:
        """An integral or a series, whose variable is bound whatever it assumes of itself."""
        symbol, low, high = limits[-1]
        if symbol in self._bound or not symbol.is_Symbol:
            raise DerivationsError(f"in {part}, give {symbol} a letter of its own")
        if any(entry.has(symbol) for entry in part.function.atoms(sympy.Indexed, MatrixElement)):
            raise DerivationsError(
                f"{symbol} picks an entry, so sum it up to a size, not to {high}"
            )
        ends = [
            None if end == far else self._term(end)
            for end, far in ((low, -sympy.oo), (high, sympy.oo))
        ]
        domain = (terms.interval if isinstance(part, sympy.Integral) else terms.integers)(*ends)
        # A second symbol of that name may be free in the body.
        others = [s for s in part.function.atoms(sympy.Symbol) - {symbol} if s.name == symbol.name]
        if others:
            raise DerivationsError(f"two different SymPy symbols are named {symbol}: rename one")
        outer, variable = self._variables, terms.Symbol(spelled(symbol.name))
        self._variables = outer | {symbol: variable}
        try:
            return terms.integral(variable, self._binder(part, limits[:-1]), domain)
        finally:
            self._variables = outer

    def _running(self, symbol: Any) -> tuple[Index, int] | None:
        if symbol in self._bound:
            return self._bound[symbol]
        return self._index(symbol, *self._ranges[symbol]) if symbol in self._ranges else None

    def _symbol(self, symbol: Any) -> Term:
        if symbol in self._variables and symbol not in self._bound:
            return self._variables[symbol]
        # Outside its sum, a letter keeps that range only if it also picks an entry there.
        is_index = symbol in self._bound or symbol in self._loose or isinstance(symbol, sympy.Idx)
        if is_index and (running := self._running(symbol)):
            return running[0] - running[1] if running[1] else running[0]
        symbol = symbol.label if isinstance(symbol, sympy.Idx) else symbol
        if symbol.name in self._sizes or (symbol.is_integer and symbol.is_positive):
            if sign_of_symbol(symbol) not in (">", "!=", None) or symbol.is_integer is False:
                raise DerivationsError(
                    f"{symbol} is a size, so it is 1 or more: give it integer=True, positive=True"
                )
            return self._admit(terms.Dimension(SympyName.of(symbol)), symbol)
        # Two dummies of one name are two symbols.
        suffix = f"_{{{symbol.dummy_index}}}" if symbol.is_Dummy else ""
        return self._assumed(terms.Symbol(SympyName.of(symbol, suffix)), symbol)

    def _unique(self, term: Term, original: Any) -> Term:
        first = self._originals.setdefault(term, original)
        if first != original or first.assumptions0 != original.assumptions0:
            raise DerivationsError(
                f"two different SymPy symbols are named {original}: use one, or rename the other"
            )
        return term

    def _admit(self, term: Term, original: Any) -> Term:
        require_real(original)
        self._unique(term, original)
        if is_narrower(original, is_size=isinstance(term, terms.Dimension)):
            self.narrower[term] = original
        return term

    def _assumed(self, term: Term, original: Any) -> Term:
        self._admit(term, original)
        sign = sign_of_symbol(original)
        if sign and (fact := relate(term, sign, 0)) not in self.hypotheses:
            self.hypotheses.append(fact)
        return term

    def _place(self, subscript: Any) -> Term:
        for symbol in (*self._bound, *self._ranges):
            if subscript.has(symbol) and (running := self._running(symbol)):
                rest = subscript - symbol - running[1]
                return running[0] if rest == 0 else running[0] + self._term(rest)
        return self._term(subscript)

    def _origin(self, base: Any, axis: int) -> int:
        """1 for an axis whose subscripts start at 0."""
        return int(self._axes.get((base.name, axis), (1, 1))[0] == 0)

    def _base(self, base: Any, rank: int) -> Term:
        if rank > 2 or not (base.shape or all((base.name, k) in self._axes for k in range(rank))):
            raise DerivationsError(
                f"give {base} a shape of one or two axes, as in IndexedBase('{base}', shape=(n,))"
            )
        extents = base.shape or [
            self._axes[base.name, k][1] + self._origin(base, k) for k in range(rank)
        ]
        rows, columns = [*map(self._size, extents), ONE][:2]
        return self._assumed(terms.Symbol(SympyName.of(base), (rows, columns)), base)

    def _indexed(self, part: Any) -> Term:
        symbol, places = self._base(part.base, part.rank), []
        for axis, subscript in enumerate(part.indices):
            origin = self._origin(part.base, axis)
            if subscript.is_Atom and subscript.free_symbols and subscript.name not in self._sizes:
                extent = (
                    part.base.shape[axis]
                    if part.base.shape
                    else self._axes[part.base.name, axis][1] + origin
                )
                self._ranges.setdefault(subscript, (1 - origin, extent - origin))
            places.append(self._place(subscript + origin))
        return terms.Entry(symbol, places[0], places[1] if places[1:] else None)


def _derivative(body: Term, variable: Term) -> Term:
    """SymPy's chain rule differentiates by g(x), as if that were a symbol."""
    if not isinstance(variable, terms.Call):
        return terms.Derivative(body, variable)
    u = terms.fresh_symbol(terms.Symbol("u"), body, variable)

    def with_symbol(term: Term) -> Term:
        return u if term == variable else terms.map_children(term, with_symbol)

    if any(isinstance(part, terms.Derivative | terms.At) for part in terms.subterms(body)):
        raise DerivationsError("a repeated derivative by a function's value needs sympy.Subs")
    return terms.At(terms.Derivative(with_symbol(body), u), ((u, variable),))


def _refuse_reversible_limits(inequality: Any) -> None:
    """SymPy negates a sum whose limits are reversed, which would turn an inequality round."""
    for binder in inequality.atoms(sympy.Sum, sympy.Product):
        for index, low, high in (limit for limit in binder.limits if limit[2] != sympy.oo):
            count = high - low + 1
            least = {s: 1 + sympy.Dummy(nonnegative=True) for s in count.free_symbols}
            if not count.xreplace(least).expand().is_nonnegative:
                raise DerivationsError(
                    f"the limits of {index}, from {low} to {high}, may be reversed: count from 1"
                )


def _has_shape(part: Any) -> bool:
    return isinstance(part, sympy.MatrixExpr | sympy.IndexedBase)
