"""The kinds of node, each of which checks its shape. Nothing is ever simplified here."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from derivations.terms.errors import DerivationsError, ShapeError
from derivations.terms.sharing import kept, node
from derivations.terms.sizes import NONE, ONE, SCALAR, Shape, Size, describe
from derivations.terms.term import Domain as Domain
from derivations.terms.term import Free as Free
from derivations.terms.term import Index as Index
from derivations.terms.term import Letter, require_fit, require_scalar
from derivations.terms.term import Symbol as Symbol
from derivations.terms.term import Term as Term
from derivations.terms.term import Unknown as Unknown
from derivations.terms.term import Variable as Variable
from derivations.terms.term import children as children

MAX_CONSTANT_BITS = 20_000

Function = Literal[
    "exp", "log", "sqrt", "abs", "gamma", "digamma", "sin", "cos", "erf", "step", "arctan"
]
"""Γ and ψ are taken only of positive numbers. The step is 1 above zero, and otherwise 0."""


def _same_shape(what: str, terms: Sequence[Term]) -> Shape:
    for term in terms:
        if term.shape != terms[0].shape:
            raise ShapeError(f"cannot {what} {describe(terms[0].shape)} and {describe(term.shape)}")
    return terms[0].shape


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
class Dimension(Letter):
    """A named size, used as a number."""

    name: str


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
        if self.factors and all(factor.shape == SCALAR for factor in self.factors):
            return SCALAR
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
        require_scalar("a denominator", self.denominator)
        return self.numerator.shape


@node
class Power(Term):
    """A power. A matrix takes a whole number, or ±1/2 for the positive definite root."""

    base: Term
    exponent: Term

    def _shape(self) -> Shape:
        require_scalar("an exponent", self.exponent)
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
        return require_scalar("a factor under a product sign", self.body)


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
        require_fit(self.variable.shape, self.domain)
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
    if any(type(x) is Variable and not x.free.isdisjoint(bound) for x in body.free):
        raise DerivationsError("the range of a variable depends on what is bound around it")
    return body.free - bound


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
    return _worked_out(term) if type(term) in _ARITHMETIC and not term.free else None


_ARITHMETIC = (Neg, Add, Mul, Div, Power)


@kept
def _worked_out(term: Term) -> Fraction | None:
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


@kept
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
