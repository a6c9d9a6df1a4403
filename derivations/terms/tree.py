"""An immutable, shape-checked tree of what the author wrote. Nothing is ever simplified here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, dataclass_transform

from derivations.terms.errors import DerivationsError, ShapeError, TooLarge
from derivations.terms.shown import Shown, sympy_printer
from derivations.terms.sizes import NONE, ONE, SCALAR, Shape, Size, describe

if TYPE_CHECKING:
    from collections.abc import Callable

MAX_DEPTH = 100
MAX_NODES = 100_000
MAX_CONSTANT_BITS = 20_000
_SERIAL = count()

Function = Literal[
    "exp", "log", "sqrt", "abs", "gamma", "digamma", "sin", "cos", "erf", "step", "arctan"
]
"""Γ and ψ are taken only of positive numbers. The step is 1 above zero, and otherwise 0."""


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: Any) -> Any:
    return dataclass(frozen=True, eq=False, repr=False)(cls)


class Term(Shown):
    """A scalar, vector or matrix expression. `==` compares trees; it states no equation."""

    shape: Shape
    free: frozenset[Free]
    """The symbols, indices, variables and unknown functions that the value depends on."""
    random: bool
    """Whether the value may depend on the outcome of the one probability space."""
    _fields: tuple[Any, ...]
    _children: tuple[Term, ...]
    _depth: int
    _nodes: int
    _hash: int
    _twin: int
    """The serial number of the oldest term found to be equal, so that trees are compared once."""

    # `operators.py` supplies these.
    __add__: ClassVar[Callable[[Term, object], Term]]
    __radd__: ClassVar[Callable[[Term, object], Term]]
    __sub__: ClassVar[Callable[[Term, object], Term]]
    __rsub__: ClassVar[Callable[[Term, object], Term]]
    __mul__: ClassVar[Callable[[Term, object], Term]]
    __rmul__: ClassVar[Callable[[Term, object], Term]]
    __matmul__: ClassVar[Callable[[Term, object], Term]]
    __rmatmul__: ClassVar[Callable[[Term, object], Term]]
    __truediv__: ClassVar[Callable[[Term, object], Term]]
    __rtruediv__: ClassVar[Callable[[Term, object], Term]]
    __pow__: ClassVar[Callable[[Term, object], Term]]
    __rpow__: ClassVar[Callable[[Term, object], Term]]
    __getitem__: ClassVar[Callable[[Term, object], Term]]
    __lt__: ClassVar[Callable[[Term, object], Any]]
    __le__: ClassVar[Callable[[Term, object], Any]]
    __gt__: ClassVar[Callable[[Term, object], Any]]
    __ge__: ClassVar[Callable[[Term, object], Any]]
    __neg__: ClassVar[Callable[[Term], Term]]
    __abs__: ClassVar[Callable[[Term], Term]]
    T: ClassVar[Term]
    # NumPy and SymPy then leave `their_object * term` to us.
    __array_ufunc__ = None
    _op_priority = 100
    # Without this, Python would iterate for ever through __getitem__.
    __iter__ = None

    def to_sympy(self) -> Any:
        return sympy_printer().to_sympy(self)

    def _sympy_(self) -> Any:
        return sympy_printer().held(self)

    def __post_init__(self) -> None:
        state = vars(self)
        fields = tuple(state.values())
        children = _terms_in(fields)
        depth = nodes = 1
        for child in children:
            nodes += child._nodes
            if child._depth >= depth:
                depth = child._depth + 1
        if depth > MAX_DEPTH or nodes > MAX_NODES:
            raise TooLarge(
                f"with its definitions written out, the expression is nested more than "
                f"{MAX_DEPTH} deep or has more than {MAX_NODES:,} parts"
            )
        state.update(_fields=fields, _children=children, _depth=depth, _nodes=nodes)
        state.update(_hash=hash((type(self).__name__, fields)), _twin=next(_SERIAL))
        state.update(shape=self._shape(), free=self._free(), random=self._random())

    def _shape(self) -> Shape:
        return SCALAR

    def _free(self) -> frozenset[Free]:
        return frozenset().union(*[child.free for child in self._children])

    def _random(self) -> bool:
        return any(child.random for child in self._children)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term) or self._hash != other._hash:
            return False
        if self._twin == other._twin:
            return True
        if type(other) is not type(self) or self._fields != other._fields:
            return False
        vars(self)["_twin"] = vars(other)["_twin"] = min(self._twin, other._twin)
        return True

    def __reduce__(self) -> tuple[type[Term], tuple[Any, ...]]:
        """Built anew, since the hash that a term keeps holds only in one process."""
        return type(self), self._fields


class Unknown(NamedTuple):
    """An unknown function. The name is LaTeX in which #1, #2, ... stand for its arguments."""

    name: str
    size: Shape = SCALAR
    random: bool = False


class Domain(NamedTuple):
    """What a bound variable runs over. It is never empty.

    An "interval" is open and oriented, and "integers" include their limits; a limit of None is
    infinite. The others are known only by their label: a "set" is counted, a "region" has some
    positive measure, and a "law" is a region of mass 1.
    """

    kind: Literal["interval", "integers", "set", "region", "law"]
    lower: Term | None = None
    upper: Term | None = None
    label: str = ""
    parts: tuple[Term, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return _terms_in(self)

    @property
    def has_limits(self) -> bool:
        return self.kind in ("interval", "integers")

    def map(self, change: Callable[[Term], Term]) -> Domain:
        lower, upper = (None if x is None else change(x) for x in (self.lower, self.upper))
        return Domain(self.kind, lower, upper, self.label, tuple(map(change, self.parts)))


def _terms_in(values: tuple[Any, ...]) -> tuple[Term, ...]:
    found: list[Term] = []
    for value in values:
        if isinstance(value, Term):
            found.append(value)
        elif type(value) is tuple or type(value) is Domain:
            found += _terms_in(value)
    return tuple(found)


def children(term: Term) -> tuple[Term, ...]:
    return term._children


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed children. It knows nothing of binding."""
    fields = _changed(term._fields, change)
    return term if fields == term._fields else type(term)(*fields)


def _changed(value: Any, change: Callable[[Term], Term]) -> Any:
    """It is no closure, since one that calls itself is a cycle for the collector to find."""
    if isinstance(value, Term):
        return change(value)
    if isinstance(value, Domain):
        return value.map(change)
    return tuple([_changed(each, change) for each in value]) if type(value) is tuple else value


def _same_shape(what: str, terms: Sequence[Term]) -> Shape:
    for term in terms:
        if term.shape != terms[0].shape:
            raise ShapeError(f"cannot {what} {describe(terms[0].shape)} and {describe(term.shape)}")
    return terms[0].shape


def _scalar(what: str, term: Term) -> Shape:
    if term.shape != SCALAR:
        raise ShapeError(f"{what} must be a scalar, not {describe(term.shape)}")
    return SCALAR


def require_square(what: str, term: Term) -> Shape:
    if term.shape[0] != term.shape[1]:
        raise ShapeError(f"{what} needs a square matrix, not {describe(term.shape)}")
    return term.shape


@node
class Number(Term):
    """A whole or decimal number that is not negative. Others are built with `Neg` and `Div`."""

    value: Fraction


@node
class Constant(Term):
    name: Literal["e", "pi"]


@node
class Dimension(Term):
    """A named size, used as a number."""

    name: str


@node
class Symbol(Term):
    """A real unknown with independent entries. The name is LaTeX."""

    name: str
    size: Shape = SCALAR
    random: bool = False

    def _shape(self) -> Shape:
        return self.size

    def _random(self) -> bool:
        return self.random

    def _free(self) -> frozenset[Free]:
        return frozenset([self])


@node
class Index(Term):
    """A whole number from `first` to `last`. Left free in a statement, it means "for each"."""

    name: str
    last: Size
    first: Size = ONE

    @property
    def count(self) -> Size:
        return self.last.minus(self.first).plus(ONE)

    def _free(self) -> frozenset[Free]:
        return frozenset([self])


@node
class Variable(Term):
    """A point of a domain. It is never bound, and in a statement it means "for each"."""

    name: str
    domain: Domain
    size: Shape = SCALAR

    def _shape(self) -> Shape:
        return _require_fit(self.size, self.domain)

    def _free(self) -> frozenset[Free]:
        return super()._free() | {self}


Free = Symbol | Index | Variable | Unknown


@node
class Call(Term):
    """An unknown function at some arguments: f(x), an opaque term, or a member of a family."""

    function: Unknown
    arguments: tuple[Term, ...]

    def _shape(self) -> Shape:
        return self.function.size

    def _free(self) -> frozenset[Free]:
        return super()._free() | {self.function}

    def _random(self) -> bool:
        return self.function.random or super()._random()


@node
class Named(Term):
    """A defined name, which prints as its label and means its value.

    The label is LaTeX in which #1, #2, ... stand for the parts: `\\bar{x}`, `x^{(#1)}`, `f(#1)`.
    The parts are only shown; the value already holds them.
    """

    label: str
    value: Term
    parts: tuple[Term, ...] = ()
    is_total: bool = False
    """Whether the value is defined wherever the parts are, as that of a sigmoid is."""

    def _shape(self) -> Shape:
        return self.value.shape

    def _random(self) -> bool:
        return self.value.random

    def _free(self) -> frozenset[Free]:
        return self.value.free


@node
class Identity(Term):
    size: Size

    def _shape(self) -> Shape:
        return self.size, self.size


@node
class Filled(Term):
    """A vector or matrix of zeros, or of ones."""

    entry: Literal[0, 1]
    size: Shape

    def _shape(self) -> Shape:
        return self.size


@node
class Add(Term):
    """A sum of two or more terms; a − b is `Add((a, Neg(b)))`."""

    terms: tuple[Term, ...]

    def _shape(self) -> Shape:
        return _same_shape("add", self.terms)


@node
class Neg(Term):
    argument: Term

    def _shape(self) -> Shape:
        return self.argument.shape


@node
class Mul(Term):
    """A product of scalars and matrices, in which a 1×1 stretch acts as a scalar."""

    factors: tuple[Term, ...]

    def chains(self) -> list[list[Term]]:
        """The factors as runs of matrix products. All runs but the last are scalars."""
        closed: list[list[Term]] = []
        opened: list[list[Term]] = []
        for factor in self.factors:
            if factor.shape != SCALAR and opened and opened[-1][-1].shape[1] == factor.shape[0]:
                opened[-1].append(factor)
            else:
                opened.append([factor])
            if (opened[-1][0].shape[0], factor.shape[1]) == SCALAR:
                closed.append(opened.pop())
        if len(opened) > 1:
            left, right = (opened[0][0].shape[0], opened[0][-1].shape[1]), opened[1][0].shape
            raise ShapeError(f"cannot multiply {describe(left)} by {describe(right)}")
        return closed + opened

    def _shape(self) -> Shape:
        last = self.chains()[-1]
        return last[0].shape[0], last[-1].shape[1]


@node
class Hadamard(Term):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        return _same_shape("multiply entry by entry", (self.left, self.right))


@node
class Div(Term):
    numerator: Term
    denominator: Term

    def _shape(self) -> Shape:
        _scalar("a denominator", self.denominator)
        return self.numerator.shape


@node
class Power(Term):
    """A power. A matrix takes a whole number, or ±1/2 for the positive definite root."""

    base: Term
    exponent: Term

    def _shape(self) -> Shape:
        _scalar("an exponent", self.exponent)
        if self.base.shape != SCALAR:
            exponent = constant_value(self.exponent)
            require_square("an inverse" if exponent == -1 else "a power", self.base)
            if exponent is None or (exponent.denominator != 1 and abs(exponent) * 2 != 1):
                raise DerivationsError("the exponent of a matrix must be a whole number or ±1/2")
        return self.base.shape


@node
class Apply(Term):
    """A function of a real number, applied to each entry."""

    function: Function
    argument: Term

    def _shape(self) -> Shape:
        return self.argument.shape


@node
class Transpose(Term):
    argument: Term

    def _shape(self) -> Shape:
        return self.argument.shape[1], self.argument.shape[0]


@node
class Trace(Term):
    argument: Term

    def _shape(self) -> Shape:
        require_square("a trace", self.argument)
        return SCALAR


@node
class Determinant(Term):
    argument: Term

    def _shape(self) -> Shape:
        require_square("a determinant", self.argument)
        return SCALAR


@node
class Norm(Term):
    """The root of the sum of the squared entries: Euclidean, or Frobenius for a matrix."""

    argument: Term


@node
class Diag(Term):
    """The diagonal matrix of a column, or the diagonal of a square matrix as a column."""

    argument: Term

    def _shape(self) -> Shape:
        rows, columns = self.argument.shape
        if columns == ONE:
            return rows, rows
        require_square("a diagonal", self.argument)
        return rows, ONE


@node
class Entry(Term):
    """An entry, row or column, counted from 1. `None` keeps the axis: xᵢ is `Entry(x, i, None)`."""

    matrix: Term
    row: Term | None
    column: Term | None

    def _shape(self) -> Shape:
        for subscript in (self.row, self.column):
            if subscript is not None and position(subscript) is None:
                raise DerivationsError("a subscript must be an index, a size or a whole number")
        rows, columns = self.matrix.shape
        return (rows if self.row is None else ONE), (columns if self.column is None else ONE)


@node
class Block(Term):
    """A literal or block matrix, by rows."""

    rows: tuple[tuple[Term, ...], ...]

    @property
    def heights(self) -> list[Size]:
        return [row[0].shape[0] for row in self.rows]

    @property
    def widths(self) -> list[Size]:
        return [block.shape[1] for block in self.rows[0]]

    def _shape(self) -> Shape:
        if not self.rows or not all(self.rows):
            raise ShapeError("a matrix needs at least one entry in each row")
        for row, height in zip(self.rows, self.heights, strict=True):
            if [block.shape for block in row] != [(height, width) for width in self.widths]:
                found = ", ".join(describe(block.shape) for block in row)
                raise ShapeError(f"the blocks of a matrix do not line up: a row has {found}")
        return total(self.heights), total(self.widths)


@node
class Binder(Term):
    """A node that runs an index over its whole range."""

    index: Index
    body: Term

    def _free(self) -> frozenset[Free]:
        return _without({self.index}, self.body)


@node
class Sum(Binder):
    def _shape(self) -> Shape:
        return self.body.shape


@node
class Product(Binder):
    def _shape(self) -> Shape:
        return _scalar("a factor under a product sign", self.body)


@node
class Stack(Binder):
    """The vector or matrix whose rows are the values of the body."""

    def _shape(self) -> Shape:
        if self.body.shape[0] != ONE:
            raise ShapeError(f"only scalars and rows stack, not {describe(self.body.shape)}")
        return self.index.count, self.body.shape[1]


class Scoped(Term):
    """A node that runs a symbol over a domain. The symbol is bound in the bodies alone."""

    variable: Symbol
    domain: Domain

    @property
    def bodies(self) -> tuple[Term, ...]:
        return self._children[1 + len(self.domain.terms) :]

    def over(self, variable: Symbol, domain: Domain, bodies: Sequence[Term]) -> Scoped:
        """The same node, with other parts."""
        if isinstance(self, Operator):
            return Operator(self.function, variable, domain, tuple(bodies))
        return Integral(variable, domain, *bodies)

    def _free(self) -> frozenset[Free]:
        if not isinstance(self.variable, Symbol) or self.variable.random:
            raise DerivationsError("a bound variable must be a symbol that is not random")
        _require_fit(self.variable.shape, self.domain)
        inner = (_without({self.variable}, body) for body in self.bodies)
        return frozenset().union(*inner, *(term.free for term in self.domain.terms))


@node
class Integral(Scoped):
    """The total over a domain: an integral, a series, a sum over a set, or a mean under a law."""

    variable: Symbol
    domain: Domain
    body: Term

    def _shape(self) -> Shape:
        return self.body.shape


@node
class Operator(Scoped):
    """An unknown function of the arguments, each taken as a function on the domain: arg min."""

    function: Unknown
    variable: Symbol
    domain: Domain
    arguments: tuple[Term, ...]

    def _shape(self) -> Shape:
        if self.function.random or not self.arguments:
            raise DerivationsError("an operator needs an argument, and is not itself random")
        return self.function.size

    def _free(self) -> frozenset[Free]:
        return super()._free() | {self.function}


@node
class Expectation(Term):
    """The mean over the outcomes, given the values of some terms."""

    body: Term
    given: tuple[Term, ...] = ()

    def _shape(self) -> Shape:
        if any(isinstance(x, Variable) and x.random for x in self.body.free):
            raise DerivationsError("a variable with random limits cannot stand under a mean")
        return self.body.shape

    def _random(self) -> bool:
        return any(term.random for term in self.given)


@node
class Derivative(Term):
    """A derivative by a symbol or a member of a family, or by an entry, row or column of one.

    That of a scalar has the shape of the variable, and that by a scalar the shape of the body.
    That of a column by a column is the Jacobian: entry (i, j) is ∂fᵢ/∂xⱼ.
    """

    body: Term
    variable: Term

    @property
    def symbol(self) -> Symbol | Unknown:
        symbol = self.variable.matrix if isinstance(self.variable, Entry) else self.variable
        if isinstance(symbol, Call):
            return symbol.function
        if not isinstance(symbol, Symbol):
            raise DerivationsError("a derivative is taken by a symbol, or by an entry of one")
        return symbol

    def _free(self) -> frozenset[Free]:
        return _without({self.symbol}, self.body) | self.variable.free | {self.symbol}

    def _shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if SCALAR in (body, variable):
            return variable if body == SCALAR else body
        if body[1] == variable[1] == ONE:
            return body[0], variable[0]
        raise DerivationsError(
            f"the derivative of {describe(body)} by {describe(variable)} is no matrix"
        )


@node
class At(Term):
    """The body, with its derivatives taken first, where the symbols have the given values."""

    body: Term
    values: tuple[tuple[Symbol, Term], ...]

    def _shape(self) -> Shape:
        if len(dict(self.values)) != len(self.values):
            raise DerivationsError("a symbol is given two values")
        for pair in self.values:
            _same_shape("exchange", pair)
        return self.body.shape

    def _free(self) -> frozenset[Free]:
        rest = _without({symbol for symbol, _ in self.values}, self.body)
        return rest.union(*(value.free for _, value in self.values))


def _without(bound: set[Free], body: Term) -> frozenset[Free]:
    """What stays free. A variable's domain lies outside, and so may not depend on what is bound."""
    if any(isinstance(x, Variable) and not x.free.isdisjoint(bound) for x in body.free):
        raise DerivationsError("the range of a variable depends on what is bound around it")
    return body.free - bound


def _require_fit(size: Shape, domain: Domain) -> Shape:
    for limit in domain.terms if domain.has_limits else ():
        _scalar("a limit", limit)
    if size != SCALAR and domain.has_limits and domain != Domain("interval"):
        raise ShapeError(f"only a scalar runs between limits, not {describe(size)}")
    return size


def total(sizes: Sequence[Size]) -> Size:
    result = NONE
    for size in sizes:
        result = result.plus(size)
    return result


def constant_value(term: Term) -> Fraction | None:
    """The value of plain arithmetic on numbers."""
    if isinstance(term, Number):
        return term.value
    if isinstance(term, Named):
        return constant_value(term.value)
    if not isinstance(term, Neg | Add | Mul | Div | Power):
        return None
    values = []
    for child in term._children:
        if (value := constant_value(child)) is None:
            return None
        values.append(value)
    first, last = values[0], values[-1]
    if isinstance(term, Neg):
        return -first
    if isinstance(term, Add):
        return sum(values, Fraction(0))
    if isinstance(term, Div):
        return first / last if last else None
    bits = sum(value.numerator.bit_length() + value.denominator.bit_length() for value in values)
    if bits * (abs(last) if isinstance(term, Power) else 1) > MAX_CONSTANT_BITS:
        return None
    if isinstance(term, Power):
        return first**last.numerator if last.denominator == 1 and (first or last > 0) else None
    for value in values[1:]:
        first *= value
    return first


def position(term: Term) -> tuple[Index | None, Size] | None:
    """A whole-number term as at most one index plus a size, if it is one."""
    if (value := constant_value(term)) is not None:
        return (None, Size(value.numerator)) if value.denominator == 1 else None
    match term:
        case Index():
            return term, NONE
        case Dimension(name):
            return None, Size.named(name)
        case Named():
            return position(term.value)
        case Neg(argument) if (size := size_of(argument)) is not None:
            return None, NONE.minus(size)
        case Mul((Number(times), rest)) if times.denominator == 1 and (size := size_of(rest)):
            return None, NONE.plus(size, times.numerator)
        case Add(terms):
            found = [place for part in terms if (place := position(part))]
            indices = [index for index, _ in found if index is not None]
            if len(found) == len(terms) and len(indices) <= 1:
                return next(iter(indices), None), total([size for _, size in found])
    return None


def size_of(term: Term) -> Size | None:
    """A term such as p + 1 as a size, if it is one."""
    place = position(term)
    return place[1] if place and place[0] is None else None
