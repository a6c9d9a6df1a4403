"""A document as HTML that stands alone: MathML, one style sheet, no script and no network."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from math_core import LatexError, LatexToMathML

from derivations.documents import model
from derivations.documents.files import NOTICE
from derivations.documents.model import Document, Prose, identifier, unwritable
from derivations.printing.breaking import pieces
from derivations.printing.measuring import width

_CONVERTER = LatexToMathML()
_PHONE = 17.0
"""In em: what a phone's screen leaves for a formula."""


def html_file(front: Document, sections: Sequence[Document] = ()) -> str:
    """The front's title, the contents, the front's blocks, and the sections."""
    title = escape(front.title or front.name)
    heads = [(identifier(section.name), escape(section.title)) for section in sections]
    links = "".join(f'<li><a href="#{anchor}">{text}</a></li>' for anchor, text in heads)
    lines = [
        "<!DOCTYPE html>",
        f"<!-- {NOTICE} -->",
        '<html lang="en">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>",
        f"<style>\n{files(__package__).joinpath('page.css').read_text('utf-8')}</style>",
        "<main>",
        f"<h1>{title}</h1>",
        *([f"<nav><ol>{links}</ol></nav>"] if len(heads) > 1 else []),
        *(_block(block, identifier(front.name), "h2") for block in front.blocks),
    ]
    for (anchor, text), section in zip(heads, sections, strict=True):
        blocks = (_block(block, anchor, "h3") for block in section.blocks)
        lines += [f'<section id="{anchor}"><h2>{text}</h2>', *blocks, "</section>"]
    return "\n".join([*lines, "</main>", "</html>"]) + "\n"


def _block(block: model.Block, name: str, heading: str = "h3") -> str:
    match block:
        case model.Heading(text):
            return _element(heading, "", escape(text))
        case model.Paragraph(words, role):
            return _element("p", role, _prose(words, name))
        case model.Display():
            return "\n".join(_display(block, name))
        case model.Formulas(sides):
            return "\n".join(_whole(*pair) for pair in sides)
        case model.Algorithm(latex):
            return _element("div", "scroll", _mathml(latex))
        case model.Listing(source):
            return f"<pre>{escape(source)}</pre>"
        case model.Tabular(head, rows, sides):
            lines = [_row("th", head, sides), *(_row("td", cells, sides) for cells in rows)]
            return _element("div", "scroll", "\n".join(["<table>", *lines, "</table>"]))
        case model.Gallery(pictures):
            return _element("div", "gallery", "".join(map(_picture, pictures)))
        case model.Bullets(items, role):
            return _element("ul", role, "".join(f"<li>{_prose(item, name)}</li>" for item in items))
        case model.Card(anchor, place, status, blocks, aside):
            inside = [
                _element("div", "margin", f"{escape(place)} {_badge(status)}"),
                _element("div", "claim", "\n".join(_block(each, name) for each in blocks)),
                f"<aside>{''.join(_block(each, name) for each in aside)}</aside>" if aside else "",
            ]
            return "\n".join([f'<div class="finding {status}" id="{anchor}">', *inside, "</div>"])
        case model.Fold(title, share, words, blocks, is_open):
            head = (
                f"<summary><b>{escape(title).replace('/', '/<wbr>')}</b>"
                f'<span>{_prose(words, name)}</span><meter value="{share:.2f}"></meter></summary>'
            )
            folded = (_block(each, name) for each in blocks)
            return "\n".join([f"<details{' open' * is_open}>", head, *folded, "</details>"])
    raise unwritable(block, "HTML")


def _element(tag: str, role: str, inside: str) -> str:
    return f'<{tag} class="{role}">{inside}</{tag}>' if role else f"<{tag}>{inside}</{tag}>"


def _whole(left: str, right: str) -> str:
    return _element("div", "whole", _formula(f"{left} {right}".strip()))


def _mathml(latex: str) -> str:
    """What the converter cannot read is shown as its source."""
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=False)
    except LatexError:
        source = latex.removeprefix("\\displaystyle ")
        return f"<code>{escape(source)}</code>"


def _flowing(latex: str, style: str = "") -> str:
    """A formula in pieces, between which the browser breaks lines to fit its window."""
    first, *rest = pieces(latex, _PHONE)
    # The empty group keeps a leading sign spaced as the binary one that it is.
    return "<wbr>".join(
        _mathml(style + piece) for piece in [first, *("{}" + each for each in rest)]
    )


def _formula(latex: str) -> str:
    return _flowing(latex, r"\displaystyle ")


def _badge(status: str) -> str:
    return f'<span class="badge {status}">{status}</span>'


def _prose(words: Prose, name: str) -> str:
    texts = []
    for word in words:
        match word:
            case str():
                texts.append(escape(word))
            case model.Lead(text):
                texts.append(f"<em>{escape(text)}</em>")
            case model.Maths(latex):
                texts.append(_flowing(latex))
            case model.Reference(label, number):
                texts.append(f'<a href="#{name}:{label}">({number})</a>')
            case model.Badge(status):
                texts.append(_badge(status))
            case model.Monospace(text):
                texts.append(f"<code>{escape(text)}</code>")
            case model.Hyperlink(anchor, text):
                texts.append(f'<a href="#{anchor}">{escape(text)}</a>')
            case _:
                raise unwritable(word, "HTML")
    return "".join(texts)


def _display(display: model.Display, name: str) -> Iterator[str]:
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
        yield f'<div class="margin">{number} {_badge(line.status)}</div>'
        yield f'<p class="reason">{_prose(line.reason, name)}</p>'
        if line.left and not hangs:
            yield _whole(line.left, line.right)
        elif line.has_formula:
            yield f'<div class="left">{_formula(line.left)}</div>' if line.left else ""
            yield f'<div class="right">{_formula("{}" + line.right)}</div>' if line.right else ""
        if line.needs:
            yield f'<p class="needs">{_prose(line.needs, name)}</p>'
        yield "</div>"
    yield "</div>"


def _row(tag: str, cells: Sequence[str | model.Badge], sides: str) -> str:
    shown = (_breakable(cell) if isinstance(cell, str) else _badge(cell.status) for cell in cells)
    pairs = zip(shown, sides, strict=True)
    return "<tr>" + "".join(f'<{tag} class="{side}">{cell}' for cell, side in pairs)


def _breakable(text: str) -> str:
    """A narrow window may break a name from code between its words."""
    return re.sub(r"(?<=[a-z][_.])(?=[a-z])|(?<=[a-z]{2})(?=[A-Z][a-z])", "<wbr>", escape(text))


def _picture(picture: model.Picture) -> str:
    caption, svg = escape(picture.caption), b64encode(picture.svg).decode()
    image = f'<img alt="{caption}" src="data:image/svg+xml;base64,{svg}">'
    return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
