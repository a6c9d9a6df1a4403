"""Decimals that are right to the digits shown."""

from __future__ import annotations

from fractions import Fraction

from derivations.checker.reading.steps import PageStep
from derivations.prover.verdict import Counterexample, Value
from derivations.readers.latex.syntax import Run, walk


def is_rounded(step: PageStep, example: Counterexample) -> bool:
    """Whether the sides differ by no more than rounding or cutting off its decimals explains."""
    try:
        pairs = list(zip(_numbers(example.left), _numbers(example.right), strict=True))
    except ValueError:
        return False
    for side in step.readable_sides:
        if not (units := _units(side)):
            continue
        is_lone = all(node.kind == "SIGN" for node in side[:-1]) and side[-1].kind == "NUMBER"
        # Within a formula, 0.5 is a half, and the error of a decimal grows with what it multiplies.
        spread = sum(unit for unit in units if is_lone or unit < Fraction(1, 10))
        if all(abs(a - b) < spread * (1 if is_lone else max(1, abs(a))) for a, b in pairs):
            return True
    return False


def _units(side: Run) -> list[Fraction]:
    """The unit in the last place of each decimal."""
    numbers = (node.text for run in walk(side) for node in run if node.kind == "NUMBER")
    return [Fraction(1, 10 ** len(text.partition(".")[2])) for text in numbers if "." in text]


def _numbers(value: Value) -> list[Fraction]:
    if isinstance(value, str):
        return [Fraction(value.replace("−", "-").strip("≈ "))]
    return [number for part in value for number in _numbers(part)]
