"""A document as Markdown that GitHub, MkDocs, MyST, Quarto and Jupyter all read alike."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derivations.documents import model
from derivations.documents.alignment import is_aligned
from derivations.documents.files import NOTICE
from derivations.documents.layout import Passage, laid_out, numbers
from derivations.documents.model import Document, Prose, unwritable
from derivations.terms.lexer import lex

# Each dialect has its own list of what a backslash escapes, but all of them know entities.
_ESCAPES = {
    **{sign: "\\" + sign for sign in "*_#"},
    **{sign: f"&#{ord(sign)};" for sign in "\\`[]{}|~^@"},
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    "$": "<span>&#36;</span>",
}
_LOOKS_LIKE_A_BLOCK = re.compile(r"^(?:[-+=:%!?]|\((?=\w+\)))")
_LOOKS_LIKE_A_LIST = re.compile(r"^(\d+|[A-Za-z]|[ivxIVX]+)([.)])(?= |$)")
_APART = r"\qquad"

# GitHub reads Markdown inside formulas, where it would take these for escapes or emphasis.
_SAFE_SPELLINGS = {
    # Pandoc, and so Quarto, does not know \thinspace and its kin.
    r"\,": r"\ ",
    r"\;": r"\ ",
    r"\!": " ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\_": r"\underline{\ }",
    "*": r"\ast ",
    # No command for these is known to both KaTeX and MathJax, so they take their wide forms.
    **{"\\" + sign: rf"\text{{{chr(ord(sign) + 0xFEE0)}}}" for sign in "#$%&"},
}
# Emphasis, a tag, a link or an emoji would start here, unless a space follows.
_OPENS_MARKUP = re.compile(r"(?<![A-Za-z0-9])_|<(?=[A-Za-z/!?])|\](?=\()|:(?=[\w+-]+:)")
_OPENS_A_BLOCK = re.compile(r"^(?=[=>#]|(?:[-+]+|\d+[.)])(?: |$))", re.MULTILINE)


def markdown_file(document: Document) -> str:
    return f"<!-- {NOTICE} -->\n\n{markdown_section(document)}"


def markdown_section(document: Document) -> str:
    parts = [f"# {_text(document.title)}"] if document.title else []
    numbered = numbers(document) if document.title else {}
    for block in laid_out(document):
        match block:
            case model.Heading(text):
                parts.append(f"## {_text(text)}")
            case model.Paragraph(words):
                parts.append(_paragraph(words, numbered))
            case Passage():
                parts += _passage(block, numbered)
            case _:
                raise unwritable(block, "Markdown")
    return "\n\n".join(parts) + "\n"


def _text(text: str) -> str:
    return "".join(_ESCAPES.get(c, c) for c in re.sub(r"[\s\x00-\x1f\x7f]+", " ", text))


def _maths(latex: str, row_end: str) -> str:
    """In spellings that GitHub's Markdown leaves alone, and without the macro that it refuses."""
    latex = re.sub(r"\\operatorname(\{(?:tr|diag|abs)\})(?![_^'])", r"\\mathop{\\mathrm\1}", latex)
    spellings = {**_SAFE_SPELLINGS, r"\operatorname": r"\mathrm", "\\\\": row_end}
    latex = "".join(spellings.get(lexeme.text, lexeme.text) for lexeme in lex(latex))
    latex = re.sub(" +", " ", _OPENS_MARKUP.sub(r"\g<0> ", latex)).replace("\n ", "\n")
    return re.sub(r"(?:\\ )+$", "", latex).strip()


def _prose(words: Prose, numbered: dict[str, int]) -> str:
    text = ""
    for word in words:
        match word:
            case str():
                more = _text(word)
            case model.Lead(lead):
                more = f"*{lead}*"
            case model.Maths(latex):
                more = "$" + _maths(latex, r"\cr") + "$"
            case model.Reference(label):
                more = f"({numbered[label]})" if label in numbered else "the above"
            case _:
                raise unwritable(word, "Markdown")
        # GitHub sees no formula whose dollar sign touches a word.
        touches = re.match(r"[^ (]\$|\$\w", text[-1:] + more[:1])
        text += " " + more if touches else more
    return text.replace("$ $", " ").strip()


def _paragraph(words: Prose, numbered: dict[str, int]) -> str:
    text = _LOOKS_LIKE_A_BLOCK.sub(lambda sign: f"&#{ord(sign[0])};", _prose(words, numbered))
    return _LOOKS_LIKE_A_LIST.sub(r"\1\\\2", text)


def _passage(passage: Passage, numbered: dict[str, int]) -> Iterator[str]:
    if passage.before:
        yield _paragraph(passage.before, numbered)
    if passage.directives:
        yield "\n".join(f"<!-- derivations: {each} -->" for each in passage.directives)
    if not passage.lines:
        return
    has_reasons = any(line.beside for line in passage.lines)
    rows: list[str] = []
    for line in passage.lines:
        *above, last = line.rows
        if line.beside:
            last += rf" && \text{{{line.beside}}}"
        if line.label in numbered:
            gap = "&&&&" if has_reasons and not line.beside else "&&"
            last += rf" {gap if is_aligned(last) else _APART} \text{{({line.number})}}"
        rows += [*above, last]
    # GitHub keeps a \\ only at the end of a line.
    body = " \\\\\n".join(_maths(row, "\\\\\n") for row in rows)
    body = _OPENS_A_BLOCK.sub("{} ", body)
    if is_aligned(body):
        body = f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"
    yield f"$$\n{body}\n$$"
    if passage.after:
        yield _paragraph(passage.after, numbered)
