"""Random values for symbols, from families that meet the usual hypotheses exactly."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from random import Random

from flint import fmpq

from derivations.evaluator import Matrix, Point, Truth, Undefined, Work, matrices
from derivations.evaluator.matrices import pairwise, product, transpose
from derivations.evaluator.model import Cell, Measure, Model
from derivations.prover.points import modelling
from derivations.prover.points.problem import PointProblem, Style, all_hold, stand_in
from derivations.prover.points.sizes import Sizes
from derivations.terms import Domain, Predicate, Property, Shape, Statement, Symbol

__all__ = ["Style", "draw"]

Family = Callable[[Random, int, int], Matrix]

_MAX_DENSE = 13
_TRIES = 6


def _from_pool(numbers: str) -> Family:
    pool = [fmpq(number) for number in numbers.split()]
    return lambda random, rows, columns: [random.choices(pool, k=columns) for _ in range(rows)]


_typical = _from_pool("-5 -4 -3 -2 -1 1 2 3 4 5 6 7")
_tiny = _from_pool("0 0 0 1 1 1 -1 2")
_small = _from_pool("-2 -1 0 1 1 2 3")
_positive = _from_pool("1 2 3 4 5 9")
_counts = _from_pool("1 2 2 3 3 4")
_extreme = _from_pool(
    "-1000 -30 -10 -1/10 -1/100 0 1/1000 1/100 1/10 1/2 9/10 1 3/2 10 30 100 1000"
)


def _gram(random: Random, rows: int, columns: int) -> Matrix:
    """Positive semidefinite if square, and often of low rank."""
    factor = _small(random, random.randint(1, rows), max(rows, columns))
    return _corner(product(transpose(factor), factor), rows, columns)


def _definite(random: Random, rows: int, columns: int) -> Matrix:
    return pairwise(operator.add, _gram(random, rows, columns), _diagonal(random, rows, columns))


def _dominant(random: Random, rows: int, columns: int) -> Matrix:
    """Positive definite if square, and larger than the others."""
    large = matrices.scale(fmpq(50), _diagonal(random, rows, columns))
    return pairwise(operator.add, _gram(random, rows, columns), large)


def _squared_definite(random: Random, rows: int, columns: int) -> Matrix:
    """Its root is rational."""
    root = _definite(random, max(rows, columns), max(rows, columns))
    return _corner(product(root, root), rows, columns)


def _diagonal(random: Random, rows: int, columns: int) -> Matrix:
    return _corner(matrices.diagonal(_positive(random, 1, max(rows, columns))[0]), rows, columns)


def _skew(random: Random, rows: int, columns: int) -> Matrix:
    square = _small(random, max(rows, columns), max(rows, columns))
    return _corner(pairwise(operator.sub, square, transpose(square)), rows, columns)


def _orthonormal(random: Random, rows: int, columns: int) -> Matrix:
    """The Cayley transform of a skew matrix, with some rows turned round."""
    size = max(rows, columns)
    unit, skew = matrices.identity(size), _skew(random, size, size)
    inverse = matrices.inverse(pairwise(operator.add, unit, skew))
    rotation = product(pairwise(operator.sub, unit, skew), inverse)
    signs = matrices.diagonal([fmpq(random.choice((-1, 1))) for _ in range(size)])
    return _corner(product(signs, rotation), rows, columns)


def _with_eigenvalues(numbers: str, basis: Family) -> Family:
    draw = _from_pool(numbers)

    def family(random: Random, rows: int, columns: int) -> Matrix:
        size = max(rows, columns)
        vectors, values = basis(random, size, size), matrices.diagonal(draw(random, 1, size)[0])
        return _corner(product(product(vectors, values), matrices.inverse(vectors)), rows, columns)

    return family


def _triangular(random: Random, rows: int, columns: int) -> Matrix:
    """Nilpotent, if square."""
    full = _small(random, rows, columns)
    return [[x if j > i else fmpq(0) for j, x in enumerate(row)] for i, row in enumerate(full)]


def _shares(random: Random, rows: int, columns: int) -> Matrix:
    """Each column is positive and adds up to 1."""
    weights = _positive(random, columns, rows)
    return transpose([[x / sum(column) for x in column] for column in weights])


def _corner(matrix: Matrix, rows: int, columns: int) -> Matrix:
    return [row[:columns] for row in matrix[:rows]]


_USUAL = {
    Style.TYPICAL: _typical,
    Style.TINY: _tiny,
    Style.EXTREME: _extreme,
    Style.POSITIVE: _positive,
    Style.MILD: _from_pool("3/2 4/3 5/3 5/4 7/4 6/5 7/5 8/5 9/5 9/7 11/7 12/7"),
    Style.FRACTIONS: _from_pool("1/2 1/3 1/4 1/5 2/5 1/7 2/7"),
}
_BY_ENTRY = (
    _positive,
    _from_pool("1/2 1/3 2/3 1/4 3/4 1/10 1/100"),
    _from_pool("-1 -2 -3 -4"),
    _from_pool("0 1"),
    _from_pool("-1 1"),
    _from_pool("-3/2 -1/2 -1/3 1/2 3/2"),
    _from_pool("0"),
    _from_pool("1"),
    _small,
)
_BY_COLUMN = (_orthonormal, _shares)
_BY_MATRIX = (
    _gram,
    _definite,
    _dominant,
    _squared_definite,
    _diagonal,
    _skew,
    _triangular,
    _with_eigenvalues("0 1", _orthonormal),
    _with_eigenvalues("0 1", _small),
    _with_eigenvalues("-1 1", _small),
    _with_eigenvalues("-1 1/2 1 2", _orthonormal),
)


def draw(
    problem: PointProblem,
    sizes: Sizes,
    style: Style,
    random: Random,
    work: Work,
    measure: Measure = Measure.APPROXIMATE,
) -> Point:
    """A point at which each symbol meets what is said of it alone, if a family allows that."""
    values: dict[Symbol, Matrix] = {}
    so_far = Point(sizes, values, work)
    for symbol in problem.symbols:
        values[symbol] = _fitting(
            problem, symbol, so_far, _proposals(problem, symbol, style, random, so_far)
        )
    if len(values) == len(problem.owners):
        return so_far.afresh(values, measure)
    own_random = Random(random.random())
    model = Model(
        forms=modelling.forms(problem, style, measure, random),
        recipes=problem.recipes
        if style is Style.ODD and random.random() < 0.5
        else problem.with_moments,
        sources=modelling.sources(problem, sizes, style, random),
        skew=0 if style is Style.TINY else random.choice((0, 1, 2)),
    )
    model.draw = partial(_draw_cell, problem, style, own_random, so_far.afresh({}), model.drawn)
    return Point(sizes, values, work, model, measure)


def _fitting(
    problem: PointProblem, symbol: Symbol, so_far: Point, proposals: Iterator[Matrix]
) -> Matrix:
    first, own = next(proposals), problem.own[symbol]
    every = chain([first], proposals) if own else ()
    return next((x for x in every if _meets(own, so_far.afresh({symbol: x}))), first)


def _draw_cell(
    problem: PointProblem,
    style: Style,
    random: Random,
    empty: Point,
    drawn: Mapping[Cell, Matrix],
    cell: Cell,
    shape: Shape | None,
) -> Matrix:
    owner = cell.owner
    if not isinstance(owner, Domain):
        symbol = stand_in(owner)
        return _fitting(problem, symbol, empty, _proposals(problem, symbol, style, random, empty))
    if shape is None:
        return [_weights(owner, style, random)]
    symbol, taken = (
        stand_in(owner, shape),
        [drawn[cell._replace(number=k)] for k in range(cell.number)],
    )
    usual = _small if style is Style.ODD else _positive
    simple = (usual(random, *empty.extent(shape)) for _ in range(_TRIES))
    others = (x for _ in range(_TRIES) for x in _proposals(problem, symbol, style, random, empty))
    return _fitting(problem, symbol, empty, (x for x in chain(simple, others) if x not in taken))


def _weights(domain: Domain, style: Style, random: Random) -> list[fmpq]:
    counts = {Style.TINY: (1, 2, 2), Style.ODD: (1, 2, 3)}.get(style, (2,))
    count = random.choice((2, 3) if domain.kind == "set" and style is Style.TYPICAL else counts)
    if domain.kind == "law":
        return list(modelling.shares(count, style is Style.TINY, random))
    is_counted = domain.kind == "set" or style is Style.TINY
    return [fmpq(1 if is_counted else random.randint(1, 3)) for _ in range(count)]


def _meets(statements: Sequence[Statement], point: Point) -> bool:
    try:
        return all_hold(point, statements) == Truth.TRUE
    except Undefined:
        return False


def _proposals(
    problem: PointProblem, symbol: Symbol, style: Style, random: Random, so_far: Point
) -> Iterator[Matrix]:
    rows, columns = so_far.extent(symbol.shape)
    for family in _families(problem, symbol, style, random, so_far):
        is_dense = family in _BY_MATRIX or family is _orthonormal
        so_far.spend(4 * max(rows, columns) ** 3 if is_dense else 2 * rows * columns)
        with suppress(Undefined):
            value = family(random, rows, columns)
            yield matrices.mirrored(value) if symbol in problem.symmetric else value


def _families(
    problem: PointProblem, symbol: Symbol, style: Style, random: Random, so_far: Point
) -> Iterator[Family]:
    # Only if the symbol itself is definite: that A² is says nothing of the signs of A.
    own = problem.own[symbol]
    qualities = [s.quality for s in own if isinstance(s, Property) and s.matrix == symbol]
    if style is Style.TYPICAL and "positive definite" in qualities:
        yield _definite
    rows, columns = so_far.extent(symbol.shape)
    if any(isinstance(s, Predicate) for s in own) and style is not Style.ODD:
        yield _counts
    if style in (Style.POSITIVE, Style.MILD, Style.FRACTIONS) and rows == columns > 1:
        yield _definite
    if style is not Style.ODD:
        yield _USUAL[style]
    families = [*_BY_ENTRY]
    if max(rows, columns) in range(2, _MAX_DENSE):
        families += [*_BY_COLUMN, *(_BY_MATRIX if min(rows, columns) > 1 else ())]
    for other, value in so_far.values.items():
        if other.shape == symbol.shape and other != symbol:
            families += [_fixed(value), _fixed(matrices.each(operator.neg, value))]
    random.shuffle(families)
    if style is Style.TYPICAL:
        families.sort(key=lambda family: family not in (*_BY_ENTRY[:3], *_BY_COLUMN, *_BY_MATRIX))
    yield from families


def _fixed(value: Matrix) -> Family:
    return lambda random, rows, columns: value
