"""Numbers and points as text."""

from __future__ import annotations

from flint import arb, fmpq

from derivations.evaluator import Matrix, Point, Real, truth_at
from derivations.prover.verdict import Counterexample, Value
from derivations.terms import ONE, SCALAR, Shape, Statement

_MAX_EXACT_BITS = 200
_DIGITS = (6, 15, 40, 75)


def counterexample_at(point: Point, claim: Statement) -> Counterexample:
    """For a point at which the claim fails."""
    indices = next(at for at in point.assignments(claim) if not truth_at(point, claim, at))
    values: dict[str, Value] = {name: str(length) for name, length in point.sizes.items()}
    values |= {index.name: str(value) for index, value in indices}
    values |= {x.name: _value(matrix, x.shape, _DIGITS[0]) for x, matrix in point.values.items()}
    for digits in _DIGITS:
        left, *rest = (_value(point.value(t, indices), t.shape, digits) for t in claim.terms)
        if [left] != rest:
            break
    return Counterexample(values, left, rest[0] if rest else "")


def _value(matrix: Matrix, shape: Shape, digits: int) -> Value:
    rows = [[_number(x, digits) for x in row] for row in matrix]
    if shape == SCALAR:
        return rows[0][0]
    return [row[0] for row in rows] if shape[1] == ONE else rows


def _number(number: Real, digits: int) -> str:
    if type(number) is fmpq and number.height_bits() <= _MAX_EXACT_BITS:
        return str(number)
    if number == 0:
        return "0"
    return "≈0" if arb(number).contains(0) else f"≈{arb(number).str(digits, radius=False)}"
