"""Dots that stand for a sum, a product or a list, where the terms round them show the pattern."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from derivations.readers.latex.nodes import Node, Run, bracketed, spell, split, walk

DOTS = r"\dots"
_HOLE = Node("OTHER", "?")
_LONGEST_FACTOR = 4
_OPERANDS = ("LETTER", "NUMBER", "ACCENT", "FRACTION", "OPEN", "WORD")
_INFINITY: Run = (Node("OTHER", r"\infty"),)


class Progression(NamedTuple):
    term: Run
    letter: Node
    first: int
    last: Run

    def under(self, sign: str) -> Node:
        """The sign, with the range as its scripts."""
        below = (self.letter, Node("MARK", "="), *_number(self.first))
        return Node("OTHER", sign, scripts=(("_", below), ("^", self.last)))


def is_dots(run: Run) -> bool:
    return len(run) == 1 and run[0].text == DOTS and not run[0].scripts


def without_dots(run: Run) -> Run:
    """With a Σ or a ∏ for each stretch of dots whose pattern is certain."""
    if all(node.text != DOTS for node in run):
        return run
    if len(run) == 2 and is_dots(run[1:]) and run[0].kind == "NUMBER" and "." in run[0].text:
        return run[:1]  # A decimal that is cut off.
    run = _with_both_signs(run)
    for k in range(len(run) - 1, 0, -1):
        if k < len(run) and is_dots(run[k : k + 1]):
            run = (_as_sum(run, k) if run[k - 1].kind == "SIGN" else _as_product(run, k)) or run
    return run


def _with_both_signs(run: Run) -> Run:
    """`x_1, \\dots x_n` and `x_1 + x_2 \\dots + x_n` leave out the sign on one side of the dots."""
    found = [*run[:1]]
    for before, node, after in zip(run, run[1:], run[2:], strict=False):
        is_short = is_dots((node,))
        if is_short and before.text in (",", "+") and after.kind in _OPERANDS:
            found += [node, before]
        elif is_short and after.text in (",", "+") and before.kind in _OPERANDS:
            found += [after, node]
        else:
            found.append(node)
    return (*found, *run[1:][-1:])


def are_of_one_pattern(first: Run, last: Run) -> bool:
    """Whether they differ only in their scripts, their arguments and a number or a letter."""
    differing = [a for a, b in zip(first, last, strict=False) if a.text != b.text]
    return len(first) == len(last) and len(differing) <= (len(first) > 1)


def cells_of(matrix: Run) -> list[list[Run]]:
    return [split(row, "&") for row in split(matrix, "\\\\") if row]


def as_items(rows: list[list[Run]]) -> list[Run]:
    """Each row as one item of a list. One that holds nothing but dots is dots."""
    return [
        (Node("OTHER", DOTS),)
        if any(row) and all(is_dots(cell) for cell in row if cell)
        else tuple(node for cell in row for node in (Node("MARK", "&"), *cell))[1:]
        for row in rows
    ]


def whole_list(items: list[Run]) -> Progression | None:
    """What all of the items follow, from the first to the last."""
    at = next((k for k, item in enumerate(items) if is_dots(item)), None)
    found = pattern(items[:at], items[at + 1 :]) if at is not None else None
    return found[0] if found and found[2] and found[1] + found[2] + 1 == len(items) else None


def diagonal_of(rows: list[list[Run]]) -> list[Run] | None:
    """Of a square matrix with dots on its diagonal, and only zeros, dots or nothing off it."""
    if len(rows) < 3 or any(not k < len(row) <= len(rows) for k, row in enumerate(rows)):
        return None
    others = (cell for j, row in enumerate(rows) for k, cell in enumerate(row) if j != k)
    diagonal = [row[k] for k, row in enumerate(rows)]
    # Dots off the diagonal stand for zeros only if the far corners show one.
    has_zeros = spell(rows[0][-1]) == spell(rows[-1][0]) == "0"
    is_diagonal = {*map(spell, others)} <= ({"", "0", DOTS} if has_zeros else {"", "0"})
    return diagonal if is_diagonal and whole_list(diagonal) else None


def lists_in(run: Run) -> list[Progression | None]:
    """What each of the dots in a list such as x₁, …, xₙ stands for, if that is certain."""
    if all(node.text != DOTS for node in run):
        return []
    if len(rows := cells_of(run)) > 1 and (
        whole := whole_list(diagonal_of(rows) or as_items(rows))
    ):
        return [whole]
    found = []
    for group in split(run, ";", "|", r"\mid"):
        items = split(group, ",", "&", "\\\\")
        for k in (k for k, item in enumerate(items) if is_dots(item)):
            before, after = items[:k], items[k + 1 :]
            own = pattern(before, after) or pattern(after[::-1], before[::-1])
            found.append(own[0] if own else None)
    return found


def pattern(before: list[Run], after: list[Run]) -> tuple[Progression, int, int] | None:
    """What the items on both sides of dots follow, and how many on each side belong to it."""
    is_endless = not after
    pair = before[-2:] if is_endless else [*before[-1:], after[0]]
    ends: set[tuple[Run, Run]] = set()
    if len(pair) != 2 or not all(pair):
        return None
    term = _common(pair[0], pair[1], ends)
    if len(ends) != 1 or term is None:
        return None
    ((start, last),) = ends
    if not _is_whole(start) or not _is_last(last):
        return None
    first, taken = int(start[0].text), 1 + is_endless
    if is_endless and last != _number(first + 1):
        return None
    while taken < len(before) and first and _is_at(term, first - 1, before[-taken - 1]):
        first, taken = first - 1, taken + 1
    is_subscript = any(_HOLE in (node.script("_") or ()) for inner in walk(term) for node in inner)
    if is_endless and taken < 3 - is_subscript:
        return None
    if taken == 1 and first > 1 and not is_subscript:
        return None
    if taken < len(before) and _fits(term, before[-taken - 1]):
        return None
    used = {node.text for item in pair for inner in walk(item) for node in inner}
    text = next((each for each in "ijklmrst" if each not in used), None)
    if text is None or (_is_whole(last) and int(last[0].text) <= first):
        return None
    letter, count = Node("LETTER", text), len(after[:1])
    if after[1:] and [node.text for node in last[1:]] == ["-", "1"]:
        if after[1] == _filled(term, last[:1]):
            last, count = last[:1], 2
    if count < len(after) and _fits(term, after[count]) and not _is_next(term, last, after[count]):
        return None
    found = Progression(_filled(term, (letter,)), letter, first, _INFINITY if is_endless else last)
    return found, taken, count


def _as_sum(run: Run, dots: int) -> Run | None:
    """Terms that are all added, or all taken away."""
    sign = run[dots - 1].text
    if run[dots + 1 :] and run[dots + 1].text != sign:
        return None
    before = _joined_by(sign, run[: dots - 1][::-1])
    # The first belongs to them only if it has the same sign, or none where they are added.
    start = dots - sum(map(len, before)) - len(before)
    stop = run[start - 1].text if start > 0 else ""
    if stop == "-" or sign == "-":
        before = before[:-1]
    before = [item[::-1] for item in reversed(before)]
    after = _joined_by(sign, run[dots + 2 :]) if run[dots + 1 :] else []
    return _replaced(run, dots, pattern(before, after), before, after, 1, r"\sum")


def _joined_by(sign: str, run: Run) -> list[Run]:
    """The terms as far as they are joined by that sign."""
    items: list[Run] = [()]
    for node in run:
        if node.text == sign:
            items.append(())
        elif node.kind in ("SIGN", "MARK"):
            break
        else:
            items[-1] += (node,)
    return items


def _as_product(run: Run, dots: int) -> Run | None:
    gap = int(run[dots - 1].text in (r"\cdot", r"\times"))
    for width in range(1, _LONGEST_FACTOR + 1):
        before = [item[::-1] for item in reversed(_multiplied(run[:dots][::-1], width, gap))]
        after = _multiplied(run[dots + 1 :], width, gap)
        found = pattern(before, after) if before and after else None
        # In f(x₁) ⋯ f(xₙ) g the factors are two nodes long, and in log x₁ ⋯ xₙ only one.
        if found and not any(node.kind == "OTHER" for node in found[0].term):
            return _replaced(run, dots, found, before, after, gap, r"\prod")
    return None


def _multiplied(run: Run, width: int, gap: int) -> list[Run]:
    items = []
    for start in range(0, len(run) - width - gap + 1, width + gap):
        item = run[start + gap : start + gap + width]
        is_joined = not gap or run[start].text in (r"\cdot", r"\times")
        if not is_joined or any(node.kind in ("SIGN", "MARK", "TIMES") for node in item):
            break
        items.append(item)
    return items


def _replaced(
    run: Run,
    dots: int,
    found: tuple[Progression, int, int] | None,
    before: list[Run],
    after: list[Run],
    gap: int,
    sign: str,
) -> Run | None:
    if found is None:
        return None
    own, taken, count = found
    start = dots - sum(len(item) + gap for item in before[-taken:])
    end = dots + 1 + sum(len(item) + gap for item in after[:count])
    whole = bracketed((own.under(sign), bracketed(own.term)))
    return (*run[:start], replace(whole, at=run[start].at, end=run[end - 1].end), *run[end:])


def _common(first: Run, second: Run, ends: set[tuple[Run, Run]]) -> Run | None:
    """The first, with a hole wherever it differs from the second. `ends` gets what differs."""
    if _is_whole(first) and len(second) == 1 and second[0].text == "(" and not second[0].scripts:
        second = second[0].arguments[0]
    if _is_whole(first) and first != second and _is_last(second):
        ends.add((first, second))
        return (_HOLE,)
    if _is_whole(first) and len(first[0].text) == len(second) == 2:
        # The subscripts of a₁₁ and a₁ₙ.
        first = tuple(Node("NUMBER", digit) for digit in first[0].text)
    if len(first) != len(second):
        return None
    nodes = []
    for a, b in zip(first, second, strict=True):
        if not a.script("^") and (above := b.script("^")) and _is_last(above):
            a = replace(a, scripts=(*a.scripts, ("^", _number(1))))
        node = a
        if a.text != b.text:
            if not (_is_whole((a.bare,)) and _is_last((b.bare,))):
                return None
            ends.add(((a.bare,), (b.bare,)))
            node = _HOLE
        signs = [sign for sign, _ in a.scripts]
        if signs != [sign for sign, _ in b.scripts] or len(a.arguments) != len(b.arguments):
            return None
        inner = [_common(x, y, ends) for x, y in zip(_inner(a), _inner(b), strict=True)]
        if None in inner:
            return None
        nodes.append(_with_inner(node, signs, [each or () for each in inner]))
    return tuple(nodes)


def _inner(node: Node) -> list[Run]:
    return [*node.arguments, *(script for _, script in node.scripts)]


def _with_inner(node: Node, signs: list[str], inner: list[Run]) -> Node:
    count = len(inner) - len(signs)
    scripts = tuple(zip(signs, inner[count:], strict=True))
    return replace(node, arguments=tuple(inner[:count]), scripts=scripts)


def _filled(term: Run, value: Run) -> Run:
    if term == (_HOLE,):
        return value
    return tuple(
        _with_inner(
            node if node.bare != _HOLE else value[0] if not value[1:] else bracketed(value),
            [sign for sign, _ in node.scripts],
            [
                *([value] if node.bare == _HOLE and value[1:] else []),
                *(_filled(inner, value) for inner in _inner(node)),
            ],
        )
        for node in term
    )


def _is_at(term: Run, number: int, item: Run) -> bool:
    return _outline(_plain(_filled(term, _number(number)))) == _outline(_plain(item))


def _outline(run: Run) -> list[str]:
    """The same for the subscripts 1 and 2 as for the 12 of a₁₂."""
    return [
        text
        for node in run
        for text in (
            node.text,
            *(f"{{{_outline(each)}}}" for each in node.arguments),
            *(
                f"{sign}{spell(each) if sign == '_' else _outline(each)}"
                for sign, each in node.scripts
            ),
        )
    ]


def _plain(run: Run) -> Run:
    """With no first or zeroth powers, and no division by one."""
    one = ("^", _number(1))
    if len(run) == 1 and run[0].text == r"\frac" and not run[0].scripts:
        above, below = run[0].arguments
        run = above if spell(below) in ("0!", "1!", "1") else run
    kept = [node for node in run if node.script("^") != _number(0)]
    nodes = (replace(node, scripts=tuple(s for s in node.scripts if s != one)) for node in kept)
    return tuple(nodes) or _number(1)


def _fits(term: Run, item: Run) -> bool:
    """Whether the item is the term at some other place, which would break the pattern."""
    ends: set[tuple[Run, Run]] = set()
    return _common(_filled(term, _number(99)), item, ends) is not None and len(ends) == 1


def _is_next(term: Run, last: Run, item: Run) -> bool:
    return item == _filled(term, (*last, Node("SIGN", "+"), *_number(1)))


def _number(value: int) -> Run:
    return (Node("NUMBER", str(value)),)


def _is_whole(run: Run) -> bool:
    return len(run) == 1 and spell(run).isdecimal() and len(run[0].text) < 5


def _is_last(run: Run) -> bool:
    """Such as 10, n or n − 1."""
    is_shifted = len(run) == 3 and run[1].kind == "SIGN" and _is_whole(run[2:])
    is_letter = bool(run) and run[0].kind == "LETTER" and not run[0].script("^")
    return _is_whole(run) or (is_letter and (len(run) == 1 or is_shifted))
