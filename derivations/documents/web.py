"""Pages of HTML that stand alone: MathML, one style sheet, no script and no network."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from math_core import LatexError, LatexToMathML

from derivations.documents.as_latex import identifier
from derivations.documents.files import NOTICE
from derivations.documents.page import (
    Display,
    Heading,
    Lead,
    Maths,
    Page,
    Paragraph,
    Prose,
    Reference,
)
from derivations.printing.breaking import pieces
from derivations.printing.measuring import width

_CONVERTER = LatexToMathML()
_PHONE = 17.0
"""In em: what a phone's screen leaves for a formula."""


def mathml(latex: str, display: bool = False) -> str:
    """What the converter cannot read is shown as its source."""
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return f"<code>{escape(latex)}</code>"


def flowing(latex: str, style: str = "") -> str:
    """A formula in pieces, between which the browser breaks lines to fit its window."""
    first, *rest = pieces(latex, _PHONE)
    # The empty group keeps a leading sign spaced as the binary one that it is.
    return "<wbr>".join(mathml(style + piece) for piece in [first, *("{}" + each for each in rest)])


def formula(latex: str) -> str:
    return flowing(latex, r"\displaystyle ")


def badge(status: str) -> str:
    return f'<span class="badge {status}">{status}</span>'


def html_document(title: str, sections: Sequence[str]) -> str:
    """Each section that is `<section id="..."><h2>...</h2>` gets an entry in the contents."""
    heads = re.findall(r'<section id="([^"]+)">\s*<h2>(.*?)</h2>', "".join(sections))
    links = "".join(f'<li><a href="#{anchor}">{text}</a></li>' for anchor, text in heads)
    lines = [
        "<!DOCTYPE html>",
        f"<!-- {NOTICE} -->",
        '<html lang="en">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        f"<style>\n{files(__package__).joinpath('page.css').read_text('utf-8')}</style>",
        "<main>",
        f"<h1>{escape(title)}</h1>",
        *([f"<nav><ol>{links}</ol></nav>"] if len(heads) > 1 else []),
        *sections,
        "</main>",
        "</html>",
    ]
    return "\n".join(lines) + "\n"


def html_section(page: Page) -> str:
    head = f'<section id="{identifier(page.name)}"><h2>{escape(page.title)}</h2>'
    return "\n".join([head, *_blocks(page, "h3"), "</section>"])


def page_html(page: Page) -> str:
    return html_document(page.title or page.name, list(_blocks(page, "h2")))


def _blocks(page: Page, heading: str) -> Iterator[str]:
    name = identifier(page.name)
    for block in page.blocks:
        match block:
            case Heading(text):
                yield f"<{heading}>{escape(text)}</{heading}>"
            case Paragraph(words):
                yield f"<p>{_prose(words, name)}</p>"
            case Display():
                yield "\n".join(_display(block, name))


def _prose(words: Prose, name: str) -> str:
    texts = []
    for word in words:
        match word:
            case str():
                texts.append(escape(word))
            case Lead(text):
                texts.append(f"<em>{text}</em>")
            case Maths(latex):
                texts.append(flowing(latex))
            case Reference(label, number):
                texts.append(f'<a href="#{name}:{label}">({number})</a>')
    return "".join(texts)


def _display(display: Display, name: str) -> Iterator[str]:
    first = display.lines[0]
    # A short left side hangs in a column of its own, so that the signs of a chain align.
    hangs = width(first.left) <= _PHONE / 2
    yield '<div class="chain">'
    for line in display.lines:
        anchor, number = "", ""
        if line.reference:
            anchor = f' id="{name}:{line.reference.label}"'
            number = _prose((line.reference,), name)
        yield f'<div class="step"{anchor}>'
        yield f'<div class="margin">{number} {badge(line.status)}</div>'
        yield f'<p class="reason">{_prose(line.reason, name)}</p>'
        if line.left and not hangs:
            yield f'<div class="whole">{formula(f"{line.left} {line.right}".strip())}</div>'
        elif line.has_formula:
            yield f'<div class="left">{formula(line.left)}</div>' if line.left else ""
            yield f'<div class="right">{formula("{}" + line.right)}</div>' if line.right else ""
        if line.needs:
            yield f'<p class="needs">{_prose(line.needs, name)}</p>'
        yield "</div>"
    yield "</div>"
