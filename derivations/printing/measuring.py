"""How wide our own LaTeX will be when it is set."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import Literal, NamedTuple

from derivations.printing import glyphs
from derivations.terms.lexer import lex

Style = Literal["display", "text", "script"]

# A delimiter with its size is one box. In a formula that is being set, % starts no comment.
_WHOLE = r"\\(?:left|right|[bB]igg?[lr])(?![A-Za-z])(?:\\[A-Za-z]+|.)|\s+|%"
RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\approx"}
BINARY = {"+", "-", r"\cdot", r"\odot", r"\times"}
_ARGUMENTS = {
    **dict.fromkeys([*glyphs.ACCENTS, *glyphs.FONTS, "_", "^", r"\sqrt"], 1),
    r"\frac": 2,
    r"\binom": 2,
}
_WIDTHS = {
    **dict.fromkeys(RELATIONS, 1.34),
    **dict.fromkeys(BINARY, 1.23),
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


class Box(NamedTuple):
    """A token, with the arguments or the body that no line break may part from it."""

    head: str
    text: str
    inner: tuple[str, ...] = ()


def boxes_of(latex: str) -> list[Box]:
    tokens = (lexeme.text for lexeme in lex(latex, whole=_WHOLE))
    return [_box(token, tokens) for token in tokens]


def _box(head: str, tokens: Iterator[str]) -> Box:
    if head == "{" or head.startswith(r"\begin"):
        body = ""
        for token in tokens:
            if token == "}" or token.startswith(r"\end"):
                return Box(head, head + body + token, (body,))
            body += _box(token, tokens).text
        return Box(head, head + body, (body,))  # An unread step may never close it.
    arguments = [_box(next(tokens, ""), tokens) for _ in range(_ARGUMENTS.get(head, 0))]
    inner = tuple(box.inner[0] if box.head == "{" else box.text for box in arguments)
    return Box(head, head + "".join(box.text for box in arguments), inner)


def width(latex: str, style: Style = "display") -> float:
    """In em, in Computer Modern. It errs on the wide side."""
    total = nucleus = scripts = 0.0
    stacked = False
    for head, _, inner in [*boxes_of(latex), Box(" ", " ")]:
        if head in ("_", "^"):
            scripts = max(scripts, _SCRIPT_SCALE * width(inner[0], "script") + 0.05)
            continue
        total += max(nucleus, scripts + 0.2) if stacked else nucleus + scripts
        nucleus, scripts = _own_width(head, inner, style), 0.0
        stacked = style == "display" and head in (r"\sum", r"\prod")
    return total


def _own_width(head: str, inner: tuple[str, ...], style: Style) -> float:
    if head.startswith(r"\begin"):
        rows = [[width(cell, "text") for cell in row] for row in cells_of(inner[0])]
        return sum(max(column) + 1 for column in zip_longest(*rows, fillvalue=0.0)) + 0.5
    if inner:
        extra = {r"\frac": 0.25, r"\binom": 1.5, r"\sqrt": 1.05, r"\operatorname": 0.2}.get(head, 0)
        scale = 1.15 if head in glyphs.BOLD else 0.9 if head in glyphs.UPRIGHT else 1
        style = "text" if head == r"\frac" and style == "display" else style
        return scale * max(width(each, style) for each in inner) + extra
    if head.isspace():
        return 0
    if head.startswith((r"\left", r"\right", r"\big")):
        return 0.9
    if style == "script" and head in RELATIONS | BINARY:
        return 0.8
    capital = head.lstrip("\\")[:1].isupper()
    return _WIDTHS.get(head, 0.88 if capital else 0.5 if head.isdigit() else 0.58)


def cells_of(body: str) -> list[list[str]]:
    rows = [[""]]
    for box in boxes_of(body):
        if box.head == "\\\\":
            rows.append([""])
        elif box.head == "&":
            rows[-1].append("")
        else:
            rows[-1][-1] += box.text
    return rows
