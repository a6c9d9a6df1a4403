"""Judging what may be read in more than one way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from derivations.prover.verdict import Verdict
from derivations.terms import ShapeError, Statement

if TYPE_CHECKING:
    from derivations.readers.latex.reading import Reading


def judge_readings(
    readings: Sequence[Reading[Statement]], judge: Callable[[Statement], Verdict]
) -> Verdict:
    """The verdict on which all readings agree. Raises `Unread` where there is none."""
    from derivations.readers.latex.tokens import Unread

    first = readings[0]
    if isinstance(first.value, ShapeError):
        if first.doubts:
            raise Unread(f"{first.value}, but {first.doubts[0]}")
        return Verdict("refuted", None, str(first.value))
    verdict = judge(first.value)
    others = (each.value for each in readings[1:] if not isinstance(each.value, ShapeError))
    if any(judge(other).status != verdict.status for other in others):
        raise Unread(first.choices[0])
    return verdict


def require_no_doubt(reading: Reading[Statement]) -> None:
    """For a claim that fails: the fault may be in the reading."""
    from derivations.readers.latex.tokens import Unread

    if reading.doubts:
        raise Unread(f"it fails as it is read, but {reading.doubts[0]}")
