"""Diagonals, powers, determinants and solutions of square matrices."""

from __future__ import annotations

from dataclasses import dataclass

from derivations import terms
from derivations.readers.python.operations import shaping
from derivations.readers.python.operations.arithmetic import matmul
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.subscripts import size_in
from derivations.readers.python.tape import UNKNOWN, Tape, Untraceable
from derivations.readers.python.tensors import Tensor, of_term
from derivations.terms import Apply, size_term


def diagonal(tape: Tape, value: object) -> Tensor:
    return of_term(terms.Diag(shaping.as_square(value)), tensor(value).axes[:1], tensor(value).kind)


def diag(tape: Tape, value: object) -> Tensor:
    a = tensor(value)
    return diagonal(tape, a) if a.axes[1:] else of_term(terms.Diag(a.term), a.axes * 2, a.kind)


def matrix_power(tape: Tape, value: object, exponent: object) -> Tensor:
    return of_term(shaping.as_square(value) ** size_term(size_in(exponent)), tensor(value).axes)


def solve(tape: Tape, matrix: object, right: object, *, assume_a: object = None) -> Tensor:
    # Under these assumptions only one triangle is read.
    if assume_a in ("pos", "positive definite"):
        tape.need(terms.Property(shaping.as_square(matrix), "positive definite"))
    elif assume_a in ("sym", "symmetric"):
        tape.need(terms.Property(shaping.as_square(matrix), "symmetric"))
    elif assume_a not in (None, "gen", "general"):
        raise Untraceable(f"assume_a={assume_a!r} is not traced")
    return matmul(tape, matrix_power(tape, matrix, -1), tensor(right))


@dataclass(frozen=True, eq=False)
class Factored:
    """What `cho_factor` gives, which only `cho_solve` can use."""

    _matrix: Tensor
    _lower: object


def cho_solve(tape: Tape, factored: tuple[object, object], right: object) -> Tensor:
    factor, lower = factored
    if not isinstance(factor, Factored) or factor._lower is not lower:
        raise Untraceable("`cho_solve` is traced only on what `cho_factor` gives")
    return solve(tape, factor._matrix, right, assume_a="pos")


def slogdet(tape: Tape, value: object) -> tuple[Tensor, Tensor]:
    determinant = terms.Determinant(shaping.as_square(value))
    return of_term(terms.signum(determinant), ()), of_term(Apply("log", abs(determinant)), ())


def pinv(tape: Tape, value: object) -> Tensor:
    """Of a matrix with independent columns."""
    a = tensor(value)
    if len(a.axes) != 2:
        raise Untraceable("the pseudoinverse is traced only of a matrix")
    is_square = a.axes[0] == a.axes[1]
    inverted = a.term if is_square else a.term.T @ a.term
    tape.need(terms.Property(inverted, "invertible"))
    return of_term(inverted**-1 if is_square else inverted**-1 @ a.term.T, a.axes[::-1])


def lstsq(tape: Tape, matrix: object, right: object, rcond: None = None) -> tuple[object, ...]:
    """Of its four results, only the solution is traced."""
    if rcond is not None or tape.is_torch:
        raise Untraceable("`lstsq` is traced only in NumPy and SciPy, with no cut-off")
    return matmul(tape, pinv(tape, matrix), right), UNKNOWN, UNKNOWN, UNKNOWN
