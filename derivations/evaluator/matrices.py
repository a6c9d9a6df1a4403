"""Matrices of reals, as lists of rows. None is ever changed in place."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from operator import add, mul

from flint import arb, arb_mat, fmpq, fmpq_mat

from derivations.evaluator.reals import (
    UNIT,
    ZERO,
    Dual,
    Real,
    Undefined,
    bounded,
    difference,
    nearest_fraction,
    reciprocal,
    sign,
    split,
)

Matrix = list[list[Real]]

_ROOT_ITERATIONS = 60
_BULK = 8


def entries(matrix: Matrix) -> list[Real]:
    return [x for row in matrix for x in row]


def is_rational(matrix: Matrix) -> bool:
    return all(type(x) is fmpq for row in matrix for x in row)


def each(function: Callable[[Real], Real], matrix: Matrix) -> Matrix:
    if len(matrix) == 1:
        return [[*map(function, matrix[0])]]
    return [[*map(function, row)] for row in matrix]


def pairwise(function: Callable[[Real, Real], Real], left: Matrix, right: Matrix) -> Matrix:
    if len(left) == 1 == len(right):
        return [[*map(function, left[0], right[0])]]
    return [[*map(function, a, b)] for a, b in zip(left, right, strict=True)]


def scale(factor: Real, matrix: Matrix) -> Matrix:
    if len(matrix) == 1 == len(matrix[0]):
        return [[factor * matrix[0][0]]]
    return [[factor * x for x in row] for row in matrix]


def diagonal(values: list[Real]) -> Matrix:
    return [[x if i == j else ZERO for j in range(len(values))] for i, x in enumerate(values)]


def identity(size: int) -> Matrix:
    return diagonal([UNIT] * size)


def transpose(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def dot(left: Iterable[Real], right: Iterable[Real]) -> Real:
    return reduce(add, map(mul, left, right))


def is_bulk(*matrices: Matrix) -> bool:
    """Whether flint can take them whole, which for large ones is many times quicker."""
    if len(matrices[0]) < _BULK:
        return False
    return all(min(len(m), len(m[0])) >= _BULK and is_rational(m) for m in matrices)


def product(left: Matrix, right: Matrix) -> Matrix:
    if is_bulk(left, right):
        return (fmpq_mat(left) * fmpq_mat(right)).tolist()
    columns = list(zip(*right, strict=True))
    return [[dot(row, column) for column in columns] for row in left]


def trace(matrix: Matrix) -> Real:
    return reduce(add, (row[i] for i, row in enumerate(matrix)))


def _leverrier(matrix: Matrix) -> tuple[list[Real], Matrix]:
    """The invariants and the adjugate. It divides by no entry, so it suits any real."""
    found: list[Real] = []
    adjugate = identity(len(matrix))
    while True:
        step = product(matrix, adjugate)
        found.append(trace(step) * fmpq(1, len(found) + 1))
        if len(found) == len(matrix):
            return found, adjugate
        adjugate = pairwise(difference, diagonal([found[-1]] * len(matrix)), step)


def invariants(matrix: Matrix) -> list[Real]:
    """The elementary symmetric functions of the eigenvalues, from the trace to the determinant."""
    if not is_rational(matrix):
        return _leverrier(matrix)[0]
    coefficients = fmpq_mat(matrix).charpoly().coeffs()[-2::-1]
    return [x if k % 2 else -x for k, x in enumerate(coefficients)]


def determinant(matrix: Matrix) -> Real:
    return fmpq_mat(matrix).det() if is_rational(matrix) else _leverrier(matrix)[0][-1]


def inverse(matrix: Matrix) -> Matrix:
    if not is_rational(matrix):
        found, adjugate = _leverrier(matrix)
        return scale(reciprocal(found[-1]), adjugate)
    try:
        return fmpq_mat(matrix).inv().tolist()
    except ZeroDivisionError:
        raise Undefined from None


def whole_power(matrix: Matrix, exponent: int) -> Matrix:
    if exponent <= 0:
        return whole_power(inverse(matrix), -exponent) if exponent else identity(len(matrix))
    result = matrix
    for bit in f"{exponent:b}"[1:]:
        result = product(result, result)
        result = each(bounded, product(result, matrix) if bit == "1" else result)
    return result


def asymmetry(matrix: Matrix) -> list[Real]:
    return [difference(row[j], matrix[j][i]) for i, row in enumerate(matrix) for j in range(i)]


def root(matrix: Matrix) -> Matrix:
    """The positive definite root of a positive definite matrix."""
    if level := max((x.level for x in entries(matrix) if type(x) is Dual), default=0):
        return _moving_root(matrix, level)
    if not _is_definite(matrix) or any(type(x) not in (fmpq, arb) for x in entries(matrix)):
        raise Undefined
    near = _approximate_root(arb_mat(matrix))
    guess = each(lambda x: nearest_fraction(x, 10**6), near)
    if is_rational(matrix) and product(guess, guess) == matrix and _is_definite(guess):
        return guess
    if not _is_definite(near):
        raise Undefined
    # For definite A and X, ‖√A − X‖ ≤ ‖A − X²‖·‖X⁻¹‖ in the spectral norm.
    residual = pairwise(difference, matrix, product(near, near))
    radius = sum(map(abs, entries(residual))) * sum(map(abs, entries(inverse(near))))
    return mirrored(each(lambda x: x + arb(0, arb(radius).abs_upper()), near))


def _is_definite(matrix: Matrix) -> bool:
    symmetric = all(sign(gap) == 0 for gap in asymmetry(matrix))
    return symmetric and all(sign(x) == 1 for x in invariants(matrix))


def mirrored(matrix: Matrix) -> Matrix:
    return [[matrix[max(i, j)][min(i, j)] for j in range(len(matrix))] for i in range(len(matrix))]


def _approximate_root(matrix: arb_mat) -> Matrix:
    """By the iteration of Denman and Beavers."""
    near, other = matrix.mid(), arb_mat(identity(matrix.nrows()))
    try:
        for _ in range(_ROOT_ITERATIONS):
            near, other = ((near + other.inv()) / 2).mid(), ((other + near.inv()) / 2).mid()
    except ZeroDivisionError:
        raise Undefined from None
    return mirrored(near.tolist())


def _moving_root(matrix: Matrix, level: float) -> Matrix:
    """From S·dS + dS·S = dA. A move that breaks the symmetry leaves the domain."""
    parts = each(lambda x: split(x, level), matrix)
    value = root(each(lambda part: part[0], parts))
    places = [(i, j) for i in range(len(matrix)) for j in range(len(matrix))]
    sylvester = [
        [(value[i][k] if j == m else ZERO) + (value[m][j] if i == k else ZERO) for k, m in places]
        for i, j in places
    ]
    solver = inverse(sylvester)
    result = each(lambda x: Dual(level, x, {}), value)
    for key in dict.fromkeys(key for _, partials in entries(parts) for key in partials):
        move = [[partials.get(key, ZERO) for _, partials in row] for row in parts]
        if any(sign(gap) != 0 for gap in asymmetry(move)):
            raise Undefined
        for (i, j), row in zip(places, solver, strict=True):
            result[i][j].partials[key] = dot(row, entries(move))
    return mirrored(result)


def square(spend: Callable[[int], None], matrix: Matrix) -> Matrix:
    """The matrix, once the work of inverting it or of finding its invariants is paid for."""
    spend(len(matrix) ** (3 if is_rational(matrix) else 4) // speed(matrix))
    return matrix


def speed(*operands: Matrix) -> int:
    return 16 if is_bulk(*operands) else 1
