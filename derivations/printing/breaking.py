"""Breaking our own LaTeX into lines where a compositor would."""

from __future__ import annotations

import re
from itertools import pairwise

from derivations.printing import glyphs
from derivations.printing.measuring import BINARY, RELATIONS, Box, boxes_of, cells_of, width

LINE = 29.5
"""In em: what the narrowest standard page leaves beside an equation's number."""

_OPENS = re.compile(r"[(\[]|\\l[vV]ert|\\(?:left|bigg?l)(?![A-Za-z]).+")
_CLOSES = re.compile(r"[)\]]|\\r[vV]ert|\\(?:right|bigg?r)(?![A-Za-z]).+")
_DOT = width(r"\cdot")
_LINE_COST, _TERM_COST, _FACTOR_COST, _BRACKET_COST = 20, 4, 26, 30


def break_lines(latex: str, limit: float = LINE) -> list[str]:
    """Lines of at most `limit` em, where that can be done. Each later one starts with its sign."""
    if width(latex) <= limit:
        return [latex]
    boxes = boxes_of(_unstacked(latex, limit))
    costs = _break_costs(boxes)
    places = [0, *costs, len(boxes)]
    spans = [width("".join(box.text for box in boxes[a:b])) for a, b in pairwise(places)]
    best: list[tuple[float, list[int]]] = [(0, [])]
    for end in range(1, len(places)):
        options: list[tuple[float, list[int]]] = []
        length = 0.0
        for start in reversed(range(end)):
            length += spans[start]
            if options and length + _DOT > limit:
                break
            cost = costs.get(places[start], 0) + 10 * (1 - length / limit) ** 2
            options.append((best[start][0] + cost, [*best[start][1], places[start]]))
        best.append(min(options))
    return _lines(boxes, best[-1][1])


def pieces(latex: str, limit: float) -> list[str]:
    """The formula cut wherever a line may well break, for a page whose width is not known."""
    if width(latex) <= limit / 2:
        return [latex]
    boxes = boxes_of(latex)
    costs = _break_costs(boxes)
    starts = [0, *(place for place, cost in costs.items() if cost <= _LINE_COST + _TERM_COST)]
    return [line for piece in _lines(boxes, starts) for line in break_lines(piece, limit)]


def _break_costs(boxes: list[Box]) -> dict[int, float]:
    """Before a relation is best, then before + or −, then between factors; and outside brackets."""
    costs: dict[int, float] = {}
    depth, after_operand = 0, False
    for place, box in enumerate(boxes):
        head = box.head
        if head.isspace() or head in ("_", "^", *glyphs.SPACES):
            continue
        spaced = place > 0 and boxes[place - 1].head.isspace()
        closes = bool(_CLOSES.fullmatch(head))
        if after_operand and spaced and not closes and head != r"\text":
            kind = _TERM_COST if head in ("+", "-", "/") else _FACTOR_COST
            costs[place] = _LINE_COST + (0 if head in RELATIONS else kind) + _BRACKET_COST * depth
        depth += bool(_OPENS.fullmatch(head)) - closes
        prefix = head in (r"\sum", r"\prod", r"\nabla", ",", "/", *glyphs.OPERATORS)
        prefix |= head == r"\frac" and box.inner[0] == r"\partial"
        after_operand = not (prefix or head in RELATIONS | BINARY or _OPENS.fullmatch(head))
    return costs


def _lines(boxes: list[Box], starts: list[int]) -> list[str]:
    texts = [box.text for box in boxes]
    # \left and \right cannot span lines, so such a pair takes a fixed size.
    opened: list[int] = []
    for place, box in enumerate(boxes):
        if box.head.startswith(r"\left") and _OPENS.fullmatch(box.head):
            opened.append(place)
        elif opened and box.head.startswith(r"\right") and _CLOSES.fullmatch(box.head):
            first = opened.pop()
            if any(first < start <= place for start in starts):
                texts[first] = texts[first].replace(r"\left.", "").replace(r"\left", r"\biggl")
                texts[place] = texts[place].replace(r"\right", r"\biggr")
    for start in starts[1:]:
        if boxes[start].head not in {*RELATIONS, *BINARY, "/"}:
            texts[start] = r"\cdot " + texts[start]
    lines = ("".join(texts[a:b]) for a, b in pairwise([*starts, len(texts)]))
    return [line.strip().removesuffix(r" \,") for line in lines]


def _unstacked(latex: str, limit: float) -> str:
    """With each fraction, root and matrix that is wider than a line written so that it can fit."""
    boxes = boxes_of(latex)
    texts = []
    for place, (head, text, inner) in enumerate(boxes):
        derivative = text.startswith(r"\frac{\partial")
        if head in (r"\frac", r"\sqrt") and width(text) > limit - 2 and not derivative:
            parts = [rf"\left({_unstacked(each, limit)}\right)" for each in inner]
            if head == r"\sqrt":
                text = parts[0] + "^{1/2}"
            elif width(inner[1]) < limit / 2:
                text = rf"\frac{{1}}{{{inner[1]}}} {parts[0]}"
            else:
                after = next((box.head for box in boxes[place + 1 :] if box.head.strip()), "+")
                text = " / ".join(parts)
                if after not in {"+", "-", *RELATIONS} and not _CLOSES.fullmatch(after):
                    text = rf"\left({text}\right)"
        elif head == r"\begin{bmatrix}" and width(text) > limit:
            text = _folded(cells_of(inner[0]), limit)
        texts.append(text)
    return "".join(texts)


def _folded(rows: list[list[str]], limit: float) -> str:
    """A matrix whose long entries each take several lines."""
    room = limit / len(rows[0]) - 3

    def entry(cell: str) -> str:
        lines = break_lines(cell.strip(), room) if room > 4 else [cell.strip()]
        stacked = r"\begin{gathered} " + r" \\ ".join(lines) + r" \end{gathered}"
        return stacked if len(lines) > 1 else lines[0]

    body = r" \\ ".join(" & ".join(map(entry, row)) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
