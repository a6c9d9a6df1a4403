"""From a term to NumPy code with no loop. A vector is one-dimensional there."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from derivations import terms
from derivations.algebra.members import places
from derivations.algebra.monomials import inverted
from derivations.algebra.names import meaning, put
from derivations.codegen.arrays import Array, Axes, contracted, entrywise, product, summed
from derivations.codegen.overflow import at_risk, complement
from derivations.codegen.scope import FunctionBody, wish
from derivations.printing import plain
from derivations.terms import ONE, SCALAR, DerivationsError, Index, Size, Term, constant_value
from derivations.terms.table import Table
from derivations.terms.tree import Function

Place = tuple[Index | None, Index | None]
"""The labels of a term's rows and columns. An axis of size 1 has none."""

_serial = count()


def label(size: Size) -> Index | None:
    return None if size == ONE else Index(f"#{next(_serial)}", size)


def place_of(term: Term) -> Place:
    return label(term.shape[0]), label(term.shape[1])


def labels(*axes: Index | None) -> Axes:
    return tuple(axis for axis in axes if axis is not None)


def inverted_matrix(term: Term) -> Term | None:
    return None if term.shape == SCALAR else inverted(term)


def diagonal(term: Term) -> Term | None:
    """The column that a matrix has on its diagonal, where it is written to have nothing else."""
    match meaning(term):
        case terms.Diag(column) if term.shape[1] != ONE:
            return column
        case terms.Transpose(matrix):
            return diagonal(matrix)
        case terms.Power(matrix, exponent) if (bases := diagonal(matrix)) is not None:
            row = Index(f"#{next(_serial)}", term.shape[0])
            return terms.Stack(row, terms.Power(bases[row], exponent))
    return None


class Vectoriser:
    def __init__(self, scope: FunctionBody, delicate: Collection[Term] = ()) -> None:
        self.scope = scope
        self.delicate = delicate
        """Differences in which rounding error must not pass for a value."""
        self._at_risk: set[Term] = set()

    def code(self, term: Term, member: Term | None = None) -> str:
        """The whole value: an axis for each free index, or each of the member's, then its own."""
        self._at_risk |= at_risk(term)
        place = place_of(term)
        own = (index for index in places(member) if isinstance(index, Index)) if member else ()
        axes = labels(*dict.fromkeys([*own, *terms.free_indices(term)]), *place)
        return self._full(self._array(term, place), axes).code

    def sign_code(self, term: Term) -> str:
        """Something with the term's signs, which it keeps where its value would underflow."""
        self._at_risk |= at_risk(terms.Apply("log", term))
        place = place_of(term)
        array = self._array(term, place)
        signs = Array(f"{array.code}.sign()", array.axes) if array.is_wide else array
        return self._full(signs, labels(*terms.free_indices(term), *place)).code

    def _full(self, array: Array, axes: Axes) -> Array:
        code = array.narrow().along(axes)
        if len(array.axes) < len(axes):
            shape = "".join(f"{self._count(axis).code}, " for axis in axes)
            code = f"np.full(({shape}), {code} * 1.0)"
        return Array(code, axes)

    def _count(self, axis: Index) -> Array:
        size = self.scope.size(axis.count)
        return Array(size if axis.count.at_least(terms.NONE) else f"max({size}, 0)")

    def _stacked(self, term: Term, place: Place) -> Array:
        """With its own axes last, as np.linalg wants them."""
        array = self._array(term, place)
        return self._full(array, labels(*(a for a in array.axes if a not in place), *place))

    def _array(self, term: Term, place: Place) -> Array:
        return _NODES[type(term)](self, term, place)

    def _index(self, term: Index, place: Place) -> Array:
        ends = f"{self.scope.size(term.first)}, {self.scope.size(term.last.plus(ONE))}"
        return Array(f"np.arange({ends}, dtype=float)", (term,))

    def _named(self, term: terms.Named, place: Place) -> Array:
        array = self._array(term.value, place)
        axes = tuple(sorted(array.axes, key=lambda axis: (axis in place, axis == place[1])))
        return Array(self.scope.hold(wish(term), array.along(axes)), axes, array.is_wide)

    def _member(self, term: terms.Call, place: Place) -> Array:
        found = [at for argument in term.arguments if (at := terms.position(argument))]
        if term.function not in self.scope.symbols or len(found) < len(term.arguments):
            return self._refused(term)
        axes = [Index(f"#{next(_serial)}", Size.named("#")) for _ in found]
        array = Array(self.scope.symbols[term.function], labels(*axes, *place))
        for axis, (index, shift) in zip(axes, found, strict=True):
            array = self._taken(array, axis, index, shift)
        return array

    def _identity(self, term: terms.Identity, place: Place) -> Array:
        return Array(f"np.eye({self.scope.size(term.size)})" if place[0] else "1", labels(*place))

    def _determinant(self, term: terms.Determinant, place: Place) -> Array:
        if term.argument.shape == SCALAR:
            return self._scalar(term.argument)
        matrix = self._stacked(term.argument, place_of(term.argument))
        wide = Array(f"Wide.det({matrix.code})", matrix.axes[:-2], True)
        return wide if term in self._at_risk else wide.narrow()

    def _diag(self, term: terms.Diag, place: Place) -> Array:
        row, column = place
        if not (row and (other := label(row.count))):
            return self._scalar(term.argument)
        if not column:
            return self._array(term.argument, (row, other)).renamed(other, row)
        eye = self._array(terms.Identity(row.count), place)
        return product([self._array(term.argument, (row, None)), eye])

    def _product(self, term: terms.Product, place: Place) -> Array:
        array = self._scalar(term.body).narrow()
        axes = tuple(dict.fromkeys([*array.axes, term.index]))
        return summed(self._full(array, axes), [term.index], "prod")

    def _stack(self, term: terms.Stack, place: Place) -> Array:
        if place[0]:
            return self._array(term.body, (None, place[1])).renamed(term.index, place[0])
        return self._array(terms.Sum(term.index, term.body), place)

    def _at(self, term: terms.At, place: Place) -> Array:
        if has_derivative(term.body):
            return self._derivative(term, place)
        return self._array(put(term.body, dict(term.values)), place)

    def _derivative(self, term: Term, place: Place) -> Array:
        raise DerivationsError(f"cannot compute {plain(term)}: work the derivative out first")

    def _refused(self, term: Term, *_: object) -> Array:
        raise DerivationsError(f"cannot compute {plain(term)}: NumPy has no formula for it")

    def _scalar(self, term: Term) -> Array:
        return self._array(term, (None, None))

    def _added(self, term: terms.Add, place: Place) -> Array:
        if (rest := complement(term)) is not None:
            self._at_risk |= at_risk(rest)
            return self._array(rest, place)
        signs = ["-" if isinstance(part, terms.Neg) else "+" for part in term.terms]
        sizes = (part.argument if isinstance(part, terms.Neg) else part for part in term.terms)
        parts = [self._array(part, place) for part in sizes]
        if term in self.delicate and len(set(signs)) == 2 and not any(p.is_wide for p in parts):
            sides = (" + ".join(f"{{{k}}}" for k, s in enumerate(signs) if s == t) for t in "+-")
            return entrywise(f"minus({', '.join(sides)})", *parts)
        return entrywise("".join(f"{sign} {{}}" for sign in signs).removeprefix("+"), *parts)

    def _applied(self, function: Function, argument: Array, term: Term) -> Array:
        if function == "exp" and term in self._at_risk:
            return replace(entrywise("Wide.exp({})", argument.narrow()), is_wide=True)
        if function == "gamma" and term in self._at_risk:
            return replace(entrywise("Wide.gamma({})", argument.narrow()), is_wide=True)
        if function == "log" and argument.is_wide:
            return Array(f"{argument.code}.log()", argument.axes)
        if function == "sqrt" and argument.is_wide:
            return entrywise("{} ** (1 / 2)", argument)
        return entrywise(_FUNCTIONS[function], argument.narrow())

    def _power(self, term: terms.Power, place: Place) -> Array:
        base, exponent = meaning(term.base), constant_value(term.exponent)
        if term.shape != SCALAR:
            matrix = self._stacked(term.base, place)
            return Array(f"matrix_power({matrix.code}, {exponent})", matrix.axes)
        if isinstance(base, terms.Norm) and exponent == 2:
            inner = place_of(base.argument)
            return self._sum([self._array(base.argument, inner)] * 2, labels(*inner), term)
        if base == terms.Constant("e"):
            return self._applied("exp", self._scalar(term.exponent), term)
        return entrywise("{} ** {}", self._scalar(term.base), self._scalar(term.exponent).narrow())

    def _contraction(self, term: Term, place: Place) -> Array:
        over: list[Index] = []
        body = term
        if isinstance(term, terms.Trace):
            row, column = place_of(term.argument)
            matrix = self._array(term.argument, (row, column))
            diagonal = matrix.renamed(column, row) if row and column else matrix
            return self._sum([diagonal], labels(row), term)
        while isinstance(body, terms.Sum) and body.index not in over:
            over.append(body.index)
            body = body.body
        return self._sum(list(self._factors(body, place, over)), over, term)

    def _sum(self, factors: Sequence[Array], over: Sequence[Index], term: Term) -> Array:
        wide = [factor for factor in factors if factor.is_wide]
        if wide and term not in self._at_risk:
            factors = [product(wide).narrow(), *(f for f in factors if not f.is_wide)]
        return contracted(factors, over, self._count)

    def _factors(self, term: Term, place: Place, over: list[Index]) -> Iterator[Array]:
        """The term as a product of arrays. The axes to sum it over are added to `over`."""
        match term:
            case terms.Mul():
                *scalars, last = term.chains()
                for run in scalars:
                    inner = run[0] if len(run) == 1 else terms.Mul(tuple(run))
                    yield from (
                        self._factors(inner, (None, None), over)
                        if len(run) == 1
                        else [self._scalar(inner)]
                    )
                yield from self._chain(last, place, over)
            case terms.Hadamard(left, right):
                yield from self._factors(left, place, over)
                yield from self._factors(right, place, over)
            case terms.Transpose(argument):
                yield from self._factors(argument, (place[1], place[0]), over)
            case terms.Div(above, below) if above.shape != SCALAR:
                yield entrywise("1 / {}", self._scalar(below))
                yield from self._factors(above, place, over)
            case terms.Power(base, exponent) if (
                over and term.shape == SCALAR and constant_value(exponent) == 2
            ) and not isinstance(meaning(base), terms.Norm):
                yield from [self._scalar(base)] * 2
            case _:
                yield self._array(term, place)

    def _chain(self, run: Sequence[Term], place: Place, over: list[Index]) -> Iterator[Array]:
        first, *rest = run
        row, column = place
        if not rest:
            yield from self._factors(first, place, over)
        elif (scales := diagonal(first)) is not None:
            yield self._array(scales, (row, None))
            yield from self._chain(rest, place, over)
        elif (scales := diagonal(run[-1])) is not None:
            yield from self._chain(run[:-1], place, over)
            yield self._array(scales, (column, None))
        elif (matrix := inverted_matrix(first)) is not None and not terms.free_indices(*run):
            right = terms.Mul(tuple(rest)) if len(rest) > 1 else rest[0]
            sides = (self._stacked(side, place_of(side)).code for side in (matrix, right))
            yield Array(f"solve_linear({', '.join(sides)})", labels(*place))
        else:
            link = label(first.shape[1])
            over += labels(link)
            yield from self._factors(first, (row, link), over)
            yield from self._chain(rest, (link, column), over)

    def _entry(self, term: terms.Entry, place: Place) -> Array:
        subscripts = term.row, term.column
        row, column = (
            kept if subscript is None else label(size)
            for kept, subscript, size in zip(place, subscripts, term.matrix.shape, strict=True)
        )
        array = self._array(term.matrix, (row, column))
        for axis, subscript in zip((row, column), subscripts, strict=True):
            found = None if subscript is None else terms.position(subscript)
            if found and axis and axis in array.axes:
                array = self._taken(array, axis, *found)
        return array

    def _taken(self, array: Array, axis: Index, index: Index | None, shift: Size) -> Array:
        before = f"{array.code}[{':, ' * array.axes.index(axis)}"
        if index is None:
            rest = tuple(other for other in array.axes if other != axis)
            return Array(f"{before}{self.scope.size(shift.minus(ONE))}]", rest, array.is_wide)
        start, stop = index.first.plus(shift).minus(ONE), index.last.plus(shift)
        if (start, stop) != (terms.NONE, axis.count):
            array = replace(
                array, code=f"{before}{self.scope.size(start)}:{self.scope.size(stop)}]"
            )
        return array.renamed(axis, index)

    def _block(self, term: terms.Block, place: Place) -> Array:
        loose = tuple(terms.free_indices(term))

        def piece(block: Term) -> str:
            own = place_of(block)
            code = self._full(self._array(block, own), labels(*loose, *own)).code
            new = ", ".join(":" if axis else "None" for axis in own)
            return code if all(own) else f"np.asarray({code} * 1.0)[..., {new}]"

        rows = ", ".join(f"[{', '.join(map(piece, row))}]" for row in term.rows)
        kept = "" if all(place) else f"[..., {', '.join(':' if axis else '0' for axis in place)}]"
        return Array(f"np.block([{rows}]){kept}", labels(*loose, *place))


_FUNCTIONS: Table[Function, str] = Table(
    "the code generator",
    {
        **{name: f"np.{name}({{}})" for name in ("exp", "log", "sqrt", "abs", "sin", "cos")},
        "step": "np.heaviside({}, 0.0)",
        **{name: f"special.{name}(np.float64({{}}))" for name in ("gamma", "digamma", "erf")},
        "arctan": "np.arctan({})",
    },
)

_NODES: Table[type[Term], Callable[[Vectoriser, Any, Place], Array]] = Table(
    "the code generator",
    {
        terms.Number: lambda v, t, at: Array(f"({t.value})"),
        terms.Constant: lambda v, t, at: Array(f"np.{t.name}"),
        terms.Dimension: lambda v, t, at: Array(v.scope.sizes[t.name]),
        terms.Symbol: lambda v, t, at: Array(v.scope.symbols[t], labels(*at)),
        terms.Index: Vectoriser._index,
        terms.Named: Vectoriser._named,
        terms.Identity: Vectoriser._identity,
        terms.Filled: lambda v, t, at: Array(str(t.entry)),
        terms.Add: Vectoriser._added,
        terms.Neg: lambda v, t, at: entrywise("-{}", v._array(t.argument, at)),
        terms.Div: lambda v, t, at: entrywise(
            "{} / {}", v._array(t.numerator, at), v._scalar(t.denominator)
        ),
        (terms.Mul, terms.Hadamard, terms.Sum, terms.Trace): Vectoriser._contraction,
        terms.Power: Vectoriser._power,
        terms.Apply: lambda v, t, at: v._applied(t.function, v._array(t.argument, at), t),
        terms.Transpose: lambda v, t, at: v._array(t.argument, (at[1], at[0])),
        terms.Norm: lambda v, t, at: v._applied("sqrt", v._scalar(t**2), t),
        terms.Determinant: Vectoriser._determinant,
        terms.Diag: Vectoriser._diag,
        terms.Entry: Vectoriser._entry,
        terms.Block: Vectoriser._block,
        terms.Product: Vectoriser._product,
        terms.Stack: Vectoriser._stack,
        terms.Derivative: Vectoriser._derivative,
        terms.At: Vectoriser._at,
        terms.Call: Vectoriser._member,
        (terms.Variable, terms.Integral, terms.Operator, terms.Expectation): Vectoriser._refused,
    },
)


def has_derivative(term: Term) -> bool:
    return any(isinstance(part, terms.Derivative) for part in terms.subterms(term))
