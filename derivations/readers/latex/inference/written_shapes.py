"""The shapes that a formula spells out: of a space, a sized constant, or a table with dots."""

from __future__ import annotations

from contextlib import suppress

from derivations.readers.latex import dots
from derivations.readers.latex.names import Name, name_of, names_in
from derivations.readers.latex.nodes import Run, split
from derivations.readers.latex.prescan import read_size
from derivations.readers.latex.tokens import Unread
from derivations.terms import ONE, Shape, Size


def of_a_constant(name: Name) -> Shape | None:
    """Of I, 1 or 0, by the sizes in its subscript."""
    below = name.script("_") or ()
    parts = split(below, r"\times", ",")
    if len(below) == 2 and all(node.kind == "LETTER" for node in below):
        parts = [(node,) for node in below]
    with suppress(Unread):
        rows, *columns = map(read_size, parts)
        return rows, rows if name.base.text == "I" else [*columns, ONE][0]
    return None


def of_a_table(rows: list[list[Run]]) -> Shape | None:
    """Of a matrix of numbers with dots down its columns, and perhaps along its rows."""
    diagonal = dots.diagonal_of(rows)
    down = dots.whole_list(diagonal or dots.as_items(rows))
    if down is None or not (diagonal or rows[0][1:]):
        return None
    if any(name.base.marks or name.script("^") for name in names_in(down.term)):
        return None
    cells = split(down.term, "&")
    along = down if diagonal else dots.whole_list(cells)
    with suppress(Unread):
        if along or not any(map(dots.is_dots, cells)):
            return _count(down), _count(along) if along else Size(len(cells))
    return None


def _count(pattern: dots.Progression) -> Size:
    return read_size(pattern.last).plus(ONE, 1 - pattern.first)


def of_a_space(run: Run) -> Shape | None:
    """Of the members of ℝⁿ or ℝⁿˣᵖ."""
    name = name_of(run[0]) if len(run) == 1 else None
    if name is None or name.base.text != "R":
        return None
    with suppress(Unread):
        above = name.script("^")
        sizes = [read_size(part) for part in split(above, r"\times")] if above else []
        rows, columns, *_ = *sizes, ONE, ONE
        return (rows, columns) if len(sizes) <= 2 else None
    return None
