"""The rows of a display: where a chain breaks and where it aligns."""

from collections.abc import Sequence

from derivations.documents.model import DisplayLine
from derivations.printing.breaking import break_lines
from derivations.printing.measuring import boxes_of, width

_INDENT = 1.3


def _hangs(lines: Sequence[DisplayLine], limit: float) -> bool:
    """Whether the left side is best put beside the first sign, rather than on a row above it."""
    left = width(lines[0].left)
    return left <= limit / 4 or all(left + width(line.right) <= limit for line in lines)


def aligned_rows(lines: Sequence[DisplayLine], limit: float) -> list[list[str]]:
    """For each line of a chain its rows, with `&` where they align. A lone short row has none."""
    first = lines[0]
    if len(lines) == 1:
        whole = f"{first.left} {first.right}".strip()
        head, *rest = break_lines(whole, limit if width(whole) <= limit else limit - _INDENT)
        if not rest:
            return [[head]]
        if width(first.right) <= limit / 4:
            return [[f"& {head}", *(rf"&\quad {row}" for row in rest)]]
    beside = _hangs(lines, limit)
    room = limit - (width(first.left) if beside else _INDENT)
    start, further = ("&", r"&\quad") if beside else (r"&\quad ", r"&\qquad")
    rows = []
    for line in lines:
        fits = width(line.right) <= room
        head, *rest = [line.right] if fits else break_lines(line.right, room - _INDENT)
        rows.append([start + head, *(f"{further} {row}" for row in rest)])
    if beside:
        rows[0][0] = f"{first.left} {rows[0][0]}"
    else:
        head, *rest = break_lines(first.left, limit - 2 * _INDENT)
        rows[0][:0] = [f"& {head}", *(f"{further} {row}" for row in rest)]
    return rows


def is_aligned(rows: str) -> bool:
    return any(box.head == "&" for box in boxes_of(rows))
