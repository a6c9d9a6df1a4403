"""Writing a vector as a sum of others with weights that are not negative, exactly."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from flint import fmpq

Key = TypeVar("Key", bound=Hashable)
_TARGET = -1


def cone_weights(
    columns: Sequence[Mapping[Key, fmpq]], target: Mapping[Key, fmpq], spend: Callable[[int], None]
) -> dict[int, fmpq] | None:
    """The first phase of the simplex method, with Bland's rule, on sparse rows."""
    table: dict[Key, dict[int, fmpq]] = {key: {_TARGET: value} for key, value in target.items()}
    for number in _usable(columns, target):
        for key, value in columns[number].items():
            table.setdefault(key, {})[number] = value
    rows = [
        {k: -value for k, value in row.items()} if row.get(_TARGET, 0) < 0 else row
        for row in table.values()
    ]
    basis = [len(columns) + k for k in range(len(rows))]
    shortfall: dict[int, fmpq] = {}
    for row in rows:
        _take(shortfall, row, fmpq(-1))
    while _TARGET in shortfall:
        entering = min((k for k, value in shortfall.items() if k >= 0 and value > 0), default=None)
        if entering is None:
            return None
        *_, leaving = min(
            (row.get(_TARGET, 0) / row[entering], basis[k], k)
            for k, row in enumerate(rows)
            if row.get(entering, 0) > 0
        )
        pivot = {k: value / rows[leaving][entering] for k, value in rows[leaving].items()}
        for row in (*rows, shortfall):
            if entering in row:
                spend(1 + len(pivot) // 16)
                _take(row, pivot, row[entering])
        rows[leaving], basis[leaving] = pivot, entering
    return {k: row[_TARGET] for k, row in zip(basis, rows, strict=True) if _TARGET in row}


def _take(row: dict[int, fmpq], other: Mapping[int, fmpq], factor: fmpq) -> None:
    for k, value in other.items():
        if rest := row.pop(k, 0) - factor * value:
            row[k] = rest


def _usable(columns: Sequence[Mapping[Key, fmpq]], target: Mapping[Key, fmpq]) -> list[int]:
    """Drop the columns with an entry that nothing can cancel."""
    kept = list(range(len(columns)))
    while True:
        present = {(key, value > 0) for k in kept for key, value in columns[k].items()}
        present |= {(key, value < 0) for key, value in target.items()}
        fewer = [k for k in kept if all((key, v < 0) in present for key, v in columns[k].items())]
        if len(fewer) == len(kept):
            return kept
        kept = fewer
