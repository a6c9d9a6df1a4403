"""Numbers that are right to the digits shown, or in their units."""

from __future__ import annotations

from fractions import Fraction

from derivations.checker.reading.steps import PageStep
from derivations.prover.verdict import Counterexample, Value
from derivations.readers.latex.names import names_in
from derivations.readers.latex.syntax import Run, walk

_UNITS = {100, *(base**k for base in (1000, 1024) for k in range(1, 5))}


def is_rounded(step: PageStep, example: Counterexample) -> bool:
    """Whether the sides differ by no more than rounding or cutting off its decimals explains."""
    if not (pairs := _pairs(example)):
        return False
    for side in step.readable_sides:
        is_lone = all(node.kind == "SIGN" for node in side[:-1]) and side[-1].kind == "NUMBER"
        if is_lone and not _decimals(side) and _is_arithmetic(step):
            # 2/3 × 100 = 67, but not 7/2 = 4.
            if all(abs(a - b) < Fraction(1, 2) and min(abs(a), abs(b)) > 10 for a, b in pairs):
                return True
        # Within a formula, 0.5 is a half, and the error of a decimal grows with what it multiplies.
        long = [text for text in _decimals(side) if text.lstrip("0.")[1:] and text[-2] != "."]
        spread = sum(map(_unit, _decimals(side) if is_lone else long))
        if not is_lone and not any(node.kind == "SIGN" for run in walk(side) for node in run):
            share = sum(_unit(text) / Fraction(text) / 2 for text in long)
            if all(abs(a - b) < share * abs(a) for a, b in pairs):
                return True
        if all(abs(a - b) < spread * (1 if is_lone or abs(a) < 1 else abs(a)) for a, b in pairs):
            return True
    return False


def is_in_other_units(step: PageStep, example: Counterexample) -> bool:
    """Whether words may have a result rounded down, in per cent, in millions or in kilobytes."""
    if not step.formula.context.cautions.is_wordy or not _is_arithmetic(step):
        return False
    pairs = _pairs(example)
    is_whole = all(a.denominator == 1 or b.denominator == 1 for a, b in pairs)
    is_cut = is_whole and all(abs(a - b) < 1 for a, b in pairs)
    is_scaled = all(a and b and max(a / b, b / a) in _UNITS for a, b in pairs)
    return bool(pairs) and (is_cut or is_scaled)


def _pairs(example: Counterexample) -> list[tuple[Fraction, Fraction]]:
    try:
        return list(zip(_numbers(example.left), _numbers(example.right), strict=True))
    except ValueError:
        return []


def _is_arithmetic(step: PageStep) -> bool:
    return not any(names_in(side) for side in step.readable_sides)


def _unit(decimal: str) -> Fraction:
    """That of its last place."""
    return Fraction(1, 10 ** len(decimal.partition(".")[2]))


def _decimals(side: Run) -> list[str]:
    numbers = (node.text for run in walk(side) for node in run if node.kind == "NUMBER")
    return [text for text in numbers if "." in text]


def _numbers(value: Value) -> list[Fraction]:
    if isinstance(value, str):
        return [Fraction(value.replace("−", "-").strip("≈ "))]
    return [number for part in value for number in _numbers(part)]
