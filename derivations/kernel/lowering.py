"""From terms to their entries in normal form. No hypothesis takes part in this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from derivations import terms as t
from derivations.kernel.calculus import Algebra
from derivations.kernel.calls import Place, coincide, subscripts
from derivations.kernel.domains import NUMBER, applied, sampled
from derivations.kernel.elementary import ELEMENTARY
from derivations.kernel.intern import COLUMN, OUTCOME, OUTCOMES, POINTS, ROW
from derivations.kernel.matrices import Lengths, Matrix, joined
from derivations.kernel.partition import Partition
from derivations.kernel.polynomials import (
    LENGTHS,
    UNIT,
    Atom,
    Head,
    Poly,
    Var,
    add,
    constant,
    read_only,
    require,
    single,
)
from derivations.terms import NONE, ONE, SCALAR, Size, Term
from derivations.terms.conditions import is_whole, squared_size
from derivations.terms.digest import structure
from derivations.terms.table import Table
from derivations.terms.variation import moves_a_jump

Places = Mapping[t.Index, Place]


class Lowering:
    def __init__(self, algebra: Algebra, partition: Partition) -> None:
        self.algebra, self.partition = algebra, partition
        self._known: dict[object, Matrix] = {}
        self._hidden: dict[t.Variable, Var] = {}

    def _copy(self) -> Lowering:
        twin = Lowering(self.algebra._copy(), self.partition)
        twin._known, twin._hidden = {**self._known}, {**self._hidden}
        return twin

    @property
    def outcome(self) -> Var:
        """The hidden index of all that is random."""
        return self.algebra.variable(OUTCOMES, OUTCOME)

    def each_value(self, indices: Sequence[t.Index]) -> Iterator[Places]:
        """Together these cover all values of the indices."""
        for places in product(*map(self._places, indices)):
            self.algebra.spend(1)
            yield dict(zip(indices, places, strict=True))

    def _places(self, index: t.Index) -> list[Place]:
        pieces = self.partition.placed(index.count, index.first.minus(ONE))
        return [(start, self.algebra.variable(length)) for start, length in pieces]

    def scalar(self, term: Term, places: Places) -> Poly:
        return self.matrix(term, places).blocks[0][0]

    def matrix(self, term: Term, places: Places) -> Matrix:
        bearing = [item for item in places.items() if item[0] in term.free] if places else ()
        key = term, frozenset(bearing)
        if (known := self._known.get(key)) is None:
            self.algebra.spend(1)
            rows, columns = self._shape(term)
            require(rows and columns, "a matrix has no entries")
            result = _NODES[type(term)](self, term, places)
            result = result if isinstance(result, Matrix) else Matrix.scalar(result)
            fits = (result.rows, result.columns) == (rows, columns)
            require(fits, "the blocks of a matrix do not line up with its other uses")
            known = self._known[key] = result.map(read_only)
        return known

    def _shape(self, term: Term) -> tuple[Lengths, Lengths]:
        return self.partition.pieces(term.shape[0]), self.partition.pieces(term.shape[1])

    def _index(self, term: t.Index, places: Places) -> Poly:
        start, variable = places[term]
        within = single(self.algebra.atom("index", [variable])) if variable % LENGTHS else UNIT
        return add([self.algebra.size(start), within])

    def _mul(self, term: t.Mul, places: Places) -> Matrix:
        algebra, lower = self.algebra, partial(self.matrix, places=places)
        *scalars, last = (algebra.chain(*map(lower, run)) for run in term.chains())
        return algebra.scaled(last, algebra.multiply(*(m.blocks[0][0] for m in scalars)))

    def _apply(self, term: t.Apply, places: Places) -> Matrix:
        value = ELEMENTARY[term.function].value
        return self.matrix(term.argument, places).map(partial(value, self.algebra))

    def _diag(self, term: t.Diag, places: Places) -> Matrix:
        ones, identity = t.Filled(1, (term.shape[0], ONE)), t.Identity(term.shape[0])
        if term.argument.shape[1] == ONE:
            return self.matrix(t.Hadamard(t.Mul((term.argument, ones.T)), identity), places)
        return self.matrix(t.Mul((t.Hadamard(term.argument, identity), ones)), places)

    def _power(self, term: t.Power, places: Places) -> Matrix | Poly:
        algebra = self.algebra
        if squared := squared_size(term):
            return algebra.power(algebra.squared_norm(self.matrix(squared[0], places)), squared[1])
        value, matrix = t.constant_value(term.exponent), self.matrix(term.base, places)
        if term.shape != SCALAR and value is not None:
            matrix = algebra.root(matrix) if value.denominator == 2 else matrix
            matrix = algebra.inverse(matrix) if value < 0 else matrix
            algebra.spend(abs(value.numerator))
            return algebra.chain(algebra.identity(matrix.rows), *[matrix] * abs(value.numerator))
        base = matrix.blocks[0][0]
        if value is not None:
            return algebra.power(base, value)
        exponent = self.scalar(term.exponent, places)
        if t.size_of(term.exponent) is not None:
            return algebra.counted_power(base, exponent)
        if is_whole(term.exponent):
            return algebra.whole_power(base, exponent)
        return algebra.exp(algebra.multiply(exponent, algebra.log(base)))

    def _bodies(self, term: t.Binder, places: Places) -> list[tuple[Matrix, Var]]:
        """The body on each piece of the range, with the variable that runs over that piece."""
        return [
            (self.matrix(term.body, {**places, term.index: place}), place[1])
            for place in self._places(term.index)
        ]

    def _sum(self, term: t.Sum, places: Places) -> Matrix:
        total, pieces = self.algebra.total, self._bodies(term, places)
        return Matrix.of(
            *self._shape(term), lambda a, b: add(total(m.blocks[a][b], [v]) for m, v in pieces)
        )

    def _product(self, term: t.Product, places: Places) -> Poly:
        pieces = self._bodies(term, places)
        return self.algebra.multiply(*(self.algebra.product(m.blocks[0][0], v) for m, v in pieces))

    def _stack(self, term: t.Stack, places: Places) -> Matrix:
        algebra, pieces = self.algebra, self._bodies(term, places)
        names = {v: algebra.row(algebra.length(v)) for _, v in pieces}
        blocks = tuple(tuple(algebra.rename(b, names) for b in m.flat) for m, _ in pieces)
        return Matrix(self.partition.pieces(term.shape[0]), pieces[0][0].columns, blocks)

    def _sampled(self, term: t.Variable, places: Places) -> tuple[Matrix, Poly]:
        u = self._hidden.setdefault(term, self.algebra.variable(POINTS))
        parts = [self.matrix(part, places) for part in term.domain.terms]
        return sampled(self.algebra, term.domain, parts, self._shape(term), u)

    def _integral(self, term: t.Integral, places: Places) -> Matrix:
        point, (body,) = t.opened(term)
        weight, u = self._sampled(point, places)[1], self._hidden[point]
        weighted = self.algebra.scaled(self.matrix(body, places), weight)
        return weighted.map(lambda block: self.algebra.total(block, [u]))

    def _operator(self, term: t.Operator, places: Places) -> Matrix:
        point, bodies = t.opened(term)
        values = [self.matrix(body, places) for body in (point, *bodies)]
        name, u = (term.function, term.domain.kind), self._hidden[point]
        return applied(self.algebra, "call", name, values, self._shape(term), bound=[u])

    def _call(self, term: t.Call, places: Places) -> Matrix:
        values = [self.matrix(argument, places) for argument in term.arguments]
        hidden = [self.outcome] if term.function.random else []
        return applied(self.algebra, "call", term.function, values, self._shape(term), hidden)

    def _expectation(self, term: t.Expectation, places: Places) -> Matrix:
        algebra, body, outcome = self.algebra, self.matrix(term.body, places), self.outcome
        given = [self.matrix(x, places) for x in sorted(set(term.given), key=structure) if x.random]
        if not given:
            return body.map(lambda block: algebra.total(block, [outcome]))
        other = algebra.fresh(outcome)
        weight = applied(algebra, "given", "", given, NUMBER, [outcome, other], [outcome]).flat[0]
        body = algebra.scaled(body.map(lambda b: algebra.rename(b, {outcome: other})), weight)
        return body.map(lambda block: algebra.total(block, [other]))

    def _entries(self, term: t.Symbol | t.Entry, places: Places) -> Matrix:
        algebra = self.algebra
        whole = term.matrix if isinstance(term, t.Entry) else term
        down, across = (term.row, term.column) if isinstance(term, t.Entry) else (None, None)
        rows = self._axis(down, whole.shape[0], ROW, places)
        columns = self._axis(across, whole.shape[1], COLUMN, places)

        def block(a: int, b: int) -> Poly:
            (top, row), (left, column) = rows[a], columns[b]
            spans = (top, algebra.length(row)), (left, algebra.length(column))
            if isinstance(whole, t.Symbol):
                hidden = [self.outcome] if whole.random else []
                return single(algebra.atom("symbol", (row, column, *hidden), (whole, spans)))
            names = {algebra.row(spans[0][1]): row, algebra.column(spans[1][1]): column}
            return algebra.rename(self._block(whole, spans, places), names)

        return Matrix.of(*self._shape(term), block)

    def _axis(self, subscript: Term | None, size: Size, serial: int, places: Places) -> list[Place]:
        """The one row or column that the subscript picks, or else each piece of them."""
        if subscript is None:
            return [(at, self.algebra.variable(n, serial)) for at, n in self.partition.placed(size)]
        index, shift = t.position(subscript) or (None, NONE)
        start, variable = places[index] if index else (Size(-1), self.algebra.variable(ONE))
        return [(start.plus(self.partition.resolve(shift)), variable)]

    def _block(self, term: Term, spans: Sequence[tuple[Size, Size]], places: Places) -> Poly:
        rows, columns = map(self.partition.placed, term.shape)
        require(spans[0] in rows and spans[1] in columns, "a subscript runs over no whole blocks")
        return self.matrix(term, places).blocks[rows.index(spans[0])][columns.index(spans[1])]

    def _at(self, term: t.At, places: Places) -> Matrix:
        values = dict(term.values)
        _require_pointwise(term.body, values)

        def leaf(head: Head) -> Poly | None:
            if head.kind != "symbol" or head.detail[0] not in values:
                return None
            symbol, spans = head.detail
            own = [self.algebra.row(spans[0][1]), self.algebra.column(spans[1][1])]
            own += [self.outcome] if symbol.random else []
            names = dict(zip((v for v in own if v % LENGTHS), head.parameters, strict=True))
            return self.algebra.rename(self._block(values[symbol], spans, places), names)

        return self.matrix(term.body, places).map(self.algebra.substitution(leaf))

    def _derivative(self, term: t.Derivative, places: Places) -> Matrix:
        algebra = self.algebra
        body, variable = self.matrix(term.body, places), self.matrix(term.variable, places)
        _require_pointwise(term.body, [term.symbol])
        require(not moves_a_jump(term), "a jump would move")
        is_jacobian = SCALAR not in (term.body.shape, term.variable.shape)
        variable = algebra.transpose(variable) if is_jacobian else variable

        def by(entry: Poly, row: Var, column: Var) -> Matrix:
            # The variable's indices are hidden, since matrices inside the body bind those names.
            hidden = {row: algebra.fresh(row), column: algebra.fresh(column)}
            ((((target, indices), _),),) = algebra.rename(entry, hidden)

            def leaf(head: Head) -> Poly | None:
                is_alike = head.detail[0] == term.symbol
                return self._same_entry(head, (target, indices)) if is_alike else None

            shown = {new: old for old, new in hidden.items()}
            blocks = body.map(algebra.derivation(leaf)).map(lambda b: algebra.rename(b, shown))
            rows = (algebra.length(row),) if term.body.shape == SCALAR else body.rows
            columns = body.columns if term.variable.shape == SCALAR else (algebra.length(column),)
            return Matrix(rows, columns, blocks.blocks)

        parts = [by(*cell) for cell in algebra.cells(variable)]
        width = len(variable.columns)
        return joined([parts[k : k + width] for k in range(0, len(parts), width)])

    def _same_entry(self, head: Head, entry: Atom) -> Poly:
        """The derivative of an entry of a symbol or of a family's member, by another."""
        algebra, (target, indices) = self.algebra, entry
        both = ([*subscripts(algebra, atom)] for atom in ((head, head.parameters), entry))
        if head.kind == "symbol":
            return coincide(algebra, *both)
        mine, theirs = head.detail, target.detail
        require(mine.slots[1:] == () and mine.layout[3:] == theirs.layout[3:], "no member")
        if mine.layout != theirs.layout:
            return {}
        member = coincide(algebra, *both) if head != target or head.shared else UNIT
        pairs = zip(head.parameters[head.shared :], indices[target.shared :], strict=True)
        return algebra.multiply(
            member, *(algebra.delta(*p) for p in pairs if algebra.is_finite(p[0]))
        )


def _require_pointwise(body: Term, varied: Iterable[t.Symbol | t.Unknown]) -> None:
    """What is random is varied or replaced at one outcome, which says nothing of its mean."""
    random = {x for x in varied if x.random}
    for term in t.subterms(body) if random else ():
        require(type(term) is not t.Expectation or not random & term.free, "a mean would change")


Row = Callable[[Lowering, Any, Places], Matrix | Poly]


def _of_parts(rule: Callable[..., Matrix | Poly]) -> Row:
    """For a node that needs only the algebra and its children's normal forms."""
    return lambda low, term, at: rule(low.algebra, *(low.matrix(x, at) for x in t.children(term)))


_CONSTANTS: dict[str, Callable[[Algebra], Poly]] = {
    "e": lambda algebra: algebra.exp(UNIT),
    "pi": lambda algebra: single(algebra.atom("pi")),
}
_NODES: Table[type[Term], Row] = Table(
    "the kernel",
    {
        t.Number: lambda low, term, at: constant(term.value),
        t.Constant: lambda low, term, at: _CONSTANTS[term.name](low.algebra),
        t.Dimension: lambda low, term, at: low.algebra.size(
            low.partition.resolve(Size.named(term.name))
        ),
        t.Index: Lowering._index,
        (t.Symbol, t.Entry): Lowering._entries,
        t.Named: lambda low, term, at: low.matrix(term.value, at),
        t.Identity: lambda low, term, at: low.algebra.identity(low.partition.pieces(term.size)),
        t.Filled: lambda low, term, at: Matrix.of(
            *low._shape(term), lambda *_: constant(term.entry)
        ),
        t.Add: _of_parts(lambda _, first, *rest: first.plus(*rest)),
        t.Neg: _of_parts(lambda algebra, m: algebra.scaled(m, constant(-1))),
        t.Mul: Lowering._mul,
        t.Hadamard: _of_parts(lambda algebra, left, right: left.map(algebra.multiply, right)),
        t.Div: _of_parts(lambda algebra, m, by: algebra.scaled(m, algebra.power(by.flat[0], -1))),
        t.Power: Lowering._power,
        t.Apply: Lowering._apply,
        t.Transpose: _of_parts(Algebra.transpose),
        t.Trace: _of_parts(Algebra.trace),
        t.Determinant: _of_parts(Algebra.determinant),
        t.Norm: _of_parts(lambda f, m: ELEMENTARY["sqrt"].value(f, f.squared_norm(m))),
        t.Diag: Lowering._diag,
        t.Block: lambda low, term, at: joined([[low.matrix(b, at) for b in r] for r in term.rows]),
        t.Sum: Lowering._sum,
        t.Product: Lowering._product,
        t.Stack: Lowering._stack,
        t.Derivative: Lowering._derivative,
        t.At: Lowering._at,
        t.Variable: lambda low, term, at: low._sampled(term, at)[0],
        t.Call: Lowering._call,
        t.Integral: Lowering._integral,
        t.Operator: Lowering._operator,
        t.Expectation: Lowering._expectation,
    },
)
