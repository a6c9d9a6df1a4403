"""The labels and tags of a display, each with the rows that it names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derivations.checker.blocks import RowLabel
from derivations.terms.lexer import Stream, lex, unlex

_NUMBERS_EACH_ROW = re.compile(r"\\begin\{(align|alignat|flalign|gather|eqnarray)\*?\}")


def labels_in(latex: str) -> Iterator[RowLabel]:
    """Only where each row has a number of its own does a label name less than the display."""
    if r"\label" not in latex and r"\tag" not in latex:
        return
    waiting: list[tuple[str, bool]] = []
    opened: list[str] = []
    start = 0
    for lexeme in (stream := Stream(lex(latex))):
        if lexeme.text in (r"\label", r"\tag"):
            stream.accept("*")
            waiting.append((unlex(stream.argument()).strip(), lexeme.text == r"\tag"))
        elif lexeme.text == "{" or lexeme.text.startswith(r"\begin{"):
            opened.append(lexeme.text)
        elif lexeme.text == "}" or lexeme.text.startswith(r"\end{"):
            del opened[-1:]
        elif lexeme.text == "\\\\" and opened and _NUMBERS_EACH_ROW.match(opened[-1]):
            yield from (RowLabel(name, start, lexeme.at, is_tag) for name, is_tag in waiting)
            start, waiting = lexeme.end, []
    yield from (RowLabel(name, start, len(latex), is_tag) for name, is_tag in waiting)
