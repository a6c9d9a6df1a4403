"""A page as LaTeX that needs only amsmath and amssymb."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derivations.documents.page import (
    Display,
    Heading,
    Lead,
    Line,
    Maths,
    Page,
    Paragraph,
    Prose,
    Reference,
    aligned_rows,
    is_aligned,
)
from derivations.printing.breaking import break_lines
from derivations.printing.latex_text import latex_text


def identifier(name: str) -> str:
    """A name as it stands in labels, anchors and file names."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda sign: f"-{ord(sign[0]):x}-", name.replace(" ", "-"))


def page_latex(page: Page) -> str:
    name = identifier(page.name)
    parts = []
    for block in page.blocks:
        match block:
            case Heading(text):
                parts.append(rf"\subsection*{{{latex_text(text)}}}")
            case Paragraph(words):
                parts.append(_prose(words, name))
            case Display():
                parts.append("\n".join(_display(block, name, page.line)))
    if not page.title:
        # A single step stands inside the author's own paragraph.
        return "\n".join(parts) + "\n"
    opening = [
        r"\begingroup\allowdisplaybreaks\sloppy",
        rf"\section{{{latex_text(page.title)}}}\label{{{name}}}",
        r"\setlength{\parindent}{0pt}\setlength{\parskip}{0.5ex plus 0.2ex}",
    ]
    return "\n\n".join(["\n".join(opening), *parts, r"\endgroup"]) + "\n"


def _prose(words: Prose, name: str) -> str:
    texts = []
    for word in words:
        match word:
            case str():
                texts.append(latex_text(word))
            case Lead(text):
                texts.append(rf"\emph{{{latex_text(text)}}}")
            case Maths(latex):
                texts.append("$" + r" \allowbreak ".join(break_lines(latex)) + "$")
            case Reference(label):
                texts.append(rf"\eqref{{{name}:{label}}}")
    return re.sub(r"(?<!\\)\$\$", " ", "".join(texts)).strip()


def _display(display: Display, name: str, limit: float) -> Iterator[str]:
    lines = display.lines
    yield from (f"% derivations: {each}" for each in display.directives)
    if words := _prose(lines[0].words, name):
        yield words
    if not lines[0].has_formula:
        return
    rows = aligned_rows(lines, limit)
    if len(lines) == 1:
        environment = "equation" if lines[0].reference else "equation*"
        body = " \\\\\n".join(rows[0])
        yield rf"\begin{{{environment}}}{_label(lines[0], name)}"
        yield f"\\begin{{split}}\n{body}\n\\end{{split}}" if is_aligned(body) else body
        yield rf"\end{{{environment}}}"
        return
    yield r"\begin{align}"
    for line, own in zip(lines, rows, strict=True):
        if line is not lines[0] and (words := _prose(line.words, name)):
            yield rf"\intertext{{{words}}}"
        ending = "" if line is lines[-1] else r" \\"
        yield " \\notag \\\\*\n".join(own) + f" {_label(line, name)}{ending}"
    yield r"\end{align}"


def _label(line: Line, name: str) -> str:
    return rf"\label{{{name}:{line.reference.label}}}" if line.reference else ""
