"""Measuring our own LaTeX, and breaking it into lines where a compositor would."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from derivations.terms.printing import glyphs

LINE = 29.0
"""In em: what the narrowest standard page leaves beside an equation's number."""

_TOKEN = re.compile(
    r"\\(?:begin|end)\{\w+\}|\\(?:left|right|[bB]igg?[lr])(?![A-Za-z])(?:\\[A-Za-z]+|.)"
    r"|\\[A-Za-z]+|\\.|\s+|."
)
_OPENS = re.compile(r"[(\[]|\\l[vV]ert|\\(?:left|[bB]igg?l)(?![A-Za-z]).+")
_CLOSES = re.compile(r"[)\]]|\\r[vV]ert|\\(?:right|[bB]igg?r)(?![A-Za-z]).+")
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in"}
_BINARY = {"+", "-", r"\cdot", r"\odot", r"\times"}
_ARGUMENTS = {
    **dict.fromkeys([*glyphs.ACCENTS, *glyphs.FONTS, "_", "^", r"\sqrt"], 1),
    r"\frac": 2,
}
_WIDTHS = {
    **dict.fromkeys(_RELATIONS, 1.34),
    **dict.fromkeys(_BINARY, 1.23),
    **dict.fromkeys(glyphs.OPERATORS, 1.75),
    **dict.fromkeys([*"()[]ijlt,.;:'|", r"\lvert", r"\rvert"], 0.39),
    **dict.fromkeys([*"mw", r"\top", r"\nabla"], 0.85),
    **dict.fromkeys("MW", 1.08),
    **dict.fromkeys(glyphs.SPACES, 0.25),
    r"\cdot": 0.73,
    r"\quad": 1.0,
    r"\sum": 1.62,
    r"\prod": 1.45,
}
_SCRIPT_SCALE = 0.8
_DOT = _WIDTHS[r"\cdot"]
_LINE_COST, _TERM_COST, _FACTOR_COST, _BRACKET_COST = 20, 4, 26, 30


class _Box(NamedTuple):
    """A token, with the arguments or the body that no line break may part from it."""

    head: str
    text: str
    inner: tuple[str, ...] = ()


def _boxes(latex: str) -> list[_Box]:
    tokens = iter(_TOKEN.findall(latex))
    return [_box(token, tokens) for token in tokens]


def _box(head: str, tokens: Iterator[str]) -> _Box:
    if head == "{" or head.startswith(r"\begin"):
        body = ""
        for token in tokens:
            if token == "}" or token.startswith(r"\end"):
                return _Box(head, head + body + token, (body,))
            body += _box(token, tokens).text
    arguments = [_box(next(tokens, ""), tokens) for _ in range(_ARGUMENTS.get(head, 0))]
    inner = tuple(box.inner[0] if box.head == "{" else box.text for box in arguments)
    return _Box(head, head + "".join(box.text for box in arguments), inner)


def width(latex: str, script: bool = False) -> float:
    """In em, as a display in Computer Modern. It errs on the wide side."""
    total = scripts = 0.0
    for head, _, inner in _boxes(latex):
        if head in ("_", "^"):
            scripts = max(scripts, _SCRIPT_SCALE * width(inner[0], script=True) + 0.05)
            continue
        total += max(scripts, 0) + _own_width(head, inner, script)
        scripts = 0.0
    return total + scripts - _under_operators(latex)


def _under_operators(latex: str) -> float:
    """The limits of a sum stand above and below it, so they add no width."""
    boxes = _boxes(latex)
    limits = (
        after.inner[0]
        for box, after in pairwise(boxes)
        if box.head in (r"\sum", r"\prod") and after.head == "_"
    )
    return sum(min(1.45, _SCRIPT_SCALE * width(limit, script=True)) for limit in limits)


def _own_width(head: str, inner: tuple[str, ...], script: bool) -> float:
    if head.startswith(r"\begin"):
        rows = [[width(cell) for cell in row] for row in _cells(inner[0])]
        return sum(max(column) + 1 for column in zip(*rows, strict=False)) + 0.7
    if inner:
        extra = {r"\frac": 0.25, r"\sqrt": 1.05, r"\operatorname": 0.2}.get(head, 0)
        scale = 1.15 if head in glyphs.BOLD else 0.9 if head in glyphs.UPRIGHT else 1
        return scale * max(width(each, script) for each in inner) + extra
    if head.isspace():
        return 0
    if head.startswith((r"\left", r"\right", r"\big", r"\Big")):
        return 0.95
    if script and head in _RELATIONS | _BINARY:
        return 0.8
    return _WIDTHS.get(
        head, 0.88 if head.lstrip("\\")[:1].isupper() else 0.5 if head.isdigit() else 0.58
    )


def _cells(body: str) -> list[list[str]]:
    rows = [[""]]
    for box in _boxes(body):
        if box.head == "\\\\":
            rows.append([""])
        elif box.head == "&":
            rows[-1].append("")
        else:
            rows[-1][-1] += box.text
    return rows


def break_lines(latex: str, limit: float = LINE) -> list[str]:
    """Lines of at most `limit` em, where that can be done. Each later one starts with its sign."""
    if width(latex) <= limit:
        return [latex]
    boxes = _boxes(_unstacked(latex, limit))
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
    boxes = _boxes(latex)
    costs = _break_costs(boxes)
    starts = [0, *(place for place, cost in costs.items() if cost <= _LINE_COST + _TERM_COST)]
    return [line for piece in _lines(boxes, starts) for line in break_lines(piece, limit)]


def _break_costs(boxes: list[_Box]) -> dict[int, float]:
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
            costs[place] = _LINE_COST + (0 if head in _RELATIONS else kind) + _BRACKET_COST * depth
        depth += bool(_OPENS.fullmatch(head)) - closes
        prefix = head in (r"\sum", r"\prod", r"\nabla", ",", "/", *glyphs.OPERATORS)
        prefix |= head == r"\frac" and box.inner[0] == r"\partial"
        after_operand = not (prefix or head in _RELATIONS | _BINARY or _OPENS.fullmatch(head))
    return costs


def _lines(boxes: list[_Box], starts: list[int]) -> list[str]:
    texts = [box.text for box in boxes]
    # \left and \right cannot span lines, so such a pair takes a fixed size.
    opened: list[int] = []
    for place, box in enumerate(boxes):
        if box.head.startswith(r"\left") and _OPENS.fullmatch(box.head):
            opened.append(place)
        elif box.head.startswith(r"\right") and _CLOSES.fullmatch(box.head):
            first = opened.pop()
            if any(first < start <= place for start in starts):
                texts[first] = texts[first].replace(r"\left", r"\biggl")
                texts[place] = texts[place].replace(r"\right", r"\biggr")
    for start in starts[1:]:
        if boxes[start].head not in {*_RELATIONS, *_BINARY, "/"}:
            texts[start] = r"\cdot " + texts[start]
    lines = ("".join(texts[a:b]) for a, b in pairwise([*starts, len(texts)]))
    return [line.strip().removesuffix(r" \,") for line in lines]


def _unstacked(latex: str, limit: float) -> str:
    """With each fraction and root that is wider than a line written so that it can break."""
    boxes = _boxes(latex)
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
                if after not in {"+", "-", *_RELATIONS} and not _CLOSES.fullmatch(after):
                    text = rf"\left({text}\right)"
        texts.append(text)
    return "".join(texts)
